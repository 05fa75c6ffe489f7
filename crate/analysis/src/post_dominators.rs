//! Post-dominators are the dominators of the reversed graph, and control dependence is their
//! frontier: Ferrante, Ottenstein and Warren, "The Program Dependence Graph and Its Use in
//! Optimization" (1987).

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Edge, EdgeKind, Function};

use crate::DepthFirst;

/// The reachable edges turned round. Its entry stands for the function's exit, and leads to each
/// block where a run can end.
#[derive(Clone, Debug)]
pub struct Reversed {
    pub graph: Function,
    /// One block of each cycle that no edge leaves. It counts as an end too, as otherwise nothing
    /// in that cycle would have a post-dominator.
    pub endless: Vec<Block>,
    edges: Vec<Edge>,
}

impl Reversed {
    pub fn new(f: &Function, search: &DepthFirst) -> Reversed {
        let mut graph = Function::default();
        for _ in 0..=f.blocks.len() {
            graph.add_block("");
        }
        let edges: Vec<Edge> = f.edges.keys().filter(|&e| search.is_reachable(f[e].from)).collect();
        for &edge in &edges {
            let (from, to) = (Reversed::node(f[edge].to), Reversed::node(f[edge].from));
            graph.add_edge(from, to, EdgeKind::Plain);
        }
        let postorder = || search.order().iter().rev().copied();
        let ends = || postorder().filter(|&block| f[block].succs.is_empty());
        // The second pass drops each root that leads to one which the first pass found later.
        let candidates = roots(f, ends().chain(postorder()));
        let roots = roots(f, candidates.into_iter().rev());
        for &root in &roots {
            graph.add_edge(Block::ENTRY, Reversed::node(root), EdgeKind::Plain);
        }
        let endless = roots.into_iter().filter(|&root| !f[root].succs.is_empty()).collect();
        Reversed { graph, endless, edges }
    }

    pub fn node(block: Block) -> Block {
        Block::new(block.index() + 1)
    }

    /// `None` for the exit.
    pub fn block(node: Block) -> Option<Block> {
        node.index().checked_sub(1).map(Block::new)
    }

    /// The function's own edge; `None` for an edge of the exit.
    pub fn edge(&self, reversed: Edge) -> Option<Edge> {
        self.edges.get(reversed.index()).copied()
    }
}

/// Those of `candidates` that lead to no earlier one.
fn roots(f: &Function, candidates: impl Iterator<Item = Block>) -> Vec<Block> {
    let mut leads_to_root = SecondaryMap::<Block, bool>::new();
    let is_root = |&candidate: &Block| {
        let is_new = !leads_to_root[candidate];
        let mut pending = vec![candidate];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut leads_to_root[block], true) {
                pending.extend(f.predecessors(block));
            }
        }
        is_new
    };
    candidates.filter(is_root).collect()
}
