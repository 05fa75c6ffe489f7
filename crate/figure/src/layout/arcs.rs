//! Routes the arcs of recurrences. An arc runs right from its update until it reaches its
//! lane in the phi's region, and there up to the phi. Where something stands in its way,
//! it first drops to the channel below.
//!
//! ```text
//!       [ phi ]<---------------+
//!   [update]--+  [ other ]     |
//!             +----------------+
//! ```

use rustc_hash::FxHashMap;

use super::layers::{Kind, Layers};
use super::{ArcRoute, Builder};
use crate::geometry::point;
use crate::measure::{ASIDE_GAP, row_middle};
use crate::{Arc, Place};

/// From the ranks to the innermost arc.
const FIRST_LANE: i32 = 28;
const DROP_PITCH: i32 = 7;
/// How far below a row's middle the arcs that share it run: the first ones between the chips.
/// One that leaves a phi's row runs above the arc that ends there, and so need not cross it.
const ROW_OFFSETS: [i32; 5] = [0, -10, 10, 5, -5];
const CHIP_GAP: i32 = 8;
/// More arcs than this in one region are drawn finer, with tight corners.
const MAX_UNCROWDED: i32 = 6;

/// An arc on its way out of an item, `y` below the item's top.
#[derive(Clone, Copy)]
pub struct Escape {
    arc: usize,
    y: i32,
    /// The width of its step, if that is still to be placed.
    step: i32,
}

/// Places the chips and labels beside the rows, widens each card's `aside` to hold them,
/// and returns the arcs that leave each card.
pub fn start(builder: &mut Builder) -> Vec<Vec<Escape>> {
    let arcs = &builder.figure.arcs;
    let mut rows: FxHashMap<(usize, usize), (usize, i32)> = FxHashMap::default();
    let mut claim = |place: Place, width: i32, can_move: bool| {
        let (earlier, end) = rows.entry((place.card, place.row)).or_insert((0, ASIDE_GAP));
        let y = row_middle(place.row) + ROW_OFFSETS[*earlier % ROW_OFFSETS.len()];
        let x = (*earlier == 0 || !can_move).then_some(*end);
        *earlier += 1;
        if x.is_some() {
            builder.asides[place.card] = builder.asides[place.card].max(*end + width);
            *end += width + CHIP_GAP;
        }
        (x, y)
    };
    let chips: Vec<_> =
        arcs.iter().map(|arc| claim(arc.phi, Arc::chip_width(&arc.chain), false)).collect();
    let mut leaving = vec![Vec::new(); builder.figure.cards.len()];
    for (index, (arc, (x, y))) in arcs.iter().zip(chips).enumerate() {
        let mut route = ArcRoute { chip: point(x.unwrap_or(0), y), ..ArcRoute::default() };
        if arc.update != arc.phi
            && builder.nesting.holds(builder.nesting.home[arc.phi.card], arc.update.card)
        {
            // Beside a row that has another arc, a step would be read as that one's.
            let width = Arc::chip_width(&arc.step);
            let (x, y) = claim(arc.update, width, true);
            route.start = point(x.unwrap_or(0), y);
            leaving[arc.update.card].push(Escape { arc: index, y, step: x.map_or(width, |_| 0) });
        }
        builder.layout.arcs.push(route);
    }
    leaving
}

/// An arc within one region.
struct Passage {
    escape: Escape,
    item: usize,
    /// If it must drop to the channel, how far from the item's axis it does so.
    drop: Option<i32>,
}

/// The arcs that pass through one region or end in it.
pub struct Arcs {
    region: usize,
    by_rank: Vec<Vec<Passage>>,
    /// Those that are clear of the ranks, with their y in the region.
    clear: Vec<Escape>,
    ending: i32,
    /// The width kept between the ranks and the lanes, for steps.
    steps: i32,
}

