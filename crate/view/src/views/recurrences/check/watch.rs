//! Watches a run, and sets what happens beside what the analysis predicts.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::algebra::{Expr, Moment};
use phiscope_analysis::evolution::{Class, Count};
use phiscope_analysis::{Interval, Loop, Sign};
use phiscope_ir::{Block, Edge, Value};
use phiscope_run::{Datum, Observer};

use super::super::Focus;
use crate::evolution::naming::declared_sign;
use crate::evolution::values::{self, Solution};
use crate::listing::Listing;

/// Only so many trips of each entry are checked, as a chain may have to be stepped for each.
pub const MAX_TRIPS: u128 = 200;
const MAX_SAMPLES: usize = 2000;

#[derive(Clone, Copy)]
pub struct Sample {
    /// The trips done, for a value. For a loop, whatever tells its entries apart.
    pub at: i128,
    /// An open end is that of [`Interval::ALL`].
    pub predicted: Option<Interval>,
    /// A loop that the run did not leave has none.
    pub executed: Option<i128>,
}

impl Sample {
    pub fn agrees(&self) -> Option<bool> {
        Some(self.predicted?.contains(Interval::point(self.executed?)))
    }
}

pub struct Watch<'a> {
    listing: &'a Listing,
    focus: Focus,
    solution: Option<Solution>,

    pub values: SecondaryMap<Value, Option<u128>>,
    back_edges: SecondaryMap<Loop, u128>,
    /// What each load that a count needs to be steady first gave, and whether it kept to that.
    steady: Vec<(Value, u128, bool)>,
    /// What the φs of a coupled system are predicted to be on the next trip.
    system: Option<Vec<u128>>,
    /// For each entry into the loop: one sample of the loop, or those of the value.
    pub entries: Vec<Vec<Sample>>,
    is_open: bool,
    samples: usize,
}

