//! The dominator tree, after Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".

mod semi;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Edge, Function};

use crate::DepthFirst;

/// In an irreducible graph a change may have to travel against the order, one block a sweep. So
/// after this many, sweeps go to and fro.
const ONE_WAY_SWEEPS: usize = 4;

/// How many blocks the sweeps may visit or climb past: some for each edge, and for a lesson some
/// more. On a ladder or a tangle they would take quadratic time.
const WORK_PER_EDGE: usize = 16;
const TRACED_WORK: usize = 1 << 22;

/// Each reachable block's immediate dominator; the entry's is itself.
type Idoms = SecondaryMap<Block, PackedOption<Block>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A sweep over the blocks begins. The first ones are in reverse postorder.
    Swept,
    /// `idom` is the nearest common dominator of the predecessors that have one so far.
    Met { block: Block, idom: Block, changed: bool },
}

#[derive(Clone, Debug)]
pub struct Dominators {
    search: DepthFirst,
    nodes: SecondaryMap<Block, Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    idom: PackedOption<Block>,
    first_child: PackedOption<Block>,
    next_sibling: PackedOption<Block>,
    /// The subtree holds the `size` preorder numbers from `number` on.
    number: u32,
    size: u32,
}

impl Dominators {
    pub fn new(f: &Function) -> Dominators {
        // One sweep settles a reducible graph. A second would climb from each latch to its header
        // only to see that, which in a deep nest takes quadratic time.
        let is_settled = |tree: &Dominators| {
            let mut retreating = f.edges.keys().filter(|&edge| tree.search.is_retreating(f, edge));
            retreating.all(|edge| tree.is_back_edge(f, edge))
        };
        (Dominators::swept(f, 1, 0, |_| {}).filter(is_settled))
            .unwrap_or_else(|| Dominators::by_semidominators(f))
    }

    /// `None` if the sweeps take too long, and so break off.
    pub fn traced(f: &Function, report: impl FnMut(Event)) -> Option<Dominators> {
        Dominators::swept(f, usize::MAX, TRACED_WORK, report)
    }

    pub fn by_semidominators(f: &Function) -> Dominators {
        Dominators::with(f, DepthFirst::new(f), &semi::idoms(f))
    }

    fn swept(
        f: &Function,
        most_sweeps: usize,
        more_work: usize,
        report: impl FnMut(Event),
    ) -> Option<Dominators> {
        let search = DepthFirst::new(f);
        let work = more_work + WORK_PER_EDGE * f.edges.len();
        let idoms = converge(f, &search, most_sweeps, work, report)?;
        Some(Dominators::with(f, search, &idoms))
    }

    fn with(f: &Function, search: DepthFirst, idoms: &Idoms) -> Dominators {
        let mut nodes = SecondaryMap::<Block, Node>::new();
        nodes.resize(f.blocks.len());
        for block in f.blocks.keys().rev().filter(|&block| block != Block::ENTRY) {
            if let Some(idom) = idoms[block].expand() {
                nodes[block].idom = idom.into();
                nodes[block].next_sibling = nodes[idom].first_child;
                nodes[idom].first_child = block.into();
            }
        }
        let mut tree = Dominators { search, nodes };
        tree.number_subtrees();
        tree
    }

    fn number_subtrees(&mut self) {
        for &block in self.search.order().iter().rev() {
            self.nodes[block].size += 1;
            if let Some(idom) = self.idom(block) {
                self.nodes[idom].size += self.nodes[block].size;
            }
        }
        for &block in self.search.order() {
            let mut number = self.nodes[block].number + 1;
            let mut next = self.nodes[block].first_child;
            while let Some(child) = next.expand() {
                self.nodes[child].number = number;
                number += self.nodes[child].size;
                next = self.nodes[child].next_sibling;
            }
        }
    }

    pub fn search(&self) -> &DepthFirst {
        &self.search
    }

    /// The reachable blocks, each after its dominators.
    pub fn order(&self) -> &[Block] {
        self.search.order()
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.search.is_reachable(block)
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block].idom.expand()
    }

    /// In source order.
    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        let first = self.nodes[block].first_child.expand();
        std::iter::successors(first, |&child| self.nodes[child].next_sibling.expand())
    }

    /// Its place in a walk down the tree that takes children in source order.
    pub fn preorder(&self, block: Block) -> Option<u32> {
        self.is_reachable(block).then_some(self.nodes[block].number)
    }

    /// The numbers of the blocks that it dominates.
    pub fn subtree(&self, block: Block) -> std::ops::Range<u32> {
        let Node { number, size, .. } = self.nodes[block];
        number..number + size
    }

    /// `block`, then each of its dominators up to the entry.
    pub fn ancestors(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.idom(block))
    }

    /// A reachable block dominates itself. An unreachable one takes no part.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (&self.nodes[above], &self.nodes[below]);
        below.size > 0 && (above.number..above.number + above.size).contains(&below.number)
    }

    pub fn is_back_edge(&self, f: &Function, edge: Edge) -> bool {
        self.dominates(f[edge].to, f[edge].from)
    }

    /// The edge that every first arrival at `block` takes, if there is just one.
    pub fn sole_way_in(&self, f: &Function, block: Block) -> Option<Edge> {
        let mut ways = (f[block].preds.iter().copied())
            .filter(|&edge| self.is_reachable(f[edge].from) && !self.is_back_edge(f, edge));
        ways.next().filter(|_| ways.next().is_none())
    }
}

fn converge(
    f: &Function,
    search: &DepthFirst,
    most_sweeps: usize,
    most_work: usize,
    mut report: impl FnMut(Event),
) -> Option<Idoms> {
    let mut idoms = Idoms::with_capacity(f.blocks.len());
    idoms[Block::ENTRY] = Block::ENTRY.into();
    // Marks the blocks that the current meeting has climbed past, so that a join with many
    // predecessors climbs each part of the tree once.
    let mut climbed = SecondaryMap::<Block, usize>::with_capacity(f.blocks.len());
    let (mut meeting, mut work) = (0, 0);
    let (mut order, mut sweeps, mut settled) = (search.order()[1..].to_vec(), 0, false);
    while !settled && sweeps < most_sweeps {
        (sweeps, settled) = (sweeps + 1, true);
        if sweeps > ONE_WAY_SWEEPS {
            order.reverse();
        }
        report(Event::Swept);
        for &block in &order {
            meeting += 1;
            let meet = |mut met: Block, mut finger: Block| {
                while finger != met && climbed[finger] != meeting {
                    let is_lower = search.rank(finger) > search.rank(met);
                    let lower = if is_lower { &mut finger } else { &mut met };
                    (climbed[*lower], work) = (meeting, work + 1);
                    *lower = idoms[*lower].unwrap();
                }
                met
            };
            let known = f.predecessors(block).filter(|&pred| idoms[pred].is_some());
            let idom = known.reduce(meet).expect("the search came from a predecessor");
            work += f[block].preds.len();
            if work > most_work {
                return None;
            }
            let changed = idoms[block] != idom.into();
            idoms[block] = idom.into();
            settled &= !changed;
            report(Event::Met { block, idom, changed });
        }
    }
    Some(idoms)
}