impl Arcs {
    /// Widens the items from which arcs must drop.
    pub fn new(builder: &mut Builder, layers: &mut Layers, region: usize) -> Self {
        let mut arcs = Self { region, by_rank: Vec::new(), clear: Vec::new(), ending: 0, steps: 0 };
        for row in &layers.ranks {
            let last_solid = row.iter().copied().rfind(|&item| layers.items[item].is_solid());
            let mut passages = Vec::new();
            for &item in row {
                let is_blocked = Some(item) != last_solid;
                let mut escapes = std::mem::take(match layers.items[item].kind {
                    Kind::Card(card) => {
                        builder.is_blocked[card] = is_blocked;
                        &mut builder.escapes[card]
                    }
                    Kind::Region(inner) => &mut builder.frames[inner].escapes,
                    Kind::Entry(_) | Kind::Lane(_) => continue,
                });
                escapes.sort_by_key(|escape| -escape.y);
                for escape in escapes {
                    let right = &mut layers.items[item].right;
                    *right += if is_blocked { DROP_PITCH } else { 0 };
                    passages.push(Passage { escape, item, drop: is_blocked.then_some(*right + 4) });
                    if arcs.ends_here(builder, escape) {
                        arcs.ending += 1;
                        arcs.steps = arcs.steps.max(escape.step + CHIP_GAP * escape.step.signum());
                    }
                }
            }
            arcs.by_rank.push(passages);
        }
        arcs
    }

    fn ends_here(&self, builder: &Builder, escape: Escape) -> bool {
        builder.nesting.home[builder.figure.arcs[escape.arc].phi.card] == self.region
    }

    fn pitch(&self) -> i32 {
        (120 / self.ending.max(1)).clamp(8, 20)
    }

    /// The width of the lanes of the arcs that end here.
    pub fn width(&self) -> i32 {
        if self.ending > 0 { self.steps + FIRST_LANE + self.pitch() * (self.ending - 1) } else { 0 }
    }

    /// What the arcs that drop from a rank take of the channel below it.
    pub fn spans(&self, layers: &Layers, rank: usize, right: i32) -> Vec<(i32, i32)> {
        let span = |passage: &Passage| Some((layers.items[passage.item].x + passage.drop?, right));
        self.by_rank[rank].iter().filter_map(span).collect()
    }

    /// Leads the arcs of a rank clear of it, given the y of each of its `spans`.
    pub fn descend(
        &mut self,
        builder: &mut Builder,
        layers: &Layers,
        rank: usize,
        top: i32,
        ys: &[i32],
    ) {
        let mut ys = ys.iter();
        for &Passage { escape, item, drop } in &self.by_rank[rank] {
            let mut y = top + escape.y;
            if let Some(drop) = drop
                && let Some(&track) = ys.next()
            {
                let x = layers.items[item].x + drop;
                let corners = [point(x, y), point(x, track)].map(|at| (self.region, at));
                builder.layout.arcs[escape.arc].corners.extend(corners);
                y = track;
            }
            self.clear.push(Escape { y, ..escape });
        }
    }

    /// Leads the arcs that end here up to their phis, and returns the others.
    pub fn close(self, builder: &mut Builder, ranks_right: i32) -> Vec<Escape> {
        let (mut ending, passing): (Vec<Escape>, _) =
            self.clear.iter().partition(|&&escape| self.ends_here(builder, escape));
        let phi_y = |builder: &Builder, arc: usize| {
            builder.layout.cards[builder.figure.arcs[arc].phi.card].y
                + builder.layout.arcs[arc].chip.y
        };
        ending.sort_by_key(|escape| (escape.y - phi_y(builder, escape.arc)).abs());
        for (lane, Escape { arc, y, step }) in (0..).zip(ending) {
            let (reach, phi_y) = (FIRST_LANE + self.pitch() * lane, phi_y(builder, arc));
            let route = &mut builder.layout.arcs[arc];
            let x = ranks_right + self.steps + reach;
            route.corners.extend([y, phi_y].map(|y| (self.region, point(x, y))));
            route.far_step = (step > 0).then_some((self.region, point(ranks_right + CHIP_GAP, y)));
            route.is_crowded = self.ending > MAX_UNCROWDED;
            route.radius = reach.min(if route.is_crowded { 10 } else { 64 });
            // Only a loop's header is sure to have nothing on its right.
            if builder.is_blocked[builder.figure.arcs[arc].phi.card] {
                route.corners.clear();
            }
        }
        passing
    }
}
