//! Finds a frontier on demand, in time that goes by its size.
//!
//! With the edges in preorder of their sources, those that leave the blocks that `b` dominates are
//! one run. An edge's key is the preorder number of the source of the last edge before it to the same
//! target, or failing that of the target's immediate dominator. So the edges of the run whose key is
//! below `b`'s number lead to the members of its frontier, one to each. A tree of minima finds them.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function};

use crate::Dominators;

#[derive(Clone, Debug)]
pub struct Index {
    /// The target of the edge at each place.
    targets: Vec<Block>,
    /// Each block's number, and its run.
    runs: SecondaryMap<Block, (u32, Range<usize>)>,
    /// A heap-ordered tree. Its second half holds the keys, and the rest the least key below.
    least: Vec<u32>,
    /// The edges that are out of the tree, with their keys.
    taken: Vec<(usize, u32)>,
}

impl Index {
    pub fn new(f: &Function, dominators: &Dominators) -> Index {
        let number = |block| dominators.preorder(block).unwrap_or(0);
        let mut blocks = vec![Block::ENTRY; dominators.order().len()];
        dominators.order().iter().for_each(|&block| blocks[number(block) as usize] = block);
        let (mut targets, mut keys, mut runs) = (Vec::new(), Vec::new(), SecondaryMap::new());
        let mut last_source = SecondaryMap::<Block, Option<Block>>::new();
        for &block in &blocks {
            let start = targets.len();
            for to in f.successors(block) {
                targets.push(to);
                keys.push(last_source[to].replace(block).or(dominators.idom(to)).map_or(0, number));
            }
            runs[block] = (number(block), start..targets.len());
        }
        for (block, idom) in blocks.iter().rev().filter_map(|&it| Some((it, dominators.idom(it)?)))
        {
            runs[idom].1.end = runs[idom].1.end.max(runs[block].1.end);
        }
        let least = vec![u32::MAX; 2 * keys.len().next_power_of_two()];
        let mut index =
            Index { targets, runs, least, taken: keys.into_iter().enumerate().collect() };
        index.restore();
        index
    }

    fn set(&mut self, place: usize, key: u32) -> u32 {
        let mut node = self.least.len() / 2 + place;
        let old = std::mem::replace(&mut self.least[node], key);
        while node > 1 {
            node /= 2;
            self.least[node] = self.least[2 * node].min(self.least[2 * node + 1]);
        }
        old
    }

    /// Of the edges to the members of `block`'s frontier.
    pub fn places(&self, block: Block) -> impl Iterator<Item = usize> {
        let (number, run) = self.runs[block].clone();
        let mut pending = vec![(1, 0..self.least.len() / 2)];
        std::iter::from_fn(move || {
            while let Some((node, Range { start, end })) = pending.pop() {
                if self.least[node] >= number || end <= run.start || run.end <= start {
                    continue;
                } else if start + 1 == end {
                    return Some(start);
                }
                let middle = start.midpoint(end);
                pending.extend([(2 * node, start..middle), (2 * node + 1, middle..end)]);
            }
            None
        })
    }

    pub fn frontier(&self, block: Block) -> Vec<Block> {
        let mut members = Vec::from_iter(self.places(block).map(|place| self.targets[place]));
        members.sort();
        members
    }

    pub fn take(&mut self, block: Block) -> Vec<Block> {
        let members = self.frontier(block);
        for place in Vec::from_iter(self.places(block)) {
            let key = self.set(place, u32::MAX);
            self.taken.push((place, key));
        }
        members
    }

    pub fn restore(&mut self) {
        while let Some((place, key)) = self.taken.pop() {
            self.set(place, key);
        }
    }
}
