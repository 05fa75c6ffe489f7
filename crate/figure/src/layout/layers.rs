//! One region as a layered graph. Inner regions are single items, and all edges to one
//! card form one net, which takes one lane through each rank that it passes, until the
//! ordering adds detours.
//!
//! ```text
//! rank 0        entry          where edges come in through the top border
//!                 |            channel 0
//! rank 1       [header]
//!              /     \         channel 1
//! rank 2     lane   [body]
//!             |       |        channel 2
//! last rank  lane    lane      where exits and back edges gather
//! ```

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::nesting::Member;
use super::{Builder, Frame, rank};

/// How many lanes a region may thread through its ranks, beyond four for each item.
/// The longest nets run down the side instead, which keeps the work linear.
const LANE_BUDGET: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Card(usize),
    Region(usize),
    /// Where the edges to this card enter the region.
    Entry(usize),
    /// Where this net passes a rank.
    Lane(usize),
}

#[derive(Clone, Copy)]
pub struct Item {
    pub kind: Kind,
    pub rank: usize,
    /// The axis, on which a spine runs through the item.
    pub x: i32,
    /// How far the item reaches to each side of its axis.
    pub left: i32,
    pub right: i32,
    pub height: i32,
}

impl Item {
    pub fn new(kind: Kind, rank: usize) -> Self {
        Self { kind, rank, x: 0, left: 0, right: 0, height: 0 }
    }

    /// Its height in cards, which every view agrees on.
    pub fn storeys(&self, frames: &[Frame]) -> usize {
        match self.kind {
            Kind::Card(_) => 1,
            Kind::Region(inner) => frames[inner].storeys,
            Kind::Entry(_) | Kind::Lane(_) => 0,
        }
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.kind, Kind::Card(_) | Kind::Region(_))
    }
}

/// An item, and which of its branches, entries or exits is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pin {
    pub item: usize,
    pub slot: usize,
}

impl Pin {
    pub fn only(item: usize) -> Self {
        Self { item, slot: 0 }
    }
}

/// The edges from one pin to one card.
pub struct Flow {
    pub from: Pin,
    /// None if the card is outside the region.
    pub to: Option<Pin>,
    pub target: usize,
    pub is_forward: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Down(Pin),
    Up(Pin),
    Exit,
}

pub struct Net {
    pub target: usize,
    pub sink: Sink,
    pub sources: Vec<Pin>,
    pub is_forward: bool,
}

/// A net's way across a channel. A missing end is the net's lane at the side of the
/// region: on the right for a net that runs up, and otherwise on the left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub net: usize,
    pub from: Option<Pin>,
    pub to: Option<Pin>,
}

impl Link {
    pub fn ends(&self) -> Option<(Pin, Pin)> {
        self.from.zip(self.to)
    }
}

pub struct Layers {
    /// Entries, then cards and regions, then lanes.
    pub items: Vec<Item>,
    pub nets: Vec<Net>,
    /// The items of each rank, from left to right once they are ordered.
    pub ranks: Vec<Vec<usize>>,
    /// The links below each rank but the last.
    pub channels: Vec<Vec<Link>>,
    /// The item on the axis: the entry that leads highest, or else the first card.
    pub root: usize,
}

impl Layers {
    pub fn new(builder: &Builder, region: usize) -> Self {
        let entries = builder.nesting.entries[region].iter();
        let members = builder.nesting.members[region].iter().map(|member| match *member {
            Member::Card(card) => Item::new(Kind::Card(card), 1),
            Member::Region(inner) => Item::new(Kind::Region(inner), 1),
        });
        let mut items: Vec<Item> =
            entries.map(|&card| Item::new(Kind::Entry(card), 0)).chain(members).collect();
        let flows = flows(builder, &items);
        rank::assign(&mut items, &flows, &builder.frames);

        let last = items.iter().map(|item| item.rank).max().unwrap_or(0) + 1;
        let entering = flows.iter().take_while(|flow| items[flow.from.item].rank == 0);
        let highest = entering.min_by_key(|flow| flow.to.map(|pin| items[pin.item].rank));
        let mut layers = Self {
            root: highest.map_or(0, |flow| flow.from.item),
            nets: bundle(&items, &flows),
            items,
            ranks: vec![Vec::new(); last + 1],
            channels: vec![Vec::new(); last],
        };
        layers.thread_nets(builder.figure.regions.get(region).and_then(|region| region.header));
        layers
    }

    pub fn last_rank(&self) -> usize {
        self.channels.len()
    }

    /// Where the net of a lane ends.
    pub fn lane_sink(&self, item: usize) -> Option<Sink> {
        match self.items[item].kind {
            Kind::Lane(net) => Some(self.nets[net].sink),
            _ => None,
        }
    }

