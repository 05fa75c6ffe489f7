//! What a transformation is called, and why it is or is not legal.

use phiscope_analysis::affine::Extent;
use phiscope_analysis::dependence::{Dependence, Doubt, Kind, Parallel, Scalar, Through};
use phiscope_analysis::evolution::Premises;
use phiscope_ir::{Language, Span};
use phiscope_transform::nests::c::Plain;
use phiscope_transform::nests::{Elementary, Matrix, Objection, Verdict};

use super::study::{Study, code, vector};
use crate::dependence;
use crate::evolution::reasons;
use crate::page::{Font, Prose, Run, Tone};
use crate::prose::{digits, plain, say, to_text};

/// The one step that `matrix` is.
pub fn elementary(matrix: &Matrix) -> Option<Elementary> {
    let identity = Matrix::identity(matrix.depth());
    let differs = |&place: &usize| matrix.rows()[place] != identity.rows()[place];
    let changed = Vec::from_iter((0..matrix.depth()).filter(differs));
    let step = match changed[..] {
        [a, b] => Elementary::Interchange(a, b),
        [target] => {
            match matrix.rows()[target].iter().enumerate().find(|it| it.0 != target && *it.1 != 0) {
                Some((by, &factor)) => Elementary::Skew { target, by, factor },
                None => Elementary::Reverse(target),
            }
        }
        _ => return None,
    };
    (identity.then(step).as_ref() == Ok(matrix)).then_some(step)
}

/// "Skew j by i". `names` are those of the loops that it acts on.
pub fn command(step: Elementary, names: &[String]) -> String {
    match step {
        Elementary::Interchange(..) if names.len() == 2 => "Interchange".into(),
        Elementary::Interchange(a, b) => format!("Interchange {} and {}", names[a], names[b]),
        Elementary::Reverse(place) => format!("Reverse {}", names[place]),
        Elementary::Skew { target, by, factor } => {
            let times = match factor {
                1 => String::new(),
                -1 => "−".into(),
                _ => digits(factor.into()),
            };
            format!("Skew {} by {times}{}", names[target], names[by])
        }
    }
}

pub fn loop_names(study: &Study, names: &Plain) -> Vec<String> {
    names.0[study.band.first..][..study.band.depth].to_vec()
}

/// As the subject of a sentence.
pub fn subject(study: &Study, matrix: &Matrix) -> String {
    let order: Option<Vec<&str>> = (0..matrix.depth())
        .map(|place| matrix.copied(place).filter(|it| it.1 == 1).map(|it| study.index(it.0)))
        .collect();
    match (elementary(matrix), order) {
        (Some(Elementary::Interchange(..)), _) if matrix.depth() == 2 => "Interchange".into(),
        (_, Some(order)) => format!("The order {}", order.join(", ")),
        (Some(step), _) => command(step, &loop_names(study, &study.names))
            .replacen("Skew", "Skewing", 1)
            .replacen("Reverse", "Reversing", 1),
        _ => "This transformation".into(),
    }
}

pub fn title_after(matrix: &Matrix) -> &'static str {
    match elementary(matrix) {
        Some(Elementary::Interchange(..)) => "After interchange",
        Some(Elementary::Reverse(_)) => "After reversal",
        Some(Elementary::Skew { .. }) => "After skewing",
        None if matrix.is_identity() => "Unchanged so far",
        None => "New order",
    }
}

/// A word or two, behind a tick or a cross.
pub fn brief(verdict: Verdict) -> Run {
    let (text, tone) = match verdict {
        Verdict::Legal => ("Legal", Tone::Holds),
        Verdict::UnlessOverlap => ("If no overlap", Tone::Plain),
        Verdict::Unknown => ("Not proved", Tone::Fails),
        Verdict::Illegal => ("Illegal", Tone::Fails),
    };
    Run::new(Font::Text, text).tone(tone)
}

