//! The largest function that is analysed and drawn. See docs/limits.md.

use phiscope_analysis::{Dominators, Loops};
use phiscope_ir::{Block, Diagnostic, Function, Reading, Span};

const MOST_BLOCKS: usize = 100_000;
const DEEPEST_LOOP: u32 = 1000;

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
    // Each loop has a header of its own.
    if blocks <= DEEPEST_LOOP as usize {
        return None;
    }
    let loops = Loops::new(f, &Dominators::new(f));
    let too_deep = loops.ids().find(|&id| loops[id].depth > DEEPEST_LOOP)?;
    let message = format!("the loops of `{name}` nest over the limit of {DEEPEST_LOOP} deep");
    Some((loops[too_deep].header, message))
}
