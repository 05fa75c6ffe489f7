//! The order of the ranks while it is being improved, and what its crossings cost.

use std::ops::Range;

use smallvec::SmallVec;

use crate::layout::Frame;
use crate::layout::layers::{Kind, Layers, Pin, Sink};
use crate::layout::spine::{Claim, Spines};

/// A crossing costs the product of its links' weights, so that those which bend anyway cross,
/// and spines and lanes stay straight.
const SPINE_WEIGHT: i64 = 120;
const LANE_WEIGHT: i64 = 90;
const ARM_WEIGHT: i64 = 80;
const BACK_WEIGHT: i64 = 40;
/// Links that join share a wire, so each of many weighs less than this.
const JOIN_WEIGHT: i64 = 40;
/// The steps of position within one item, by which the pins of a region differ.
const PIN_STEPS: i64 = 1024;

/// A link, as one of its ends sees it.
#[derive(Clone, Copy)]
pub struct Reach {
    pub item: usize,
    /// How far along their items the near and the far pin are.
    near: i64,
    far: i64,
    pub weight: i64,
}

pub type Reaches = SmallVec<[Reach; 2]>;

pub struct Sorter<'a> {
    pub layers: &'a mut Layers,
    pub above: Vec<Reaches>,
    pub below: Vec<Reaches>,
    /// Each item's index in its rank, now and after the depth-first walk.
    pub position: Vec<usize>,
    pub walked: Vec<usize>,
    /// Whether a link of the item crossed another at the last count.
    pub is_crossed: Vec<bool>,
    pub steps_left: usize,
}

impl<'a> Sorter<'a> {
    pub fn new(layers: &'a mut Layers, frames: &[Frame], spines: &Spines) -> Self {
        let count = layers.items.len();
        let (mut above, mut below) = (vec![Reaches::new(); count], vec![Reaches::new(); count]);
        let along = |pin: Pin, pins: fn(&Frame) -> usize| match layers.items[pin.item].kind {
            Kind::Region(inner) => {
                PIN_STEPS * (pin.slot as i64 + 1) / (pins(&frames[inner]) as i64 + 1)
            }
            _ => PIN_STEPS / 2,
        };
        let links = || layers.channels.iter().flatten().filter_map(|link| link.ends());
        let is_lane = |pin: Pin| layers.lane_sink(pin.item).is_some();
        let mut joining = vec![0; count];
        links().for_each(|(from, to)| joining[to.item] += i64::from(!is_lane(from)));
        for (from, to) in links() {
            let weight = match spines.claim(layers, from, to) {
                _ if matches!(layers.lane_sink(to.item), Some(Sink::Up(_))) => BACK_WEIGHT,
                Some(Claim::Spine) => SPINE_WEIGHT,
                Some(Claim::Lane) => LANE_WEIGHT,
                _ if !is_lane(from) && !is_lane(to) && joining[to.item] == 1 => ARM_WEIGHT,
                _ => JOIN_WEIGHT * 3 / (2 + joining[to.item].clamp(1, 10)),
            };
            let (top, bottom) = (along(from, |f| f.exits.len()), along(to, |f| f.entries.len()));
            below[from.item].push(Reach { item: to.item, near: top, far: bottom, weight });
            above[to.item].push(Reach { item: from.item, near: bottom, far: top, weight });
        }
        let (position, is_crossed) = (vec![0; count], vec![false; count]);
        let mut sorter =
            Self { layers, above, below, position, walked: Vec::new(), is_crossed, steps_left: 0 };
        (0..sorter.layers.ranks.len()).for_each(|rank| sorter.renumber(rank));
        sorter.walked = sorter.position.clone();
        sorter
    }

    /// The back edge ends on the right of the last rank.
    pub fn is_pinned_right(&self, item: usize) -> bool {
        self.layers.items[item].rank == self.layers.last_rank()
            && matches!(self.layers.lane_sink(item), Some(Sink::Up(_)))
    }

    pub fn renumber(&mut self, rank: usize) {
        if rank == self.layers.last_rank()
            && let Some(index) =
                self.layers.ranks[rank].iter().position(|&item| self.is_pinned_right(item))
        {
            self.layers.ranks[rank][index..].rotate_left(1);
        }
        for (index, &item) in self.layers.ranks[rank].iter().enumerate() {
            self.position[item] = index;
        }
    }

    pub fn order(&self, ranks: &Range<usize>) -> Vec<Vec<usize>> {
        self.layers.ranks[ranks.clone()].to_vec()
    }

    pub fn adopt(&mut self, ranks: &Range<usize>, order: &[Vec<usize>]) {
        self.layers.ranks[ranks.clone()].clone_from_slice(order);
        ranks.clone().for_each(|rank| self.renumber(rank));
    }

    /// Where a link's far end is in its rank.
    pub fn place(&self, link: &Reach) -> i64 {
        self.position[link.item] as i64 * PIN_STEPS + link.far
    }

    /// The cost of all crossings among the ranks, summed in a Fenwick tree (Barth, Jünger
    /// and Mutzel, 2002).
    pub fn crossings(&mut self, ranks: &Range<usize>) -> i64 {
        for &item in self.layers.ranks[ranks.clone()].iter().flatten() {
            self.is_crossed[item] = false;
        }
        let mut cost = 0;
        let (mut links, mut ends, mut tree) = (Vec::new(), Vec::new(), Vec::new());
        for row in &self.layers.ranks[ranks.start..ranks.end - 1] {
            links.clear();
            for &item in row {
                let start = links.len();
                links.extend(self.below[item].iter().map(|link| (self.place(link), item, *link)));
                links[start..].sort_unstable_by_key(|&(end, _, link)| (link.near, end));
            }
            if links.is_sorted_by_key(|link| link.0) {
                continue;
            }
            ends.clear();
            ends.extend(links.iter().map(|link| link.0));
            ends.sort_unstable();
            tree.clear();
            tree.resize(ends.len() + 1, 0);
            for (index, &(end, item, link)) in links.iter().enumerate() {
                let further = ends.len() - ends.partition_point(|&other| other <= end);
                let (mut node, mut passed) = (further, 0);
                while node > 0 {
                    passed += tree[node];
                    node &= node - 1;
                }
                node = further + 1;
                while let Some(sum) = tree.get_mut(node) {
                    *sum += link.weight;
                    node += 1 << node.trailing_zeros();
                }
                cost += passed * link.weight;
                if passed > 0 || ends[index] != end {
                    (self.is_crossed[item], self.is_crossed[link.item]) = (true, true);
                }
            }
        }
        cost
    }

    /// Sorts each rank in turn by the mean place of its items' neighbours in the one before.
    pub fn sweep(&mut self, ranks: &Range<usize>, is_upward: bool) {
        for step in 1..ranks.len() {
            let rank = if is_upward { ranks.end - 1 - step } else { ranks.start + step };
            let links = if is_upward { &self.below } else { &self.above };
            let row = &self.layers.ranks[rank];
            // An item with no neighbours there stays where it is.
            let places: Vec<usize> =
                (0..row.len()).filter(|&i| !links[row[i]].is_empty()).collect();
            let mut items: Vec<usize> = places.iter().map(|&index| row[index]).collect();
            items.sort_by_cached_key(|&item| {
                links[item].iter().map(|link| self.place(link)).sum::<i64>()
                    / links[item].len() as i64
            });
            for (index, item) in places.into_iter().zip(items) {
                self.layers.ranks[rank][index] = item;
            }
            self.renumber(rank);
        }
    }
}
