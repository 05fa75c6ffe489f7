//! Where everything goes. Regions are laid out from the innermost outwards, each in its own
//! coordinates and by the same passes; docs/layout.md describes them.

mod align;
mod arcs;
mod builder;
mod channel;
mod layers;
mod library;
mod nesting;
mod order;
mod peel;
mod place;
mod ports;
mod rank;
mod route;
mod sides;
mod size;
mod spine;
mod tracks;

use std::iter::successors;

use self::builder::{Branch, Builder, Frame, Port};
use crate::geometry::{Point, Rect, corners, point};
use crate::measure::{CHIP_INSET, ROW_HEIGHT, label_width, row_top};
use crate::{Arc, Edge, Figure, Place, Region};

/// The geometry of a figure. It serves every figure that differs from that one only in its
/// marks, its notes and such rows as its cards have room for.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    size: Point,
    cards: Vec<Rect>,
    regions: Vec<Rect>,
    /// Each region before those inside it.
    pub(crate) nest: Vec<usize>,
    /// One for an outermost region.
    pub(crate) region_depths: Vec<usize>,
    pub(crate) routes: Vec<Route>,
    pub(crate) arcs: Vec<ArcRoute>,
    joints: Vec<Joint>,
    /// Where each region's own coordinates start.
    origins: Vec<Point>,
}

/// A point on the way to a card. Edges that are bundled share their joints.
#[derive(Clone, Copy, Debug)]
struct Joint {
    region: usize,
    at: Point,
    next: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    first: Option<usize>,
    pub label: Label,
    /// Edges between the same two cards share a line, and the first has all their labels.
    pub shared_label: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Label {
    /// From the top left corner of the edge's first card.
    pub at: Point,
    pub ends_there: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ArcRoute {
    /// From the top right corners of the phi's and the update's cards: the left ends of the
    /// chain and the step, at the height of the line.
    chip: Point,
    start: Point,
    /// Where the step stands instead, if its row has another arc.
    far_step: Option<(usize, Point)>,
    pub is_crowded: bool,
    /// The radius of the last two corners.
    pub radius: i32,
    corners: Vec<(usize, Point)>,
}

impl Layout {
    pub fn new(figure: &Figure) -> Self {
        builder::build(figure)
    }

    pub fn width(&self) -> i32 {
        self.size.x
    }

    pub fn height(&self) -> i32 {
        self.size.y
    }

    pub(crate) fn card_count(&self) -> usize {
        self.cards.len()
    }

    pub fn card_rect(&self, card: usize) -> Rect {
        self.cards[card]
    }

    pub fn row_rect(&self, place: Place) -> Rect {
        let card = self.cards[place.card];
        Rect { y: card.y + row_top(place.row), height: ROW_HEIGHT, ..card }
    }

    pub fn region_rect(&self, region: usize) -> Rect {
        self.regions[region]
    }

    /// The chip on a region's top border.
    pub fn chip_rect(&self, index: usize, region: &Region) -> Rect {
        let Rect { x, y, .. } = self.regions[index];
        Rect { x: x + CHIP_INSET, y: y - 10, width: region.chip_width(), height: 20 }
    }

    /// What is written beside an edge, and where its letters stand.
    pub fn edge_label<'a>(&'a self, index: usize, edge: &'a Edge) -> (&'a str, Rect) {
        let (Route { label, shared_label, .. }, from) =
            (&self.routes[index], self.cards[edge.from]);
        let words = shared_label.as_ref().unwrap_or(&edge.label);
        let width = label_width(words);
        let x = from.x + label.at.x - if label.ends_there { width } else { 0 };
        (words, Rect { x, y: from.y + label.at.y - 9, width, height: 9 })
    }

    /// Around an edge and its label.
    pub fn edge_rect(&self, index: usize, edge: &Edge) -> Rect {
        Rect::around(&self.edge_line(index)).union(self.edge_label(index, edge).1)
    }

    /// An edge's start, its corners and its end.
    pub fn edge_line(&self, edge: usize) -> Vec<Point> {
        let joints = successors(self.routes[edge].first, |&joint| self.joints[joint].next);
        corners(joints.map(|joint| self.origins[self.joints[joint].region] + self.joints[joint].at))
    }

    /// An arc's start, its corners and its end; nothing if it is only a chip.
    pub fn arc_line(&self, index: usize, arc: &Arc) -> Vec<Point> {
        let route = &self.arcs[index];
        if route.corners.is_empty() {
            return Vec::new();
        }
        let flank = |card: usize, y: i32| point(self.cards[card].right(), self.cards[card].y + y);
        let (start, end) =
            (flank(arc.update.card, route.start.y), flank(arc.phi.card, route.chip.y));
        let between = route.corners.iter().map(|&(region, at)| self.origins[region] + at);
        corners([start].into_iter().chain(between).chain([end]))
    }

    /// The boxes of an arc's chain and, unless it has no line, of its step.
    pub fn arc_chips(&self, index: usize, arc: &Arc) -> (Rect, Option<Rect>) {
        let route = &self.arcs[index];
        let beside = |place: Place, x: i32| {
            let row = self.row_rect(place);
            point(row.right() + x, row.y + ROW_HEIGHT / 2)
        };
        let chip =
            |Point { x, y }, text| Rect { x, y: y - 9, width: Arc::chip_width(text), height: 18 };
        let step = match route.far_step {
            Some((region, at)) => self.origins[region] + at,
            None => beside(arc.update, route.start.x),
        };
        let chain = chip(beside(arc.phi, route.chip.x), &arc.chain);
        (chain, (!route.corners.is_empty()).then(|| chip(step, &arc.step)))
    }

    /// How many regions lie around an arc's step.
    pub(crate) fn step_depth(&self, figure: &Figure, index: usize) -> usize {
        let arc = &figure.arcs[index];
        let place = if self.arcs[index].far_step.is_some() { arc.phi } else { arc.update };
        figure.cards[place.card].region.map_or(0, |region| self.region_depths[region])
    }
}