/// "Interchange is illegal"
pub fn title(study: &Study, subject: &str, objections: &[Objection]) -> String {
    let worst = Objection::worst(objections, study.band.nest);
    match worst.map_or(Verdict::Legal, |it| it.verdict(study.band.nest)) {
        Verdict::Legal => format!("{subject} is legal"),
        Verdict::UnlessOverlap => {
            format!("{subject} is legal only if {}", apart(study, objections))
        }
        Verdict::Unknown => format!("{subject} cannot be proved legal"),
        Verdict::Illegal => format!("{subject} is illegal"),
    }
}

/// "A and B do not overlap"
fn apart(study: &Study, objections: &[Objection]) -> String {
    const MAX_PAIRS: usize = 3;
    let mut pairs = Vec::new();
    for index in objections.iter().filter_map(|it| it.dependence()) {
        if let Some(Doubt::Overlap(a, b)) = study.found()[index].doubt {
            let pair = format!("{} and {}", study.name(a), study.name(b));
            pairs.extend((!pairs.contains(&pair)).then_some(pair));
        }
    }
    let more = if pairs.len() > MAX_PAIRS { ", nor others" } else { "" };
    let others = pairs.iter().take(MAX_PAIRS).skip(1).map(|pair| format!(", nor {pair}"));
    format!(
        "{} do not overlap{}{more}",
        pairs.first().map_or("", |it| it),
        String::from_iter(others)
    )
}

pub fn span(study: &Study, objection: Objection) -> Span {
    let (listing, nest) = (study.listing, study.band.nest);
    match (objection, objection.dependence()) {
        (_, Some(index)) => {
            let Dependence { source, sink, .. } = study.found()[index];
            study.place(if nest.access(sink).is_some() { sink } else { source })
        }
        (Objection::Conditional(level), _) => {
            listing.function[listing.loops[nest.levels[level].id].header].span
        }
        _ => Span::default(),
    }
}

/// What stands against a change. `turning` says how the dependence comes to be reversed.
pub fn objection(study: &Study, objection: Objection, turning: &dyn Fn(usize) -> Prose) -> Prose {
    let (listing, nest) = (study.listing, study.band.nest);
    let index = match objection {
        Objection::Reversed(index) | Objection::Unsteady(index) => index,
        Objection::Limit(_, why) => {
            return say!(
                listing,
                "A dependence cannot be followed through the matrix: {why}.",
                why = dependence::limit(why)
            );
        }
        Objection::Conditional(level) => {
            let template = "The bounds of {id} hold only if {conditions}.";
            let id = nest.levels[level].id;
            let conditions =
                nest.levels[level].bounds.iter().flat_map(|it| it.conditions.clone()).collect();
            let conditions =
                reasons::conditions(listing, id, &Premises { conditions, ..Premises::default() });
            return say!(listing, template, id, conditions);
        }
    };
    let found = &study.found()[index];
    let (from, to) = (study.end(found.source), study.end(found.sink));
    let template = match (found.through, found.doubt) {
        (_, Some(Doubt::Overlap(..))) if listing.function.language == Language::C => {
            "{from} and {to} may be the same memory, and their order may change. `restrict` would rule that out."
        }
        (_, Some(Doubt::Overlap(..))) => {
            "{from} and {to} may be the same memory, and their order may change."
        }
        (_, Some(doubt)) => {
            let template = match found.source == found.sink {
                true => "The runs of {to} must keep their order, as {why}.",
                false => "{from} and {to} must keep their order, as {why}.",
            };
            return say!(listing, template, from, to, why = dependence::doubt(listing, doubt));
        }
        _ if objection == Objection::Unsteady(index) => {
            "{from} and {to} are the same memory, on which a bound or an address rests."
        }
        (Through::Exit, _) => {
            "A trip decides whether there is another, so the trips must keep their order."
        }
        (Through::Scalar(Scalar::FloatReduction(_)), _) => {
            "{to} gathers floating-point numbers. Each step rounds, so another order gives another result."
        }
        (Through::Scalar(Scalar::Reduction(_)), _) => {
            "{to} gathers signed integers. In another order a partial result could overflow; unsigned ones may be reordered."
        }
        (Through::Scalar(Scalar::Induction), _) if study.names.0.contains(&to_text(&to)) => {
            "The index {to} is read after the nest, and another order could leave another value in it."
        }
        (Through::Scalar(Scalar::Induction), _) => {
            "{to} steps on each trip, so it depends on their order. Compute it from the indices instead."
        }
        (Through::Scalar(Scalar::Last), _) => {
            "{from} is read after the loop, and another iteration could be the last to assign it."
        }
        (Through::Scalar(Scalar::Other), _) => {
            "Each iteration passes {to} on to the next, so they must keep their order."
        }
        (Through::Memory(_), _) => {
            let harm = match found.kind {
                Kind::Flow => "a read would run before the write it depends on",
                Kind::Anti => "a value would be overwritten before it is read",
                Kind::Output | Kind::Control => "two writes to one place would change their order",
            };
            return say!(listing, "{turning}, so {harm}.", turning = turning(index), harm);
        }
    };
    say!(listing, template, from, to)
}

