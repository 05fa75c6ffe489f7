//! Gives a net more lanes where one is not enough. A link that would cross other arms on its
//! way to the lane runs down beside its own arm instead, and joins the net further on.
//!
//! ```text
//!  [a]   [b]  |          [a]    [b]  |
//!   | `---|-`-|           | `-.  | `-|
//!  [c]   [d]  |          [c]  | [d]  |
//!   `-----`---|           `---`--`---|
//! ```

use crate::layout::layers::{Item, Kind, Layers, Link, Pin};

/// A crossing is as bad as a lane through this many ranks.
const CROSSING: usize = 24;
/// The most links that a detour may cross before it joins its net.
const MAX_CROSSED: usize = 1;
/// The links that each item pays to have looked at, which keeps the work linear.
const STEPS_PER_ITEM: usize = 1000;

/// A place along a rank: an item's index, then zero for the gap before it or more for its pins.
type Place = (usize, usize);

/// A gap that a detour can reach.
#[derive(Clone, Copy)]
struct Stop {
    rank: usize,
    at: Place,
    crossed: usize,
    before: Option<usize>,
}

struct Planner<'a> {
    layers: &'a mut Layers,
    position: Vec<usize>,
    steps_left: usize,
}

pub fn add(layers: &mut Layers) {
    let count = layers.items.len();
    let mut planner =
        Planner { layers, position: vec![0; count], steps_left: STEPS_PER_ITEM * count };
    (0..planner.layers.ranks.len()).for_each(|rank| planner.renumber(rank));
    for channel in 0..planner.layers.channels.len() {
        // Links to one lane share a wire, which gets shorter only from its ends.
        for wire in planner.wires(channel) {
            wire.into_iter().all(|index| planner.divert(channel, index));
        }
        planner.thin_below(channel);
    }
}

