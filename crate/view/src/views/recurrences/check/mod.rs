//! "Check against a run": the interpreter's values beside the predicted ones.

mod chart;
mod trial;
mod watch;

use phiscope_ir::{Flags, Op, Type};
use phiscope_run::{Reason, Stop};

use super::Focus;
use crate::evolution::values;
use crate::listing::{Listing, shorten};
use crate::page::{Content, Field, Prose, Section};
use crate::panels::{self, hint};
use crate::prose::{Count, plain, say, with_code};
use crate::topic::Topic;
use chart::Chart;
use trial::{Bench, Trial};
use watch::Sample;

/// A loop that is entered once is run for so many values of one input, up to the given one.
const SWEPT: i128 = 8;

/// There is none for a value that is no integer or pointer.
pub fn section(topic: &Topic, listing: &Listing, focus: Focus, color: u8) -> Option<Section> {
    if let Focus::Value(value, _) = focus {
        listing.function[value].ty.width().filter(|width| width.bits() <= 64)?;
    }
    let bench = Bench::new(topic, listing, focus);
    let (fields, trial) = bench.as_typed();
    let mut contents =
        Vec::from_iter((!fields.is_empty()).then(|| Content::Fields(fields.clone())));
    let Some(trial) = trial else {
        contents.push(hint("The run starts once each input has a value."));
        return Some(panels::section("Check against a run", "", contents));
    };

    let mut all: Vec<Sample> = trial.entries.concat();
    let (mut axis, mut shown, mut remark) = ("Entry".to_owned(), all.clone(), None);
    if let Focus::Value(..) = focus {
        let longest = trial.entries.iter().enumerate().max_by_key(|(_, samples)| samples.len());
        (axis, shown) =
            ("Trips done, t".into(), longest.map(|it| it.1.clone()).unwrap_or_default());
        remark = longest.filter(|_| trial.entries.len() > 1).map(|(place, _)| {
            let (id, total) = (listing.loop_name(focus.id()).text, trial.entries.len());
            format!("This is entry {} of {total} into {id}.", place + 1)
        });
    } else if let Some((name, samples)) = bench.sweep(SWEPT).filter(|_| all.len() == 1) {
        (axis, shown, all) = (name, samples.clone(), samples);
    }
    if !shown.is_empty() {
        contents.extend(Chart { listing, focus, color, axis, samples: &shown }.contents());
        contents.extend(remark.map(|remark| hint(&remark)));
    }
    contents.push(verdict(topic, listing, focus, &all, &trial, &fields));
    Some(panels::section("Check against a run", "", contents))
}

fn verdict(
    topic: &Topic,
    listing: &Listing,
    focus: Focus,
    samples: &[Sample],
    trial: &Trial,
    fields: &[Field],
) -> Content {
    let count = |verdict| samples.iter().filter(|sample| sample.agrees() == verdict).count();
    let (right, wrong, open) = (count(Some(true)), count(Some(false)), count(None));
    let is_bound = samples.iter().filter_map(|it| it.predicted).any(|it| it.low != it.high);
    let (noun, has_claim) = match focus {
        Focus::Value(value, id) => ("value", values::solution(listing, value, id).is_some()),
        Focus::Loop(id) => {
            let trips = listing.evolutions().trips(id);
            ("count", trips.exact.is_some() || trips.bound.is_some())
        }
    };
    let is_void = trial.outcome.as_ref().is_err_and(|stop| stop.reason.is_undefined_behaviour());
    let opening = match (right, wrong) {
        _ if samples.is_empty() && focus == Focus::Loop(focus.id()) => "The run does not enter it.",
        _ if samples.is_empty() => "The run gives it no value.",
        (_, 1..) if is_void => "*The run is undefined*, so no claim need hold for it.",
        (_, 1..) => "*The run contradicts {wrong}.*",
        (0, _) if has_claim => "There is nothing to compare.",
        (0, _) => "Nothing is predicted, so these are the run’s own {noun}s.",
        (1, _) if is_bound => "*The {noun} is within bounds.*",
        (1, _) => "*The {noun} agrees.*",
        _ if is_bound => "*{all}{right} are within bounds.*",
        _ => "*{all}{right} agree.*",
    };
    let all = if open == 0 { "All " } else { "" };
    let mut text =
        say!(listing, opening, all, noun, right = Count(right, noun), wrong = Count(wrong, noun));
    let is_cut_short = trial.outcome.as_ref().is_err_and(|stop| stop.reason != Reason::OutOfSteps);
    let is_unpredicted = samples.iter().any(|sample| sample.predicted.is_none());
    if has_claim && is_unpredicted && !is_cut_short && matches!(focus, Focus::Loop(_)) {
        text.extend(plain(" Where the condition fails, nothing is predicted."));
    }
    text.extend(ending(topic, listing, trial, fields));
    match (right, wrong) {
        (0, 0) => Content::Paragraph(text),
        _ => Content::Verdict { holds: wrong == 0, text },
    }
}

/// How the run ends, after a space.
fn ending(topic: &Topic, listing: &Listing, trial: &Trial, fields: &[Field]) -> Prose {
    let f = &listing.function;
    match &trial.outcome {
        Ok(datum) => {
            let exit =
                f.instructions().find(|&it| f[it].op == Op::Return && !f.operands(it).is_empty());
            let result = exit.and_then(|exit| {
                let ty = Some(f[f.operands(exit)[0]].ty).filter(|ty| matches!(ty, Type::Int(_)))?;
                phiscope_run::show(*datum, ty, f[exit].flags.contains(Flags::UNSIGNED)).ok()
            });
            let arguments: Vec<&str> =
                fields.iter().map(|it| if it.numeric { &it.value } else { "…" }).collect();
            let call = format!("{}({})", shorten(&f.name), shorten(&arguments.join(", ")));
            let call = crate::evolution::maths::code(plain(call));
            result
                .map(|result| say!(listing, " {call} returns {result}.", call, result))
                .unwrap_or_default()
        }
        Err(Stop { reason: Reason::AssumptionFailed, span, .. }) if span.is_empty() => {
            plain(" The inputs do not satisfy what you assume.")
        }
        Err(Stop { reason, span, .. }) => {
            let place = match span.is_empty() {
                true => String::new(),
                false => format!(" at line {}", topic.source.line(span.start)),
            };
            with_code(&format!(" The run stops{place}: {reason}."))
        }
    }
}
