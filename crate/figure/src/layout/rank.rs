//! Puts each item one rank below the lowest of its predecessors.

use super::layers::{Flow, Item, Kind};

pub fn assign(items: &mut [Item], flows: &[Flow]) {
    let mut successors = vec![Vec::new(); items.len()];
    for flow in flows.iter().filter(|flow| flow.is_forward) {
        successors[flow.from.item].extend(flow.to.map(|pin| pin.item));
    }
    let entries = items.iter().take_while(|item| matches!(item.kind, Kind::Entry(_))).count();
    let (postorder, reached) = search(&mut successors, entries.max(1));

    for &item in postorder.iter().rev() {
        for &next in &successors[item] {
            items[next].rank = items[next].rank.max(items[item].rank + 1);
        }
    }
    // What no entry reaches sits just above the code that it jumps into.
    for &item in &postorder[reached..] {
        if let Some(below) = successors[item].iter().map(|&next| items[next].rank).min() {
            items[item].rank = below - 1;
        }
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
