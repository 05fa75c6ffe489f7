//! Questions that are answered by blocks: clicked, or typed in any order.

use cranelift_entity::EntityRef;
use phiscope_figure::{Glyph, Mark, Room};
use phiscope_ir::{Block, Edge};

use super::question::{Question, Wording, answer_pick, reply, unreadable};
use crate::listing::{Listing, shorten};
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{Count, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;

/// The page splits an answer at these too.
const SEPARATORS: [char; 7] = [' ', ',', ';', '{', '}', '[', ']'];
/// The longest of the words that a strip can get.
const PICKED: &str = "your pick";

pub trait BlockQuestion {
    fn names(&self, listing: &Listing) -> Vec<String>;

    fn pose(&self, scene: &mut Scene) -> Wording;

    /// The blocks of the answer, in source order.
    fn wanted(&self, listing: &Listing) -> Vec<Block>;

    /// Those that an answer may have besides.
    fn tolerated(&self) -> &[Block] {
        &[]
    }

    /// Why a reachable block is not in the answer.
    fn why_not(&self, listing: &Listing, block: Block) -> Evidence;

    fn why(&self, listing: &Listing, block: Block) -> Evidence;

    /// What to say once the answer is known.
    fn moral(&self, listing: &Listing) -> Prose;
}

/// A reason, and the path that it speaks of.
pub struct Evidence(pub Prose, pub Vec<Edge>);

pub struct Blocks(Box<dyn BlockQuestion>);

pub fn boxed(question: impl BlockQuestion + 'static) -> Box<dyn Question> {
    Box::new(Blocks(Box::new(question)))
}

pub fn block_names(listing: &Listing, block: Block) -> Vec<String> {
    vec![listing.function.block_name(block).into(), listing.label(block)]
}

/// What stands for `block` in an answer.
fn word(listing: &Listing, block: Block) -> String {
    let label = listing.label(block);
    let is_whole = !label.contains(SEPARATORS) && !label.contains('…');
    if is_whole { label } else { format!("#{}", block.index()) }
}

/// By its label or its name in the source, and failing that in any case or by its number alone.
fn named(listing: &Listing, typed: &str) -> Option<Block> {
    let (f, bare) = (&listing.function, typed.trim_start_matches(['%', '.']));
    let numbered = format!("B{bare}");
    let tests: [&dyn Fn(Block) -> bool; 4] = [
        &|block| word(listing, block) == typed,
        &|block| f.block_name(block) == bare,
        &|block| listing.label(block).eq_ignore_ascii_case(bare),
        &|block| listing.label(block) == numbered,
    ];
    tests.iter().find_map(|test| f.blocks.keys().find(|&block| test(block)))
}

/// Each word of the answer, with its block if it names one.
fn read<'a>(listing: &Listing, answer: &'a str) -> Vec<(&'a str, Option<Block>)> {
    const FILLERS: [&str; 5] = ["and", "none", "nothing", "empty", "∅"];
    let words = answer.split(SEPARATORS).filter(|word| !word.is_empty());
    let words = words.take(2 * listing.function.blocks.len()).map(|it| (it, named(listing, it)));
    words.filter(|it| it.1.is_some() || !FILLERS.contains(&&*it.0.to_ascii_lowercase())).collect()
}

fn set(listing: &Listing, blocks: &[Block]) -> Prose {
    let words = Vec::from_iter(blocks.iter().map(|&block| word(listing, block)));
    plain(if words.is_empty() { "none".into() } else { words.join(", ") })
}

fn tick(scene: &mut Scene, block: Block, detail: &str) {
    let card = &mut scene.figure.cards[block.index()];
    (card.tick, card.mark, card.detail) = (Some(true), Mark::Marked, detail.into());
}

/// Draws the path, and gives the words.
pub fn present(scene: &mut Scene, Evidence(text, path): Evidence) -> Prose {
    path.iter().for_each(|edge| scene.figure.edges[edge.index()].mark = Mark::Contrasted);
    if !path.is_empty() {
        scene.explain(Glyph::MarkedEdge(Mark::Contrasted), "The path that shows why");
    }
    text
}

impl Question for Blocks {
    fn names(&self, listing: &Listing) -> Vec<String> {
        self.0.names(listing)
    }

    fn pose(&self, scene: &mut Scene, answer: &str) -> Wording {
        for (block, card) in scene.listing.function.blocks.keys().zip(&mut scene.figure.cards) {
            (card.tick, card.pick) = (Some(false), answer_pick(&word(&scene.listing, block)));
            // No card changes its size when it is picked.
            card.room = Room::of(card);
            let detail = std::mem::replace(&mut card.detail, PICKED.into());
            card.room = Room::of(card);
            card.detail = detail;
        }
        let wording = self.0.pose(scene);
        for (typed, block) in read(&scene.listing, answer) {
            let Some(block) = block else { continue };
            tick(scene, block, PICKED);
            // Another click takes out the word that was typed.
            scene.figure.cards[block.index()].pick = answer_pick(typed);
        }
        wording
    }

    fn judge(&self, _: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let (listing, mut given) = (&scene.listing, Vec::new());
        for (typed, block) in read(listing, answer) {
            match block {
                Some(block) => given.extend((!given.contains(&block)).then_some(block)),
                None => return unreadable(format!("No block is called “{}”.", shorten(typed))),
            }
        }
        let wanted = self.0.wanted(listing);
        let is_allowed =
            |block: &Block| wanted.contains(block) || self.0.tolerated().contains(block);
        let extra = Vec::from_iter(given.iter().copied().filter(|block| !is_allowed(block)));
        let mut missing = Vec::from_iter(wanted.iter().copied().filter(|it| !given.contains(it)));
        let (block, detail, evidence) = match (extra.first(), missing.first()) {
            (Some(&block), _) if !listing.dominators.is_reachable(block) => {
                let text = say!(listing, "No path from the entry reaches {block}.", block);
                (block, "not this", Evidence(text, Vec::new()))
            }
            (Some(&block), _) => (block, "not this", self.0.why_not(listing, block)),
            // A stray click on the button should not give a block away.
            (_, Some(_)) if answer.is_empty() => {
                return unreadable("Click a block or type its name. For no block, type “none”.");
            }
            (_, Some(&block)) => (block, "missing", self.0.why(listing, block)),
            _ => return reply(ReplyKind::Right, self.0.moral(listing)),
        };
        missing.retain(|&other| other != block);
        let more = match (extra.len(), missing.len()) {
            (2.., _) => {
                say!(listing, " Look again at {n}.", n = Count(extra.len() - 1, "other pick"))
            }
            (0, count @ 1..) => say!(listing, " Find {n}.", n = Count(count, "other block")),
            _ => Prose::new(),
        };
        let card = &mut scene.figure.cards[block.index()];
        (card.mark, card.detail, scene.focus) = (Mark::Contrasted, detail.into(), Some(block));
        reply(ReplyKind::Wrong, [present(scene, evidence), more].concat())
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        let wanted = self.0.wanted(&scene.listing);
        wanted.iter().for_each(|&block| tick(scene, block, "answer"));
        (set(&scene.listing, &wanted), self.0.moral(&scene.listing))
    }
}
