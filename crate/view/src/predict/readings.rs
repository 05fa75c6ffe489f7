//! The ways in which a student's formula may be meant. It is right if any of them is.

use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Language, Value, Width};

use super::formula::{Division, Fault, Formula, Outcome, TRIPS};
use super::loops::loop_names;
use super::question::loosely;
use super::runs::{State, is_integer};
use crate::evolution::naming::{LIMITS, declared_sign, input_name, is_input};
use crate::listing::{Listing, Name, shorten};
use crate::prose::to_text;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Value(Value, Sign),
    Trips(Loop),
    Number(i128),
}

#[derive(Clone, PartialEq)]
pub struct Reading {
    /// One for each of the formula's names.
    pub meanings: Vec<Meaning>,
    pub division: Division,
}

/// What a formula about a loop can name: the values that are there before the loop is entered.
pub struct Scope<'a> {
    listing: &'a Listing,
    id: Loop,
    /// Whether `t` is the trips that the loop has done.
    has_trips: bool,
}

impl<'a> Scope<'a> {
    pub fn new(listing: &'a Listing, id: Loop, has_trips: bool) -> Scope<'a> {
        Scope { listing, id, has_trips }
    }

    /// The latest first, and last the inputs.
    fn values(&self) -> impl Iterator<Item = Value> {
        let (listing, f) = (self.listing, &self.listing.function);
        let before = listing.dominators.ancestors(listing.loops[self.id].header).skip(1);
        let rows = before.flat_map(|block| f[block].instructions.iter().rev().copied());
        rows.filter(|&it| listing.has_row(it)).chain(f.inputs()).filter(|&it| is_integer(f[it].ty))
    }

    /// A bare `n` is the input, or with `is_current` the version that enters the loop.
    fn value(&self, name: &str, is_current: bool) -> Option<Value> {
        let (listing, loose) = (self.listing, loosely(name));
        let spelling = |value| to_text(&[listing.name_prose(Name::Value(value))]);
        let is_the_input = |it| is_input(listing, it) && loosely(&input_name(listing, it)) == loose;
        let is_a_version = |it| {
            let run = listing.name_prose(Name::Value(it));
            run.subscript.is_some() && loosely(&run.text) == loose
        };
        let tests: [&dyn Fn(Value) -> bool; 4] = [
            &|it| spelling(it) == name,
            &|it| !is_current && is_the_input(it),
            &|it| is_a_version(it) || is_the_input(it),
            &|it| loosely(&spelling(it)) == loose,
        ];
        tests.iter().find_map(|test| self.values().find(|&it| test(it)))
    }

    fn meaning(&self, name: &str, is_current: bool, is_unsigned: bool) -> Option<Meaning> {
        let listing = self.listing;
        let label = name.strip_prefix(TRIPS).and_then(|rest| rest.strip_prefix('_')).map(loosely);
        let is_meant = |&id: &Loop| match &label {
            Some(label) => loop_names(listing, id).iter().any(|it| loosely(it) == *label),
            None => name == TRIPS && id == self.id,
        };
        let around = std::iter::successors(Some(self.id), |&id| listing.loops[id].parent);
        if let Some(id) = around.skip(usize::from(!self.has_trips)).find(is_meant) {
            return Some(Meaning::Trips(id));
        }
        let bare = name.trim_end_matches('ᵤ');
        let value = self.value(bare, is_current).map(|value| match is_unsigned || bare != name {
            true => Meaning::Value(value, Sign::Unsigned),
            false => Meaning::Value(value, declared_sign(listing, value)),
        });
        value.or(LIMITS.iter().find(|it| it.0 == name).map(|it| Meaning::Number(it.1)))
    }

    /// The likeliest first. The error is a sentence.
    pub fn readings(&self, formula: &Formula) -> Result<Vec<Reading>, String> {
        let (mut readings, has_no_signs) =
            (Vec::new(), self.listing.function.language == Language::Llvm);
        for (is_current, is_unsigned) in
            [(false, false), (true, false), (false, true), (true, true)]
        {
            let mut meanings = Vec::new();
            for name in &formula.names {
                let meaning = self.meaning(name, is_current, is_unsigned && has_no_signs);
                meanings.push(meaning.ok_or_else(|| self.unknown(name))?);
            }
            let divisions = [Division::Exact, Division::Truncating, Division::Flooring];
            for &division in
                &divisions[..if formula.has_division || formula.has_logarithm { 3 } else { 1 }]
            {
                let reading = Reading { meanings: meanings.clone(), division };
                readings.extend((!readings.contains(&reading)).then_some(reading));
            }
        }
        Ok(readings)
    }

    fn unknown(&self, name: &str) -> String {
        const MAX_NAMED: usize = 8;
        let spelling = |value| to_text(&self.listing.own_name(value));
        let known = self.has_trips.then(|| TRIPS.to_owned()).into_iter();
        let known = Vec::from_iter(known.chain(self.values().take(MAX_NAMED).map(spelling)));
        let known = if known.is_empty() { "numbers only".into() } else { known.join(", ") };
        format!("“{}” has no value before the loop. You can use {known}.", shorten(name))
    }
}

impl Reading {
    pub fn values(&self) -> Vec<Value> {
        let value = |meaning: &Meaning| match *meaning {
            Meaning::Value(value, _) => Some(value),
            _ => None,
        };
        self.meanings.iter().filter_map(value).collect()
    }

    pub fn evaluate(&self, formula: &Formula, state: &State, width: Width) -> Outcome {
        let number = |meaning: &Meaning| match *meaning {
            Meaning::Value(value, sign) => {
                Some(sign.read(state.values[value]?, state.listing.function[value].ty.width()?))
            }
            Meaning::Trips(id) => Some(state.back_edges[id] as i128),
            Meaning::Number(number) => Some(number),
        };
        match self.meanings.iter().map(number).collect() {
            Some(values) => formula.evaluate(values, self.division, width),
            None => Outcome { number: Err(Fault::Unknown), signs: Vec::new(), cost: 0 },
        }
    }
}
