//! Holds the text of every formula that the reader is shown against runs of random nests.

use std::collections::HashMap;

use num_rational::BigRational as Number;
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Edge, Flags, Language, Op, Predicate, Value};
use phiscope_run::{Datum, Machine, Observer, Options};
use phiscope_view::Listing;
use phiscope_view::Subject;
use phiscope_view::evolution::{naming, trips, values};
use phiscope_view::page::{Fact, Font, Run};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::calculator::{Calculator, modulo, number};
use crate::nests;
use crate::transcript::text;

const INPUTS: [[i64; 2]; 10] = [
    [0, 0],
    [1, 6],
    [7, 2],
    [12, 3],
    [-3, 4],
    [5, -2],
    [100, 127],
    [-128, -120],
    [0x7fff_fffa, 0x7fff_ffff],
    [0x8000_0003, 0x7fff_fffd],
];
/// Later trips of an entry are not checked.
const MAX_TRIPS: i128 = 9;

type Facts = HashMap<String, String>;

/// What is said of a function. A name that is an expression is replaced by a word.
struct Claims {
    listing: Listing,
    names: HashMap<String, Value>,
    of_values: HashMap<Value, (Loop, Facts)>,
    of_loops: HashMap<Loop, Facts>,
}

impl Claims {
    fn new(listing: Listing) -> Claims {
        let f = &listing.function;
        let origins = &listing.evolutions().origins;
        let named = f.inputs().chain(f.instructions()).filter(|&it| origins.of(it) == it);
        let named = named.filter(|&it| f[it].ty.width().is_some());
        let mut names = HashMap::new();
        let mut ambiguous = Vec::new();
        for value in named {
            let name = text(&[naming::name(&listing, value, false)]);
            ambiguous.extend(names.insert(worded(&name), value).map(|_| worded(&name)));
        }
        names.retain(|name, _| !ambiguous.contains(name));
        let written = |facts: Vec<Fact>| -> Facts {
            let word = |run: &Run| match run.font == Font::Code {
                true => Run { text: worded(&run.text), ..run.clone() },
                false => run.clone(),
            };
            let pair =
                |it: &Fact| (it.label.clone(), text(&Vec::from_iter(it.value.iter().map(word))));
            facts.iter().map(pair).collect()
        };
        let of_values = f.instructions().filter_map(|value| {
            let id = listing.loops.innermost(f[value].block.unwrap())?;
            Some((value, (id, written(values::facts(&listing, value, id)))))
        });
        let of_loops = listing.loops.ids().map(|id| (id, written(trips::facts(&listing, id))));
        let (of_values, of_loops) = (of_values.collect(), of_loops.collect());
        Claims { listing, names, of_values, of_loops }
    }
}

fn worded(name: &str) -> String {
    let part = |c: char| match c.is_alphanumeric() || "_′".contains(c) {
        true => c.to_string(),
        false => format!("x{}", c as u32),
    };
    let word: String = name.chars().map(part).collect();
    if word.starts_with(|c: char| c.is_ascii_digit()) { format!("x{word}") } else { word }
}

struct Judge<'a> {
    claims: &'a Claims,
    values: HashMap<Value, u128>,
    back_edges: HashMap<Loop, i128>,
    /// Each fact that was checked, and whether it held.
    verdicts: Vec<(&'static str, Result<(), String>)>,
}