    /// Whether two items are pieces of one lane, which are made in a row.
    pub fn is_one_lane(&self, upper: usize, lower: usize) -> bool {
        upper.abs_diff(lower) == 1 && self.items[upper].kind == self.items[lower].kind
    }

    /// The rank of an item, or the one that a lane leads to.
    pub fn end_rank(&self, item: usize) -> usize {
        match self.lane_sink(item) {
            None => self.items[item].rank,
            Some(Sink::Down(pin)) => self.items[pin.item].rank,
            Some(Sink::Up(_) | Sink::Exit) => self.last_rank(),
        }
    }

    fn thread_nets(&mut self, header: Option<usize>) {
        let mut spans: Vec<_> =
            self.nets.iter().map(|net| self.lane_ranks(net, header)).enumerate().collect();
        let length = |span: &Option<RangeInclusive<usize>>| span.clone().map_or(0, Iterator::count);
        spans.sort_by_key(|(_, span)| length(span));
        let mut budget = LANE_BUDGET + 4 * self.items.len();
        for (net, span) in spans {
            let left = budget.checked_sub(length(&span));
            budget = left.unwrap_or(0);
            self.thread(net, left.and(span));
        }
    }

    /// The ranks in which the net needs a lane, unless it goes straight to the side.
    fn lane_ranks(&self, net: &Net, header: Option<usize>) -> Option<RangeInclusive<usize>> {
        let first = net.sources.iter().map(|pin| self.items[pin.item].rank).min()? + 1;
        match net.sink {
            Sink::Down(pin) => Some(first..=self.items[pin.item].rank - 1),
            Sink::Up(_) if header != Some(net.target) => None,
            Sink::Up(_) | Sink::Exit => Some(first..=self.last_rank()),
        }
    }

    fn thread(&mut self, net: usize, lanes: Option<RangeInclusive<usize>>) {
        let (sink, first_lane) = (self.nets[net].sink, self.items.len());
        let below = |rank: usize| match (&lanes, sink) {
            (Some(lanes), _) if lanes.contains(&(rank + 1)) => {
                Some(Pin::only(first_lane + rank + 1 - lanes.start()))
            }
            (Some(_), Sink::Down(pin)) => Some(pin),
            _ => None,
        };
        for rank in lanes.clone().into_iter().flatten() {
            let from = Some(Pin::only(self.items.len()));
            self.items.push(Item::new(Kind::Lane(net), rank));
            if let Some(channel) = self.channels.get_mut(rank) {
                channel.push(Link { net, from, to: below(rank) });
            }
        }
        for &source in &self.nets[net].sources {
            let rank = self.items[source.item].rank;
            self.channels[rank].push(Link { net, from: Some(source), to: below(rank) });
        }
        if let (Sink::Up(pin), _) | (Sink::Down(pin), None) = (sink, &lanes) {
            let link = Link { net, from: None, to: Some(pin) };
            self.channels[self.items[pin.item].rank - 1].push(link);
        }
    }
}

fn flows(builder: &Builder, items: &[Item]) -> Vec<Flow> {
    let mut inlets = FxHashMap::default();
    let mut flows = Vec::new();
    for (item, Item { kind, .. }) in items.iter().enumerate() {
        let mut leave = |slot, target, is_forward| {
            flows.push(Flow { from: Pin { item, slot }, to: None, target, is_forward });
        };
        match *kind {
            Kind::Entry(card) => leave(0, card, true),
            Kind::Card(card) => {
                inlets.insert(card, Pin::only(item));
                for (slot, branch) in builder.branches[card].iter().enumerate() {
                    leave(slot, branch.target, branch.is_forward);
                }
            }
            Kind::Region(inner) => {
                let frame = &builder.frames[inner];
                for (slot, entry) in frame.entries.iter().enumerate() {
                    inlets.insert(entry.target, Pin { item, slot });
                }
                for (slot, exit) in frame.exits.iter().enumerate() {
                    leave(slot, exit.target, exit.is_forward);
                }
            }
            Kind::Lane(_) => {}
        }
    }
    for flow in &mut flows {
        flow.to = inlets.get(&flow.target).copied();
    }
    flows
}

fn bundle(items: &[Item], flows: &[Flow]) -> Vec<Net> {
    let mut nets: Vec<Net> = Vec::new();
    let mut known = FxHashMap::default();
    for flow in flows {
        let sink = match flow.to {
            Some(to) if items[to.item].rank > items[flow.from.item].rank => Sink::Down(to),
            Some(to) => Sink::Up(to),
            None => Sink::Exit,
        };
        let net = *known.entry((flow.target, matches!(sink, Sink::Up(_)))).or_insert_with(|| {
            nets.push(Net { target: flow.target, sink, sources: Vec::new(), is_forward: false });
            nets.len() - 1
        });
        nets[net].sources.push(flow.from);
        nets[net].is_forward |= flow.is_forward;
    }
    nets
}
