//! Dominance frontiers, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function};
use smallvec::SmallVec;

use crate::Dominators;

/// The target of `edge` joins the frontier of `block`, which dominates the edge's source and does
/// not strictly dominate its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub block: Block,
    pub edge: Edge,
}

#[derive(Clone, Debug)]
pub struct Frontiers(SecondaryMap<Block, SmallVec<[Block; 4]>>);

impl Frontiers {
    pub fn new(f: &Function, dominators: &Dominators) -> Frontiers {
        Frontiers::traced(f, dominators, |_| {})
    }

    pub fn traced(
        f: &Function,
        dominators: &Dominators,
        mut report: impl FnMut(Event),
    ) -> Frontiers {
        let mut frontiers = Frontiers(SecondaryMap::with_capacity(f.blocks.len()));
        for join in f.blocks.keys() {
            for &edge in f[join].preds.iter().filter(|&&e| dominators.is_reachable(f[e].from)) {
                for block in dominators.ancestors(f[edge].from) {
                    if Some(block) == dominators.idom(join)
                        || frontiers.of(block).ends_with(&[join])
                    {
                        break;
                    }
                    frontiers.0[block].push(join);
                    report(Event { block, edge });
                }
            }
        }
        frontiers
    }

    /// In source order.
    pub fn of(&self, block: Block) -> &[Block] {
        &self.0[block]
    }
}