impl Judge<'_> {
    fn read(&self, value: Value, sign: Sign) -> Option<Number> {
        let width = self.claims.listing.function[value].ty.width()?;
        Some(number(sign.read(*self.values.get(&value)?, width)))
    }

    fn name(&self, name: &str, id: Loop) -> Option<Number> {
        let listing = &self.claims.listing;
        let counted =
            |&other: &Loop| name.strip_prefix("t_") == Some(&listing.loop_name(other).text);
        if let Some(id) = listing.loops.ids().find(counted).or((name == "t").then_some(id)) {
            return Some(number(self.back_edges[&id]));
        }
        if let Some(&(_, limit)) = naming::LIMITS.iter().find(|limit| limit.0 == name) {
            return Some(number(limit));
        }
        let value = *self.claims.names.get(name.trim_end_matches('ᵤ'))?;
        let declared = naming::declared_sign(listing, value);
        self.read(value, if name.ends_with('ᵤ') { Sign::Unsigned } else { declared })
    }

    /// What a fact's formula comes to, unless one of its conditions fails.
    fn work_out(&self, fact: &str, id: Loop) -> Option<Number> {
        let names = |name: &str| self.name(name, id);
        let (fact, conditions) = fact.split_once(", if ").unwrap_or((fact, ""));
        let conditions = conditions.replace(" and ", ", ");
        let mut calculator = Calculator { rest: &conditions, names: &names };
        while !calculator.rest.is_empty() {
            calculator.condition()?.then_some(())?;
            calculator.eat(", ");
        }
        let (formula, count) = fact.split_once(", N = ").unwrap_or((fact, "0"));
        let count = Calculator { rest: count, names: &names }.formula();
        let names = |name: &str| if name == "N" { count.clone() } else { names(name) };
        let mut calculator = Calculator { rest: formula, names: &names };
        let result = calculator.formula()?;
        let endings = [" trip", " after t", ", after t", ", as the body", " back edges"];
        let is_whole = endings.iter().any(|it| calculator.rest.starts_with(it));
        assert!(
            is_whole || calculator.rest.is_empty(),
            "`{fact}` goes on at `{}`",
            calculator.rest
        );
        Some(result)
    }

    fn note(&mut self, label: &'static str, fact: &str, holds: bool, executed: impl ToString) {
        let fault = || {
            let known = self
                .claims
                .names
                .keys()
                .filter_map(|it| Some((it, self.name(it, Loop::from_u32(0))?.to_string())));
            let known: Vec<_> = known.filter(|it| fact.contains(it.0)).collect();
            let executed = executed.to_string();
            format!("{label}: {fact}, but the run has {executed}, {known:?}, {:?}", self.back_edges)
        };
        self.verdicts.push((label, if holds { Ok(()) } else { Err(fault()) }));
    }

    /// `fact`, one of the facts about `subject`, says what `value` is.
    fn check_value(
        &mut self,
        label: &'static str,
        fact: &str,
        subject: Value,
        value: Value,
    ) -> Option<()> {
        let (listing, (id, facts)) = (&self.claims.listing, &self.claims.of_values[&subject]);
        let (assumes, predicted) = (&facts["Assumes"], self.work_out(fact, *id)?);
        let sign = match assumes.contains("unsigned") {
            true => Sign::Unsigned,
            false => naming::declared_sign(listing, subject),
        };
        let executed = self.read(value, sign)?;
        let holds = match assumes.split_once("modulo ") {
            Some((_, modulus)) => {
                modulo(&(predicted - &executed), &self.work_out(modulus, *id)?) == number(0)
            }
            None => predicted == executed,
        };
        self.note(label, fact, holds, executed);
        Some(())
    }

    fn check_bounds(&mut self, fact: &str, id: Loop) -> Option<()> {
        let names = |name: &str| self.name(name, id);
        let holds = Calculator { rest: fact, names: &names }.condition()?;
        (!fact.ends_with("until it wraps")).then(|| self.note("Bounds", fact, holds, "more"))
    }

    fn check_exit(&mut self, edge: Edge, id: Loop) {
        let (claims, taken) = (self.claims, self.back_edges[&id]);
        let (f, facts) = (&claims.listing.function, &claims.of_loops[&id]);
        let mut exits = claims.listing.evolutions().trips(id).exits.iter();
        // Only a `break` tests for equality. Whether that cuts a trip short is a convention.
        let test = f.operands(f.terminator(f[edge].from).unwrap())[0];
        let has_run = match f[test].op {
            Op::Compare(Predicate::Eq) => {
                facts["Trips"] == "1 trip" && taken == 0
                    || exits.any(|it| it.edge == edge && it.is_at_bottom)
            }
            _ => f.block_name(claims.listing.loops[id].header).starts_with("do"),
        };
        let trips = taken + i128::from(has_run);
        let mut is_exact = false;
        for (label, executed) in
            [("Trips", trips), ("Back edges", taken), ("In any case", trips), ("At most", taken)]
        {
            let Some(fact) = facts.get(label).filter(|it| !it.starts_with("As many")) else {
                continue;
            };
            if ["Trips unknown", "Never ends"].contains(&&fact[..]) {
                self.note(label, fact, fact == "Trips unknown", executed);
            } else if let Some(predicted) = self.work_out(fact.trim_start_matches("At most "), id) {
                let is_bound = label == "At most" || fact.starts_with("At most");
                is_exact |= label == "Trips" && !is_bound;
                if is_bound || is_exact {
                    let holds =
                        predicted == number(executed) || is_bound && predicted > number(executed);
                    self.note(label, fact, holds, executed);
                }
            }
        }
        for (&value, (_, facts)) in claims.of_values.iter().filter(|it| it.1.0 == id) {
            match (facts.get("Last value"), facts.get("Exit value")) {
                (Some(last), Some(next)) => {
                    self.check_value("Last value", last, value, value);
                    let update = values::update(&claims.listing, value, id).unwrap();
                    self.check_value(
                        "Exit value",
                        next.split_once(" = ").unwrap().1,
                        value,
                        update,
                    );
                }
                (_, Some(last)) => _ = self.check_value("Exit value", last, value, value),
                _ => {}
            }
        }
    }
}

