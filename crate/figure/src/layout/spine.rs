//! Chooses what is to stand in one vertical line.
//!
//! A spine follows the dominator tree. From a branch it goes on through the arm that holds
//! most of the code, or between the arms if they are alike, and then through the join.

use std::cmp::Reverse;

use super::Frame;
use super::layers::{Kind, Layers, Pin, Sink};

/// An arm carries the spine if it has more than this many times the cards of any other.
const LOPSIDED: usize = 3;

/// The wish that `lower`'s axis be `offset` to the right of `upper`'s.
#[derive(Clone, Copy)]
pub struct Tie {
    pub upper: usize,
    pub lower: usize,
    pub offset: i32,
    pub weight: i64,
}

pub struct Alignment {
    /// For each item, the tie to the rank above that holds exactly. No two of them cross.
    pub straight: Vec<Option<Tie>>,
    /// For each join, the branch on whose spine it lies.
    pub resumes: Vec<Option<usize>>,
    /// The ties that only pull.
    pub loose: Vec<Tie>,
}

pub fn align(layers: &Layers, frames: &[Frame]) -> Alignment {
    let items = &layers.items;
    let (spine, mut resumes) = spines(layers, frames);
    let mut position = vec![0; items.len()];
    for (index, &item) in layers.ranks.iter().flat_map(|row| row.iter().enumerate()) {
        position[item] = index;
    }
    let mut fan_out = vec![0; items.len()];
    for (from, _) in layers.channels.iter().flatten().filter_map(|link| link.ends()) {
        fan_out[from.item] += 1;
    }

    let is_lane = |pin: Pin| matches!(items[pin.item].kind, Kind::Lane(_));
    let urgency = |from: Pin, to: Pin| match (is_lane(from), is_lane(to)) {
        (false, false) if spine[from.item] == spine[to.item] => Some(0),
        (true, true) => Some(1),
        (false, true) if fan_out[from.item] == 1 => Some(2),
        _ => None,
    };
    let mut straight = vec![None; items.len()];
    let mut loose = Vec::new();
    for channel in &layers.channels {
        let mut links: Vec<_> = channel.iter().filter_map(|link| link.ends()).collect();
        links.sort_by_key(|&(from, to)| urgency(from, to));
        let mut taken: Vec<(usize, usize)> = Vec::new();
        for (from, to) in links {
            let (top, bottom) = (position[from.item], position[to.item]);
            let index = taken.partition_point(|other| other.0 < top);
            let is_free = taken[..index].last().is_none_or(|left| left.1 < bottom)
                && taken.get(index).is_none_or(|right| right.0 > top && right.1 > bottom);
            let tie = tie(layers, frames, from, to);
            if is_free && urgency(from, to).is_some() {
                taken.insert(index, (top, bottom));
                straight[to.item] = Some(tie);
                resumes[to.item] = None;
            } else {
                loose.push(tie);
            }
        }
    }
    for (lower, upper) in resumes.iter().enumerate() {
        loose.extend(upper.map(|upper| Tie { upper, lower, offset: 0, weight: 32 }));
    }
    Alignment { straight, resumes, loose }
}

fn tie(layers: &Layers, frames: &[Frame], from: Pin, to: Pin) -> Tie {
    let (upper, lower) = (&layers.items[from.item], &layers.items[to.item]);
    let start = match upper.kind {
        Kind::Region(inner) => {
            // An exit that ran down beside its loop returns to the spine.
            let exit = &frames[inner].exits[from.slot];
            if exit.x < frames[inner].border.x && lower.is_solid() { 0 } else { exit.x }
        }
        _ => 0,
    };
    let end = match lower.kind {
        Kind::Region(inner) => frames[inner].entries[to.slot].x,
        _ => 0,
    };
    let weight = if upper.is_solid() && lower.is_solid() { 16 } else { 1 };
    Tie { upper: from.item, lower: to.item, offset: start - end, weight }
}

/// For each item the first item of its spine, and for each join the item above it there.
fn spines(layers: &Layers, frames: &[Frame]) -> (Vec<usize>, Vec<Option<usize>>) {
    let items = &layers.items;
    let is_node = |item: &usize| !matches!(items[*item].kind, Kind::Lane(_));
    let nodes: Vec<usize> = layers.ranks.iter().flatten().copied().filter(is_node).collect();
    let mut predecessors = vec![Vec::new(); nodes.len()];
    for net in &layers.nets {
        if let Sink::Down(sink) = net.sink {
            predecessors[sink.item].extend(net.sources.iter().map(|pin| pin.item));
        }
    }
    let mut dominator = vec![None; nodes.len()];
    let mut children = vec![Vec::new(); nodes.len()];
    for &node in &nodes {
        // From the lowest up, so that the walks along one long spine add up to its length.
        predecessors[node].sort_by_key(|&item| Reverse(items[item].rank));
        let meet = |mut a: Option<usize>, mut b: Option<usize>| {
            while a? != b? {
                let lower = if items[a?].rank > items[b?].rank { &mut a } else { &mut b };
                *lower = dominator[(*lower)?];
            }
            a
        };
        dominator[node] = predecessors[node].iter().map(|&item| Some(item)).reduce(meet).flatten();
        if let Some(parent) = dominator[node] {
            children[parent].push(node);
        }
    }

    let (mut cards, mut lowest) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    for &node in nodes.iter().rev() {
        let own = if let Kind::Region(inner) = items[node].kind { frames[inner].cards } else { 1 };
        cards[node] = own + children[node].iter().map(|&child| cards[child]).sum::<usize>();
        lowest[node] =
            children[node].iter().map(|&child| lowest[child]).fold(items[node].rank, usize::max);
    }

    let mut spine: Vec<usize> = (0..items.len()).collect();
    let mut resumes = vec![None; items.len()];
    for &node in &nodes {
        children[node].sort_by_key(|&child| Reverse(cards[child]));
        let is_arm = |child: &&usize| items[**child].rank == items[node].rank + 1;
        let mut arms = children[node].iter().filter(is_arm).copied();
        let main = arms.next().filter(|&main| arms.all(|arm| cards[main] > LOPSIDED * cards[arm]));
        let joins = children[node].iter().filter(|child| !is_arm(child)).copied();
        let join = joins
            .filter(|&join| main.is_none_or(|main| lowest[main] < items[join].rank))
            .max_by_key(|&join| lowest[join]);
        for next in main.into_iter().chain(join) {
            spine[next] = spine[node];
        }
        if let Some(join) = join {
            resumes[join] = Some(node);
        }
    }
    (spine, resumes)
}
