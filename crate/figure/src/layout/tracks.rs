//! Gives the horizontal wires of a channel their tracks, so that none lies on another and
//! few cross.

use std::collections::BTreeMap;

/// The least distance between the ends of two wires on one track.
const CLEARANCE: i32 = 16;
/// Two verticals closer than this look like one.
pub const TOUCHING: i32 = 5;
/// How many of the wires that follow it a wire is compared with.
const MAX_COMPARED: usize = 40;

/// Stacks intervals: each comes to rest on the highest one that it overlaps.
#[derive(Default)]
pub struct Skyline {
    /// The height from each x up to the next.
    steps: BTreeMap<i32, i32>,
    pub height: i32,
}

impl Skyline {
    /// Returns the level on which `low..high` lands.
    pub fn stack(&mut self, low: i32, high: i32, thickness: i32) -> i32 {
        let height_at = |x| self.steps.range(..=x).next_back().map_or(0, |(_, &height)| height);
        let (mut level, after) = (height_at(low), height_at(high));
        while let Some((&x, &height)) = self.steps.range(low..high).next() {
            level = level.max(height);
            self.steps.remove(&x);
        }
        self.steps.extend([(low, level + thickness), (high, after)]);
        self.height = self.height.max(level + thickness);
        level
    }
}

/// A horizontal line, with the verticals that join it.
#[derive(Default)]
pub struct Wire {
    pub from_above: Vec<i32>,
    pub from_below: Vec<i32>,
    /// Whether it fans out from one branch, and has the labels of the cases below it.
    pub is_bus: bool,
    /// How far a label reaches beyond its right end.
    pub overhang: i32,
}

impl Wire {
    fn span(&self) -> (i32, i32) {
        let pins = self.from_above.iter().chain(&self.from_below);
        pins.fold((i32::MAX, i32::MIN), |(low, high), &x| (low.min(x), high.max(x)))
    }
}

/// What it costs to put one wire above another: crossings, and verticals that coincide.
fn cost(upper: (&Wire, (i32, i32)), lower: (&Wire, (i32, i32))) -> usize {
    let within = |pins: &[i32], (low, high): (i32, i32)| {
        pins.partition_point(|&x| x < high + TOUCHING)
            - pins.partition_point(|&x| x <= low - TOUCHING)
    };
    let (down, up) = (&upper.0.from_below, &lower.0.from_above);
    let (few, many) = if down.len() < up.len() { (down, up) } else { (up, down) };
    let coinciding: usize = few.iter().map(|&x| within(many, (x, x))).sum();
    within(down, lower.1) + within(up, upper.1) + 8 * coinciding
}

/// The track of each wire that is not just a vertical, from 0 at the top, and their number.
pub fn assign(wires: &mut [Wire]) -> (Vec<Option<i32>>, i32) {
    for wire in wires.iter_mut() {
        wire.from_above.sort_unstable();
        wire.from_below.sort_unstable();
    }
    let spans: Vec<(i32, i32)> = wires.iter().map(Wire::span).collect();
    let mut bent: Vec<usize> = (0..wires.len()).filter(|&w| spans[w].0 < spans[w].1).collect();
    bent.sort_by_key(|&wire| spans[wire].0);

    let mut better_above = vec![Vec::new(); wires.len()];
    for (index, &a) in bent.iter().enumerate() {
        let overlaps = |b: &&usize| spans[**b].0 < spans[a].1 + CLEARANCE;
        for &b in bent[index + 1..].iter().take(MAX_COMPARED).take_while(overlaps) {
            let (first, second) = ((&wires[a], spans[a]), (&wires[b], spans[b]));
            let by_kind = wires[b].is_bus.cmp(&wires[a].is_bus);
            match cost(first, second).cmp(&cost(second, first)).then(by_kind) {
                std::cmp::Ordering::Less => better_above[b].push(a),
                std::cmp::Ordering::Greater => better_above[a].push(b),
                std::cmp::Ordering::Equal => {}
            }
        }
    }

    let mut tracks = vec![None; wires.len()];
    let mut skyline = Skyline::default();
    let mut is_seen = vec![false; wires.len()];
    let mut stack: Vec<usize> = bent.into_iter().rev().collect();
    while let Some(&wire) = stack.last() {
        is_seen[wire] = true;
        if let Some(above) = better_above[wire].pop() {
            stack.extend((!is_seen[above]).then_some(above));
            continue;
        }
        stack.pop();
        let (low, high) = (spans[wire].0, spans[wire].1 + wires[wire].overhang + CLEARANCE);
        let thickness = if wires[wire].is_bus { 2 } else { 1 };
        tracks[wire].get_or_insert_with(|| skyline.stack(low, high, thickness));
    }
    (tracks, skyline.height)
}
