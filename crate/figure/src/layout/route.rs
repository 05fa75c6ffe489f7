//! Stacks a region's ranks and channels, and joins the legs into the routes of its edges.

use super::arcs::Arcs;
use super::channel::{Channel, Crossing, LABEL_GAP};
use super::layers::{Item, Kind, Layers, Pin, Sink};
use super::ports::{self, Start};
use super::sides::Sides;
use super::{Builder, Frame, Joint, Label, Port};
use crate::geometry::{Point, Rect, point};

/// From a card's bottom to the middle of its last row.
const LAST_ROW: i32 = 14;

struct Router<'a, 'f> {
    builder: &'a mut Builder<'f>,
    layers: &'a Layers,
    region: usize,
    /// The y of each rank.
    tops: Vec<i32>,
    /// The joint that follows each lane and entry, and each net's lane at the side.
    after_item: Vec<Option<usize>>,
    after_side: Vec<Option<usize>>,
}

pub fn route(builder: &mut Builder, layers: &Layers, region: usize, mut arcs: Arcs) -> Frame {
    let sides = Sides::new(builder, layers, region, arcs.width());
    let (mut tops, mut crossings) = (vec![0], Vec::new());
    for (rank, row) in layers.ranks[..layers.last_rank()].iter().enumerate() {
        let height = row.iter().map(|&item| layers.items[item].height).max().unwrap_or(0);
        let legs = ports::legs(builder, layers, &sides, rank);
        let spans = arcs.spans(layers, rank, sides.border_right);
        let corner = point(sides.left, tops[rank] + height);
        let channel = Channel::new(builder, layers, rank, corner, legs, &spans);
        arcs.descend(builder, layers, rank, tops[rank], &channel.arc_ys);
        // The whole figure has no border to keep away from.
        let is_unused =
            channel.crossings.is_empty() && spans.is_empty() && region == builder.nesting.root;
        let is_outermost = rank == 0 || rank + 1 == layers.last_rank();
        tops.push(if is_unused && is_outermost { tops[rank] + height } else { channel.bottom });
        crossings.extend(channel.crossings);
    }

    let mut cards = 0;
    for item in &layers.items {
        let at = point(item.x, tops[item.rank]);
        match item.kind {
            Kind::Card(card) => {
                let rect = &mut builder.layout.cards[card];
                (rect.x, rect.y) = (at.x - rect.width / 2, at.y);
                cards += 1;
            }
            Kind::Region(inner) => {
                builder.layout.origins[inner] = at;
                cards += builder.frames[inner].cards;
            }
            Kind::Entry(_) | Kind::Lane(_) => {}
        }
    }
    let storeys = |&item: &usize| layers.items[item].storeys(&builder.frames);
    let storeys = layers.ranks.iter().filter_map(|row| row.iter().map(storeys).max()).sum();
    let escapes = arcs.close(builder, sides.ranks_right);

    let (width, height) = (sides.border_right - sides.border_left, tops[layers.last_rank()]);
    let (after_item, after_side) = (vec![None; layers.items.len()], vec![None; layers.nets.len()]);
    let mut router = Router { builder, layers, region, tops, after_item, after_side };
    let exits = router.exits(&sides);
    // A leg is joined after the one that it leads to.
    let (from_side, from_above): (Vec<_>, Vec<_>) =
        crossings.iter().partition(|c| c.leg.link.from.is_none());
    from_side
        .into_iter()
        .chain(from_above.into_iter().rev())
        .for_each(|crossing| router.join(crossing));
    let border = Rect { x: sides.border_left, y: 0, width, height };
    Frame { border, left: sides.left, cards, storeys, entries: router.entries(), exits, escapes }
}

impl Router<'_, '_> {
    /// Puts points in front of the joint `next`, and returns the first.
    fn prepend(&mut self, points: &[Point], next: Option<usize>) -> Option<usize> {
        let joints = &mut self.builder.layout.joints;
        points.iter().rev().fold(next, |next, &at| {
            joints.push(Joint { region: self.region, at, next });
            Some(joints.len() - 1)
        })
    }

