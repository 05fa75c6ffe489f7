//! The Recurrences view: each φ of a loop as a cycle with its chain, and each loop with its trips.

mod cycles;

use cranelift_entity::EntityRef;
use phiscope_analysis::Loop;
use phiscope_figure::Glyph;
use phiscope_ir::Value;
use phiscope_transform::Flavor;

use crate::evolution::{trips, values};
use crate::listing::{Listing, Picked};
use crate::page::{Content, Font, Run};
use crate::panels::{hint, section};
use crate::prose::{say, to_figure};
use crate::scene::Scene;
use crate::topic::Topic;
use cycles::Cycles;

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

    fn of(listing: &Listing, picked: Picked) -> Option<Focus> {
        let id = listing.loops.innermost(picked.block(listing)?)?;
        Some(match picked {
            Picked::Value(value) => Focus::Value(value, id),
            _ => Focus::Loop(id),
        })
    }
}

pub fn scene(topic: &Topic) -> Scene {
    let mut scene = Scene::new(topic, topic.in_ssa(Flavor::Pruned), "Recurrence");
    let listing = &scene.listing;
    let cycles = Cycles::new(listing);
    let picked = topic.picked(listing).and_then(|picked| Focus::of(listing, picked));
    let first_loop = listing.loops.ids().next().map(Focus::Loop);
    let Some(focus) = picked.or(cycles.most_telling()).or(first_loop) else {
        scene.ignore_picks();
        let why = "This function has no natural loop, so nothing in it recurs.";
        scene.panel.sections.push(section("", "", [hint(why)]));
        return scene;
    };
    for id in listing.loops.ids() {
        let region = &mut scene.figure.regions[id.index()];
        region.detail = to_figure(trips::caption(listing, id));
        region.selected = focus == Focus::Loop(id);
    }
    scene.focus = Some(listing.loops[focus.id()].header);
    scene.panel.choice = cycles.choice(listing, focus);
    let (headline, facts) = match focus {
        Focus::Loop(id) => (say!(listing, "{id}", id), trips::facts(listing, id)),
        Focus::Value(value, id) => {
            let chain = values::chain(listing, value, id);
            let headline = say!(listing, "{value}` = `{chain}", value, chain);
            (cycles.colored(value, headline), values::facts(listing, value, id))
        }
    };
    scene.panel.sections.push(section(
        "",
        "",
        [Content::Headline(headline), Content::Facts(facts)],
    ));
    cycles.draw(&mut scene, focus);
    scene.explain(Glyph::Arc, "A value’s cycle: φ → update → φ");
    scene.explain_text(vec![Run::new(Font::Code, "{a,+,b}")], "Starts at a, adds b on each trip");
    scene
}
