//! Orders each rank so that few links cross. Sizes play no part, so every view of a graph
//! gets the same arrangement.
//!
//! A depth-first walk gives the order that a reader expects, and for structured code it
//! seldom has a crossing. Where it has, barycentre sweeps with transposition (Gansner et
//! al., 1993) and then `layout-rs` look for a better one.

use std::ops::Range;

use smallvec::SmallVec;

use super::layers::{Kind, Layers, Pin, Sink};
use super::{Frame, library};

const SWEEPS: usize = 8;
/// The steps of position within one item, by which the pins of a region differ.
const PIN_STEPS: usize = 1024;

/// The far end of a link: an item, and how far along it the pin is.
type Ends = SmallVec<[(usize, usize); 2]>;

struct Sorter<'a> {
    layers: &'a mut Layers,
    above: Vec<Ends>,
    below: Vec<Ends>,
    /// The links of each channel, as their two ends.
    channels: Vec<Vec<[(usize, usize); 2]>>,
    position: Vec<usize>,
}

pub fn arrange(layers: &mut Layers, frames: &[Frame]) {
    walk(layers);
    let mut sorter = Sorter::new(layers, frames);
    // A rank of one item parts the ranks above it from those below.
    let is_filled = |row: &Vec<usize>| !row.is_empty();
    let mut start = sorter.layers.ranks.iter().position(is_filled).unwrap_or(0);
    let last = sorter.layers.ranks.iter().rposition(is_filled).unwrap_or(0);
    for rank in start..=last {
        if sorter.layers.ranks[rank].len() <= 1 || rank == last {
            sorter.untangle(start..rank + 1);
            start = rank;
        }
    }
}

/// Fills the ranks depth first: exits on the left, then edges that skip ranks, then the
/// branches in their own order, and back edges on the right.
fn walk(layers: &mut Layers) {
    let mut successors = vec![SmallVec::<[(u8, usize, usize); 2]>::new(); layers.items.len()];
    for (from, to) in layers.channels.iter().flatten().filter_map(|link| link.ends()) {
        let side = match layers.lane_sink(to.item) {
            _ if matches!(layers.items[from.item].kind, Kind::Region(_)) => 0,
            Some(Sink::Exit) => 0,
            Some(Sink::Down(_)) => 1,
            None => 2,
            Some(Sink::Up(_)) => 3,
        };
        successors[from.item].push((side, from.slot, to.item));
    }
    let mut is_seen = vec![false; layers.items.len()];
    let mut stack: Vec<usize> = (0..layers.items.len()).rev().collect();
    while let Some(item) = stack.pop() {
        if !std::mem::replace(&mut is_seen[item], true) {
            layers.ranks[layers.items[item].rank].push(item);
            successors[item].sort_unstable();
            stack.extend(successors[item].iter().rev().map(|&(.., next)| next));
        }
    }
}

impl<'a> Sorter<'a> {
    fn new(layers: &'a mut Layers, frames: &[Frame]) -> Self {
        let count = layers.items.len();
        let (mut above, mut below) = (vec![Ends::new(); count], vec![Ends::new(); count]);
        let end = |pin: Pin, pins: fn(&Frame) -> usize| match layers.items[pin.item].kind {
            Kind::Region(inner) => {
                (pin.item, PIN_STEPS * (pin.slot + 1) / (pins(&frames[inner]) + 1))
            }
            _ => (pin.item, PIN_STEPS / 2),
        };
        let mut channels = vec![Vec::new(); layers.channels.len()];
        for (links, ends) in layers.channels.iter().zip(&mut channels) {
            for (from, to) in links.iter().filter_map(|link| link.ends()) {
                let (from, to) = (end(from, |f| f.exits.len()), end(to, |f| f.entries.len()));
                below[from.0].push(to);
                above[to.0].push(from);
                ends.push([from, to]);
            }
        }
        let mut sorter = Self { layers, above, below, channels, position: vec![0; count] };
        (0..sorter.layers.ranks.len()).for_each(|rank| sorter.renumber(rank));
        sorter
    }

    /// Notes the positions in a rank. In the last one the back edge stays on the right.
    fn renumber(&mut self, rank: usize) {
        let layers = &mut *self.layers;
        let runs_up = |&item: &usize| matches!(layers.lane_sink(item), Some(Sink::Up(_)));
        if rank == layers.last_rank()
            && let Some(index) = layers.ranks[rank].iter().position(runs_up)
        {
            layers.ranks[rank][index..].rotate_left(1);
        }
        for (index, &item) in layers.ranks[rank].iter().enumerate() {
            self.position[item] = index;
        }
    }