impl Planner<'_> {
    /// Joins the lanes of one net that stand side by side, and drops those that nothing leads to.
    fn thin_below(&mut self, channel: usize) {
        let Layers { items, ranks, channels, .. } = &mut *self.layers;
        let row = &mut ranks[channel + 1];
        let mut heirs: Vec<_> =
            row.iter().map(|&item| items[item].is_solid().then_some(item)).collect();
        for pin in channels[channel].iter().filter_map(|link| link.to) {
            heirs[self.position[pin.item]] = Some(pin.item);
        }
        let mut kept = Vec::from_iter(heirs.iter().flatten().copied());
        kept.chunk_by(|&a, &b| items[a].kind == items[b].kind).for_each(|twins| {
            let eldest = twins.iter().min().copied();
            twins.iter().for_each(|&twin| heirs[self.position[twin]] = eldest);
        });
        let heir = |item: usize| heirs[self.position[item]];
        kept.retain(|&item| heir(item) == Some(item));
        if kept.len() == row.len() {
            return;
        }
        *row = kept;
        for pin in channels[channel].iter_mut().filter_map(|link| link.to.as_mut()) {
            pin.item = heir(pin.item).unwrap_or(pin.item);
        }
        if let Some(links) = channels.get_mut(channel + 1) {
            links.retain(|link| link.from.is_none_or(|pin| heir(pin.item) == Some(pin.item)));
        }
        self.renumber(channel + 1);
    }

    fn renumber(&mut self, rank: usize) {
        for (index, &item) in self.layers.ranks[rank].iter().enumerate() {
            self.position[item] = index;
        }
    }

    /// A card's ports take any order, and a region's are fixed.
    fn place(&self, Pin { item, slot }: Pin) -> Place {
        let is_fixed = matches!(self.layers.items[item].kind, Kind::Region(_));
        (self.position[item], if is_fixed { 1 + slot } else { 1 })
    }

    /// If any links of the channel cross, those that join each lane from each side, outermost first.
    fn wires(&self, channel: usize) -> Vec<Vec<usize>> {
        let links = &self.layers.channels[channel];
        let ends = |index: usize| Some((links[index].ends()?, index));
        let mut links = Vec::from_iter((0..links.len()).filter_map(ends));
        links.sort_unstable_by_key(|&((from, to), _)| (self.place(to), self.place(from)));
        if links.is_sorted_by_key(|&((from, _), _)| self.place(from)) {
            return Vec::new();
        }
        links.retain(|&((_, to), _)| self.layers.lane_sink(to.item).is_some());
        let sides = links.chunk_by(|a, b| a.0.1 == b.0.1).flat_map(|wire| {
            let indices = wire.iter().map(|link| link.1);
            [indices.clone().collect(), indices.rev().collect()]
        });
        sides.collect()
    }

    /// The links of the channel but `link` itself, with the places of their ends.
    fn others(&self, channel: usize, link: Link) -> impl Iterator<Item = (Place, Place, Link)> {
        let others = self.layers.channels[channel].iter().filter(move |other| **other != link);
        others.filter_map(|&it| Some((self.place(it.from?), self.place(it.to?), it)))
    }

    /// Sends a link the best way to its net, and returns whether that is a new one.
    fn divert(&mut self, channel: usize, index: usize) -> bool {
        let link = self.layers.channels[channel][index];
        let Some((stops, mut last, end)) = self.search(channel, link) else { return false };
        let mut to = Some(end);
        while let Stop { rank, at, before: Some(before), .. } = stops[last] {
            let item = self.layers.items.len();
            self.layers.items.push(Item::new(Kind::Lane(link.net), rank));
            self.layers.ranks[rank].insert(at.0, item);
            self.position.push(0);
            self.renumber(rank);
            let from = Some(Pin::only(item));
            self.layers.channels[rank].push(Link { from, to, ..link });
            (last, to) = (before, from);
        }
        self.layers.channels[channel][index].to = to;
        true
    }

    /// The stops that were tried, the last of the best way, and where that joins the net.
    fn search(&mut self, channel: usize, link: Link) -> Option<(Vec<Stop>, usize, Pin)> {
        let (from, to) = link.ends()?;
        self.pay(channel)?;
        let others = Vec::from_iter(self.others(channel, link));
        let mut least = CROSSING * crossed(&others, link.net, self.place(from), self.place(to));
        let mut stops =
            vec![Stop { rank: channel, at: self.place(from), crossed: 0, before: None }];
        let (mut best, mut next) = (None, 0);
        while let Some(&stop) = stops.get(next) {
            let cost = |crossed: usize| CROSSING * crossed + stop.rank - channel;
            next += 1;
            if cost(stop.crossed) >= least || stop.rank == self.layers.last_rank() {
                continue;
            }
            self.pay(stop.rank)?;
            let others = Vec::from_iter(self.others(stop.rank, link));
            let total = |to: Place| stop.crossed + crossed(&others, link.net, stop.at, to);

            let own = others.iter().filter(|other| other.2.net == link.net);
            let left = own.clone().filter(|other| other.0 <= stop.at).max_by_key(|other| other.0);
            let right = own.filter(|other| other.0 > stop.at).min_by_key(|other| other.0);
            let ends = left.into_iter().chain(right).filter_map(|other| other.2.to);
            for end in ends {
                let cost = cost(total(self.place(end)));
                if cost < least {
                    (least, best) = (cost, Some((next - 1, end)));
                }
            }

            let low = others.iter().filter(|it| it.0 < stop.at).map(|it| it.1.0 + 1).max();
            let high = others.iter().filter(|it| it.0 > stop.at).map(|it| it.1.0).min();
            let width = self.layers.ranks[stop.rank + 1].len();
            let (low, high) = (low.unwrap_or(0), high.unwrap_or(width));
            let gaps = low.saturating_sub(MAX_CROSSED)..=width.min(high + MAX_CROSSED);
            for at in gaps.map(|gap| (gap, 0)) {
                self.pay(stop.rank)?;
                let rank = stop.rank + 1;
                let onward = Stop { rank, at, crossed: total(at), before: Some(next - 1) };
                match stops[next..].iter_mut().find(|it| (it.rank, it.at) == (rank, at)) {
                    _ if onward.crossed > MAX_CROSSED => {}
                    Some(known) if known.crossed <= onward.crossed => {}
                    Some(known) => *known = onward,
                    None => stops.push(onward),
                }
            }
        }
        best.map(|(last, end)| (stops, last, end))
    }

    fn pay(&mut self, channel: usize) -> Option<()> {
        self.steps_left = self.steps_left.saturating_sub(self.layers.channels[channel].len());
        (self.steps_left > 0).then_some(())
    }
}

/// How many links of other nets lie in the way from `from` to `to`.
fn crossed(links: &[(Place, Place, Link)], net: usize, from: Place, to: Place) -> usize {
    let crosses = |start: Place, end: Place| start < from && end > to || start > from && end < to;
    links.iter().filter(|&&(start, end, link)| link.net != net && crosses(start, end)).count()
}
