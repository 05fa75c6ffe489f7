//! Chooses what is to stand in one vertical line.
//!
//! A spine follows the dominator tree. From a branch it goes on through the arm that holds
//! most of the code, or between the arms if they are alike, and then through the joins.

use std::cmp::Reverse;

use super::Frame;
use super::layers::{Kind, Layers, Pin, Sink};

/// An arm carries the spine if it has more than this many times the cards of any other.
const LOPSIDED: usize = 3;
/// A lane that passes more ranks may be pushed far out, and must not drag a card along.
const MAX_TAIL: usize = 4;

/// Why a link wants to be straight, from the strongest reason to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Spine,
    Lane,
    /// The only way on from an item is a short lane.
    Tail,
}

pub struct Spines {
    /// For each item, the first item of its spine.
    pub heads: Vec<usize>,
    fan_out: Vec<usize>,
    /// For each join, the branch on whose spine it lies.
    pub resumes: Vec<Option<usize>>,
}

impl Spines {
    pub fn new(layers: &Layers, frames: &[Frame]) -> Self {
        let items = &layers.items;
        let mut nodes: Vec<usize> =
            (0..items.len()).take_while(|&item| layers.lane_sink(item).is_none()).collect();
        nodes.sort_by_key(|&node| items[node].rank);
        let mut children = dominator_tree(layers, &nodes);

        let (mut cards, mut lowest) = (vec![0; nodes.len()], vec![0; nodes.len()]);
        for &node in nodes.iter().rev() {
            (cards[node], lowest[node]) = match items[node].kind {
                Kind::Region(inner) => (frames[inner].cards, items[node].rank),
                _ => (1, items[node].rank),
            };
            for &child in &children[node] {
                cards[node] += cards[child];
                lowest[node] = lowest[node].max(lowest[child]);
            }
        }

        let mut heads: Vec<usize> = (0..items.len()).collect();
        let mut resumes = vec![None; items.len()];
        for &node in &nodes {
            let is_arm = |child: &&usize| items[**child].rank == items[node].rank + 1;
            children[node].sort_by_key(|&child| Reverse(cards[child]));
            let mut arms = children[node].iter().filter(is_arm).copied();
            let main =
                arms.next().filter(|&main| arms.all(|arm| cards[main] > LOPSIDED * cards[arm]));
            main.iter().for_each(|&main| heads[main] = heads[node]);
            // From the last join upwards, each that has its ranks to itself.
            children[node].sort_by_key(|&child| Reverse(lowest[child]));
            let (floor, mut ceiling) = (main.map_or(0, |main| lowest[main]), usize::MAX);
            for &join in children[node].iter().filter(|child| !is_arm(child)) {
                if floor < items[join].rank && lowest[join] < ceiling {
                    (heads[join], resumes[join]) = (heads[node], Some(node));
                    ceiling = items[join].rank;
                }
            }
        }

        let mut fan_out = vec![0; items.len()];
        for (from, _) in layers.channels.iter().flatten().filter_map(|link| link.ends()) {
            fan_out[from.item] += 1;
        }
        Self { heads, fan_out, resumes }
    }

    pub fn claim(&self, layers: &Layers, from: Pin, to: Pin) -> Option<Claim> {
        match (layers.lane_sink(from.item), layers.lane_sink(to.item)) {
            (None, None) if self.heads[from.item] == self.heads[to.item] => Some(Claim::Spine),
            (Some(_), Some(_)) if layers.is_one_lane(from.item, to.item) => Some(Claim::Lane),
            (None, Some(_)) if self.fan_out[from.item] == 1 => {
                (layers.end_rank(to.item) - layers.items[to.item].rank <= MAX_TAIL)
                    .then_some(Claim::Tail)
            }
            _ => None,
        }
    }
}

/// A node of a growing tree, with a pointer far up for finding common ancestors in
/// logarithmic time (Myers, 1983).
#[derive(Clone, Copy)]
struct Ancestry {
    parent: usize,
    jump: usize,
    depth: usize,
}

/// The children of each of `nodes`, which come rank by rank.
fn dominator_tree(layers: &Layers, nodes: &[usize]) -> Vec<Vec<usize>> {
    let root = nodes.len();
    let mut predecessors = vec![Vec::new(); root];
    for net in &layers.nets {
        if let Sink::Down(sink) = net.sink {
            predecessors[sink.item].extend(net.sources.iter().map(|pin| pin.item));
        }
    }
    let mut tree = vec![Ancestry { parent: root, jump: root, depth: 0 }; root + 1];
    let mut children = vec![Vec::new(); root + 1];
    // Side entries and dead code do not bend the spine of the code that they jump into.
    let mut is_main = vec![false; root];
    for &node in nodes {
        is_main[node] = node == layers.root || predecessors[node].iter().any(|&item| is_main[item]);
        let sources =
            predecessors[node].iter().copied().filter(|&item| is_main[item] == is_main[node]);
        let parent = sources.reduce(|a, b| meet(&tree, a, b)).unwrap_or(root);
        let (above, far) = (tree[parent], tree[tree[parent].jump]);
        let doubles = above.depth - far.depth == far.depth - tree[far.jump].depth;
        let jump = if doubles { far.jump } else { parent };
        tree[node] = Ancestry { parent, jump, depth: above.depth + 1 };
        children[parent].push(node);
    }
    children
}

fn meet(tree: &[Ancestry], mut a: usize, mut b: usize) -> usize {
    while a != b {
        if tree[a].depth < tree[b].depth {
            std::mem::swap(&mut a, &mut b);
        }
        let (low, high) = (tree[a], tree[b]);
        (a, b) = match low.depth == high.depth {
            true if low.jump != high.jump => (low.jump, high.jump),
            true => (low.parent, high.parent),
            false if tree[low.jump].depth >= high.depth => (low.jump, b),
            false => (low.parent, b),
        };
    }
    a
}
