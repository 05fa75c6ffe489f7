//! What is said of a loop's trips.

use phiscope_analysis::Loop;
use phiscope_analysis::algebra::{Expr, Node, Operator};
use phiscope_analysis::evolution::{Condition, Count, Exit, Method, Outcome};
use phiscope_ir::{Intrinsic, Op, Value};

use super::maths::{Maths, bits};
use super::{Formula, naming, reasons};
use crate::listing::Listing;
use crate::page::{Fact, Prose};
use crate::prose::{muted, plain, say, to_figure, to_text};

/// "max(n, 0) trips", "at most 10 trips", "never ends" or "trips unknown".
pub fn caption(listing: &Listing, id: Loop) -> Prose {
    let trips = listing.evolutions().trips(id);
    match (&trips.exact, &trips.bound) {
        _ if trips.is_endless && assertion(listing, id).is_some() => plain("no exit is taken"),
        _ if trips.is_endless => plain("never ends"),
        (Some(count), _) => counted(listing, id, count),
        (_, Some(bound)) => say!(listing, "at most {trips}", trips = counted(listing, id, bound)),
        _ => plain("trips unknown"),
    }
}

/// The caption for a loop's chip. What would be cut off there is left to the panel, and said to be.
pub fn chip(listing: &Listing, id: Loop) -> phiscope_figure::Text {
    const MAX_CHARACTERS: usize = 64;
    let fits = |prose: &Prose| to_text(prose).chars().count() <= MAX_CHARACTERS;
    let (trips, whole) = (listing.evolutions().trips(id), caption(listing, id));
    let Some(count) = trips.exact.as_ref().or(trips.bound.as_ref()).filter(|_| !fits(&whole))
    else {
        return to_figure(whole);
    };
    let is_certain = reasons::conditions(listing, id, &count.premises).is_empty();
    let terms = plain(if is_certain { "" } else { ", on a condition" });
    let (template, otherwise) = match trips.exact {
        Some(_) => ("{number} trips{terms}", "trips by a long formula{terms}"),
        None => ("at most {number} trips{terms}", "trips bounded by a long formula{terms}"),
    };
    let number = number(listing, id, count, count.trips).as_argument();
    let brief = Some(say!(listing, template, number, terms)).filter(fits);
    to_figure(brief.unwrap_or_else(|| say!(listing, otherwise, terms)))
}

/// An `assert` or an `assume` in the loop, at which a run may stop.
pub fn assertion(listing: &Listing, id: Loop) -> Option<Value> {
    let f = &listing.function;
    let mut instructions =
        listing.loops.blocks(id).iter().flat_map(|&block| &f[block].instructions);
    instructions.find(|&&value| f[value].op == Op::Intrinsic(Intrinsic::Assume)).copied()
}

/// The runs of the body, with the conditions.
pub fn counted(listing: &Listing, id: Loop, count: &Count) -> Prose {
    let (number, conditions) = (
        number(listing, id, count, count.trips),
        reasons::conditions(listing, id, &count.premises),
    );
    let template = match (number.as_number(), conditions.is_empty()) {
        (Some(1), true) => "{number} trip",
        (Some(1), false) => "{number} trip, if {conditions}",
        (_, true) => "{number} trips",
        (_, false) => "{number} trips, if {conditions}",
    };
    let number = match number.as_number() {
        Some(number @ 0..1_000_000_000) => plain(number.to_string()),
        Some(number) => naming::rounded(number).prose(),
        _ => number.as_argument(),
    };
    say!(listing, template, number, conditions)
}

/// For formulas that name the phis which the loop's first test is computed from.
pub fn maths(listing: &Listing, id: Loop) -> Maths<'_> {
    let (f, loops) = (&listing.function, &listing.loops);
    let tests = listing.evolutions().trips(id).exits.iter().filter_map(|exit| exit.test);
    let is_own = |&it: &Value| f[it].block.expand().and_then(|it| loops.innermost(it)) == Some(id);
    let subject = tests.map(|test| test.source).find(is_own).or(f.terminator(loops[id].header));
    subject.map_or_else(|| Maths::new(listing), |subject| Maths::near(listing, subject))
}

/// `e` is the count's trips or its back edges.
pub fn number(listing: &Listing, id: Loop, count: &Count, e: Expr) -> Formula {
    let (maths, evolutions) = (maths(listing, id), listing.evolutions());
    let algebra = &evolutions.algebra;
    let method = evolutions.trips(id).exits.iter().find_map(|exit| match exit.outcome {
        Outcome::Leaves(ref own, method) if own.integer == count.integer => Some(method),
        _ => None,
    });
    let quotient = match *algebra.node(count.integer) {
        Node::Extend(_, inner) => inner,
        _ => count.integer,
    };
    let extra = || maths.of(e) - maths.of(count.integer);
    match (method, algebra.node(quotient)) {
        // The sides meet, so the division leaves nothing to round.
        (
            Some(Method::Meets { distance, step, may_wrap: false }),
            Node::Binary(Operator::UDiv, ..),
        ) => {
            let (distance, step) = (maths.of(distance), maths.of(step));
            match step.as_number() {
                Some(step) => distance.over(step) + extra(),
                None => distance.infix("/", &step) + extra(),
            }
        }
        (Some(Method::Shifts { span, shift }), _) if algebra.as_const(e).is_none() => {
            bits(maths.of(span)).ceiling(&i128::from(shift).into()) + extra()
        }
        _ => maths.of(e),
    }
}

