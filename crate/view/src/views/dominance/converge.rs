//! Immediate dominators as they converge.

use std::iter::successors;
use std::rc::Rc;

use phiscope_analysis::Dominators;
use phiscope_analysis::dominators::Event;
use phiscope_figure::{Card, Glyph, Mark, NodeState};
use phiscope_ir::Block;

use super::Dominance;
use crate::lesson::{Chapter, History, Moment};
use crate::listing::Listing;
use crate::page::{Prose, Section};
use crate::panels::{Algorithm, section, table};
use crate::prose::{Fresh, Set, muted, plain, say, to_text};

const CREDIT: &str = "Cooper, Harvey and Kennedy, 2001";
const FORWARD: Algorithm = Algorithm {
    credit: CREDIT,
    lines: &[
        "the entry is the root of the tree",
        "repeat:",
        "  for each b in reverse postorder:",
        "    P = b’s predecessors in the tree",
        "    idom(b) = where P’s paths up meet",
        "until nothing changes",
    ],
};
const BACKWARD: Algorithm = Algorithm {
    credit: CREDIT,
    lines: &[
        "the exit is the root of the tree",
        "repeat:",
        "  for each b, from the exit back:",
        "    S = b’s successors in the tree",
        "    ipdom(b) = where S’s paths up meet",
        "until nothing changes",
    ],
};

pub struct Converge {
    dominance: Rc<Dominance>,
    /// Each with the number of its sweep.
    steps: Vec<(usize, Step)>,
    idoms: History<Block, Block>,
}

#[derive(Clone, Copy)]
enum Step {
    Start,
    Sweep,
    Changed(Block),
}

impl Converge {
    pub fn new(listing: &Listing, dominance: Rc<Dominance>) -> Option<Converge> {
        let (mut steps, mut idoms, mut sweep) = (Vec::new(), History::default(), 0);
        Dominators::traced(dominance.graph(listing), |event| match event {
            Event::Swept => {
                sweep += 1;
                steps.push((sweep, if sweep == 1 { Step::Start } else { Step::Sweep }));
            }
            Event::Met { block, idom, changed: true } => {
                idoms.record(block, steps.len(), idom);
                steps.push((sweep, Step::Changed(block)));
            }
            Event::Met { .. } => {}
        })?;
        Some(Converge { dominance, steps, idoms })
    }

    fn idom(&self, node: Block, step: usize) -> Option<Block> {
        self.idoms.at(node, step).copied()
    }

    fn is_in_tree(&self, node: Block, step: usize) -> bool {
        node == Block::ENTRY || self.idom(node, step).is_some()
    }

    fn ancestors(&self, node: Block, step: usize) -> impl Iterator<Item = Block> {
        successors(Some(node), move |&node| self.idom(node, step))
    }

    fn changed(&self, listing: &Listing, node: Block, step: usize) -> Moment {
        let (d, graph) = (&self.dominance, self.dominance.graph(listing));
        let mut preds: Vec<Block> =
            graph.predecessors(node).filter(|&it| d.tree.is_reachable(it)).collect();
        preds.sort_unstable();
        preds.dedup();
        let (known, later): (Vec<Block>, Vec<Block>) =
            preds.iter().partition(|&&pred| self.is_in_tree(pred, step - 1));
        let (old, new) = (self.idom(node, step - 1), self.idom(node, step).unwrap());
        let block = d.block(node).unwrap();
        let template = match (old, known.len(), later.len()) {
            _ if d.endless().contains(&block) => {
                "No edge leaves the cycle of {block}, so we count it as an end of the function, with the {new} as its immediate post-dominator."
            }
            _ if listing.function[block].succs.is_empty() && d.block(new).is_none() => {
                "{block} ends the function, so its immediate post-dominator is the {new}."
            }
            (Some(_), ..) => {
                "The tree has changed since {block}’s last turn. The paths up from {known} now first \
                 meet at {new}, which replaces {old}."
            }
            (None, 1, 0) if graph.predecessors(node).any(|pred| !d.tree.is_reachable(pred)) => {
                "Of {block}’s predecessors only {new} can be reached, so that is its immediate dominator."
            }
            (None, 1, 0) => {
                "{block} has one {neighbour}, so every path {way} passes {new}: that is its \
                 immediate {dominator}."
            }
            (None, 1, _) => {
                "Of {block}’s {neighbour}s only {new} is in the tree so far, so that is the first \
                 guess. The next sweep will check it against {later}."
            }
            (None, _, 0) => {
                "The paths up the tree from {block}’s {neighbour}s {known} first meet at {new}, the \
                 nearest block that {dominates} them all."
            }
            (None, ..) => {
                "The paths up the tree from {known} first meet at {new}, so that is the guess for \
                 {block}. The next sweep will check it against {later}."
            }
        };
        let sentence = say!(
            listing,
            template,
            block,
            new = Fresh(d.name(listing, new)),
            old = old.map(|old| d.name(listing, old)),
            known = d.names(listing, known.iter().copied()),
            later = d.names(listing, later),
            neighbour = d.either("predecessor", "successor"),
            way = d.either("to it", "from it"),
            dominator = d.either("dominator", "post-dominator"),
            dominates = d.either("dominates", "post-dominates"),
        );
        let arrivals =
            graph[node].preds.iter().filter(|&&e| self.is_in_tree(graph[e].from, step - 1));
        Moment {
            sentence,
            blocks: d.marks([new], Mark::Marked).chain([(block, Mark::Current)]).collect(),
            edges: arrivals.filter_map(|&edge| Some((d.edge(edge)?, Mark::Marked))).collect(),
            ..Moment::default()
        }
    }

