//! The views, in the order of their tabs.

mod dominance;
mod graph;
mod loops;
pub(crate) mod nests;
pub(crate) mod ranges;
mod recurrences;
mod run;
mod ssa;

use phiscope_figure::Glyph;
use phiscope_ir::{Reading, Span};

use crate::page::{Content, Named};
use crate::panels::section;
use crate::predict;
use crate::prose::plain;
use crate::scene::Scene;
use crate::topic::Topic;
pub(crate) use run::{arguments, example};
pub(crate) use ssa::FLAVOR;

struct View {
    id: &'static str,
    title: &'static str,
    /// The worst reading of a function on which the view can still claim anything.
    tolerates: Reading,
    scene: fn(&Topic) -> Scene,
}

const VIEWS: &[View] = &[
    view("graph", "Graph", Reading::EdgesMissing, graph::scene),
    view("dominators", "Dominators", Reading::InstructionsMissing, dominance::scene),
    view("ssa", "SSA", Reading::Whole, ssa::scene),
    view("ranges", "Ranges", Reading::Whole, ranges::scene),
    view("loops", "Loops", Reading::InstructionsMissing, loops::scene),
    view("recurrences", "Recurrences", Reading::Whole, recurrences::scene),
    view("nests", "Nests", Reading::Whole, nests::scene),
    view("run", "Run", Reading::Whole, run::scene),
];

const fn view(
    id: &'static str,
    title: &'static str,
    tolerates: Reading,
    scene: fn(&Topic) -> Scene,
) -> View {
    View { id, title, tolerates, scene }
}

pub fn view_names() -> Vec<Named> {
    VIEWS.iter().map(|view| Named { id: view.id, title: view.title }).collect()
}

pub fn scene(topic: &Topic) -> Scene {
    let view = VIEWS.iter().find(|view| view.id == topic.request.view).unwrap_or(&VIEWS[0]);
    let is_quiz = predict::is_on(topic.request);
    let mut scene = if is_quiz {
        predict::scene(topic)
    } else if topic.function.reading <= view.tolerates {
        (view.scene)(topic)
    } else {
        Scene::new(topic, topic.with_variables(), view.title)
    };
    if topic.function.reading != Reading::Whole {
        scene.panel.sections.insert(0, section("", "", faults(topic)));
        mark_faulty_rows(topic, &mut scene);
    } else if !is_quiz
        && scene
            .figure
            .regions
            .first()
            .is_some_and(|it| it.header.is_some() && it.detail.is_empty())
    {
        loops::add_brief_captions(topic, &mut scene.figure);
    }
    topic.among("mode", ["watch", "predict"]);
    scene.ignored = crate::choices::ignored(topic, &scene);
    scene
}

/// What is wrong with the function, and what therefore cannot be told.
fn faults(topic: &Topic) -> impl Iterator<Item = Content> {
    const MAX_FAULTS: usize = 5;
    let consequence = match topic.function.reading {
        Reading::EdgesMissing => {
            "Blocks or edges may be missing, so nothing is claimed about dominators, loops or values."
        }
        _ => {
            "The blocks and edges are all known, so dominators and loops hold. \
             Nothing is claimed about values until the faulty lines are mended."
        }
    };
    let faults = topic.problems.iter().take(MAX_FAULTS).map(|problem| {
        let text = format!("Line {}: {}", topic.source.line(problem.span.start), problem.message);
        Content::Verdict { holds: false, text: crate::prose::with_code(&text) }
    });
    faults.chain([Content::Paragraph(plain(consequence))])
}

fn mark_faulty_rows(topic: &Topic, scene: &mut Scene) {
    const COLOR: usize = 1;
    let Scene { listing, figure, .. } = scene;
    let is_faulty = |span: Span| {
        let next = topic.problems.partition_point(|problem| problem.span.start < span.start);
        topic.problems.get(next).is_some_and(|problem| problem.span.start < span.end)
    };
    let faulty = listing.function.instructions().filter(|&it| is_faulty(listing.function[it].span));
    let places: Vec<_> = faulty.filter_map(|instruction| listing.place(instruction)).collect();
    places.iter().for_each(|place| figure.cards[place.card].rows[place.row].color = Some(COLOR));
    if !places.is_empty() {
        scene.explain(Glyph::Marker(COLOR), "A faulty line");
    }
}
