//! What `phiscope transform` prints, or why it refuses.

use phiscope_ir::{Diagnostic, Span};
use phiscope_transform::nests::c::{self, Cause, Refusal};
use phiscope_transform::nests::{Band, Matrix, Objection, Schedule, Verdict};

use super::study::Study;
use super::verdicts::{self, ticked};
use super::{boxes, dependences, perfecting, refusals, transforming};
use crate::listing::{Listing, Spelling};
use crate::page::Prose;
use crate::{Source, Subject};

pub struct Wish<'a> {
    /// Without one, the nest is to be made perfect.
    pub matrix: Option<Matrix>,
    /// A loop, as `L2`.
    pub outermost: Option<&'a str>,
    pub assumes_no_overlap: bool,
}

/// A fault, and notes to follow it.
type Refused = (Diagnostic, Vec<String>);

fn refused(span: Span, message: impl Into<String>, notes: Vec<String>) -> Refused {
    (Diagnostic { span, message: message.into() }, notes)
}

/// The whole source, with one nest of `subject` rewritten.
pub fn transform(source: &Source, subject: Subject, wish: &Wish) -> Result<String, Refused> {
    let listing = Listing::new(source, subject, Spelling::default());
    let (nests, f) = (listing.nests(), &listing.function);
    let band = match wish.outermost {
        Some(key) => super::band_from(nests, key),
        None => super::first_nest(nests).map(|nest| Band::new(nest, 0)),
    };
    let Some(band) = band else {
        let message = format!("`{}` has no loop {}", f.name, wish.outermost.unwrap_or("nest"));
        return Err(refused(f.span, message, Vec::new()));
    };
    let study = Study::new(source, &listing, band);
    match &wish.matrix {
        Some(matrix) => apply(&study, matrix, wish),
        None => perfect(&study, wish),
    }
}

fn unwritable(study: &Study, refusal: Refusal) -> Refused {
    let title = match refusal.cause {
        Cause::Flows(_) => "a dependence through a scalar forbids distribution",
        _ => "the nest cannot be rewritten",
    };
    refused(refusal.span, title, vec![ticked(&refusals::refusal(study, refusal))])
}

/// Fails on the worst of the `objections`, unless the user has waived it.
fn judge(
    study: &Study,
    wish: &Wish,
    subject: &str,
    objections: &[Objection],
    reason: &dyn Fn(Objection) -> Prose,
) -> Result<(), Refused> {
    let nest = study.band.nest;
    let is_waived =
        |it: &Objection| wish.assumes_no_overlap && it.verdict(nest) == Verdict::UnlessOverlap;
    let Some(worst) = Objection::worst(objections, nest).filter(|it| !is_waived(it)) else {
        return Ok(());
    };
    let mut title = verdicts::title(study, subject, objections);
    title[..1].make_ascii_lowercase();
    let mut notes = vec![ticked(&reason(worst))];
    match (worst.verdict(nest), worst.dependence()) {
        (Verdict::UnlessOverlap, _) => {
            notes.push("To go ahead all the same, pass `--assume-no-overlap`.".into())
        }
        (Verdict::Illegal, Some(index)) if nest.access(study.found()[index].source).is_some() => {
            notes.insert(
                0,
                format!(
                    "The dependence is {}.",
                    ticked(&dependences::summary(study, &study.found()[index]))
                ),
            );
        }
        _ => {}
    }
    Err(refused(verdicts::span(study, worst), title, notes))
}

fn perfect(study: &Study, wish: &Wish) -> Result<String, Refused> {
    let (source, band) = (study.c(), study.band);
    // A scalar that only a head reads leaves a nest perfect, but must go before a matrix can apply.
    distributed(study, wish)
        .or_else(|why| band.nest.is_perfect().then(|| source.text.into()).ok_or(why))
}

fn distributed(study: &Study, wish: &Wish) -> Result<String, Refused> {
    let (source, band) = (study.c(), study.band);
    let root =
        source.written(band.nest.levels[band.first].id).map_err(|it| unwritable(study, it))?;
    let distribution = c::distribute(source, &root).map_err(|it| unwritable(study, it))?;
    let objections = distribution.objections(band.nest);
    judge(study, wish, perfecting::SUBJECT, &objections, &|it| perfecting::reason(study, it))?;
    Ok(distribution.write().1)
}

fn apply(study: &Study, matrix: &Matrix, wish: &Wish) -> Result<String, Refused> {
    let (listing, band) = (study.listing, study.band);
    let head = listing.function[listing.loops[band.nest.levels[band.first].id].header].span;
    if matrix.depth() != band.depth {
        return Err(misfit(study, matrix.depth(), head));
    }
    let objections = study.judge.objections(matrix);
    let reason = |it| verdicts::reason(study, matrix, Some(it));
    judge(study, wish, &verdicts::subject(study, matrix), &objections, &reason).map_err(
        |(fault, mut notes)| {
            let verdict = study.judge.verdict(matrix);
            let others = transforming::alternatives(study, matrix, verdict).into_iter();
            let is_better =
                |it: Verdict| verdict > Verdict::UnlessOverlap && it <= Verdict::UnlessOverlap;
            for (name, other, verdict) in others.filter(|it| is_better(it.2)).take(3) {
                let proviso = if verdict == Verdict::Legal { "" } else { " --assume-no-overlap" };
                notes.push(format!("{name}: `--matrix \"{other}\"{proviso}` is legal."));
            }
            (fault, notes)
        },
    )?;
    let schedule = Schedule::new(band, matrix).map_err(|it| {
        refused(head, "the nest cannot be rewritten", vec![ticked(&refusals::failure(study, it))])
    })?;
    let new = c::rewrite(study.c(), &listing.dominators, listing.evolutions(), band, &schedule);
    new.map(|new| new.file).map_err(|it| unwritable(study, it))
}

/// Why a matrix with so many `rows` does not fit the band.
fn misfit(study: &Study, rows: usize, head: Span) -> Refused {
    let (band, next) = (study.band, study.band.first + study.band.depth);
    let is_inside =
        |level: &phiscope_analysis::nest::Level| band.depth == 0 || level.parent == Some(next - 1);
    if rows > band.depth && band.nest.levels.get(next).is_some_and(is_inside) {
        if let Some((why, span)) = boxes::flaw(study, next) {
            return refused(span, "the nest’s bounds are unknown", vec![ticked(&why)]);
        } else if let Some((why, span)) = boxes::imperfection(study, next - 1) {
            let mut notes = vec![ticked(&why), "`--perfect` may take that out of the way.".into()];
            let inner = super::bands(std::slice::from_ref(band.nest))
                .into_iter()
                .find(|it| it.depth == rows);
            notes.extend(inner.map(|it| {
                format!(
                    "`--loop {}` applies the matrix to loops further in.",
                    super::loop_key(it.levels()[0].id)
                )
            }));
            return refused(span, "the nest is not perfect", notes);
        }
    }
    let depth = band.depth;
    refused(
        head,
        format!("the matrix is {rows} × {rows}, but this nest needs one that is {depth} × {depth}"),
        Vec::new(),
    )
}
