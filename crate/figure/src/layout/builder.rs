//! Runs the passes on each region, and holds what they share.

use rustc_hash::FxHashMap;

use super::arcs::{self, Arcs, Escape};
use super::layers::{Kind, Layers, Link};
use super::nesting::Nesting;
use super::spine::Spines;
use super::{Layout, Route, align, order, peel, place, route, size};
use crate::geometry::{Point, Rect, point};
use crate::measure::label_width;
use crate::{EdgeKind, Figure, Room};

pub const MARGIN: i32 = 16;

pub fn build(figure: &Figure) -> Layout {
    let mut builder = Builder::new(figure);
    for index in (0..builder.nesting.preorder.len()).rev() {
        builder.lay_out(builder.nesting.preorder[index]);
    }
    builder.finish()
}

/// The edges from one card to another.
pub struct Branch {
    pub target: usize,
    pub edges: Vec<usize>,
    pub is_forward: bool,
    pub label_width: i32,
    /// More than two branches leave their card by one stem, and fan out along a bus.
    pub is_on_bus: bool,
}

/// A finished region, as the one around it sees it. Its axis is at x = 0.
#[derive(Default)]
pub struct Frame {
    pub border: Rect,
    /// The left end of the exits beside the border.
    pub left: i32,
    pub cards: usize,
    /// Its height in cards.
    pub storeys: usize,
    /// Along the top and the bottom, from left to right.
    pub entries: Vec<Port>,
    pub exits: Vec<Port>,
    pub escapes: Vec<Escape>,
}

/// Where the edges to one card pass into or out of a region.
pub struct Port {
    pub target: usize,
    pub x: i32,
    pub joint: Option<usize>,
    pub is_forward: bool,
}

pub struct Builder<'f> {
    pub figure: &'f Figure,
    pub nesting: Nesting,
    pub frames: Vec<Frame>,
    /// For each card: its branches, the widest label of a case that leads to it, the free width
    /// on its right, the arcs that leave it, and whether a card or region stands to its right.
    pub branches: Vec<Vec<Branch>>,
    pub case_widths: Vec<i32>,
    pub asides: Vec<i32>,
    pub escapes: Vec<Vec<Escape>>,
    pub is_blocked: Vec<bool>,
    pub layout: Layout,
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
        order::arrange(&mut layers, &self.frames);
        let spines = Spines::new(&layers, &self.frames);
        peel::peel(&mut layers, &self.branches);
        size::items(self, &mut layers, &spines);
        let arcs = Arcs::new(self, &mut layers, region);
        let alignment = align::align(&layers, &self.frames, &spines);
        place::assign(&mut layers, &alignment);
        self.frames[region] = route::route(self, &layers, region, arcs);
    }

    /// The branch that a link starts, if it starts at a card.
    pub fn branch(&self, layers: &Layers, link: Link) -> Option<&Branch> {
        let pin = link.from?;
        match layers.items[pin.item].kind {
            Kind::Card(card) => Some(&self.branches[card][pin.slot]),
            _ => None,
        }
    }

    /// The width of a link's label, if it is a case on a bus.
    pub fn case_width(&self, layers: &Layers, link: Link) -> i32 {
        let branch = self.branch(layers, link);
        branch.filter(|branch| branch.is_on_bus).map_or(0, |branch| branch.label_width)
    }

    /// Moves from each region's own coordinates to the figure's.
    fn finish(self) -> Layout {
        let Self { mut layout, nesting, frames, .. } = self;
        let whole = frames[nesting.root].border;
        layout.size = point(whole.width + 2 * MARGIN, whole.height + 2 * MARGIN);
        layout.origins[nesting.root] = point(MARGIN - whole.x, MARGIN);
        layout.region_depths = vec![0; frames.len()];
        for &region in &nesting.preorder[1..] {
            let parent = nesting.parent[region];
            layout.origins[region] = layout.origins[region] + layout.origins[parent];
            layout.region_depths[region] = layout.region_depths[parent] + 1;
            layout.nest.push(region);
        }
        let borders = frames[..nesting.root].iter().zip(&layout.origins);
        layout.regions = borders.map(|(frame, &origin)| frame.border.moved(origin)).collect();
        for (rect, &home) in layout.cards.iter_mut().zip(&nesting.home) {
            *rect = rect.moved(layout.origins[home]);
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
