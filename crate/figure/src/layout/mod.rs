//! Where everything goes. Regions are laid out from the innermost outwards, each in its own
//! coordinates and by the same passes; docs/layout.md describes them.

mod align;
mod arcs;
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

use rustc_hash::FxHashMap;

use self::arcs::{Arcs, Escape};
use self::layers::{Kind, Layers, Link};
use self::nesting::Nesting;
use self::spine::Spines;
use crate::geometry::{Point, Rect, corners, point};
use crate::measure::{CHIP_INSET, ROW_HEIGHT, label_width, row_top};
use crate::{Arc, Edge, EdgeKind, Figure, Place, Region, Room};

const MARGIN: i32 = 16;

/// The geometry of a figure. It serves every figure that differs from that one only in its
/// marks, its notes and such rows as its cards have room for.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    size: Point,
    cards: Vec<Rect>,
    regions: Vec<Rect>,
    /// Each region with its depth, before those inside it.
    pub(crate) nest: Vec<(usize, usize)>,
    /// How many regions lie around each card.
    depths: Vec<usize>,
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
        let mut builder = Builder::new(figure);
        for index in (0..builder.nesting.preorder.len()).rev() {
            builder.lay_out(builder.nesting.preorder[index]);
        }
        builder.finish()
    }

    pub fn width(&self) -> i32 {
        self.size.x
    }

    pub fn height(&self) -> i32 {
        self.size.y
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
    pub(crate) fn step_depth(&self, index: usize, arc: &Arc) -> usize {
        self.depths[if self.arcs[index].far_step.is_some() { arc.phi } else { arc.update }.card]
    }
}

/// The edges from one card to another.
struct Branch {
    target: usize,
    edges: Vec<usize>,
    is_forward: bool,
    label_width: i32,
    /// More than two branches leave their card by one stem, and fan out along a bus.
    is_on_bus: bool,
}

/// A finished region, as the one around it sees it. Its axis is at x = 0.
#[derive(Default)]
struct Frame {
    border: Rect,
    /// The left end of the exits beside the border.
    left: i32,
    cards: usize,
    /// Along the top and the bottom, from left to right.
    entries: Vec<Port>,
    exits: Vec<Port>,
    escapes: Vec<Escape>,
}

/// Where the edges to one card pass into or out of a region.
struct Port {
    target: usize,
    x: i32,
    joint: Option<usize>,
    is_forward: bool,
}

struct Builder<'f> {
    figure: &'f Figure,
    nesting: Nesting,
    frames: Vec<Frame>,
    /// For each card: its branches, the widest label of a case that leads to it, the free width
    /// on its right, the arcs that leave it, and whether a card or region stands to its right.
    branches: Vec<Vec<Branch>>,
    case_widths: Vec<i32>,
    asides: Vec<i32>,
    escapes: Vec<Vec<Escape>>,
    is_blocked: Vec<bool>,
    layout: Layout,
}

impl<'f> Builder<'f> {
    fn new(figure: &'f Figure) -> Self {
        let rooms: Vec<Room> = figure.cards.iter().map(Room::of).collect();
        let mut layout = Layout {
            cards: size::cards(&rooms),
            routes: vec![Route::default(); figure.edges.len()],
            origins: vec![Point::default(); figure.regions.len() + 1],
            ..Layout::default()
        };
        let branches = branches(figure, &mut layout.routes);
        let mut case_widths = vec![0; rooms.len()];
        for case in branches.iter().flatten().filter(|branch| branch.is_on_bus) {
            case_widths[case.target] = case_widths[case.target].max(case.label_width);
        }
        let mut builder = Self {
            figure,
            nesting: Nesting::new(figure),
            frames: layout.origins.iter().map(|_| Frame::default()).collect(),
            branches,
            case_widths,
            asides: rooms.iter().map(|room| room.aside).collect(),
            escapes: Vec::new(),
            is_blocked: vec![false; rooms.len()],
            layout,
        };
        builder.escapes = arcs::start(&mut builder);
        builder
    }

    fn lay_out(&mut self, region: usize) {
        let mut layers = Layers::new(self, region);
        let spines = Spines::new(&layers, &self.frames);
        order::arrange(&mut layers, &self.frames, &spines);
        peel::peel(&mut layers, &self.branches);
        size::items(self, &mut layers, &spines);
        let arcs = Arcs::new(self, &mut layers, region);
        let alignment = align::align(&layers, &self.frames, &spines);
        place::assign(&mut layers, &alignment);
        self.frames[region] = route::route(self, &layers, region, arcs);
    }

    /// The branch that a link starts, if it starts at a card.
    fn branch(&self, layers: &Layers, link: Link) -> Option<&Branch> {
        let pin = link.from?;
        match layers.items[pin.item].kind {
            Kind::Card(card) => Some(&self.branches[card][pin.slot]),
            _ => None,
        }
    }

    /// The width of a link's label, if it is a case on a bus.
    fn case_width(&self, layers: &Layers, link: Link) -> i32 {
        let branch = self.branch(layers, link);
        branch.filter(|branch| branch.is_on_bus).map_or(0, |branch| branch.label_width)
    }

    /// Moves from each region's own coordinates to the figure's.
    fn finish(self) -> Layout {
        let Self { mut layout, nesting, frames, .. } = self;
        let whole = frames[nesting.root].border;
        layout.size = point(whole.width + 2 * MARGIN, whole.height + 2 * MARGIN);
        layout.origins[nesting.root] = point(MARGIN - whole.x, MARGIN);
        let mut depths = vec![0; frames.len()];
        for &region in &nesting.preorder[1..] {
            let parent = nesting.parent[region];
            layout.origins[region] = layout.origins[region] + layout.origins[parent];
            depths[region] = depths[parent] + 1;
            layout.nest.push((region, depths[region]));
        }
        let borders = frames[..nesting.root].iter().zip(&layout.origins);
        layout.regions = borders.map(|(frame, &origin)| frame.border.moved(origin)).collect();
        for (rect, &home) in layout.cards.iter_mut().zip(&nesting.home) {
            *rect = rect.moved(layout.origins[home]);
            layout.depths.push(depths[home]);
        }
        layout
    }
}

fn branches(figure: &Figure, routes: &mut [Route]) -> Vec<Vec<Branch>> {
    let mut branches: Vec<Vec<Branch>> = figure.cards.iter().map(|_| Vec::new()).collect();
    let mut slots = FxHashMap::default();
    for (index, edge) in figure.edges.iter().enumerate() {
        let leaving = &mut branches[edge.from];
        let slot = *slots.entry((edge.from, edge.to)).or_insert_with(|| {
            leaving.push(Branch {
                target: edge.to,
                edges: Vec::new(),
                is_forward: false,
                label_width: 0,
                is_on_bus: false,
            });
            leaving.len() - 1
        });
        leaving[slot].edges.push(index);
        leaving[slot].is_forward |= edge.kind == EdgeKind::Forward;
    }
    for leaving in branches.iter_mut().filter(|leaving| leaving.len() > 2) {
        leaving.iter_mut().for_each(|branch| branch.is_on_bus = true);
    }
    for branch in branches.iter_mut().flatten() {
        let labels = branch.edges.iter().map(|&edge| figure.edges[edge].label.as_str());
        let mut label = labels.filter(|label| !label.is_empty()).collect::<Vec<_>>().join(", ");
        branch.label_width = label_width(&label);
        if branch.edges.len() > 1 {
            for &edge in &branch.edges {
                routes[edge].shared_label = Some(std::mem::take(&mut label));
            }
        }
    }
    branches
}
