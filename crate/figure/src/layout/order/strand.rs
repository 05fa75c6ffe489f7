//! Takes a strand out of the ranks and threads it back in along its cheapest way. A strand
//! is a lane or a run of items with no branch. Swapping neighbours would have to pass
//! through worse orders to move one, where this finds the best way at once.
//!
//! ```text
//! . a . b . c .      Each dot is a gap. A gap costs what the links that join the strand
//!   |  / \  |        there would cross, and a step to a gap of the next rank what the
//! . d .   . e .      strand itself would cross.
//! ```

use std::cmp::Ordering;
use std::ops::Range;

use super::sorter::{Reach, Reaches, Sorter};

const FORBIDDEN: i64 = i64::MAX / 4;

/// Which of several equally cheap ways to take.
#[derive(Clone, Copy)]
pub enum Ties {
    AsWalked,
    /// The furthest from the present one, which may let another strand do better.
    Elsewhere,
}

impl Sorter<'_> {
    /// Threads anew each strand that had a crossing at the last count.
    pub fn rethread(&mut self, ranks: &Range<usize>, ties: Ties) {
        self.for_strands(ranks, ties, |sorter, item| sorter.is_crossed[item]);
    }

    /// Undoes the changes to the depth-first order that save nothing.
    pub fn restore(&mut self, ranks: &Range<usize>) {
        self.for_strands(ranks, Ties::AsWalked, |sorter, item| {
            sorter.position[item] != sorter.walked[item]
        });
    }

    fn for_strands(&mut self, ranks: &Range<usize>, ties: Ties, is_due: fn(&Self, usize) -> bool) {
        let mut strand = Vec::new();
        for first in self.layers.ranks[ranks.clone()].concat() {
            let rank = self.layers.items[first].rank;
            let follows = |link: &Reach| self.next_in_strand(link.item).is_some();
            if rank > ranks.start && self.above[first].iter().any(follows) {
                continue;
            }
            let items = std::iter::successors(Some(first), |&item| self.next_in_strand(item));
            strand.clear();
            strand.extend(items.take(ranks.end - rank));
            if strand.iter().any(|&item| is_due(self, item)) && self.pay_for(&strand) {
                self.thread(&strand, ties);
            }
        }
    }

    fn next_in_strand(&self, item: usize) -> Option<usize> {
        let [Reach { item: next, .. }] = self.below[item][..] else { return None };
        (self.above[next].len() == 1 || self.layers.is_one_lane(item, next)).then_some(next)
    }

    fn pay_for(&mut self, strand: &[usize]) -> bool {
        for (index, &item) in strand.iter().enumerate() {
            let row = self.row(item);
            let onward = strand.get(index + 1).map_or(0, |&next| self.row(next).len());
            let degree = |item: usize| self.above[item].len() + self.below[item].len();
            if self.steps_left > 0 {
                let links: usize = row.iter().map(|&other| degree(other)).sum();
                self.steps_left = self.steps_left.saturating_sub(links * (degree(item) + onward));
            }
        }
        self.steps_left > 0
    }

    fn row(&self, item: usize) -> &[usize] {
        &self.layers.ranks[self.layers.items[item].rank]
    }

    /// The other items of an item's rank. Gap `n` lies before the `n`th.
    fn others(&self, item: usize) -> impl Iterator<Item = usize> {
        self.row(item).iter().copied().filter(move |&other| other != item)
    }

    fn thread(&mut self, strand: &[usize], ties: Ties) {
        // For each rank and gap in turn, the cheapest way there and the gap that it came from.
        let mut ways: Vec<(i64, usize)> = vec![(0, 0); self.row(strand[0]).len()];
        let mut crossed = Vec::new();
        for (index, &item) in strand.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| strand[index]);
            if let Some(before) = before {
                self.step(before, item, &mut ways, &mut crossed);
            }
            let start = ways.len() - self.row(item).len();
            self.add_gap_costs(item, before, index + 1 == strand.len(), ties, &mut ways[start..]);
        }

        let last = &ways[ways.len() - self.row(strand[strand.len() - 1]).len()..];
        let mut gap = (0..last.len()).min_by_key(|&gap| last[gap].0).unwrap_or(0);
        for &item in strand.iter().rev() {
            let rank = self.layers.items[item].rank;
            let row = &mut self.layers.ranks[rank];
            let start = ways.len() - row.len();
            if gap != self.position[item] {
                row.remove(self.position[item]);
                row.insert(gap, item);
                self.renumber(rank);
            }
            gap = ways[start + gap].1;
            ways.truncate(start);
        }
    }

    /// Extends the ways to the gaps of `from`'s rank to those of `to`'s.
    fn step(&self, from: usize, to: usize, ways: &mut Vec<(i64, usize)>, crossed: &mut Vec<i64>) {
        let (start, width) = (ways.len(), self.row(to).len());
        ways.resize(start + width, (i64::MAX, 0));
        let (upper, lower) = ways.split_at_mut(start);
        let upper = &upper[start - self.row(from).len()..];
        let weight = self.below[from][0].weight;

        // What a step to each gap crosses, as its start moves from left to right.
        crossed.clear();
        crossed.push(0);
        crossed.extend(self.others(to).scan(0, |sum, other| {
            *sum += self.above[other].iter().map(|link| weight * link.weight).sum::<i64>();
            Some(*sum)
        }));
        let mut others = self.others(from);
        for (gap, &(cost, _)) in upper.iter().enumerate() {
            for (way, crossed) in lower.iter_mut().zip(&*crossed) {
                if cost + crossed < way.0 {
                    *way = (cost + crossed, gap);
                }
            }
            let passed = others.next().map_or(&[][..], |other| &self.below[other]);
            for link in passed.iter().filter(|link| link.item != to) {
                let end = self.position[link.item];
                let (left, right) =
                    crossed.split_at_mut(end + usize::from(end < self.position[to]));
                left.iter_mut().for_each(|cost| *cost += weight * link.weight);
                right.iter_mut().for_each(|cost| *cost -= weight * link.weight);
            }
        }
    }

    /// Adds what each gap costs more than the first.
    fn add_gap_costs(
        &self,
        item: usize,
        before: Option<usize>,
        is_last: bool,
        ties: Ties,
        ways: &mut [(i64, usize)],
    ) {
        let passing = |links: &[Reaches], other: usize| -> i64 {
            let own = links[item].iter().filter(|link| Some(link.item) != before);
            let pairs = own.flat_map(|a| links[other].iter().map(move |b| (a, b)));
            pairs.map(|(a, b)| (self.place(b) - self.place(a)).signum() * a.weight * b.weight).sum()
        };
        let mut cost = 0;
        for (other, way) in self.others(item).zip(&mut ways[1..]) {
            cost += passing(&self.above, other);
            cost += if is_last { passing(&self.below, other) } else { 0 };
            let wish = match ties {
                Ties::AsWalked => self.walked[item].cmp(&self.walked[other]),
                Ties::Elsewhere => self.position[other].cmp(&self.position[item]),
            };
            cost += if wish == Ordering::Less { 1 } else { -1 };
            way.0 += if self.is_pinned_right(other) { FORBIDDEN } else { cost };
        }
        if self.is_pinned_right(item) {
            ways.iter_mut().rev().skip(1).for_each(|way| way.0 += FORBIDDEN);
        }
    }
}
