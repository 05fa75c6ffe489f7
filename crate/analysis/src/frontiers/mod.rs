//! Dominance frontiers, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

mod index;

use std::borrow::Cow;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function};
use smallvec::SmallVec;

use crate::Dominators;
use index::Index;

/// The lists may have this many members, and some more for each edge. In a deep nest or a ladder
/// their length is quadratic.
const MOST_LISTED: usize = 1 << 16;
const LISTED_PER_EDGE: usize = 8;

/// The target of `edge` joins the frontier of `block`, which dominates the edge's source and does
/// not strictly dominate its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub block: Block,
    pub edge: Edge,
}

#[derive(Clone, Debug)]
pub struct Frontiers(Form);

#[derive(Clone, Debug)]
enum Form {
    Listed(SecondaryMap<Block, SmallVec<[Block; 4]>>),
    Indexed(Index),
}

impl Frontiers {
    pub fn new(f: &Function, dominators: &Dominators) -> Frontiers {
        Frontiers::traced(f, dominators, |_| {})
    }

    /// The events break off unless the result [`is_listed`](Self::is_listed).
    pub fn traced(
        f: &Function,
        dominators: &Dominators,
        mut report: impl FnMut(Event),
    ) -> Frontiers {
        let mut lists = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(f.blocks.len());
        let mut room = MOST_LISTED + LISTED_PER_EDGE * f.edges.len();
        for join in f.blocks.keys() {
            for &edge in f[join].preds.iter().filter(|&&e| dominators.is_reachable(f[e].from)) {
                for block in dominators.ancestors(f[edge].from) {
                    if Some(block) == dominators.idom(join) || lists[block].ends_with(&[join]) {
                        break;
                    } else if room == 0 {
                        return Frontiers::indexed(f, dominators);
                    }
                    room -= 1;
                    lists[block].push(join);
                    report(Event { block, edge });
                }
            }
        }
        Frontiers(Form::Listed(lists))
    }

    /// In linear space, whatever the graph.
    pub fn indexed(f: &Function, dominators: &Dominators) -> Frontiers {
        Frontiers(Form::Indexed(Index::new(f, dominators)))
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.0, Form::Listed(_))
    }

    /// In source order.
    pub fn of(&self, block: Block) -> Cow<'_, [Block]> {
        match &self.0 {
            Form::Listed(lists) => Cow::Borrowed(&lists[block]),
            Form::Indexed(index) => Cow::Owned(index.frontier(block)),
        }
    }

    pub fn is_empty(&self, block: Block) -> bool {
        match &self.0 {
            Form::Listed(lists) => lists[block].is_empty(),
            Form::Indexed(index) => index.places(block).next().is_none(),
        }
    }

    /// Like [`of`](Self::of), but it may leave out what it has given since the last
    /// [`restore`](Self::restore). That keeps an iterated frontier from taking quadratic time.
    pub fn take(&mut self, block: Block) -> Cow<'_, [Block]> {
        match &mut self.0 {
            Form::Listed(lists) => Cow::Borrowed(&lists[block]),
            Form::Indexed(index) => Cow::Owned(index.take(block)),
        }
    }

    pub fn restore(&mut self) {
        if let Form::Indexed(index) = &mut self.0 {
            index.restore();
        }
    }
}
