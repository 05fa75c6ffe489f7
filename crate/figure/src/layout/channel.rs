//! Leads the legs of one channel across it, and finds how high the channel must be.

use super::builder::{Builder, MARGIN};
use super::layers::{Kind, Layers, Sink};
use super::ports::{Leg, Start};
use super::tracks::{self, TOUCHING, Wire};
use crate::geometry::{Point, point};

const TRACK_PITCH: i32 = 10;
/// Above the first track, without and with labels beside the ports.
const HEAD_ROOM: i32 = 11;
const LABEL_ROOM: i32 = 21;
/// Below the last track, for a corner and an arrowhead, or for the chip of a region.
const ARROW_ROOM: i32 = 18;
/// From a line to its label.
pub const LABEL_GAP: i32 = 6;
/// How far below the channel's top a leg steps aside.
const DODGE_DEPTH: i32 = 5;

/// A leg with its way across.
pub struct Crossing {
    pub leg: Leg,
    /// The y of its horizontal part.
    pub y: i32,
    /// Where it steps aside first, so as not to run along another's vertical.
    pub dodge: Option<Point>,
    /// Whether the label of a case stands on the left of its line.
    pub is_label_left: bool,
}

pub struct Channel {
    pub crossings: Vec<Crossing>,
    /// The y of each arc that runs through the channel to the right.
    pub arc_ys: Vec<i32>,
    pub bottom: i32,
}

impl Channel {
    /// `corner` is its top left. `arcs` are the spans of the arcs that need a track.
    pub fn new(
        builder: &Builder,
        layers: &Layers,
        index: usize,
        corner: Point,
        mut legs: Vec<Leg>,
        arcs: &[(i32, i32)],
    ) -> Self {
        let top = corner.y;
        legs.sort_by_key(wire_key);
        let groups = || legs.chunk_by(|a, b| wire_key(a) == wire_key(b));
        let arc_wires =
            arcs.iter().map(|&(from, to)| Wire { from_above: vec![from, to], ..Wire::default() });
        let mut wires: Vec<Wire> =
            groups().map(|legs| wire(builder, layers, legs)).chain(arc_wires).collect();
        let (tracks, count) = tracks::assign(&mut wires);

        let is_labelled = |leg: &Leg| {
            matches!(leg.start, Start::Plain | Start::Second)
                && label_width(builder, layers, leg) > 0
        };
        let first_y = top + if legs.iter().any(is_labelled) { LABEL_ROOM } else { HEAD_ROOM };
        let track_y =
            |track: &Option<i32>| track.map_or(top, |track| first_y + TRACK_PITCH * track);
        let needs_room = |&item: &usize| match layers.items[item].kind {
            Kind::Card(_) => true,
            Kind::Region(_) => count > 0,
            Kind::Entry(_) | Kind::Lane(_) => false,
        };
        let foot_room =
            if layers.ranks[index + 1].iter().any(needs_room) { ARROW_ROOM } else { HEAD_ROOM };
        let last_y = if count > 0 { track_y(&Some(count - 1)) } else { top + HEAD_ROOM };

        let mut crossings = Vec::with_capacity(legs.len());
        for (legs, track) in groups().zip(&tracks) {
            crossings.extend(legs.iter().map(|&leg| Crossing {
                leg,
                y: track_y(track),
                dodge: None,
                is_label_left: false,
            }));
        }
        if count > 1 {
            dodge(layers, &mut crossings, top);
        }
        choose_label_sides(builder, layers, corner.x, &mut crossings);
        let arc_ys = tracks[tracks.len() - arcs.len()..].iter().map(track_y).collect();
        Self { crossings, arc_ys, bottom: (last_y + foot_room).max(first_y + 8) }
    }
}

/// Legs share a wire if they fan out from one card or lead to one lane or card.
fn wire_key(leg: &Leg) -> (u8, usize, usize) {
    match (leg.start, leg.link.from, leg.link.to) {
        (Start::Bus, Some(pin), _) => (0, 0, pin.item),
        (Start::Flank, _, None) => (1, leg.link.net, 0),
        (_, None, _) => (2, leg.link.net, 0),
        (_, _, None) => (3, leg.link.net, 0),
        (_, _, Some(pin)) => (4, leg.link.net, pin.item),
    }
}

