//! Puts each item one rank below the lowest of its predecessors, or a tall region lower still,
//! if it then stands beside another.

use std::cmp::Reverse;

use super::Frame;
use super::layers::{Flow, Item, Kind};

/// A region of this many storeys leaves much space below the cards of its rank.
const TALL: usize = 6;

pub fn assign(items: &mut [Item], flows: &[Flow], frames: &[Frame]) {
    let mut successors = vec![Vec::new(); items.len()];
    for flow in flows.iter().filter(|flow| flow.is_forward) {
        successors[flow.from.item].extend(flow.to.map(|pin| pin.item));
    }
    let entries = items.iter().take_while(|item| matches!(item.kind, Kind::Entry(_))).count();
    let (postorder, reached) = search(&mut successors, entries.max(1));

    // An item's stage is how many tall regions come before it. Those of a stage end it.
    let storeys = Vec::from_iter(items.iter().map(|item| item.storeys(frames)));
    let is_tall = |item: usize| storeys[item] >= TALL;
    let mut order = Vec::from_iter(postorder.iter().rev().copied());
    let mut stages = vec![0; items.len()];
    for &item in &order {
        for &next in &successors[item] {
            stages[next] = stages[next].max(stages[item] + usize::from(is_tall(item)));
        }
    }
    let key = |item: &usize| (stages[*item], is_tall(*item));
    order.sort_by_key(key);
    for group in order.chunk_by_mut(|a, b| key(a) == key(b)) {
        if is_tall(group[0]) {
            put_abreast(items, group, &storeys);
        }
        for &item in &*group {
            for &next in &successors[item] {
                items[next].rank = items[next].rank.max(items[item].rank + 1);
            }
        }
    }
    // What no entry reaches sits just above the code that it jumps into.
    for &item in &postorder[reached..] {
        if let Some(below) = successors[item].iter().map(|&next| items[next].rank).min() {
            items[item].rank = below - 1;
        }
    }
}

/// Lowers each region to the rank of the next, where that saves more height than it can add.
fn put_abreast(items: &mut [Item], regions: &mut [usize], storeys: &[usize]) {
    regions.sort_by_key(|&region| Reverse(items[region].rank));
    let (mut rank, mut tallest) = (usize::MAX, 0);
    for &region in &*regions {
        if rank - items[region].rank > tallest.min(storeys[region]) / 2 {
            (rank, tallest) = (items[region].rank, 0);
        }
        (items[region].rank, tallest) = (rank, tallest.max(storeys[region]));
    }
}

/// Searches depth first and removes the edges that close a cycle. Returns the postorder,
/// and how much of it the first `roots` items reach.
fn search(successors: &mut [Vec<usize>], roots: usize) -> (Vec<usize>, usize) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Waiting,
        Open,
        Done,
    }
    let mut visits = vec![Visit::Waiting; successors.len()];
    let (mut postorder, mut reached) = (Vec::new(), 0);
    for root in 0..successors.len() {
        let mut stack = vec![(root, 0)];
        while visits[root] != Visit::Done
            && let Some((item, done)) = stack.pop()
        {
            visits[item] = Visit::Open;
            match successors[item].get(done).map(|&next| (next, visits[next])) {
                Some((next, Visit::Waiting)) => stack.extend([(item, done + 1), (next, 0)]),
                Some((_, Visit::Done)) => stack.push((item, done + 1)),
                Some((_, Visit::Open)) => {
                    successors[item].swap_remove(done);
                    stack.push((item, done));
                }
                None => {
                    visits[item] = Visit::Done;
                    postorder.push(item);
                }
            }
        }
        if root < roots {
            reached = postorder.len();
        }
    }
    (postorder, reached)
}
