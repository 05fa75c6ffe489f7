//! Gives each φ of a loop's header a colour, and draws its cycle.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::Loop;
use phiscope_analysis::evolution::cycle;
use phiscope_figure::{Arc, COLORS, Figure, Style};
use phiscope_ir::Value;

use super::Focus;
use crate::evolution::values;
use crate::listing::{Listing, Name};
use crate::page::{Action, Choice, Prose, Run, Segment, Tone};
use crate::prose::to_figure;
use crate::scene::Scene;

/// The other φs of a loop have only their chips, until they are picked.
const MAX_ARCS: usize = 6;
/// A longer cycle is tinted only at its ends, until it is picked.
const MAX_TINTED_ROWS: usize = 6;
/// With more φs than this, the choice offers those of one loop.
const MAX_OFFERED: usize = 12;

#[derive(Clone, Copy)]
struct Member {
    phi: Value,
    id: Loop,
    /// Its place among the φs of its loop.
    rank: usize,
    interest: usize,
}

pub struct Cycles {
    /// Loop by loop, and in each the most telling first.
    members: Vec<Member>,
    colors: SecondaryMap<Value, Option<u8>>,
}

impl Cycles {
    pub fn new(listing: &Listing) -> Cycles {
        let mut members = Vec::new();
        for id in listing.loops.ids() {
            let phis = listing.function.phis(listing.loops[id].header);
            let mut phis: Vec<_> = phis.map(|phi| (phi, interest(listing, phi, id))).collect();
            phis.sort_by_key(|&(_, interest)| Reverse(interest));
            let member = |(rank, (phi, interest))| Member { phi, id, rank, interest };
            members.extend(phis.into_iter().enumerate().map(member));
        }
        let mut colors = SecondaryMap::new();
        for (place, member) in members.iter().enumerate() {
            colors[member.phi] = Some((place % COLORS) as u8);
        }
        Cycles { members, colors }
    }

    pub fn most_telling(&self) -> Option<Focus> {
        let member = self.members.iter().min_by_key(|member| Reverse(member.interest))?;
        Some(Focus::Value(member.phi, member.id))
    }

    /// A value that is no φ has the first colour.
    pub fn color(&self, value: Value) -> u8 {
        self.colors[value].unwrap_or(0)
    }

    pub fn colored(&self, value: Value, prose: Prose) -> Prose {
        prose.into_iter().map(|run| run.series(self.color(value))).collect()
    }

    pub fn choice(&self, listing: &Listing, focus: Focus) -> Option<Choice> {
        let is_offered = |it: &&Member| self.members.len() <= MAX_OFFERED || it.id == focus.id();
        let offered = || self.members.iter().filter(is_offered);
        let names: Vec<Run> = offered().map(|member| listing.value(member.phi)).collect();
        let segment = |(member, name): (&Member, &Run)| {
            let has_namesake = names.iter().filter(|other| other.text == name.text).count() > 1;
            let subscript = name.subscript.clone().filter(|_| has_namesake);
            let label = Run { subscript, pick: None, ..name.clone() };
            Some(Segment {
                label: vec![label.tone(Tone::Marked).series(self.color(member.phi))],
                selected: focus == Focus::Value(member.phi, member.id),
                action: Action::Pick(name.pick.clone()?),
            })
        };
        let options: Vec<Segment> = offered().zip(&names).filter_map(segment).collect();
        (!options.is_empty()).then(|| Choice { label: "Recurrence".into(), options })
    }

    pub fn draw(&self, scene: &mut Scene, focus: Focus) {
        let Scene { listing, figure, marks, .. } = scene;
        // A row on several cycles shows the last: an inner loop's, or else the picked one.
        let mut members = self.members.clone();
        members.sort_by_key(|it| {
            (listing.loops[it.id].depth, focus == Focus::Value(it.phi, it.id), Reverse(it.rank))
        });
        for &Member { phi, id, rank, .. } in &members {
            let Some(phi_place) = listing.place(phi) else { continue };
            let (selected, color) = (focus == Focus::Value(phi, id), self.color(phi));
            let update = update(listing, phi, id).filter(|_| selected || rank < MAX_ARCS);
            let mut steps = match update {
                Some(_) => cycle(&listing.function, &listing.loops, id, phi),
                None => Vec::new(),
            };
            steps.retain(|&step| listing.has_row(step) && self.colors[step].is_none());
            steps.truncate(if selected || steps.len() <= MAX_TINTED_ROWS { usize::MAX } else { 1 });
            let mut names = [&[phi], listing.function.operands(phi), &steps].concat();
            names.sort();
            for &row in steps.iter().chain([&phi]) {
                tint(listing, figure, row, color, &names);
            }
            if selected {
                let rows = steps.iter().chain(listing.function.operands(phi)).chain([&phi]);
                let rows = rows.filter(|&&row| listing.place(row).is_some());
                marks.extend(rows.map(|&row| (listing.span(row), color)));
            }
            figure.arcs.push(Arc {
                update: update.and_then(|update| listing.place(update)).unwrap_or(phi_place),
                phi: phi_place,
                color: color.into(),
                chain: to_figure(values::chain(listing, phi, id)),
                step: to_figure(values::step(listing, phi, id)),
                selected,
                pick: listing.value(phi).pick,
            });
        }
    }
}

/// How much there is to see in a φ's solution.
fn interest(listing: &Listing, phi: Value, id: Loop) -> usize {
    let evolutions = listing.evolutions();
    let (algebra, recurrence) = (&evolutions.algebra, evolutions.recurrence(phi));
    match values::solution(listing, phi, id).and(evolutions.of(phi)) {
        Some(e) => match algebra.as_affine(e, id).map(|chain| algebra.as_integer(chain.step)) {
            Some(Some(1 | -1)) => 1,
            Some(_) => 3,
            None => 4 + algebra.degree(e, id),
        },
        None if recurrence.is_some_and(|it| it.class.is_some() || it.growth.is_some()) => 2,
        None => 0,
    }
}

/// What a back edge brings to the φ, if the loop computes it.
fn update(listing: &Listing, phi: Value, id: Loop) -> Option<Value> {
    let f = &listing.function;
    let is_inside = |&value: &Value| {
        value != phi && f[value].block.expand().is_some_and(|it| listing.loops.contains(id, it))
    };
    f.operands(phi).iter().copied().rfind(is_inside)
}

/// `names` are sorted.
fn tint(listing: &Listing, figure: &mut Figure, row: Value, color: u8, names: &[Value]) {
    let Some(place) = listing.place(row) else { return };
    let row = &mut figure.cards[place.card].rows[place.row];
    row.color = Some(color.into());
    for run in &mut row.text {
        if let Some(Name::Value(value)) = run.name.and_then(|name| listing.named(name)) {
            let is_own = names.binary_search(&value).is_ok();
            run.style = if is_own { Style::Colored(color.into()) } else { Style::Plain };
        }
    }
}