    fn sections(&self, listing: &Listing, current: Option<Block>, step: usize) -> Vec<Section> {
        let d = &self.dominance;
        let cells = |node| {
            let [idom, all]: [Prose; 2] = match self.is_in_tree(node, step) {
                true => [
                    self.idom(node, step).map_or(plain("–"), |idom| d.name(listing, idom)),
                    say!(
                        listing,
                        "{all}",
                        all = Set::of(self.ancestors(node, step), |it| d.name(listing, it))
                    ),
                ],
                false => [muted(plain("?")), muted(plain("every block"))],
            };
            [d.name(listing, node), idom, all]
        };
        let head = d.either(["Block", "idom", "Dominators"], ["Block", "ipdom", "Post-dominators"]);
        let sweep = format!("sweep {}", self.steps[step].0);
        let order = d.tree.order();
        let mut sections = vec![section("So far", &sweep, [table(head, order, current, cells)])];
        if d.is_small() {
            let nodes: Vec<Block> =
                d.nodes.iter().copied().filter(|&it| self.is_in_tree(it, step)).collect();
            let state =
                |node| if Some(node) == current { NodeState::Current } else { NodeState::Done };
            sections.push(section(
                "The tree so far",
                "",
                [d.draw(listing, &nodes, |it| self.idom(it, step), state)],
            ));
        }
        sections
    }
}

impl Chapter for Converge {
    fn title(&self) -> &'static str {
        self.dominance.either("Dominators", "Post-dominators")
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        match self.steps[step] {
            (sweep, Step::Changed(node)) => {
                format!("idom/{sweep}/{}", self.dominance.id(listing, node))
            }
            (sweep, _) => format!("sweep/{sweep}"),
        }
    }

    fn ticks(&self, _: &Listing) -> Vec<(usize, String)> {
        let sweeps = self.steps.iter().enumerate().filter(|(_, it)| matches!(it.1, Step::Sweep));
        sweeps.map(|(step, (sweep, _))| (step, format!("Sweep {sweep}"))).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::MarkedCard(Mark::Current), "The block whose turn it is"),
            (
                Glyph::MarkedCard(Mark::Marked),
                self.dominance.either("Its immediate dominator", "Its immediate post-dominator"),
            ),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (d, (sweep, kind)) = (&self.dominance, self.steps[step]);
        let told =
            |template| Moment { sentence: say!(listing, template, sweep), ..Moment::default() };
        let (mut moment, line, current) = match kind {
            Step::Start => {
                let template = d.either(
                    "At first only the entry is known: it is the root. Each sweep takes the blocks in \
                     reverse postorder, so that some predecessor always comes first.",
                    "Post-dominators are the dominators of the graph with its edges turned round. \
                     Its root is one Exit, which follows every block that ends the function.",
                );
                (told(template), 1, Some(Block::ENTRY))
            }
            Step::Sweep if step + 1 == self.steps.len() => {
                let template = "Sweep {sweep} goes over every block again and changes nothing, so \
                                the guesses have converged and the tree is final.";
                (told(template), 6, None)
            }
            Step::Sweep => {
                let template = "The last sweep changed the tree, so sweep {sweep} checks each guess \
                                again. We stop only at the blocks that change.";
                (told(template), 2, None)
            }
            Step::Changed(node) => (self.changed(listing, node, step), 5, Some(node)),
        };
        moment.sections = self.sections(listing, current, step);
        let bindings = current
            .filter(|_| line == 5)
            .map(|b| say!(listing, "`b` is {b}", b = d.name(listing, b)));
        moment
            .sections
            .insert(1, d.either(FORWARD, BACKWARD).at(line, bindings.unwrap_or_default()));
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.idoms.count(self.dominance.node(block), step)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        let d = &self.dominance;
        if d.tree.is_reachable(d.node(block)) {
            let idom = self.idom(d.node(block), step).map(|idom| to_text(&d.name(listing, idom)));
            card.detail =
                idom.map_or(String::new(), |it| format!("{} {it}", d.either("idom", "ipdom")));
        }
    }
}
