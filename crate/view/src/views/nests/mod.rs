//! The Nests view: a nest's bounds and dependences, and what a transformation makes of them.

pub(crate) mod boxes;
mod command;
pub(crate) mod dependences;
mod elimination;
mod iterations;
mod perfecting;
mod refusals;
pub(crate) mod spaces;
pub(crate) mod study;
mod transforming;
pub(crate) mod verdicts;

use phiscope_analysis::Loop;
use phiscope_analysis::nest::Nest;
use phiscope_ir::Language;
use phiscope_transform::nests::Band;

pub use command::{Wish, transform};
pub use refusals::matrix_fault;

use crate::listing::Listing;
use crate::page::{Action, Choice, Content, Prose, Segment};
use crate::panels::{hint, section};
use crate::prose::{plain, to_text};
use crate::scene::Scene;
use crate::topic::Topic;
use study::Study;

/// How many nests the menu offers.
const MAX_OFFERED: usize = 200;

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = Scene::new(topic, topic.with_nests(), "Transformation");
    let listing = &scene.listing;
    let Some(band) = chosen(topic, listing) else {
        scene.panel.title = "Nests".into();
        scene.panel.sections.push(section("", "", [hint("This function has no loops.")]));
        scene.ignore_picks();
        return scene;
    };

    // Distribution moves statements, which only C has.
    let is_imperfect = !band.nest.is_perfect() && listing.function.language == Language::C;
    let goal = topic.among("goal", ["matrix", "perfect"]);
    let perfects = is_imperfect && goal.map_or(band.depth < 2, |it| it == 1);
    let band = if perfects { Band::new(band.nest, 0) } else { band };
    let study = Study::new(topic.source, listing, band);
    let mut shown =
        if perfects { perfecting::show(topic, &study) } else { transforming::show(topic, &study) };
    shown.sections.splice(0..0, menu(listing, band, perfects));
    let goal = |(value, label): (&str, &str)| {
        option(plain(label), "goal", value, perfects == (value == "perfect"))
    };
    let options = [("matrix", "Transform"), ("perfect", "Make perfect")].map(goal).into();
    scene.panel.menu = is_imperfect.then(|| Choice { label: "Goal".into(), options });
    scene.knows_pick = dependences::picked(topic, &study).is_some();
    shown.fill(&mut scene);
    scene
}

fn option(label: Prose, control: &str, value: &str, selected: bool) -> Segment {
    let action = Action::Choose { control: control.into(), value: value.into() };
    Segment { label, selected, action }
}

/// Each loop that no band from further out holds starts one.
pub(crate) fn bands(nests: &[Nest]) -> Vec<Band<'_>> {
    let mut bands = Vec::new();
    for nest in nests {
        let mut first = 0;
        while first < nest.levels.len() && bands.len() < MAX_OFFERED {
            bands.push(Band::new(nest, first));
            first += bands[bands.len() - 1].depth.max(1);
        }
    }
    bands
}

/// The first nest of several loops, or else the first loop.
fn first_nest(nests: &[Nest]) -> Option<&Nest> {
    nests.iter().find(|nest| nest.levels.len() > 1).or(nests.first())
}

/// What a link calls a loop.
pub(crate) fn header_name(listing: &Listing, id: Loop) -> &str {
    listing.function.block_name(listing.loops[id].header)
}

/// `L2`, as people call it.
fn loop_key(id: Loop) -> String {
    format!("L{}", id.as_u32() + 1)
}

fn band_from<'a>(nests: &'a [Nest], key: &str) -> Option<Band<'a>> {
    nests.iter().find_map(|nest| {
        let first = nest.levels.iter().position(|it| loop_key(it.id).eq_ignore_ascii_case(key))?;
        Some(Band::new(nest, first))
    })
}

fn chosen<'a>(topic: &Topic, listing: &'a Listing) -> Option<Band<'a>> {
    let nests = listing.nests();
    let loops = Vec::from_iter(nests.iter().flat_map(|nest| &nest.levels).map(|level| level.id));
    let headers = loops.iter().map(|&id| header_name(listing, id).to_owned());
    let place = topic.among("nest", headers.chain(loops.iter().map(|&id| loop_key(id))));
    place.and_then(|place| band_from(nests, &loop_key(loops[place % loops.len()]))).or_else(|| {
        let all = bands(std::slice::from_ref(first_nest(nests)?));
        all.iter().find(|band| band.depth > 1).or(all.first()).copied()
    })
}

/// To make a nest perfect is about the whole of it, and a matrix about one band.
fn menu(listing: &Listing, chosen: Band, is_whole: bool) -> Option<crate::page::Section> {
    let offer = |band: Band| {
        let depth = if is_whole { band.nest.levels.len() } else { band.depth.max(1) };
        let [first, last] = [0, depth - 1].map(|place| band.nest.levels[band.first + place].id);
        let [from, to] = [first, last].map(|id| to_text(&[listing.loop_name(id)]));
        let label = if depth > 1 { format!("{from}–{to}") } else { from };
        let selected = first == chosen.nest.levels[if is_whole { 0 } else { chosen.first }].id;
        option(plain(label), "nest", header_name(listing, first), selected)
    };
    let bands = bands(listing.nests()).into_iter().filter(|band| !is_whole || band.first == 0);
    let mut options = Vec::from_iter(bands.map(offer));
    if !options.iter().any(|option| option.selected) {
        options.push(offer(Band::new(chosen.nest, if is_whole { 0 } else { chosen.first })));
    }
    let has_several = options.len() > 1;
    has_several
        .then(|| section("", "", [Content::Choice(Choice { label: "Loops".into(), options })]))
}
