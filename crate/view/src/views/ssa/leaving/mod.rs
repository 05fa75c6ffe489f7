//! Leaving SSA: critical edges are split, and each phi becomes copies on its edges.

mod copies;
mod splits;

use phiscope_transform::Flavor;
use phiscope_transform::leave::{propagate_copies, replace_phis, split_critical_edges};

use crate::listing::phis;
use crate::page::Content;
use crate::panels::{hint, section};
use crate::scene::Scene;
use crate::topic::{Control, Topic};

const PROPAGATES: Control<bool> = Control {
    id: "copies",
    label: "The source’s copies",
    options: &[("propagate", "Propagated", true), ("keep", "Kept", false)],
};

pub fn scene(topic: &Topic) -> Scene {
    let renamed = topic.renamed(Flavor::Pruned);
    let mut function = renamed.clone();
    propagate_copies(&mut function, &topic.dominators);
    let has_copies = function.instructions().count() < renamed.instructions().count();
    let is_propagated = has_copies && PROPAGATES.value(topic);
    if !is_propagated {
        function = renamed;
    }
    let (added, mut events) = (split_critical_edges(&mut function), Vec::new());
    replace_phis(&mut function.clone(), |event| events.push(event));

    let mut scene = Scene::new(topic, topic.listing(function), "Leaving SSA");
    if phis(&scene.listing.function).next().is_none() {
        scene.panel.sections.push(section(
            "",
            "",
            [hint("The SSA form of this function has no φ to remove.")],
        ));
        return scene;
    }
    if has_copies {
        scene.panel.sections.push(section("", "", [Content::Choice(PROPAGATES.choice(topic))]));
    }
    scene.ignore_picks();
    scene.add(splits::Splits { added, is_propagated });
    let copies = copies::Copies::new(&scene.listing, &events);
    scene.add(copies);
    scene
}