impl Observer for Judge<'_> {
    fn edge(&mut self, edge: Edge) {
        let (f, loops) = (&self.claims.listing.function, &self.claims.listing.loops);
        let (from, to) = (f[edge].from, f[edge].to);
        for id in loops.around(from).filter(|&id| !loops.contains(id, to)) {
            if self.verdicts.len() < 600 {
                self.check_exit(edge, id);
            }
        }
        if let Some(id) = loops.headed_by(to) {
            let taken = self.back_edges.entry(id).or_default();
            *taken = if loops.contains(id, from) { *taken + 1 } else { 0 };
        }
    }

    fn value(&mut self, value: Value, datum: Datum) {
        let Datum::Int(bits) = datum else { return };
        self.values.insert(value, bits);
        let f = &self.claims.listing.function;
        let is_early = |id: &Loop| self.back_edges[id] < MAX_TRIPS && self.verdicts.len() < 300;
        let Some((id, facts)) = self.claims.of_values.get(&value).filter(|it| is_early(&it.0))
        else {
            return;
        };
        if let Some(fact) = facts.get("Closed form") {
            self.check_value("Closed form", fact, value, value);
        }
        // Bounds may name any φ of the header, so they wait for the last.
        let phis = f.phis(self.claims.listing.loops[*id].header);
        for phi in phis.clone().filter(|_| phis.clone().last() == Some(value)) {
            self.claims.of_values[&phi]
                .1
                .get("Bounds")
                .and_then(|fact| self.check_bounds(fact, *id));
        }
    }
}

/// Returns the labels of the facts that it checked.
fn check(source: &str, as_llvm: bool) -> Result<Vec<&'static str>, String> {
    let module = phiscope_parse::parse(source, Language::C).module;
    let mut function = module.functions[0].clone();
    if as_llvm {
        function.language = Language::Llvm;
        function.values.values_mut().for_each(|data| data.flags -= Flags::UNSIGNED);
    }
    let claims = Claims::new(Listing::for_report(Subject::new(function, false)));
    let mut checked = Vec::new();
    for inputs in INPUTS {
        let (values, back_edges, verdicts) = Default::default();
        let mut judge = Judge { claims: &claims, values, back_edges, verdicts };
        let options = Options { steps: 3000, skip_unknown_calls: true, ..Options::default() };
        let arguments = inputs.map(|input| Datum::Int(input as u128));
        let outcome =
            Machine::new(&module, options).call(&claims.listing.function, &arguments, &mut judge);
        // Nothing is claimed of a run that is undefined, or that may yet be.
        if outcome.is_ok() {
            for (label, verdict) in judge.verdicts {
                verdict.map_err(|fault| {
                    format!("{fault}\nwith {inputs:?}, as LLVM: {as_llvm}\n{source}")
                })?;
                checked.push(label);
            }
        }
    }
    Ok(checked)
}

#[test]
fn what_is_shown_is_what_runs() {
    let cases = std::env::var("PROPTEST_CASES").map_or(60, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let counts = std::cell::RefCell::new(HashMap::<&str, usize>::new());
    let outcome =
        TestRunner::new(config).run(&(nests::functions(), any::<bool>()), |(source, as_llvm)| {
            let checked = check(&source, as_llvm).map_err(TestCaseError::fail)?;
            checked
                .into_iter()
                .for_each(|label| *counts.borrow_mut().entry(label).or_default() += 1);
            Ok(())
        });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let counts = counts.into_inner();
    println!("{counts:?}");
    for label in ["Closed form", "Exit value", "Last value", "Bounds", "Trips", "Back edges"] {
        assert!(counts.get(label) > Some(&20), "too few checks of {label}: {counts:?}");
    }
}
