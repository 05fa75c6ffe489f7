//! Orders each rank so that few links cross. Sizes play no part, so every view of a graph
//! gets the same arrangement.
//!
//! A depth-first walk gives the order that a reader expects, and for structured code it
//! seldom has a crossing. Where it has, strands are threaded anew: first in that order, then
//! in those that barycentre sweeps (Sugiyama et al., 1981) and `layout-rs` find.

mod detour;
mod sorter;
mod strand;

use std::ops::Range;

use smallvec::SmallVec;

use self::sorter::Sorter;
use self::strand::Ties;
use super::layers::{Kind, Layers, Pin, Sink};
use super::spine::Spines;
use super::{Frame, library};

const SWEEPS: usize = 2;
/// How often a search crosses a plateau without gain before it gives up.
const PATIENCE: usize = 1;
/// The steps of threading that each item pays for, which keeps the work linear.
const STEPS_PER_ITEM: usize = 3000;
/// A tangle that needs more gains little from them.
const MAX_STEPS: usize = 20_000_000;

pub fn arrange(layers: &mut Layers, frames: &[Frame]) {
    walk(layers);
    if layers.ranks.iter().all(|row| row.len() <= 1) {
        return;
    }
    // First so that the order need not bend for crossings that a lane avoids, then for those left.
    detour::add(layers);
    improve(layers, frames);
    detour::add(layers);
}

fn improve(layers: &mut Layers, frames: &[Frame]) {
    let spines = &Spines::new(layers, frames);
    let is_filled = |row: &Vec<usize>| !row.is_empty();
    let first = layers.ranks.iter().position(is_filled).unwrap_or(0);
    let last = layers.ranks.iter().rposition(is_filled).unwrap_or(0);
    let mut sorter = Sorter::new(layers, frames, spines);
    // A rank of one item parts the ranks above it from those below.
    let mut start = first;
    for rank in first..=last {
        if sorter.layers.ranks[rank].len() <= 1 || rank == last {
            untangle(&mut sorter, &(start..rank + 1));
            start = rank;
        }
    }
}

/// Fills the ranks depth first: exits and side entries on the left, then an edge that skips
/// the other arm, then the branches in their own order, and back edges on the right.
fn walk(layers: &mut Layers) {
    let mut successors = vec![SmallVec::<[(Pin, usize); 2]>::new(); layers.items.len()];
    for (from, to) in layers.channels.iter().flatten().filter_map(|link| link.ends()) {
        successors[from.item].push((from, to.item));
    }
    for (item, next) in layers.items.iter().zip(&mut successors) {
        let is_switch = next.len() > 2;
        next.sort_by_key(|&(from, to)| {
            let side = match layers.lane_sink(to) {
                _ if matches!(item.kind, Kind::Region(_)) => 0,
                Some(Sink::Exit) => 0,
                Some(Sink::Down(_)) if !is_switch => 1,
                Some(Sink::Down(_)) | None => 2,
                Some(Sink::Up(_)) => 3,
            };
            (side, from.slot)
        });
    }
    let depth = |item: usize| match (layers.items[item].rank, &successors[item][..]) {
        (0, &[(_, next)]) => layers.end_rank(next),
        _ => 0,
    };
    let mut stack: Vec<usize> = (0..layers.items.len()).rev().collect();
    stack.sort_by_key(|&item| depth(item));
    let mut is_seen = vec![false; layers.items.len()];
    while let Some(item) = stack.pop() {
        if !std::mem::replace(&mut is_seen[item], true) {
            layers.ranks[layers.items[item].rank].push(item);
            stack.extend(successors[item].iter().rev().map(|&(_, next)| next));
        }
    }
}

fn untangle(sorter: &mut Sorter, ranks: &Range<usize>) {
    if sorter.crossings(ranks) == 0 {
        return;
    }
    let walked = sorter.order(ranks);
    let budget = MAX_STEPS.min(STEPS_PER_ITEM * walked.iter().map(Vec::len).sum::<usize>());
    sorter.steps_left = budget / 2;
    let (mut least, mut best) = (descend(sorter, ranks), sorter.order(ranks));
    sorter.steps_left += budget / 2;
    for attempt in 0..=SWEEPS {
        if least == 0 {
            break;
        }
        if attempt < SWEEPS {
            sorter.sweep(ranks, attempt % 2 == 0);
            sorter.sweep(ranks, attempt % 2 != 0);
        } else if let Some(order) =
            library::reorder(&walked, &sorter.layers.channels[ranks.start..])
        {
            sorter.adopt(ranks, &order);
        } else {
            break;
        }
        let cost = descend(sorter, ranks);
        if cost < least {
            (least, best) = (cost, sorter.order(ranks));
        }
    }
    sorter.adopt(ranks, &best);
    sorter.steps_left = budget;
    sorter.restore(ranks);
}

/// Threads the crossed strands anew until that stops helping, and returns what still crosses.
fn descend(sorter: &mut Sorter, ranks: &Range<usize>) -> i64 {
    let (mut cost, mut idle) = (sorter.crossings(ranks), 0);
    while cost > 0 && idle <= PATIENCE && sorter.steps_left > 0 {
        sorter.rethread(ranks, if idle == 0 { Ties::AsWalked } else { Ties::Elsewhere });
        let before = std::mem::replace(&mut cost, sorter.crossings(ranks));
        idle = if cost < before { 0 } else { idle + 1 };
    }
    cost
}
