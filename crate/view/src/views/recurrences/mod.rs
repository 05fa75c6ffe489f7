//! The Recurrences view: each φ of a loop as a cycle with its chain, and each loop with its trips.

mod about;
mod census;
mod check;
mod cycles;
mod derivation;
mod what_if;

use cranelift_entity::EntityRef;
use phiscope_analysis::Loop;
use phiscope_figure::{Glyph, RowState};
use phiscope_ir::Value;
use phiscope_transform::Flavor;

use crate::evolution::{naming, terms, trips};
use crate::listing::{Listing, Picked};
use crate::page::{Font, Run};
use crate::panels::{hint, section};
use crate::scene::Scene;
use crate::topic::Topic;
use cycles::Cycles;
use derivation::Derivation;
use what_if::WhatIf;

/// Words of a formula that ordinary mathematics lacks, each with a sample and its meaning.
const GLOSSARY: [(&str, &str, &str); 4] = [
    ("bits(", "bits(x)", "How many significant bits x has"),
    ("trunc(", "trunc(x)", "x rounded towards zero"),
    (" rem ", "x rem y", "The remainder, with the sign of x"),
    ("int", "int32(x)", "x wrapped to a signed type"),
];

/// What the panel is about.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Loop(Loop),
    /// With the innermost loop around it.
    Value(Value, Loop),
}

impl Focus {
    fn id(self) -> Loop {
        let (Focus::Loop(id) | Focus::Value(_, id)) = self;
        id
    }

    /// A value outside the loops stands for a φ that it starts.
    fn of(listing: &Listing, picked: Picked) -> Option<Focus> {
        let around =
            |value: Value| listing.loops.innermost(listing.function[value].block.expand()?);
        match picked.versioned(listing) {
            Picked::Value(value) => {
                let users = listing.uses.of(value).iter().map(|using| using.user);
                let phis = users.filter(|&user| listing.evolutions().recurrence(user).is_some());
                [value].into_iter().chain(phis).find_map(|it| Some(Focus::Value(it, around(it)?)))
            }
            _ => listing.loops.innermost(picked.block(listing)?).map(Focus::Loop),
        }
    }
}

/// A part of a row has no name to be picked by, and goes by its source text.
fn pick(listing: &Listing, value: Value) -> String {
    let value = naming::unconverted(listing, value);
    listing.value(value).pick.unwrap_or_else(|| format!("code:{}", listing.cite(value)))
}

pub fn scene(topic: &Topic) -> Scene {
    let mut function = topic.renamed(Flavor::Pruned);
    cycles::nest(&mut function, &topic.dominators);
    let (listing, what_if) = WhatIf::apply(topic, topic.listing(function));
    let mut scene = Scene::new(topic, listing, "Recurrence");
    let cycles = Cycles::new(&scene.listing);
    let picked = topic.picked(&scene.listing).and_then(|picked| Focus::of(&scene.listing, picked));
    let first_loop = scene.listing.loops.ids().next().map(Focus::Loop);
    let Some(focus) = picked.or(cycles.most_telling()).or(first_loop) else {
        scene.ignore_picks();
        let why = "This function has no natural loop, so nothing in it recurs.";
        scene.panel.sections.push(section("", "", [hint(why)]));
        return scene;
    };
    caption_loops(&mut scene, focus);
    offer_picks(&mut scene);
    cycles.draw(&mut scene, focus);

    let (listing, color) = (&scene.listing, cycles.color(focus));
    scene.focus = match focus {
        Focus::Loop(id) => Some(listing.loops[id].header),
        Focus::Value(value, _) => listing.function[value].block.expand(),
    };
    scene.panel.choice = cycles.choice(listing, focus);
    scene.panel.sections = about::sections(topic, listing, focus, color);
    let check = check::section(topic, listing, focus, color);
    match (focus, what_if.section(listing, focus.id())) {
        // An assumption is typed where its effect on the count can be watched.
        (Focus::Loop(_), what_if) => {
            scene.panel.title = "Loop".into();
            scene.panel.sections.extend(what_if);
            scene.footer.extend(check);
        }
        (_, what_if) => scene.footer.extend(check.into_iter().chain(what_if)),
    }
    scene.footer.extend(census::sections(listing, focus, &cycles));

    let derivation = Derivation::new(listing, focus, color);
    scene.explain(Glyph::Arc, "A value’s cycle: φ → update → φ");
    scene.explain_text(vec![Run::new(Font::Code, "{a,+,b}")], "Starts at a, adds b on each trip");
    scene.explain(Glyph::Disc, "Step of the derivation");
    mark_obstacles(&mut scene, &derivation.obstacles);
    derivation.teach(&mut scene);
    explain_formulas(&mut scene);
    scene
}

fn caption_loops(scene: &mut Scene, focus: Focus) {
    for id in scene.listing.loops.ids() {
        let region = &mut scene.figure.regions[id.index()];
        region.detail = trips::chip(&scene.listing, id);
        region.selected = focus == Focus::Loop(id);
    }
    if let Focus::Loop(id) = focus {
        let tests = scene.listing.evolutions().trips(id).exits.iter().filter_map(|exit| exit.test);
        scene.marks.extend(tests.map(|test| (scene.listing.span(test.source), 0)));
    }
}

/// A row that defines nothing, such as a store, stands for its first part that evolves.
fn offer_picks(scene: &mut Scene) {
    let listing = &scene.listing;
    for (block, card) in listing.function.blocks.keys().zip(&mut scene.figure.cards) {
        let id = listing.loops.innermost(block);
        card.pick.take_if(|_| id.is_none());
        for (line, row) in listing.lines(block).iter().zip(&mut card.rows) {
            let value = line.instruction;
            row.pick.take_if(|_| Focus::of(listing, Picked::Value(value)).is_none());
            if let Some(id) = id.filter(|_| listing.function.terminator(block) != Some(value))
                && listing.uses.of(value).is_empty()
            {
                let operands = listing.function.operands(value).iter().copied();
                let part = operands.rev().find(|&part| terms::evolves(listing, part, id));
                row.pick = part.map(|part| pick(listing, part)).or(row.pick.take());
            }
        }
    }
}

fn mark_obstacles(scene: &mut Scene, obstacles: &[Value]) {
    for place in obstacles.iter().filter_map(|&value| scene.listing.place(value)) {
        scene.figure.cards[place.card].rows[place.row].state = RowState::Obstacle;
    }
    scene.obstacles.extend(obstacles.iter().map(|&value| scene.listing.span(value)));
    if !obstacles.is_empty() {
        scene.explain(Glyph::Obstacle, "In the way of an answer");
    }
}

fn explain_formulas(scene: &mut Scene) {
    let contents = scene.panel.sections.iter_mut().flat_map(|section| &mut section.contents);
    let runs: Vec<Run> = contents.flat_map(|it| it.prose_mut()).flat_map(|it| it.clone()).collect();
    for (word, sample, meaning) in GLOSSARY {
        if runs.iter().any(|run| run.font == Font::Maths && run.text.starts_with(word)) {
            scene.explain_text(vec![Run::new(Font::Maths, sample)], meaning);
        }
    }
    let is_unsigned = |run: &Run| run.subscript.as_ref().is_some_and(|it| it.ends_with('u'));
    if runs.iter().any(is_unsigned) {
        scene
            .explain_text(vec![Run::new(Font::Variable, "x").subscript("u")], "x read as unsigned");
    }
}
