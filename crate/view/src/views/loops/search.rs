//! The depth-first search: the numbers of the blocks, and the kinds of edge.

use std::iter::successors;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::DepthFirst;
use phiscope_analysis::depth_first::{EdgeClass, Event};
use phiscope_figure::{Card, Glyph, Mark};
use phiscope_ir::{Block, Edge};

use crate::lesson::{Chapter, History, Moment, edge_key};
use crate::listing::Listing;
use crate::page::{Content, Prose};
use crate::panels::{Algorithm, chips, facts, section};
use crate::prose::say;

const ALGORITHM: Algorithm = Algorithm {
    credit: "Tarjan, 1972",
    lines: &[
        "search(b):",
        "  pre(b) = the next number",
        "  for each edge b → c:",
        "    if c is new: tree; search(c)",
        "    else if c is open: retreating",
        "    else if pre(c) > pre(b): forward",
        "    else: cross",
        "  post(b) = the next number",
    ],
};

/// Step 0 is at the entry, and each later one an event.
pub struct Search {
    events: Vec<Event>,
    /// A block's preorder number, and then its postorder number.
    numbers: History<Block, usize>,
    parents: SecondaryMap<Block, Option<Block>>,
    regions: usize,
}

impl Search {
    pub fn new(listing: &Listing, regions: usize) -> Search {
        let f = &listing.function;
        let (mut events, mut numbers, mut parents) =
            (Vec::new(), History::default(), SecondaryMap::new());
        let (mut opened, mut closed) = (1, 0);
        numbers.record(Block::ENTRY, 0, opened);
        DepthFirst::traced(f, |event| {
            events.push(event);
            match event {
                Event::Followed(edge, EdgeClass::Tree) => {
                    opened += 1;
                    numbers.record(f[edge].to, events.len(), opened);
                    parents[f[edge].to] = Some(f[edge].from);
                }
                Event::Finished(block) => {
                    closed += 1;
                    numbers.record(block, events.len(), closed);
                }
                Event::Followed(..) => {}
            }
        });
        Search { events, numbers, parents, regions }
    }

    fn followed(&self, step: usize) -> impl Iterator<Item = (Edge, EdgeClass)> {
        self.events[..step].iter().filter_map(|&event| match event {
            Event::Followed(edge, class) => Some((edge, class)),
            Event::Finished(_) => None,
        })
    }

    /// The sentence, the line of the algorithm, and the block that the search is in.
    fn tell(&self, listing: &Listing, step: usize) -> (Prose, u32, Block) {
        let number = |block| self.numbers.at(block, step).copied();
        match self.events[..step].last() {
            None => {
                let template = "Every cycle has an edge that a depth-first search finds leading back \
                                up its own path. The search starts at {entry}, number 1.";
                (say!(listing, template, entry = Block::ENTRY), 2, Block::ENTRY)
            }
            Some(&Event::Finished(block)) => {
                let template = "{block} has no edge left to follow, so the search closes it, with \
                                postorder number {number}.";
                (say!(listing, template, block, number = number(block)), 8, block)
            }
            Some(&Event::Followed(edge, class)) => {
                let ends = listing.function[edge];
                let (template, line) = match class {
                    EdgeClass::Tree => (
                        "{to} is new, so {edge} is a *tree edge*. The search goes on from there, with preorder number {number}.",
                        4,
                    ),
                    EdgeClass::Retreating => (
                        "{to} is still open, on the path that led here, so {edge} closes a cycle: it is a *retreating edge*.",
                        5,
                    ),
                    EdgeClass::Forward => (
                        "{to} was found and closed below {from}, so {edge} is only a short cut: a *forward edge*.",
                        6,
                    ),
                    EdgeClass::Cross => (
                        "{to} was closed before the search found {from}, so {edge} leads into another subtree: a *cross edge*.",
                        7,
                    ),
                };
                let (from, to) = (ends.from, ends.to);
                let sentence = say!(listing, template, edge, from, to, number = number(to));
                (sentence, line, if class == EdgeClass::Tree { to } else { from })
            }
        }
    }

    fn kinds(&self, listing: &Listing, step: usize) -> Content {
        use EdgeClass::*;
        let kinds =
            [("Tree", Tree), ("Retreating", Retreating), ("Forward", Forward), ("Cross", Cross)];
        facts(kinds.map(|(label, kind)| {
            let edges: Vec<Edge> =
                self.followed(step).filter(|it| it.1 == kind).map(|it| it.0).collect();
            (label, say!(listing, "{edges}", edges))
        }))
    }
}

impl Chapter for Search {
    fn title(&self) -> &'static str {
        "Depth-first search"
    }

    fn steps(&self) -> usize {
        1 + self.events.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        match self.events[..step].last() {
            None => "search".into(),
            Some(&Event::Followed(edge, _)) => format!("follow/{}", edge_key(listing, edge)),
            Some(&Event::Finished(block)) => {
                format!("close/{}", listing.function.block_name(block))
            }
        }
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::MarkedCard(Mark::Marked), "Open: on the search’s path"),
            (Glyph::MarkedEdge(Mark::Marked), "Tree edge"),
            (Glyph::MarkedEdge(Mark::Contrasted), "Retreating edge"),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let f = &listing.function;
        let (sentence, line, current) = self.tell(listing, step);
        let mut path: Vec<Block> =
            successors(Some(current), |&block| self.parents[block]).collect();
        path.reverse();
        let unseen = f.blocks.keys().filter(|&block| self.numbers.count(block, step) == 0);
        let blocks = (unseen.map(|block| (block, Mark::Dimmed)))
            .chain(path.iter().map(|&block| (block, Mark::Marked)))
            .chain([(current, Mark::Current)]);
        let seen = self.followed(step).map(|(edge, class)| match class {
            EdgeClass::Tree => (edge, Mark::Marked),
            EdgeClass::Retreating => (edge, Mark::Contrasted),
            _ => (edge, Mark::None),
        });
        let newest = match self.events[..step].last() {
            Some(&Event::Followed(edge, _)) => Some((edge, Mark::Current)),
            _ => None,
        };
        Moment {
            sentence,
            sections: vec![
                section(
                    "Open blocks",
                    "the path from the entry",
                    [chips(listing, &path, path.len())],
                ),
                section("Kinds of edge", "", [self.kinds(listing, step)]),
                ALGORITHM.at(line, Prose::new()),
            ],
            blocks: blocks.collect(),
            edges: f
                .edges
                .keys()
                .map(|edge| (edge, Mark::Dimmed))
                .chain(seen)
                .chain(newest)
                .collect(),
            hidden_regions: (0..self.regions).collect(),
            ..Moment::default()
        }
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.numbers.count(block, step)
    }

    fn redraw(&self, _: &Listing, block: Block, step: usize, card: &mut Card) {
        let numbers = ["pre", "post"].iter().zip(self.numbers.so_far(block, step));
        let numbers: Vec<_> = numbers.map(|(order, number)| format!("{order} {number}")).collect();
        card.detail = numbers.join(", ");
    }
}
