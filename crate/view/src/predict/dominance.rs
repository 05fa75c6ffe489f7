//! A block's immediate dominator, and its frontier.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use phiscope_analysis::Frontiers;
use phiscope_analysis::paths::path_avoiding;
use phiscope_figure::Mark;
use phiscope_ir::{Block, Edge};

use super::blocks::{BlockQuestion, Evidence, block_names, boxed};
use super::question::{Paper, Wording};
use crate::listing::Listing;
use crate::page::Prose;
use crate::prose::{Path, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;

/// The reachable blocks but the entry, first those that `is_telling`.
fn subjects(listing: &Listing, is_telling: &dyn Fn(Block) -> bool) -> Vec<Block> {
    let blocks = listing.function.blocks.keys().filter(|&it| listing.dominators.idom(it).is_some());
    let (first, rest): (Vec<Block>, Vec<Block>) = blocks.partition(|&block| is_telling(block));
    [first, rest].concat()
}

pub fn idoms(topic: &Topic) -> Paper {
    let listing = topic.with_variables();
    let blocks = subjects(&listing, &|block| listing.function[block].preds.len() > 1);
    (listing, blocks.into_iter().map(|block| boxed(Idom(block))).collect())
}

pub fn frontiers(topic: &Topic) -> Paper {
    let listing = topic.with_variables();
    let frontiers = Rc::new(Frontiers::new(&listing.function, &listing.dominators));
    let blocks = subjects(&listing, &|block| !frontiers.is_empty(block));
    (listing, blocks.into_iter().map(|block| boxed(Frontier(block, frontiers.clone()))).collect())
}

pub fn point_at(scene: &mut Scene, block: Block) {
    scene.figure.cards[block.index()].mark = Mark::Current;
    scene.focus = Some(block);
}

/// Shows that `avoided` does not dominate `goal`, if it does not.
pub fn detour(listing: &Listing, goal: Block, avoided: Block) -> Option<Evidence> {
    let edges = path_avoiding(&listing.function, goal, avoided).filter(|_| goal != avoided)?;
    let template = match goal {
        Block::ENTRY => "{goal} is the entry, and runs before {avoided} does",
        _ => "the path {path} avoids {avoided}",
    };
    let text = say!(listing, template, goal, avoided, path = Path(Block::ENTRY, &edges));
    Some(Evidence(text, edges))
}

/// The edges by which a run can come to `block`.
pub fn arrivals(listing: &Listing, block: Block) -> Vec<Edge> {
    let f = &listing.function;
    let is_reachable = |&edge: &Edge| listing.dominators.is_reachable(f[edge].from);
    f[block].preds.iter().copied().filter(is_reachable).collect()
}

/// An edge into `join` from a block that `block` dominates.
fn dominated_arrival(listing: &Listing, block: Block, join: Block) -> Option<Edge> {
    let is_dominated =
        |&edge: &Edge| listing.dominators.dominates(block, listing.function[edge].from);
    arrivals(listing, join).into_iter().find(is_dominated)
}

/// Why `join` is in the frontier of `block`.
pub fn in_frontier(listing: &Listing, block: Block, join: Block) -> Evidence {
    let from = dominated_arrival(listing, block, join).map(|edge| listing.function[edge].from);
    let start = match from == Some(block) {
        true => say!(listing, "An edge leads from {block} to {join}", block, join),
        false => {
            say!(listing, "{block} dominates {from}, which leads to {join}", block, from, join)
        }
    };
    let Some(Evidence(why, path)) = detour(listing, join, block) else {
        let text = say!(listing, "{start}, and no block strictly dominates itself.", start);
        return Evidence(text, Vec::new());
    };
    let template = "{start}, but {block} does not dominate {join}: {why}.";
    Evidence(say!(listing, template, start, block, join, why), path)
}

struct Idom(Block);

impl BlockQuestion for Idom {
    fn names(&self, listing: &Listing) -> Vec<String> {
        block_names(listing, self.0)
    }

    fn pose(&self, scene: &mut Scene) -> Wording {
        point_at(scene, self.0);
        let (listing, block) = (&scene.listing, self.0);
        Wording {
            prompt: say!(listing, "Which block is the immediate dominator of {block}?", block),
            help: say!(
                listing,
                "It is the last block before {block} that every path from the entry must pass.",
                block
            ),
            hint: say!(
                listing,
                "Cover a block with your finger. If {block} can still be reached, that block does \
                 not dominate it.",
                block
            ),
            placeholder: "Click a block, or type its name",
            takes_many: false,
        }
    }

    fn wanted(&self, listing: &Listing) -> Vec<Block> {
        Vec::from_iter(listing.dominators.idom(self.0))
    }

    fn why_not(&self, listing: &Listing, chosen: Block) -> Evidence {
        let block = self.0;
        if let Some(Evidence(why, path)) = detour(listing, block, chosen) {
            let template = "{chosen} does not dominate {block}: {why}.";
            return Evidence(say!(listing, template, chosen, block, why), path);
        }
        let template = match chosen == block {
            true => "{block} dominates itself, but its immediate dominator is another block.",
            false => {
                "{chosen} dominates {block}, but a closer block does too: one lies on every path \
                 from {chosen} to {block}."
            }
        };
        Evidence(say!(listing, template, chosen, block), Vec::new())
    }

    fn why(&self, listing: &Listing, _: Block) -> Evidence {
        Evidence(self.moral(listing), Vec::new())
    }

    fn moral(&self, listing: &Listing) -> Prose {
        say!(
            listing,
            "Every path to {block} passes {idom}, and no other block lies on all the ways from there.",
            block = self.0,
            idom = listing.dominators.idom(self.0)
        )
    }
}

struct Frontier(Block, Rc<Frontiers>);

impl BlockQuestion for Frontier {
    fn names(&self, listing: &Listing) -> Vec<String> {
        block_names(listing, self.0)
    }

    fn pose(&self, scene: &mut Scene) -> Wording {
        point_at(scene, self.0);
        let (listing, block) = (&scene.listing, self.0);
        Wording {
            prompt: say!(listing, "Which blocks are in the dominance frontier of {block}?", block),
            help: say!(
                listing,
                "{block} dominates a predecessor of each, but does not strictly dominate the block \
                 itself. There may be none.",
                block
            ),
            hint: say!(
                listing,
                "First find all that {block} dominates, itself included. Then follow each edge that \
                 leaves those blocks, or goes back to {block}.",
                block
            ),
            placeholder: "Click blocks, or type their names",
            takes_many: true,
        }
    }

    fn wanted(&self, _: &Listing) -> Vec<Block> {
        self.1.of(self.0).to_vec()
    }

    fn why_not(&self, listing: &Listing, chosen: Block) -> Evidence {
        let block = self.0;
        if chosen != block && listing.dominators.dominates(block, chosen) {
            let template = "{block} strictly dominates {chosen}: every path there passes {block}. \
                            The frontier is where that ends.";
            return Evidence(say!(listing, template, block, chosen), Vec::new());
        }
        let from = arrivals(listing, chosen).first().map(|&edge| listing.function[edge].from);
        let Some(Evidence(why, path)) = from.and_then(|from| detour(listing, from, block)) else {
            return Evidence(say!(listing, "No edge leads to {chosen}.", chosen), Vec::new());
        };
        let template = "{block} dominates no predecessor of {chosen}. Take {from}: {why}.";
        Evidence(say!(listing, template, block, chosen, from, why), path)
    }

    fn why(&self, listing: &Listing, join: Block) -> Evidence {
        let Evidence(why, path) = in_frontier(listing, self.0, join);
        Evidence(say!(listing, "{join} is missing. {why}", join, why), path)
    }

    fn moral(&self, listing: &Listing) -> Prose {
        let joins = self.1.of(self.0);
        let edges =
            Vec::from_iter(joins.iter().filter_map(|&it| dominated_arrival(listing, self.0, it)));
        match edges.is_empty() {
            true => plain("No edge leaves the blocks that it dominates, or goes back to it."),
            false => say!(listing, "Its strict dominance ends along {edges}.", edges),
        }
    }
}
