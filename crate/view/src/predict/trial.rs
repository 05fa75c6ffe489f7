//! Sets a student's formula against runs of the function, and then against the analysis.

use phiscope_analysis::algebra::Expr;
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Block, Op, Value, Width};

use super::disputes::{Point, Search};
use super::formula::{Division, Fault, Formula, Outcome};
use super::question::{reply, unreadable};
use super::readings::{Reading, Scope};
use super::runs::{Event, Runs, State, survey};
use crate::evolution::{naming, reasons};
use crate::listing::Listing;
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{digits, say, to_text};
use crate::ratio::Ratio;
use crate::topic::Topic;

/// Runs that agree with an answer less often than this show too little.
const ENOUGH: usize = 13;

/// A number that a loop has, as a function of what enters it and perhaps of its trips.
pub trait Quantity {
    fn id(&self) -> Loop;

    fn has_trips(&self) -> bool;

    /// Where it is seen.
    fn block(&self, listing: &Listing) -> Block;

    /// What the analysis makes of it, and the width at which it wraps.
    fn formula(&self, listing: &Listing) -> (Expr, Width);

    /// The sides of the conditions on which that holds.
    fn premises(&self) -> Vec<Expr> {
        Vec::new()
    }

    /// That formula as the page writes it.
    fn solution(&self, listing: &Listing) -> Prose;

    /// What it is in a run, if that is seen at this event.
    fn observed(&self, state: &State, event: Event) -> Option<i128>;

    /// What the analysis says that it is, if it says anything.
    fn predicted(&self, state: &State) -> Option<i128>;

    /// A clause: that it is `number`.
    fn statement(&self, state: &State, number: i128) -> Prose;
}

pub struct Answer<'a> {
    pub quantity: &'a dyn Quantity,
    formula: Formula,
    width: Width,
}

impl<'a> Answer<'a> {
    /// With its readings. The error is a sentence.
    pub fn read(
        listing: &Listing,
        quantity: &'a dyn Quantity,
        text: &str,
    ) -> Result<(Answer<'a>, Vec<Reading>), String> {
        let formula = Formula::parse(text)?;
        let scope = Scope::new(listing, quantity.id(), quantity.has_trips());
        let readings = scope.readings(&formula)?;
        Ok((Answer { quantity, formula, width: quantity.formula(listing).1 }, readings))
    }

    pub fn evaluate(&self, reading: &Reading, state: &State) -> Outcome {
        reading.evaluate(&self.formula, state, self.width)
    }

    pub fn agrees(&self, given: Result<Ratio, Fault>, expected: i128) -> bool {
        given.and_then(Ratio::integer).is_ok_and(|given| {
            // A value wraps with its type, and a count that is unsigned arithmetic may.
            let may_wrap = self.quantity.has_trips() || given < 0 && expected > 0;
            given == expected
                || may_wrap && Sign::Signed.read((given ^ expected) as u128, self.width) == 0
        })
    }

    fn refutation(&self, reading: &Reading, state: &State, expected: i128) -> Prose {
        let given = match self.evaluate(reading, state).number {
            Ok(Ratio(number, 1)) if reading.division != Division::Exact => {
                format!("gives {}, once it is rounded", digits(number))
            }
            Ok(Ratio(number, 1)) => format!("gives {}", digits(number)),
            Ok(Ratio(top, bottom)) if top.abs() < 1000 && !self.formula.has_logarithm => {
                format!("gives {}/{bottom}", digits(top))
            }
            Ok(_) => "gives no whole number".into(),
            Err(Fault::Undefined) => "has no value".into(),
            Err(_) => "is too large to work out".into(),
        };
        let (values, fact) =
            (state.describe(&reading.values()), self.quantity.statement(state, expected));
        let template = match values.is_empty() {
            true => "{fact}, but your answer {given}.",
            false => "with {values}, {fact}, but your answer {given}.",
        };
        say!(state.listing, template, values, fact, given)
    }
}

struct Trial<'a> {
    answer: &'a Answer<'a>,
    solution: &'a (Answer<'a>, Reading),
    /// Those that no run has refuted.
    readings: Vec<Reading>,
    /// What refuted the last of them.
    refutation: Prose,
    agreements: usize,
    /// Those of the first run that came to the loop.
    inputs: Vec<(Value, i128)>,
}

