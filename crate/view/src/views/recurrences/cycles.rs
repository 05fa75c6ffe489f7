//! Gives each φ of a loop's header a colour, and draws its cycle.

use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::evolution::cycle;
use phiscope_analysis::{Dominators, Loop};
use phiscope_figure::{Arc, COLORS, Figure, Style};
use phiscope_ir::{Function, Value};
use rustc_hash::FxHashMap;

use super::derivation::Operation;
use super::{Focus, pick};
use crate::evolution::maths::code;
use crate::evolution::values;
use crate::listing::{Listing, Name, shorten};
use crate::page::{Action, Choice, Prose, Run, Segment, Tone};
use crate::prose::{plain, say, to_figure, to_text};
use crate::scene::Scene;

/// The characters that fit on an arc.
const MAX_LABEL: usize = 28;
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

/// Orders the φs that the source does not write, so that their arcs nest: last update first.
pub fn nest(f: &mut Function, dominators: &Dominators) {
    let mut places = SecondaryMap::<Value, usize>::new();
    let instructions = dominators.order().iter().flat_map(|&block| &f[block].instructions);
    instructions.enumerate().for_each(|(place, &value)| places[value] = place);
    // Inner loops first, as an outer φ may be updated by one of theirs.
    for &block in dominators.order().iter().rev() {
        let is_header = f[block].preds.iter().any(|&edge| dominators.is_back_edge(f, edge));
        let mut phis: Vec<Value> =
            f.phis(block).take_while(|&it| is_header && f[it].span.is_empty()).collect();
        phis.sort_by_cached_key(|&phi| Reverse(f.operands(phi).iter().map(|&it| places[it]).max()));
        f[block].instructions[..phis.len()].copy_from_slice(&phis);
        let first = phis.iter().map(|&phi| places[phi]).min().unwrap_or(0);
        phis.iter().zip(first..).for_each(|(&phi, place)| places[phi] = place);
    }
}

