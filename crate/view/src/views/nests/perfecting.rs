//! A nest before and after sinking and distribution.

use phiscope_figure::nest::{NestFigure, Remark};
use phiscope_ir::Span;
use phiscope_transform::nests::c::{Cause, Distribution, Item, Refusal, distribute};
use phiscope_transform::nests::{Matrix, Objection, Verdict};

use super::boxes::{self, Drafter};
use super::study::{Shown, Study};
use super::{dependences, refusals, spaces, verdicts};
use crate::page::{Content, Prose};
use crate::panels::section;
use crate::prose::{Count, plain, say, to_figure};
use crate::topic::Topic;

pub const SUBJECT: &str = "Making it perfect";

pub fn reason(study: &Study, objection: Objection) -> Prose {
    let turning = |index: usize| {
        let found = &study.found()[index];
        let template = match found.carrier {
            Some(_) => {
                "{from} comes before {to} in a later trip of {id}. In separate loops it would come after"
            }
            None => "{from} comes before {to}. Sunk into the loop, it would be repeated after it",
        };
        say!(
            study.listing,
            template,
            from = study.end(found.source),
            to = study.end(found.sink),
            id = found.carrier
        )
    };
    verdicts::objection(study, objection, &turning)
}

fn summary(study: &Study, distribution: &Distribution) -> Prose {
    let template = match (distribution.has_sunk(), distribution.pieces.len()) {
        (_, 1) => {
            "The scalars sink into the innermost loop, which computes them afresh on each trip."
        }
        (true, _) => {
            "The scalars sink into the loops that read them, and distribution makes {nests}. No dependence leads back from one to an earlier one."
        }
        (false, _) => {
            "Distribution gives each run of statements its own loops, which makes {nests}. No dependence leads back from one to an earlier one."
        }
    };
    say!(study.listing, template, nests = Count(distribution.pieces.len(), "perfect nest"))
}

pub fn show(topic: &Topic, study: &Study) -> Shown {
    let (source, nest) = (study.c(), study.band.nest);
    let root = source.written(nest.levels[0].id);
    let distribution =
        root.as_ref().map_err(|&refusal| refusal).and_then(|root| distribute(source, root));
    let objections = distribution.as_ref().map_or(Vec::new(), |it| it.objections(nest));
    let worst = Objection::worst(&objections, nest);
    let verdict = worst.map_or(Verdict::Legal, |it| it.verdict(nest));
    let chosen = dependences::picked(topic, study).or(worst.and_then(Objection::dependence));
    let chosen = chosen.or((!study.found().is_empty()).then_some(0));

    let title = format!("The loop nest of {}", study.listing.function.name);
    let mut shown =
        Shown { figure: NestFigure { title, ..NestFigure::default() }, ..Shown::default() };
    let (title, text) = match &distribution {
        Ok(distribution) => {
            let ends = dependences::spans(
                study,
                worst.filter(|_| verdict > Verdict::UnlessOverlap).and_then(Objection::dependence),
            );
            shown.figure.boxes =
                vec![boxes::boxes(study, "Before"), after(study, distribution, &ends)];
            shown.obstacles = if ends.is_empty() { boxes::obstacles(study) } else { ends };
            let text = worst.map_or_else(|| summary(study, distribution), |it| reason(study, it));
            (verdicts::title(study, SUBJECT, &objections), text)
        }
        &Err(refusal @ Refusal { cause, span }) => {
            let set =
                if let Cause::Flows(set) | Cause::Outlives(set) = cause { Some(set) } else { None };
            shown.figure.boxes = vec![boxes::boxes(study, "")];
            shown.obstacles =
                set.map(|set| study.listing.span(set)).into_iter().chain([span]).collect();
            let title = if set.is_some() {
                "A scalar forbids distribution"
            } else {
                "It cannot be made perfect"
            };
            (title.into(), refusals::refusal(study, refusal))
        }
    };
    // The trips of the outer loops, with the dependence that leads back.
    if let Some(index) = worst.and_then(Objection::dependence).filter(|_| study.band.depth > 0) {
        let (pair, example) =
            spaces::evidence(topic, study, &Matrix::identity(study.band.depth), Some(index));
        if let (Some(pair), Some(_)) = (pair, example) {
            (shown.figure.spaces, shown.key) = (pair.spaces, pair.key);
        }
    }
    let holds = distribution.is_ok() && verdict == Verdict::Legal;
    shown.figure.remark = match distribution.is_ok() {
        true => Remark { holds, title: title.clone(), text: to_figure(text.clone()) },
        false => boxes::remark(study),
    };
    shown.sections.push(section("", "", [Content::Banner { holds, title, text }]));
    if let Some(distribution) = distribution.ok().filter(|_| verdict <= Verdict::UnlessOverlap) {
        let (excerpt, file) = distribution.write();
        shown.sections.push(study.listing_section("The new nests", &excerpt, Some(file)));
    }
    let judged = |index| {
        let own = objections.iter().find(|it| it.dependence() == Some(index));
        own.map_or(Vec::new(), |it| [plain(" "), vec![verdicts::brief(it.verdict(nest))]].concat())
    };
    shown.sections.extend(dependences::sections(study, chosen, &judged));
    shown.sections.push(dependences::parallelism(study));
    shown.sections.extend(dependences::independent(study));
    shown
}

/// The statements that hold the `broken` accesses are marked.
fn after(
    study: &Study,
    distribution: &Distribution,
    broken: &[Span],
) -> phiscope_figure::nest::Boxes {
    let (source, mut drafter) = (study.c(), Drafter::new(study));
    drafter.has_trips = false;
    for piece in &distribution.pieces {
        for (depth, it) in piece.path.iter().enumerate() {
            drafter.head(depth, study.band.nest.level_of(it.id));
        }
        let is_idle = |span: Span| {
            let mut items = piece.path.iter().flat_map(|it| &it.items);
            items.any(|it| matches!(*it, Item::Statement(it) if source.span(it) == span && source.is_idle(it)))
        };
        for &span in piece.sunk.iter().chain(&piece.own).filter(|&&span| !is_idle(span)) {
            drafter.quote(piece.path.len(), span, broken.iter().any(|&end| span.holds(end)));
        }
    }
    drafter.finish(if broken.is_empty() { "After" } else { "What it would give" })
}