impl Trial<'_> {
    fn check(&mut self, state: &State, expected: i128) {
        // The run is about to divide by zero, say, and so refutes nothing.
        let (solution, meaning) = self.solution;
        if matches!(solution.evaluate(meaning, state).number, Err(Fault::Undefined)) {
            return;
        }
        let (answer, likeliest) = (self.answer, self.readings.first().cloned());
        self.readings.retain(|reading| {
            let given = answer.evaluate(reading, state).number;
            let agrees = answer.agrees(given, expected);
            self.agreements += usize::from(agrees);
            agrees || matches!(given, Err(Fault::TooLarge | Fault::Unknown))
        });
        if let Some(reading) = likeliest.filter(|_| self.readings.is_empty()) {
            self.refutation = answer.refutation(&reading, state, expected);
        }
    }

    /// Whether the runs show enough: they reach the loop, and with various numbers.
    fn survey(&mut self, topic: &Topic, listing: &Listing) -> bool {
        let (quantity, algebra) = (self.answer.quantity, &listing.evolutions().algebra);
        let symbols = naming::symbols(algebra, vec![quantity.formula(listing).0]);
        // What each symbol first was, for as long as no run has changed it.
        let mut unvaried = Vec::from_iter(symbols.iter().map(|&symbol| (symbol, None)));
        survey(topic, listing, &self.answer.formula.numbers, &mut |state, event| {
            if is_sampled(quantity, state, event)
                && let Some(expected) = quantity.observed(state, event)
            {
                unvaried.retain_mut(|(it, first)| {
                    *first.get_or_insert(state.values[*it]) == state.values[*it]
                });
                if self.agreements == 0 {
                    self.inputs = state.inputs();
                }
                self.check(state, expected);
            }
            !self.readings.is_empty()
        });
        self.agreements >= ENOUGH && unvaried.is_empty()
    }

    /// Tries to bring `point` about in a run. False if the runs all end without a sign of it.
    fn replay(&mut self, runs: &mut Runs, search: &Search, point: &Point) -> bool {
        let (quantity, (numbers, trips)) =
            (self.answer.quantity, point.split_at(search.symbols.len()));
        let fixed = Vec::from_iter(search.symbols.iter().copied().zip(numbers.iter().copied()));
        let largest = point.iter().copied().max_by_key(|number| number.abs()).unwrap_or(0);
        let mut is_near = false;
        // The other inputs have to let the loop run that far.
        let as_before = [&fixed[..], &self.inputs].concat();
        for (fixed, others) in [(&fixed, largest), (&as_before, 3), (&fixed, i128::MAX)] {
            let goes_on = runs.aimed(fixed, others, &mut |state, event| {
                let is_due = |(&id, &done): (&Loop, &i128)| state.back_edges[id] == done as u128;
                let mut loops = search.loops.iter().zip(trips);
                let is_own_due = loops.by_ref().take(quantity.has_trips().into()).all(is_due);
                let is_entry = loops.all(is_due);
                is_near |= matches!(event, Event::OutOfSteps)
                    || is_entry && state.block == state.listing.loops[quantity.id()].header;
                if is_entry
                    && is_own_due
                    && let Some(expected) = quantity.observed(state, event)
                {
                    self.check(state, expected);
                }
                !self.readings.is_empty()
            });
            if !goes_on {
                return true;
            }
        }
        is_near
    }
}

/// The first few entries and trips are checked, and ever fewer of the later ones.
fn is_sampled(quantity: &dyn Quantity, state: &State, event: Event) -> bool {
    let (entries, done) = (state.entries[quantity.id()], state.back_edges[quantity.id()]);
    matches!(event, Event::OutOfSteps)
        || (entries <= 6 || entries.is_power_of_two())
            && (!quantity.has_trips() || done <= 20 || done.is_power_of_two())
}

/// `None` if the answer is right.
pub fn fault(
    topic: &Topic,
    listing: &Listing,
    quantity: &dyn Quantity,
    text: &str,
) -> Option<Reply> {
    let (answer, readings) = match Answer::read(listing, quantity, text) {
        Ok(read) => read,
        Err(problem) => return Some(unreadable(problem)),
    };
    let solution = Answer::read(listing, quantity, &to_text(&quantity.solution(listing)));
    let (solution, meanings) = solution.expect("a question's solution can be typed");
    let solution = (solution, meanings[0].clone());
    let (refutation, agreements, inputs) = Default::default();
    let mut trial =
        Trial { answer: &answer, solution: &solution, readings, refutation, agreements, inputs };
    let (is_well_tried, mut runs) = (trial.survey(topic, listing), Runs::new(topic, listing));

    let (f, mut doubt) = (&listing.function, None);
    for reading in trial.readings.clone() {
        let mut search = Search::new(listing, &answer, &reading, &solution);
        let symbols = search.symbols[..search.named].to_vec();
        let is_input = |&it: &Value| f[it].block.is_none();
        // What is computed may be tied to the rest in a way that only the runs know.
        let is_free = |it: &Value| is_input(it) || matches!(f[*it].op, Op::Load | Op::Call);
        let mut open = None;
        for point in search.disputes() {
            let is_near = trial.replay(&mut runs, &search, &point);
            let may_come = match symbols.iter().all(is_input) {
                true => is_near || trial.agreements == 0,
                false => symbols.iter().all(is_free) || !is_well_tried,
            };
            open = open.or(may_come.then_some(point));
        }
        let agreements = search.agreements + trial.agreements;
        match open {
            _ if !trial.readings.contains(&reading) => {}
            None if agreements == 0 => {
                doubt = doubt.or(Some(unreadable("Its numbers are too large to check.")));
            }
            None => return None,
            Some(point) => {
                let state = search.go_to(&point).clone();
                let why = answer.refutation(&reading, &state, search.expected()?);
                let (kind, template) = match agreements {
                    0 => (ReplyKind::Wrong, "By the analysis, {why}"),
                    _ => (
                        ReplyKind::Close,
                        "By the analysis, {why} No run was found in which that comes about.",
                    ),
                };
                doubt = doubt.or(Some(reply(kind, say!(listing, template, why))));
            }
        }
    }
    let refuted = reply(ReplyKind::Wrong, reasons::capitalised(trial.refutation));
    Some(doubt.filter(|_| !trial.readings.is_empty()).unwrap_or(refuted))
}
