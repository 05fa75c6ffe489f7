//! The largest function that is analysed and drawn. See docs/limits.md.

use phiscope_analysis::{Dominators, Loops};
use phiscope_ir::{Block, Diagnostic, Function, Op, Reading, Span};
use phiscope_transform::ssa::phi_sites;
use phiscope_transform::{Flavor, promote_slots};

const MOST_BLOCKS: usize = 100_000;
const DEEPEST_LOOP: u32 = 1000;

/// SSA form can be quadratic: each variable may need a phi at each join. A phi takes about as much
/// memory as this many of its operands, which are the unit of the limits below.
const PHI_WEIGHT: usize = 16;
const HEAVIEST_PHIS: usize = 1 << 25;
/// A lesson may tell of this much, and of some more for each value that the function has.
const HEAVIEST_TOLD: usize = 1 << 20;
const TOLD_PER_VALUE: usize = 16;

/// Empties a function that is past a limit, and says why.
pub fn enforce(f: &mut Function) -> Option<Diagnostic> {
    let (block, message) = excess(f)?;
    let span = Span { end: f[block].span.start, ..f[block].span };
    let mut empty = Function::default();
    empty.add_block(f.block_name(Block::ENTRY));
    (empty.name, empty.pass) = (f.name.clone(), f.pass.take());
    (empty.span, empty.language, empty.reading) = (f.span, f.language, Reading::EdgesMissing);
    *f = empty;
    Some(Diagnostic { span, message })
}

fn excess(f: &Function) -> Option<(Block, String)> {
    let (name, blocks) = (&f.name, f.blocks.len());
    if blocks > MOST_BLOCKS {
        let message = format!("`{name}` has {blocks} blocks, over the limit of {MOST_BLOCKS}");
        return Some((Block::ENTRY, message));
    }
    if let Some(message) = too_many_phis(f, Flavor::Pruned) {
        return Some((Block::ENTRY, message));
    }
    // Each loop has a header of its own.
    if blocks <= DEEPEST_LOOP as usize {
        return None;
    }
    let loops = Loops::new(f, &Dominators::new(f));
    let too_deep = loops.ids().find(|&id| loops[id].depth > DEEPEST_LOOP)?;
    let message = format!("the loops of `{name}` nest over the limit of {DEEPEST_LOOP} deep");
    Some((loops[too_deep].header, message))
}

/// Says so if `f` would have too many phis in `flavor`, once its slots are promoted.
pub fn too_many_phis(f: &Function, flavor: Flavor) -> Option<String> {
    let joins = f.blocks.values().map(|block| block.preds.len()).filter(|&preds| preds > 1);
    let entry = f[Block::ENTRY].instructions.iter();
    let variables =
        f.variables.len() + entry.filter(|&&it| matches!(f[it].op, Op::Slot { .. })).count();
    if variables.saturating_mul(joins.map(|preds| PHI_WEIGHT + preds).sum()) <= HEAVIEST_PHIS {
        return None;
    }
    let (mut promoted, dominators) = (f.clone(), Dominators::new(f));
    promote_slots(&mut promoted, &dominators);
    (!phis_fit(&promoted, &dominators, flavor, HEAVIEST_PHIS)).then(|| {
        let (phis, operands) = ((HEAVIEST_PHIS / PHI_WEIGHT) >> 20, HEAVIEST_PHIS >> 20);
        format!(
            "the SSA form of `{}` is over the limit of {phis} million φs or {operands} million φ operands",
            f.name
        )
    })
}

/// Whether a lesson can go through every place where two definitions meet.
pub fn can_tell_of_phis(f: &Function, dominators: &Dominators) -> bool {
    phis_fit(f, dominators, Flavor::Minimal, HEAVIEST_TOLD + TOLD_PER_VALUE * f.values.len())
}

fn phis_fit(f: &Function, dominators: &Dominators, flavor: Flavor, most: usize) -> bool {
    let mut weights =
        phi_sites(f, dominators, flavor).map(|(_, at)| PHI_WEIGHT + f[at].preds.len());
    weights.try_fold(most, usize::checked_sub).is_some()
}
