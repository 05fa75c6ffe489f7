//! Paths through the graph, which serve as evidence: this one avoids that block.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function};

/// A shortest path of at least one edge from `from` to a goal, through blocks that `can_pass`.
pub fn shortest_path(
    f: &Function,
    from: Block,
    is_goal: impl Fn(Edge) -> bool,
    can_pass: impl Fn(Block) -> bool,
) -> Option<Vec<Edge>> {
    let mut arrivals = SecondaryMap::<Block, Option<Edge>>::new();
    let mut pending = VecDeque::from([from]);
    while let Some(block) = pending.pop_front() {
        for &edge in &f[block].succs {
            let to = f[edge].to;
            if is_goal(edge) {
                let back = std::iter::successors(Some(edge), |&edge| arrivals[f[edge].from]);
                let mut path: Vec<Edge> = back.collect();
                path.reverse();
                return Some(path);
            }
            if to != from && arrivals[to].is_none() && can_pass(to) {
                arrivals[to] = Some(edge);
                pending.push_back(to);
            }
        }
    }
    None
}

/// A way from the entry to `goal` that shows that `avoided` does not dominate it. It has no edges
/// if the goal is the entry.
pub fn path_avoiding(f: &Function, goal: Block, avoided: Block) -> Option<Vec<Edge>> {
    match goal {
        Block::ENTRY => Some(Vec::new()),
        _ if avoided == Block::ENTRY => None,
        _ => shortest_path(f, Block::ENTRY, |edge| f[edge].to == goal, |block| block != avoided),
    }
}
