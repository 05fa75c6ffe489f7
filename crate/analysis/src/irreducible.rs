//! Cycles that can be entered at more than one block, and so are not natural loops.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Function};

use crate::{Dominators, Loop, Loops};

/// A strongly connected part of a loop's body, or of the function, that no one block dominates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IrreducibleCycle {
    /// The innermost natural loop around it.
    pub parent: Option<Loop>,
    /// In source order. A natural loop inside the cycle is represented by its header.
    pub members: Vec<Block>,
    /// The members that an edge from outside leads to.
    pub entries: Vec<Block>,
}

impl IrreducibleCycle {
    /// Its members, with all the blocks of the loops among them.
    pub fn blocks<'a>(&'a self, loops: &'a Loops) -> impl Iterator<Item = Block> {
        let whole = |member: &'a Block| match loops.headed_by(*member) {
            Some(inner) => loops.blocks(inner),
            None => std::slice::from_ref(member),
        };
        self.members.iter().flat_map(whole).copied()
    }
}

/// Kosaraju's second pass, within each loop, on a graph in which an inner loop is one node.
pub fn irreducible_cycles(
    f: &Function,
    dominators: &Dominators,
    loops: &Loops,
) -> Vec<IrreducibleCycle> {
    let is_forward =
        |&edge: &Edge| dominators.is_reachable(f[edge].from) && !dominators.is_back_edge(f, edge);
    let mut cycles = Vec::new();
    if !f.edges.keys().filter(is_forward).any(|edge| dominators.search().is_retreating(f, edge)) {
        return cycles;
    }
    let mut roots = SecondaryMap::<Block, Option<Block>>::new();
    for &root in dominators.order() {
        if roots[root].is_some() {
            continue;
        }
        let parent = loops.around(root).find(|&id| loops[id].header != root);
        let node_of = |block| {
            let inner = loops.around(block).take_while(|&id| Some(id) != parent).last();
            inner.map_or(block, |id| loops[id].header)
        };
        roots[root] = Some(root);
        let (mut members, mut entries, mut pending) = (Vec::new(), Vec::new(), vec![root]);
        while let Some(member) = pending.pop() {
            members.push(member);
            for edge in f[member].preds.iter().copied().filter(is_forward) {
                let source = node_of(f[edge].from);
                match roots[source] {
                    None => {
                        roots[source] = Some(root);
                        pending.push(source);
                    }
                    Some(other) if other != root && !entries.ends_with(&[member]) => {
                        entries.push(member)
                    }
                    Some(_) => {}
                }
            }
        }
        if members.len() > 1 {
            members.sort_unstable();
            entries.sort_unstable();
            cycles.push(IrreducibleCycle { parent, members, entries });
        }
    }
    cycles
}
