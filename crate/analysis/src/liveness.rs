//! Which variables may still be read, by backward data flow to a fixed point.

use cranelift_entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;
use phiscope_ir::{Block, Function, Op, Variable};

use crate::DepthFirst;

/// A set of variables, by index.
pub type Variables = FixedBitSet;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A sweep over the blocks in postorder begins. It skips those whose successors are unchanged.
    Swept,
    Computed {
        block: Block,
        live_out: &'a Variables,
        live_in: &'a Variables,
        changed: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Liveness {
    live_in: SecondaryMap<Block, Variables>,
}

/// How many bytes of sets the sweeps may compute. They grow as blocks times variables times sweeps.
const MOST_BYTES: usize = 1 << 25;
/// What a set takes besides its bits.
const SET_BYTES: usize = 48;

impl Liveness {
    /// `None` if the sets are too large, and the sweeps break off.
    pub fn traced(
        f: &Function,
        search: &DepthFirst,
        mut report: impl FnMut(Event),
    ) -> Option<Liveness> {
        let mut room = MOST_BYTES / (SET_BYTES + f.variables.len() / 8);
        if room < f.blocks.len() {
            return None;
        }
        let mut live_out = Variables::with_capacity(f.variables.len());
        let mut live_in = live_out.clone();
        let mut sets = SecondaryMap::with_default(live_out.clone());
        let mut is_stale = SecondaryMap::with_default(true);
        while search.order().iter().any(|&block| is_stale[block]) {
            report(Event::Swept);
            for &block in search.order().iter().rev() {
                if !std::mem::take(&mut is_stale[block]) {
                    continue;
                }
                room = room.checked_sub(1)?;
                live_out.clear();
                f.successors(block).for_each(|next| live_out.union_with(&sets[next]));
                live_in.clone_from(&live_out);
                for &instruction in f[block].instructions.iter().rev() {
                    match f[instruction].op {
                        Op::Get(variable) => live_in.insert(variable.index()),
                        Op::Set(variable) => live_in.remove(variable.index()),
                        _ => {}
                    }
                }
                let changed = live_in != sets[block];
                report(Event::Computed { block, live_out: &live_out, live_in: &live_in, changed });
                if changed {
                    std::mem::swap(&mut sets[block], &mut live_in);
                    f.predecessors(block).for_each(|pred| is_stale[pred] = true);
                }
            }
        }
        Some(Liveness { live_in: sets })
    }

    /// Whether some path from the start of `block` reads `variable` before it writes it.
    pub fn is_live_in(&self, block: Block, variable: Variable) -> bool {
        self.live_in[block].contains(variable.index())
    }
}