impl<'a> Watch<'a> {
    pub fn new(listing: &'a Listing, focus: Focus) -> Watch<'a> {
        let solution = match focus {
            Focus::Value(value, id) => values::solution(listing, value, id),
            Focus::Loop(_) => None,
        };
        let (values, back_edges, steady, system, entries, is_open, samples) = Default::default();
        Watch {
            listing,
            focus,
            solution,
            values,
            back_edges,
            steady,
            system,
            entries,
            is_open,
            samples,
        }
    }

    /// Notes a loop that the run was still in when it stopped.
    pub fn finish(mut self) -> Vec<Vec<Sample>> {
        if let (Focus::Loop(id), true) = (self.focus, self.is_open) {
            self.record(self.entries.len() as i128, self.predicted_trips(id), None);
        }
        self.entries.retain(|samples| !samples.is_empty());
        self.entries
    }

    fn record(&mut self, at: i128, predicted: Option<Interval>, executed: Option<i128>) {
        if let Some(samples) = self.entries.last_mut().filter(|_| self.samples < MAX_SAMPLES) {
            samples.push(Sample { at, predicted, executed });
            self.samples += 1;
        }
    }

    fn evaluate(&self, e: Expr) -> Option<u128> {
        let moment =
            Moment { values: &|value| self.values[value], trips: &|id| Some(self.back_edges[id]) };
        self.listing.evolutions().algebra.evaluate(e, moment)
    }

    /// It is `None` where the count's conditions fail.
    fn trips(&self, count: &Count) -> Option<i128> {
        let algebra = &self.listing.evolutions().algebra;
        for it in &count.premises.conditions {
            let (left, right) = (self.evaluate(it.left)?, self.evaluate(it.right)?);
            it.predicate.holds(left, right, algebra.width(it.left)).then_some(())?;
        }
        let mut assumed = count.premises.steady.iter().filter(|it| it.writer.is_some());
        let has_changed = |load| self.steady.iter().any(|it| it.0 == load && !it.2);
        let trips = self.evaluate(count.trips).filter(|_| !assumed.any(|it| has_changed(it.load)));
        trips.map(|trips| trips as i128)
    }

    /// Whether the trip that is left from `block` counts. The only trip of a loop always does.
    fn has_run(&self, id: Loop, block: Block) -> bool {
        let (f, trips) = (&self.listing.function, self.listing.evolutions().trips(id));
        let is_only =
            trips.most == Some(0) && trips.exact.as_ref().is_some_and(|it| it.trips != it.integer);
        is_only || trips.exits.iter().any(|exit| f[exit.edge].from == block && exit.is_at_bottom)
    }

    fn predicted_trips(&self, id: Loop) -> Option<Interval> {
        let trips = self.listing.evolutions().trips(id);
        match &trips.exact {
            Some(exact) => self.trips(exact).map(Interval::point),
            None => Some(Interval::new(i128::MIN, self.trips(trips.bound.as_ref()?)?)),
        }
    }

    /// What the matrix, applied `t` times to the start, makes of `phi`. Trips must come in order.
    fn step_system(&mut self, phi: Value, t: u128) -> Option<u128> {
        let evolutions = self.listing.evolutions();
        let Some(Class::Coupled { phis, matrix, rest }) = &evolutions.recurrence(phi)?.class else {
            return None;
        };
        let state = match t {
            0 => phis.iter().map(|&it| self.evaluate(evolutions.recurrence(it)?.start?)).collect(),
            _ => self.system.take(),
        };
        let state: Vec<u128> = state?;
        let next = matrix.iter().zip(rest).map(|(row, &added)| {
            let products = row.iter().zip(&state).map(|(&by, old)| old.wrapping_mul(by as u128));
            Some(products.fold(self.evaluate(added)?, u128::wrapping_add))
        });
        self.system = next.collect();
        Some(state[phis.iter().position(|&it| it == phi)?])
    }

    fn sample(&mut self, value: Value, id: Loop, bits: u128) -> Option<()> {
        let (width, t) = (self.listing.function[value].ty.width()?, self.back_edges[id]);
        (t < MAX_TRIPS && self.samples < MAX_SAMPLES).then_some(())?;
        let recurrence = self.listing.evolutions().recurrence(value);
        let growth = recurrence.and_then(|recurrence| recurrence.growth);
        let sign = self.solution.map(|it| it.sign).or(growth.and_then(|it| it.sign));
        let sign: Sign = sign.unwrap_or(declared_sign(self.listing, value));
        let bounds = || {
            let (growth, start) = (growth?, sign.read(self.evaluate(recurrence?.start?)?, width));
            let end = |step: Option<i128>, open| step.map_or(open, |step| start + step * t as i128);
            let bounds = Interval::new(end(growth.least, i128::MIN), end(growth.most, i128::MAX));
            (growth.sign.is_some() || Interval::of_type(width, sign).contains(bounds))
                .then_some(bounds)
        };
        let predicted = match self.solution {
            Some(it) => self.evaluate(it.expr).map(|it| Interval::point(sign.read(it, width))),
            None => bounds(),
        };
        let coupled = self.step_system(value, t).map(|it| Interval::point(sign.read(it, width)));
        let predicted = coupled.or(predicted);
        self.record(t as i128, predicted, Some(sign.read(bits, width)));
        Some(())
    }
}

impl Observer for Watch<'_> {
    fn edge(&mut self, edge: Edge) {
        let (f, loops, id) = (&self.listing.function, &self.listing.loops, self.focus.id());
        let (from, to) = (f[edge].from, f[edge].to);
        if self.focus == Focus::Loop(id) && self.is_open && !loops.contains(id, to) {
            let executed = self.back_edges[id] as i128 + i128::from(self.has_run(id, from));
            self.record(self.entries.len() as i128, self.predicted_trips(id), Some(executed));
            self.is_open = false;
        }
        let Some(headed) = loops.headed_by(to) else { return };
        let is_back = loops.contains(headed, from);
        self.back_edges[headed] = if is_back { self.back_edges[headed] + 1 } else { 0 };
        if headed == id && !is_back && self.samples < MAX_SAMPLES {
            self.entries.push(Vec::new());
            self.steady.clear();
            self.is_open = true;
        }
    }

    fn value(&mut self, value: Value, datum: Datum) {
        self.values[value] = datum.int().ok();
        let Ok(bits) = datum.int() else { return };
        match self.focus {
            Focus::Value(watched, id) if watched == value => _ = self.sample(value, id, bits),
            Focus::Loop(id) => {
                let trips = self.listing.evolutions().trips(id);
                let mut loads =
                    trips.exact.iter().chain(&trips.bound).flat_map(|it| &it.premises.steady);
                match self.steady.iter_mut().find(|it| it.0 == value) {
                    Some((_, first, is_kept)) => *is_kept &= *first == bits,
                    None if loads.any(|it| it.load == value) => {
                        self.steady.push((value, bits, true))
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }
}
