//! Chooses where each link of a channel starts and ends.

use super::Builder;
use super::layers::{Item, Kind, Layers, Link, Pin, Sink};
use super::sides::Sides;

/// From a card's corner to the outermost port on its top or bottom.
const PORT_INSET: i32 = 36;
const PORT_GAP: i32 = 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// From above: from a lane, a region or a card's only port.
    Plain,
    /// From the right one of a card's two ports.
    Second,
    /// From the left side of a card's last row.
    Flank,
    /// From the one stem that the many branches of a card share.
    Bus,
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub link: Link,
    pub start: Start,
    pub from_x: i32,
    pub to_x: i32,
}

/// From the axis of a card that reaches `half` to each side to its outermost ports.
fn port_spread(half: i32) -> i32 {
    (half - PORT_INSET).max(PORT_GAP)
}

pub fn legs(builder: &Builder, layers: &Layers, sides: &Sides, channel: usize) -> Vec<Leg> {
    let half = |card: usize| builder.layout.cards[card].width / 2;
    let spread = |card: usize| port_spread(half(card));
    let leg = |&link: &Link| {
        let side = sides.lanes[link.net].unwrap_or(0);
        let runs_up = matches!(layers.nets[link.net].sink, Sink::Up(_));
        let from_x = link.from.map_or(side, |Pin { item, slot }| match layers.items[item] {
            Item { kind: Kind::Region(inner), x, .. } => x + builder.frames[inner].exits[slot].x,
            Item { x, .. } => x,
        });
        let to_x = link.to.map_or(side, |Pin { item, slot }| match layers.items[item] {
            Item { kind: Kind::Region(inner), x, .. } => x + builder.frames[inner].entries[slot].x,
            Item { kind: Kind::Card(card), x, .. } if runs_up => x + spread(card),
            Item { x, .. } => x,
        });
        Leg { link, start: Start::Plain, from_x, to_x }
    };
    let mut legs: Vec<Leg> = layers.channels[channel].iter().map(leg).collect();
    straighten_inlets(layers, &mut legs, spread);
    legs.sort_by_key(|leg| (leg.from_x, leg.to_x));

    let row = &layers.ranks[channel];
    for group in legs.chunk_by_mut(|a, b| a.from_x == b.from_x) {
        let Some(pin) = group[0].link.from else { continue };
        let Item { kind: Kind::Card(card), x, .. } = layers.items[pin.item] else { continue };
        if builder.branches[card][pin.slot].is_on_bus {
            // The stem runs straight on into a case that is nearly below it.
            let nearest = group.iter().map(|leg| leg.to_x).min_by_key(|to| (to - x).abs());
            let stem = nearest.filter(|to| (to - x).abs() <= PORT_GAP).unwrap_or(x);
            group.iter_mut().for_each(|leg| (leg.start, leg.from_x) = (Start::Bus, stem));
            continue;
        }
        let before = &row[..row.partition_point(|&item| layers.items[item].x < x)];
        let label = builder.branches[card][pin.slot].label_width;
        let goes_round = group.len() == 2 || group[0].link.to.is_none();
        let below =
            if goes_round && is_flank_free(layers, &group[0], before, x - half(card) - label) {
                (group[0].start, group[0].from_x) = (Start::Flank, group[0].to_x);
                &mut group[1..]
            } else {
                group
            };
        spread_ports(below, x, half(card));
    }
    legs
}

/// A line that comes down over a card runs straight into it, and the others join it there.
fn straighten_inlets(layers: &Layers, legs: &mut [Leg], spread: impl Fn(usize) -> i32) {
    let card_at = |pin: Option<Pin>| match layers.items[pin?.item].kind {
        Kind::Card(card) => Some(card),
        _ => None,
    };
    legs.sort_by_key(|leg| (leg.link.net, (leg.from_x - leg.to_x).abs()));
    for net in legs.chunk_by_mut(|a, b| a.link.net == b.link.net) {
        let Leg { link, from_x, to_x, .. } = net[0];
        // The right end of the top is kept for an edge that runs up.
        if let (None, Some(card)) = (card_at(link.from), card_at(link.to))
            && matches!(layers.nets[link.net].sink, Sink::Down(_))
            && (-spread(card)..=spread(card) - PORT_GAP).contains(&(from_x - to_x))
        {
            net.iter_mut().filter(|leg| leg.link.to.is_some()).for_each(|leg| leg.to_x = from_x);
        }
    }
}

/// Whether a leg can run left from `x` to its lane without meeting the items `before` it.
fn is_flank_free(layers: &Layers, leg: &Leg, before: &[usize], x: i32) -> bool {
    // A side entry of a region is a lane too.
    let to = leg.link.to.map(|pin| layers.items[pin.item]);
    let ends_in_lane = to.is_none_or(|item| match item.kind {
        Kind::Card(_) => false,
        Kind::Region(_) => leg.to_x != item.x,
        Kind::Entry(_) | Kind::Lane(_) => true,
    });
    let is_clear = before.last().map(|&item| &layers.items[item]).is_none_or(|item| {
        item.x + item.right + 10 <= leg.to_x
            || item.kind == Kind::Lane(leg.link.net) && item.x == leg.to_x
    });
    ends_in_lane && is_clear && leg.to_x <= x - 12
}

/// A leg drops straight from the card if it can, and otherwise starts on the side it goes to.
fn spread_ports(legs: &mut [Leg], axis: i32, half: i32) {
    let spread = port_spread(half);
    let nearest = |leg: &Leg| leg.to_x.clamp(axis - spread, axis + spread);
    let is_below = |leg: &Leg| (leg.to_x - axis).abs() <= half - 14;
    let port = |leg: &Leg| if is_below(leg) { leg.to_x } else { nearest(leg) };
    match legs {
        [only] if is_below(only) || only.link.to.is_none() => only.from_x = port(only),
        [first, second] => {
            (first.from_x, second.from_x, second.start) =
                (port(first), port(second), Start::Second);
            if second.from_x - first.from_x < PORT_GAP {
                if first.from_x + second.from_x > 2 * axis {
                    first.from_x = second.from_x - PORT_GAP;
                } else {
                    second.from_x = first.from_x + PORT_GAP;
                }
            }
        }
        _ => {}
    }
}