    fn exits(&mut self, sides: &Sides) -> Vec<Port> {
        let layers = self.layers;
        let at_side =
            sides.lanes.iter().enumerate().filter_map(|(net, x)| Some((net, (*x)?, None)));
        let at_bottom =
            layers.ranks[layers.last_rank()].iter().filter_map(|&item| match layers.items[item] {
                Item { kind: Kind::Lane(net), x, .. } => Some((net, x, Some(item))),
                _ => None,
            });
        let mut exits = Vec::new();
        for (index, x, item) in
            at_side.chain(at_bottom).filter(|exit| layers.nets[exit.0].sink == Sink::Exit)
        {
            let joint = self.prepend(&[point(x, self.tops[layers.last_rank()])], None);
            *item.map_or(&mut self.after_side[index], |item| &mut self.after_item[item]) = joint;
            let net = &layers.nets[index];
            exits.push(Port { target: net.target, x, joint, is_forward: net.is_forward });
        }
        exits.sort_by_key(|exit| exit.x);
        exits
    }

    fn entries(&self) -> Vec<Port> {
        let port = |&item: &usize| match self.layers.items[item] {
            Item { kind: Kind::Entry(target), x, .. } => {
                Some(Port { target, x, joint: self.after_item[item], is_forward: true })
            }
            _ => None,
        };
        self.layers.ranks[0].iter().filter_map(port).collect()
    }

    fn join(&mut self, &Crossing { leg, y, dodge, is_label_left }: &Crossing) {
        let (link, items) = (leg.link, &self.layers.items);
        let mut next = match link.to.map(|pin| (pin, items[pin.item])) {
            None => self.after_side[link.net],
            Some((_, Item { kind: Kind::Card(_), rank, .. })) => {
                self.prepend(&[point(leg.to_x, self.tops[rank])], None)
            }
            Some((pin, Item { kind: Kind::Region(inner), .. })) => {
                self.builder.frames[inner].entries[pin.slot].joint
            }
            Some((pin, _)) => self.after_item[pin.item],
        };
        let from_x = dodge.map_or(leg.from_x, |dodge| dodge.x);
        if from_x != leg.to_x {
            next = self.prepend(&[point(from_x, y), point(leg.to_x, y)], next);
        }
        if let Some(dodge) = dodge {
            next = self.prepend(&[point(leg.from_x, dodge.y), dodge], next);
        }

        let Some(Pin { item, slot }) = link.from else {
            self.after_side[link.net] = next;
            return;
        };
        match items[item].kind {
            Kind::Entry(_) | Kind::Lane(_) => self.after_item[item] = next,
            Kind::Region(inner) => {
                if let Some(exit) = self.builder.frames[inner].exits[slot].joint {
                    self.builder.layout.joints[exit].next = next;
                }
            }
            Kind::Card(card) => {
                let rect = self.builder.layout.cards[card];
                let (port, flank) =
                    (point(leg.from_x, rect.bottom()), point(rect.x, rect.bottom() - LAST_ROW));
                let (start, at, ends_there) = match leg.start {
                    Start::Plain => (port, port + point(-LABEL_GAP, 15), true),
                    Start::Second => (port, port + point(LABEL_GAP, 15), false),
                    Start::Bus if is_label_left => {
                        (port, point(leg.to_x - LABEL_GAP, y + 15), true)
                    }
                    Start::Bus => (port, point(leg.to_x + LABEL_GAP, y + 15), false),
                    Start::Flank => {
                        next = self.prepend(&[point(leg.to_x, flank.y)], next);
                        (flank, flank + point(-8, -6), true)
                    }
                };
                let first = self.prepend(&[start], next);
                for &edge in &self.builder.branches[card][slot].edges {
                    let route = &mut self.builder.layout.routes[edge];
                    (route.first, route.label) =
                        (first, Label { at: at + point(-rect.x, -rect.y), ends_there });
                }
            }
        }
    }
}
