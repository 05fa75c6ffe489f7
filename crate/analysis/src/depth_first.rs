//! A depth-first search of the blocks from the entry.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeClass {
    Tree,
    Forward,
    Cross,
    /// Leads to a block that the search has not left yet.
    Retreating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Followed(Edge, EdgeClass),
    Finished(Block),
}

#[derive(Clone, Debug)]
pub struct DepthFirst {
    order: Vec<Block>,
    /// One more than the place in `order`; 0 for an unreachable block.
    ranks: SecondaryMap<Block, u32>,
}

impl DepthFirst {
    pub fn new(f: &Function) -> DepthFirst {
        DepthFirst::traced(f, |_| {})
    }

    pub fn traced(f: &Function, mut report: impl FnMut(Event)) -> DepthFirst {
        let mut discovered = SecondaryMap::<Block, u32>::with_capacity(f.blocks.len());
        let mut finished = SecondaryMap::<Block, bool>::with_capacity(f.blocks.len());
        let mut order = Vec::with_capacity(f.blocks.len());
        let mut path = vec![(Block::ENTRY, f[Block::ENTRY].succs.iter())];
        let mut clock = 1;
        discovered[Block::ENTRY] = clock;
        while let Some((block, edges)) = path.last_mut() {
            let block = *block;
            let Some(&edge) = edges.next() else {
                path.pop();
                finished[block] = true;
                order.push(block);
                report(Event::Finished(block));
                continue;
            };
            let to = f[edge].to;
            let class = if discovered[to] == 0 {
                clock += 1;
                discovered[to] = clock;
                path.push((to, f[to].succs.iter()));
                EdgeClass::Tree
            } else if !finished[to] {
                EdgeClass::Retreating
            } else if discovered[to] > discovered[block] {
                EdgeClass::Forward
            } else {
                EdgeClass::Cross
            };
            report(Event::Followed(edge, class));
        }
        order.reverse();
        let mut ranks = SecondaryMap::with_capacity(f.blocks.len());
        for (rank, &block) in (1..).zip(&order) {
            ranks[block] = rank;
        }
        DepthFirst { order, ranks }
    }

    /// The reachable blocks in reverse postorder: only retreating edges lead backwards in it.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// Grows along `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.ranks[block]
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.ranks[block] != 0
    }

    pub fn is_retreating(&self, f: &Function, edge: Edge) -> bool {
        self.is_reachable(f[edge].from) && self.rank(f[edge].to) <= self.rank(f[edge].from)
    }
}