    fn place(&self, (item, along): (usize, usize)) -> u64 {
        self.position[item] as u64 * PIN_STEPS as u64 + along as u64
    }

    fn crossings(&self, ranks: &Range<usize>) -> usize {
        let mut count = 0;
        let (mut links, mut passed) = (Vec::new(), Vec::new());
        for channel in &self.channels[ranks.start..ranks.end - 1] {
            links.clear();
            links.extend(channel.iter().map(|&[from, to]| (self.place(from), self.place(to))));
            links.sort_unstable();
            passed.clear();
            for &(_, to) in &links {
                let index = passed.partition_point(|&other| other <= to);
                count += passed.len() - index;
                passed.insert(index, to);
            }
        }
        count
    }

    fn adopt(&mut self, ranks: &Range<usize>, order: &[Vec<usize>]) {
        self.layers.ranks[ranks.clone()].clone_from_slice(order);
        ranks.clone().for_each(|rank| self.renumber(rank));
    }

    fn untangle(&mut self, ranks: Range<usize>) {
        let mut fewest = self.crossings(&ranks);
        if fewest == 0 {
            return;
        }
        let mut best = self.layers.ranks[ranks.clone()].to_vec();
        for round in 0..=SWEEPS {
            if round < SWEEPS {
                self.sweep(&ranks, round);
            } else if let Some(order) =
                library::reorder(&best, &self.layers.channels[ranks.start..])
            {
                self.adopt(&ranks, &order);
            }
            let count = self.crossings(&ranks);
            if count < fewest {
                fewest = count;
                best.clone_from_slice(&self.layers.ranks[ranks.clone()]);
            }
            if fewest == 0 {
                break;
            }
        }
        self.adopt(&ranks, &best);
    }

    fn sweep(&mut self, ranks: &Range<usize>, round: usize) {
        let is_upward = round.is_multiple_of(2);
        let mut sequence: Vec<usize> = ranks.clone().collect();
        if is_upward {
            sequence.reverse();
        }
        for &rank in &sequence[1..] {
            self.sort_by_neighbours(rank, is_upward);
        }
        for &rank in sequence.iter().rev().chain(&sequence) {
            self.transpose(rank, round % 4 >= 2);
        }
    }

    /// Sorts a rank by the mean place of each item's neighbours. One that has none stays.
    fn sort_by_neighbours(&mut self, rank: usize, is_upward: bool) {
        let neighbours = if is_upward { &self.below } else { &self.above };
        let row = self.layers.ranks[rank].clone();
        let movable = || row.iter().enumerate().filter(|(_, item)| !neighbours[**item].is_empty());
        let mean =
            |ends: &Ends| ends.iter().map(|&end| self.place(end)).sum::<u64>() / ends.len() as u64;
        let mut sorted: Vec<(u64, u64)> =
            movable().map(|(index, &item)| (mean(&neighbours[item]), index as u64)).collect();
        sorted.sort_unstable();
        for ((index, _), (_, source)) in movable().zip(sorted) {
            self.layers.ranks[rank][index] = row[source as usize];
        }
        self.renumber(rank);
    }

    /// Swaps neighbours where that saves a crossing. Swapping on ties too lets a crossing
    /// travel along two lanes to where it can be undone.
    fn transpose(&mut self, rank: usize, swaps_ties: bool) {
        for index in 1..self.layers.ranks[rank].len() {
            let (left, right) =
                (self.layers.ranks[rank][index - 1], self.layers.ranks[rank][index]);
            let (mut kept, mut swapped) = (0, 0);
            for ends in [&self.above, &self.below] {
                for (&a, &b) in
                    ends[left].iter().flat_map(|a| ends[right].iter().map(move |b| (a, b)))
                {
                    kept += usize::from(self.place(a) > self.place(b));
                    swapped += usize::from(self.place(a) < self.place(b));
                }
            }
            if swapped < kept || swaps_ties && swapped == kept && kept > 0 {
                self.layers.ranks[rank].swap(index - 1, index);
            }
        }
        self.renumber(rank);
    }
}
