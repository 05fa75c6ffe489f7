//! The simple version of Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a
//! Flowgraph" (1979), for the graphs on which sweeping is slow. Blocks go by their preorder numbers.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function};

use super::Idoms;
use crate::DepthFirst;
use crate::depth_first::{EdgeClass, Event};

#[derive(Clone, Copy)]
struct Vertex {
    block: Block,
    parent: usize,
    semi: usize,
    /// A shortcut up the search tree, and the vertex with the least `semi` on the way to it.
    ancestor: usize,
    best: usize,
    idom: usize,
}

pub fn idoms(f: &Function) -> Idoms {
    let vertex = |block, own, parent| Vertex {
        block,
        parent,
        semi: own,
        ancestor: parent,
        best: own,
        idom: 0,
    };
    let (mut all, mut numbers) = (vec![vertex(Block::ENTRY, 0, 0)], SecondaryMap::new());
    let search = DepthFirst::traced(f, |event| {
        if let Event::Followed(edge, EdgeClass::Tree) = event {
            numbers[f[edge].to] = all.len();
            all.push(vertex(f[edge].to, all.len(), numbers[f[edge].from]));
        }
    });
    let mut waiting = vec![Vec::new(); all.len()];
    for own in (1..all.len()).rev() {
        let Vertex { block, parent, .. } = all[own];
        for pred in f.predecessors(block).filter(|&pred| search.is_reachable(pred)) {
            let best = best_above(&mut all, numbers[pred], own + 1);
            all[own].semi = all[own].semi.min(all[best].semi);
        }
        waiting[all[own].semi].push(own);
        for below in std::mem::take(&mut waiting[parent]) {
            let best = best_above(&mut all, below, own);
            all[below].idom = if all[best].semi < all[below].semi { best } else { parent };
        }
    }
    let mut idoms = Idoms::with_capacity(f.blocks.len());
    for own in 0..all.len() {
        if all[own].idom != all[own].semi {
            all[own].idom = all[all[own].idom].idom;
        }
        idoms[all[own].block] = all[all[own].idom].block.into();
    }
    idoms
}

/// Of `start` and its ancestors from `first_done` on, the one with the least `semi`.
fn best_above(all: &mut [Vertex], start: usize, first_done: usize) -> usize {
    let above = |&own: &usize| Some(all[own].ancestor).filter(|&it| it >= first_done);
    let path = Vec::from_iter(std::iter::successors(Some(start), above));
    for &own in path.iter().rev().skip(1) {
        let Vertex { ancestor, best, .. } = all[all[own].ancestor];
        if all[best].semi < all[all[own].best].semi {
            all[own].best = best;
        }
        all[own].ancestor = ancestor;
    }
    all[start].best
}