impl Cycles {
    pub fn new(listing: &Listing) -> Cycles {
        let mut members = Vec::new();
        for id in listing.loops.ids() {
            let phis = listing.function.phis(listing.loops[id].header);
            let mut phis: Vec<_> = phis.map(|phi| (phi, interest(listing, phi, id))).collect();
            phis.sort_by_cached_key(|&(phi, interest)| (Reverse(interest), phi));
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

    /// A value that is no φ has the colour that the next φ would.
    pub fn color(&self, focus: Focus) -> u8 {
        let Focus::Value(value, _) = focus else { return 0 };
        self.colors[value].unwrap_or((self.members.len() % COLORS) as u8)
    }

    pub fn choice(&self, listing: &Listing, focus: Focus) -> Option<Choice> {
        let is_offered = |it: &&Member| self.members.len() <= MAX_OFFERED || it.id == focus.id();
        let offered = || self.members.iter().filter(is_offered);
        let names: Vec<Run> = offered().map(|member| listing.value(member.phi)).collect();
        let mut namesakes = FxHashMap::<&str, usize>::default();
        names.iter().for_each(|name| *namesakes.entry(&name.text).or_default() += 1);
        let segment = |(member, name): (&Member, &Run)| {
            let own = Focus::Value(member.phi, member.id);
            let subscript = name.subscript.clone().filter(|_| namesakes[&*name.text] > 1);
            let label = Run { subscript, pick: None, ..name.clone() };
            Segment {
                label: vec![label.tone(Tone::Marked).series(self.color(own))],
                selected: focus == own,
                action: Action::Pick(pick(listing, member.phi)),
            }
        };
        let mut options: Vec<Segment> = offered().zip(&names).map(segment).collect();
        if options.iter().all(|option| !option.selected) {
            let (name, pick) = match focus {
                Focus::Loop(id) => (listing.loop_name(id), listing.loop_name(id).pick?),
                Focus::Value(value, _) => (listing.value(value), pick(listing, value)),
            };
            let label = vec![Run { text: shorten(&name.text), pick: None, ..name }];
            options.push(Segment { label, selected: true, action: Action::Pick(pick) });
        }
        (options.len() > 1).then(|| Choice { label: "Recurrence".into(), options })
    }

    pub fn draw(&self, scene: &mut Scene, focus: Focus) {
        // A row on several cycles shows the last: an inner loop's, or else the picked one.
        let mut members = self.members.clone();
        members.sort_by_cached_key(|it| {
            let depth = scene.listing.loops[it.id].depth;
            (depth, focus == Focus::Value(it.phi, it.id), Reverse(it.rank))
        });
        members.into_iter().for_each(|member| self.draw_cycle(scene, member, focus));
        if let Focus::Value(value, _) = focus
            && self.colors[value].is_none()
        {
            let Scene { listing, figure, marks, .. } = scene;
            marks.push((listing.span(value), self.color(focus)));
            tint(listing, figure, value, self.color(focus), &[value]);
        }
    }

    fn draw_cycle(&self, scene: &mut Scene, Member { phi, id, rank, .. }: Member, focus: Focus) {
        let Scene { listing, figure, marks, .. } = scene;
        let (f, own) = (&listing.function, Focus::Value(phi, id));
        let Some(phi_place) = listing.place(phi) else { return };
        let (selected, color) = (focus == own, self.color(own));
        let update = values::update(listing, phi, id).filter(|_| selected || rank < MAX_ARCS);
        let members = update.map_or_else(Vec::new, |_| cycle(f, &listing.loops, id, phi));
        let mut rows: Vec<Value> =
            members.iter().copied().chain(update.filter(|_| members.is_empty())).collect();
        rows.retain(|&row| listing.has_row(row));
        let operation = match rows[..] {
            [only] => Operation::of(listing, only, |it| it == phi || members.contains(&it)),
            _ => None,
        };
        // Another φ keeps its own colour, and so does what is on the way through it.
        rows.retain(|&row| self.colors[row].is_none());
        if !selected && rows.len() > MAX_TINTED_ROWS {
            rows.truncate(1);
        }
        let mut names = [&[phi], f.operands(phi), &rows].concat();
        names.retain(|&name| name == phi || self.colors[name].is_none());
        names.sort_unstable();
        rows.iter().chain([&phi]).for_each(|&row| tint(listing, figure, row, color, &names));
        if selected {
            let shown = names.iter().filter(|&&row| listing.place(row).is_some());
            marks.extend(shown.map(|&row| (listing.span(row), color)));
        }
        let arc = Arc {
            update: update.and_then(|update| listing.place(update)).unwrap_or(phi_place),
            phi: phi_place,
            color: color.into(),
            chain: to_figure(values::chain(listing, phi, id)),
            step: to_figure(label(listing, phi, operation)),
            selected,
            pick: listing.value(phi).pick,
        };
        // What other back edges bring has a bare arc.
        let others =
            rows.iter().filter(|&row| f.operands(phi).contains(row) && Some(*row) != update);
        let others = others.filter_map(|&row| listing.place(row)).take(MAX_ARCS - 1);
        let bare = |update| Arc { update, chain: Vec::new(), step: Vec::new(), ..arc.clone() };
        let others: Vec<Arc> = others.map(bare).collect();
        figure.arcs.extend([arc].into_iter().chain(others));
    }
}

/// What a trip does: "+ 1" or "+ k₁, which is 3·i₁". `operation` is the cycle's only one.
fn label(listing: &Listing, phi: Value, operation: Option<Operation>) -> Prose {
    let step = values::step(listing, phi);
    let Some(Operation { sign, operand, .. }) = operation else { return step };
    let origin = listing.evolutions().origins.of(operand);
    let written = code(say!(listing, "{sign} {operand}", sign, operand));
    let is_solved = listing.evolutions().recurrence(phi).is_some_and(|it| it.rule.is_some());
    let label = match &step[..] {
        _ if !is_solved => written,
        [first, rest @ ..]
            if first.text.trim_end() == sign
                && listing.evolutions().recurrence(origin).is_some()
                && to_text(&written) != to_text(&step) =>
        {
            code([&written, &plain(", which is "), rest].concat())
        }
        _ => return step,
    };
    if to_text(&label).chars().count() <= MAX_LABEL { label } else { step }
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