fn label_width(builder: &Builder, layers: &Layers, leg: &Leg) -> i32 {
    builder.branch(layers, leg.link).map_or(0, |branch| branch.label_width)
}

fn wire(builder: &Builder, layers: &Layers, legs: &[Leg]) -> Wire {
    let mut wire = Wire { is_bus: legs[0].start == Start::Bus, ..Wire::default() };
    if !wire.is_bus && legs.iter().all(|leg| leg.from_x == leg.to_x) {
        return wire;
    }
    for leg in legs {
        // A lane that runs up is left upwards and arrives from below.
        let runs_up = matches!(layers.nets[leg.link.net].sink, Sink::Up(_));
        match (leg.link.from, leg.link.to) {
            (None, _) if runs_up => wire.from_below.extend([leg.from_x, leg.to_x]),
            (_, None) if runs_up => wire.from_above.extend([leg.from_x, leg.to_x]),
            _ => {
                wire.from_above.push(leg.from_x);
                wire.from_below.push(leg.to_x);
            }
        }
        if wire.is_bus {
            wire.overhang = wire.overhang.max(label_width(builder, layers, leg));
        }
    }
    wire.from_above.dedup();
    wire.from_below.dedup();
    wire
}

/// The label of a case moves to the left if only there no other line passes.
fn choose_label_sides(builder: &Builder, layers: &Layers, left: i32, crossings: &mut [Crossing]) {
    if crossings.iter().all(|crossing| crossing.leg.start != Start::Bus) {
        return;
    }
    let stems = crossings.iter().filter(|c| c.leg.start != Start::Bus);
    let stems = stems.map(|c| c.dodge.map_or(c.leg.from_x, |dodge| dodge.x));
    let mut verticals: Vec<i32> = stems.chain(crossings.iter().map(|c| c.leg.to_x)).collect();
    verticals.sort_unstable();
    let is_free = |low: i32, high: i32| {
        verticals.get(verticals.partition_point(|&x| x <= low)).is_none_or(|&x| x >= high)
    };
    for crossing in crossings {
        let Leg { link, from_x, to_x, .. } = crossing.leg;
        let reach = builder.case_width(layers, link) + LABEL_GAP + 2;
        let is_last = link.to.is_none() && to_x > from_x;
        let fits_left = to_x - reach >= left - MARGIN && is_free(to_x - reach, to_x);
        crossing.is_label_left = is_last || !is_free(to_x, to_x + reach) && fits_left;
    }
}

/// Where two legs swap places, one must come down on the line that the other has already
/// taken. That one steps aside.
fn dodge(layers: &Layers, crossings: &mut [Crossing], top: i32) {
    let mut ends: Vec<(i32, usize)> = crossings.iter().map(|c| c.leg.to_x).zip(0..).collect();
    ends.sort_unstable();
    let mut verticals: Vec<i32> =
        crossings.iter().flat_map(|c| [c.leg.from_x, c.leg.to_x]).collect();
    verticals.sort_unstable();
    let clearance = |x: i32| {
        let index = verticals.partition_point(|&other| other < x);
        let nearest = verticals[index.saturating_sub(1)..].iter().take(2);
        nearest.map(|other| (other - x).abs()).min()
    };
    for index in 0..crossings.len() {
        let Crossing { leg, y, .. } = crossings[index];
        let target = |leg: &Leg| layers.nets[leg.link.net].target;
        let near = ends[ends.partition_point(|end| end.0 <= leg.from_x - TOUCHING)..].iter();
        let mut near =
            near.take_while(|end| end.0 < leg.from_x + TOUCHING).map(|end| &crossings[end.1]);
        let is_in_the_way = |other: &Crossing| {
            other.y < y && (leg.start == Start::Bus || target(&other.leg) != target(&leg))
        };
        if leg.link.from.is_some() && leg.start != Start::Flank && near.any(is_in_the_way) {
            let x = (leg.from_x - 7..=leg.from_x + 7).max_by_key(|&x| clearance(x));
            crossings[index].dodge = x.map(|x| point(x, top + DODGE_DEPTH));
        }
    }
}