fn is_exact(entries: &[Extent]) -> bool {
    entries.iter().all(|entry| entry.as_number().is_some())
}

fn becomes(study: &Study, matrix: &Matrix, index: usize) -> Prose {
    let (old, new) = (study.judge.distance(index), study.judge.image(index, matrix));
    let template = if old == new {
        "The distance {old} stays {new}."
    } else {
        "The distance {old} becomes {new}."
    };
    say!(study.listing, template, old = code(vector(&old)), new = code(vector(&new)))
}

/// Why `matrix` has its verdict.
pub fn reason(study: &Study, matrix: &Matrix, worst: Option<Objection>) -> Prose {
    let listing = study.listing;
    let turning = |index| {
        let verb = if is_exact(&study.judge.image(index, matrix)) { "is" } else { "can be" };
        say!(
            listing,
            "{becomes} Its first non-zero entry {verb} negative",
            becomes = becomes(study, matrix, index),
            verb
        )
    };
    match (worst, study.judge.carried()) {
        (Some(worst), _) => objection(study, worst, &turning),
        (None, []) => plain("These loops carry no dependence that fixes their order."),
        (None, &[only]) => {
            let template = "{becomes} Its first non-zero entry is still positive, so the source still runs first.";
            say!(listing, template, becomes = becomes(study, matrix, only))
        }
        _ => plain(
            "The first non-zero entry of every new distance is positive, so each source still runs before its sink.",
        ),
    }
}

/// Which of the loops with these `names` are parallel once `matrix` has made them.
pub fn parallel(study: &Study, matrix: &Matrix, names: &[String]) -> Prose {
    let freedom =
        |level| study.judge.carried_by(matrix, level).into_iter().map(Dependence::allows).max();
    let freedoms =
        Vec::from_iter((0..names.len()).map(|level| freedom(level).unwrap_or(Parallel::Yes)));
    let having = |wanted| {
        let own = names.iter().zip(&freedoms).filter(|it| *it.1 == wanted);
        Vec::from_iter(own.map(|it| code(it.0)))
    };
    let (loops, proviso) = match having(Parallel::Yes) {
        none if none.is_empty() => (having(Parallel::UnlessOverlap), " if nothing overlaps"),
        loops => (loops, ""),
    };
    let template = match loops.len() {
        0 => "No loop is parallel.",
        1 => "The loop over {loops} is parallel{proviso}.",
        _ => "The loops over {loops} are parallel{proviso}.",
    };
    say!(study.listing, template, loops, proviso)
}

/// For the command line, where code stands between backticks.
pub fn ticked(prose: &[Run]) -> String {
    let text = |runs: &[Run]| {
        if runs[0].font == Font::Code { format!("`{}`", to_text(runs)) } else { to_text(runs) }
    };
    prose.chunk_by(|a, b| (a.font == Font::Code) == (b.font == Font::Code)).map(text).collect()
}
