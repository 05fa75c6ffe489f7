//! Sets a student's formula against runs of the function, and failing those against the analysis.

use phiscope_analysis::algebra::Expr;
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Value, Width};

use super::formula::{Division, Fault, Formula, Ratio};
use super::question::{reply, unreadable};
use super::readings::{Reading, Scope};
use super::runs::{Dice, Event, NUMBERS, State, survey};
use crate::evolution::naming;
use crate::listing::Listing;
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{digits, say};
use crate::topic::Topic;

const SUPPOSITIONS: usize = 40;
const SUPPOSED_TRIPS: u128 = 12;

/// A number that a loop has, as a function of what enters it and perhaps of its trips.
pub trait Quantity {
    fn id(&self) -> Loop;

    fn has_trips(&self) -> bool;

    /// What the analysis makes of it, and the width at which it wraps.
    fn formula(&self, listing: &Listing) -> (Expr, Width);

    /// What it is in a run, if that is seen at this event and is worth a check.
    fn observed(&self, state: &State, event: Event) -> Option<i128>;

    /// What the analysis says that it is, if it says anything.
    fn predicted(&self, state: &State) -> Option<i128>;

    /// A clause: that it is `number`.
    fn statement(&self, state: &State, number: i128) -> Prose;
}

struct Trial<'a> {
    quantity: &'a dyn Quantity,
    formula: &'a Formula,
    width: Width,
    /// Those that nothing has refuted.
    readings: Vec<Reading>,
    /// What refuted the last of them.
    refutation: Prose,
    agreements: usize,
}

impl Trial<'_> {
    fn check(&mut self, state: &State, expected: i128) {
        let Trial { quantity, formula, width, .. } = *self;
        let mut refuted = None;
        self.readings.retain(|reading| {
            let given = reading.evaluate(formula, state, width);
            let agrees = given.and_then(Ratio::integer).is_ok_and(|given| {
                // A value wraps with its type, and a count that is unsigned arithmetic may.
                let may_wrap = quantity.has_trips() || given < 0 && expected > 0;
                given == expected
                    || may_wrap && Sign::Signed.read((given ^ expected) as u128, width) == 0
            });
            self.agreements += usize::from(agrees);
            let stands = agrees || given == Err(Fault::TooLarge);
            if !stands && refuted.is_none() {
                refuted = Some((reading.clone(), given));
            }
            stands
        });
        let Some((reading, given)) = refuted.filter(|_| self.readings.is_empty()) else { return };
        let given = match given {
            Ok(Ratio(number, 1)) if reading.division != Division::Exact => {
                format!("gives {}, once it is rounded", digits(number))
            }
            Ok(Ratio(number, 1)) => format!("gives {}", digits(number)),
            Ok(Ratio(top, bottom)) if top.abs() < 1000 && !formula.has_logarithm => {
                format!("gives {}/{bottom}", digits(top))
            }
            Ok(_) => "gives no whole number".into(),
            Err(_) => "has no value".into(),
        };
        let (values, fact) =
            (state.describe(&reading.values()), quantity.statement(state, expected));
        let template = match values.is_empty() {
            true => "{fact}, but your answer {given}.",
            false => "with {values}, {fact}, but your answer {given}.",
        };
        self.refutation = say!(state.listing, template, values, fact, given);
    }
}

/// `None` if the answer is right.
pub fn fault(
    topic: &Topic,
    listing: &Listing,
    quantity: &dyn Quantity,
    answer: &str,
) -> Option<Reply> {
    let scope = Scope::new(listing, quantity.id(), quantity.has_trips());
    let read = Formula::parse(answer).and_then(|it| Ok((scope.readings(&it)?, it)));
    let (readings, formula) = match read {
        Ok(read) => read,
        Err(problem) => return Some(unreadable(problem)),
    };
    let (e, width) = quantity.formula(listing);
    let fresh = || Trial {
        quantity,
        formula: &formula,
        width,
        readings: readings.clone(),
        refutation: Prose::new(),
        agreements: 0,
    };
    let symbols = naming::symbols(&listing.evolutions().algebra, vec![e]);
    // What each symbol first was, for as long as no run has changed it.
    let mut unvaried = Vec::from_iter(symbols.iter().map(|&symbol| (symbol, None)));
    let mut trial = fresh();
    survey(topic, listing, &formula.numbers, &mut |state, event| {
        if let Some(expected) = quantity.observed(state, event) {
            unvaried.retain_mut(|(it, first)| {
                *first.get_or_insert(state.values[*it]) == state.values[*it]
            });
            trial.check(state, expected);
        }
        !trial.readings.is_empty()
    });
    if trial.readings.is_empty() {
        return Some(reply(
            ReplyKind::Wrong,
            crate::evolution::reasons::capitalised(trial.refutation),
        ));
    }
    if trial.agreements > SUPPOSED_TRIPS as usize && unvaried.is_empty() {
        return None;
    }

    // The runs show too little. Numbers can be made up, but then no run need ever have them.
    let named = Vec::from_iter(readings.iter().flat_map(Reading::values));
    let (mut dice, mut refutations, mut agreed) = (Dice(1), Vec::new(), 0);
    let most = listing.evolutions().trips(quantity.id()).most.unwrap_or(u128::MAX);
    for _ in 0..SUPPOSITIONS {
        let (mut state, mut supposed) = (suppose(listing, &symbols, &named, &mut dice), fresh());
        for done in 0..=if quantity.has_trips() { SUPPOSED_TRIPS.min(most) } else { 0 } {
            state.back_edges[quantity.id()] = done;
            quantity.predicted(&state).into_iter().for_each(|it| supposed.check(&state, it));
        }
        match supposed.readings.is_empty() {
            true => refutations.push(supposed.refutation),
            false => agreed += supposed.agreements,
        }
    }
    let (kind, template) = match (refutations.len(), agreed + trial.agreements) {
        (0, 0) => return Some(unreadable("Its numbers are too large to check.")),
        (0, _) => return None,
        // Nothing was made up but the trips, and the runs have covered those.
        _ if symbols.is_empty() && trial.agreements > 0 && named.is_empty() => return None,
        (_, 0) => (ReplyKind::Wrong, "By the analysis, {why}"),
        _ => {
            (ReplyKind::Close, "By the analysis, {why} No run was found in which that comes about.")
        }
    };
    Some(reply(kind, say!(listing, template, why = refutations[0])))
}

/// Gives numbers to `symbols`, and to `named` those that follow from them.
fn suppose<'a>(
    listing: &'a Listing,
    symbols: &[Value],
    named: &[Value],
    dice: &mut Dice,
) -> State<'a> {
    let (evolutions, mut state) = (listing.evolutions(), State::new(listing));
    let formulas = named.iter().filter_map(|&value| evolutions.of(value)).collect();
    for symbol in [symbols, &naming::symbols(&evolutions.algebra, formulas)].concat() {
        let width = listing.function[symbol].ty.width();
        state.values[symbol] = width.map(|width| width.wrap(dice.among(&NUMBERS) as u128));
    }
    listing.loops.ids().for_each(|id| state.back_edges[id] = dice.among(&NUMBERS[..5]) as u128);
    for &value in named {
        state.values[value] = evolutions.of(value).and_then(|e| state.evaluate(e));
    }
    state
}
