//! The blocks of a natural loop.

use phiscope_analysis::Loop;
use phiscope_analysis::paths::shortest_path;
use phiscope_ir::{Block, Edge};

use super::blocks::{BlockQuestion, Evidence, block_names, boxed};
use super::dominance::{detour, point_at};
use super::question::{Paper, Wording};
use crate::listing::Listing;
use crate::page::Prose;
use crate::prose::{Path, say};
use crate::scene::Scene;
use crate::topic::Topic;

pub fn paper(topic: &Topic) -> Paper {
    let listing = topic.with_variables();
    let questions = listing.loops.ids().map(|id| boxed(Members(id))).collect();
    (listing, questions)
}

pub fn loop_names(listing: &Listing, id: Loop) -> Vec<String> {
    let mut names = block_names(listing, listing.loops[id].header);
    names.push(listing.loop_name(id).text);
    names
}

struct Members(Loop);

impl BlockQuestion for Members {
    fn names(&self, listing: &Listing) -> Vec<String> {
        loop_names(listing, self.0)
    }

    fn pose(&self, scene: &mut Scene) -> Wording {
        // A region would be the answer, and titles such as `inner.body` nearly so.
        scene.figure.regions.clear();
        for card in &mut scene.figure.cards {
            (card.region, card.title) = (None, String::new());
        }
        let header = scene.listing.loops[self.0].header;
        point_at(scene, header);
        let listing = &scene.listing;
        Wording {
            prompt: say!(listing, "Which blocks are in the loop that {header} heads?", header),
            help: say!(
                listing,
                "Take the natural loop of all the back edges to {header}, with its header and any \
                 loops inside it.",
                header
            ),
            hint: say!(
                listing,
                "Walk backwards from {back}, and stop at {header}. The loop is all that you meet.",
                back = listing.loops[self.0].back_edges.to_vec(),
                header
            ),
            placeholder: "Click blocks, or type their names",
            takes_many: true,
        }
    }

    fn wanted(&self, listing: &Listing) -> Vec<Block> {
        listing.function.blocks.keys().filter(|&it| listing.loops.contains(self.0, it)).collect()
    }

    fn why_not(&self, listing: &Listing, block: Block) -> Evidence {
        let header = listing.loops[self.0].header;
        if let Some(Evidence(why, path)) = detour(listing, block, header) {
            let template = "A header dominates its whole loop, but not so {block}: {why}.";
            return Evidence(say!(listing, template, block, why), path);
        }
        let template = "{block} is past the loop: no path from it goes back to {header} without \
                        entering the loop anew.";
        Evidence(say!(listing, template, block, header), Vec::new())
    }

    fn why(&self, listing: &Listing, block: Block) -> Evidence {
        let (f, header) = (&listing.function, listing.loops[self.0].header);
        if block == header {
            let template = "{header} is missing: a header is part of its loop.";
            return Evidence(say!(listing, template, header), Vec::new());
        }
        let way = |from, to: Block| {
            let is_inside = |block| listing.loops.contains(self.0, block);
            shortest_path(f, from, |edge: Edge| f[edge].to == to, is_inside).unwrap_or_default()
        };
        let edges = [way(header, block), way(block, header)].concat();
        let template = "{block} is missing: it lies on the trip {path}.";
        Evidence(say!(listing, template, block, path = Path(header, &edges)), edges)
    }

    fn moral(&self, listing: &Listing) -> Prose {
        let data = &listing.loops[self.0];
        say!(
            listing,
            "They are {header}, and all that can reach a back edge ({back}) without passing it.",
            header = data.header,
            back = data.back_edges.to_vec()
        )
    }
}