/// Whether the loop is endless wherever the count's conditions fail.
pub fn never_ends_otherwise(count: &Count) -> bool {
    matches!(count.premises.conditions[..], [Condition { is_needed_to_end: true, .. }])
        && count.premises.steady.iter().all(|steady| steady.writer.is_none())
}

pub fn facts(listing: &Listing, id: Loop) -> Vec<Fact> {
    let (trips, caption) = (listing.evolutions().trips(id), caption(listing, id));
    let has_bits = caption.iter().any(|run| run.text == "bits(");
    let is_unknown = !trips.is_endless && trips.exact.is_none() && trips.bound.is_none();
    let mut facts =
        vec![("Trips", if is_unknown { plain("Unknown") } else { reasons::capitalised(caption) })];
    facts.extend(
        has_bits.then(|| ("Where", plain("bits(x) is the number of significant bits of x"))),
    );
    if let Some(count) = &trips.exact {
        if never_ends_otherwise(count) {
            facts.push(("Otherwise", plain("It never ends")));
        }
        let back_edges = match count.trips == count.integer {
            true => plain("As many as trips"),
            false => {
                let why = muted(plain(", as the body runs before the test"));
                [number(listing, id, count, count.integer).prose(), why].concat()
            }
        };
        facts.push(("Back edges", back_edges));
        let bound = trips.bound.as_ref().filter(|bound| bound.integer != count.integer);
        facts.extend(bound.map(|bound| {
            ("In any case", say!(listing, "At most {trips}", trips = counted(listing, id, bound)))
        }));
    }
    let shown = trips.exact.as_ref().or(trips.bound.as_ref());
    let is_number = shown.is_some_and(|count| {
        count.premises.always_hold()
            && listing.evolutions().algebra.as_const(count.integer).is_some()
    });
    facts.extend(trips.most.and_then(|most| most.try_into().ok()).filter(|_| !is_number).map(
        |most| {
            let most = naming::rounded(most).prose();
            ("At most", say!(listing, "{most} back edges, whatever the inputs", most))
        },
    ));
    facts.extend(doubt(listing, id).map(|doubt| {
        (if trips.exact.is_some() { "Doubt" } else { "Why" }, reasons::capitalised(doubt))
    }));
    let grounds = shown
        .map(|count| reasons::grounds(listing, id, &count.premises))
        .filter(|grounds| !grounds.is_empty());
    facts.extend(grounds.map(|grounds| ("Rests on", reasons::clauses(&grounds))));
    facts.extend(exit_facts(listing, id));
    facts.into_iter().map(|(label, value)| Fact { label: label.into(), value }).collect()
}

/// Why there is no exact count, or why it needs a load to be steady. A clause.
pub fn doubt(listing: &Listing, id: Loop) -> Option<Prose> {
    let trips = listing.evolutions().trips(id);
    if let Some(count) = &trips.exact {
        return count
            .premises
            .steady
            .iter()
            .find(|steady| steady.writer.is_some())
            .map(|&steady| reasons::steadiness(listing, steady));
    }
    if let Some(assertion) = trips.is_endless.then(|| assertion(listing, id)).flatten() {
        return Some(say!(listing, "it goes on until {it} fails", it = listing.quote(assertion)));
    }
    let never = |exit: &Exit| {
        say!(listing, "the loop never ends, as {verdict}", verdict = verdict(listing, id, exit))
    };
    Some(match (trips.obstacle, trips.exits.first()) {
        (Some(obstacle), _) => reasons::obstacle_in_full(listing, obstacle),
        (_, Some(exit)) if trips.is_endless => never(exit),
        (_, None) if trips.is_endless => plain("the loop never ends, as it has no exit"),
        (_, None) => plain("part of the function could not be read"),
        _ => plain("the count is too long to write down"),
    })
}

fn exit_facts(listing: &Listing, id: Loop) -> impl Iterator<Item = (&'static str, Prose)> {
    let exits = &listing.evolutions().trips(id).exits;
    let fact = |exit: &Exit| {
        let edge = listing.function[exit.edge];
        let (from, to) = (listing.label(edge.from), listing.label(edge.to));
        say!(listing, "{from}\u{a0}→\u{a0}{to}: {it}", from, to, it = verdict(listing, id, exit))
    };
    let mut facts: Vec<Prose> = exits.iter().filter(|_| exits.len() > 1).map(fact).collect();
    facts.dedup();
    facts.into_iter().map(|fact| ("Exit", fact))
}

/// What one exit would do if it stood alone. A clause.
pub fn verdict(listing: &Listing, id: Loop, exit: &Exit) -> Prose {
    let test = exit.test.map(|test| listing.quote(test.source));
    match &exit.outcome {
        Outcome::Leaves(count, _) => {
            say!(
                listing,
                "the test {test} ends it after {trips}",
                test,
                trips = counted(listing, id, count)
            )
        }
        Outcome::Never(grounds) => {
            let mut grounds: Vec<Prose> =
                grounds.iter().map(|&ground| reasons::ground(listing, ground)).collect();
            grounds.dedup();
            say!(
                listing,
                if grounds.is_empty() {
                    "the test {test} always lets it go on"
                } else {
                    "the test {test} always lets it go on ({grounds})"
                },
                test,
                grounds
            )
        }
        Outcome::Unknown(obstacle, None) => reasons::obstacle(listing, *obstacle),
        Outcome::Unknown(obstacle, Some(bound)) => {
            say!(
                listing,
                "{why}, but it allows at most {trips}",
                why = reasons::obstacle(listing, *obstacle),
                trips = counted(listing, id, bound)
            )
        }
    }
}
