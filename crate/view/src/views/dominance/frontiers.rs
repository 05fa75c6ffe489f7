//! Each member of a frontier, with the edge that puts it there. Backwards, that is control
//! dependence.

use std::rc::Rc;

use phiscope_analysis::Frontiers;
use phiscope_analysis::frontiers::Event;
use phiscope_figure::{Card, Glyph, Mark, NodeState};
use phiscope_ir::Block;

use super::Dominance;
use crate::lesson::{Chapter, History, Moment};
use crate::listing::Listing;
use crate::page::Prose;
use crate::panels::{Algorithm, section, table};
use crate::prose::{Fresh, Set, say, to_text};
use crate::scene::Scene;

const FORWARD: Algorithm = Algorithm {
    credit: "Cooper, Harvey and Kennedy, 2001",
    lines: &[
        "for each edge p → j:",
        "  b = p",
        "  while b ≠ idom(j):",
        "    add j to DF(b)",
        "    b = idom(b)",
    ],
};
const BACKWARD: Algorithm = Algorithm {
    credit: "Ferrante et al., 1987",
    lines: &[
        "for each edge a → s:",
        "  b = s",
        "  while b ≠ ipdom(a):",
        "    b depends on a",
        "    b = ipdom(b)",
    ],
};

/// Step 0 gives the definition, and each later one an event.
pub struct FrontierSteps {
    dominance: Rc<Dominance>,
    events: Vec<Event>,
    members: History<Block, Block>,
}

impl FrontierSteps {
    pub fn add_to(scene: &mut Scene, dominance: Rc<Dominance>) {
        if !dominance.frontiers.is_listed() {
            return scene.decline(
                "The frontiers of this graph have too many members to add one at a time, so each \
                 is worked out when it is needed.",
            );
        }
        let graph = dominance.graph(&scene.listing);
        let (mut events, mut members) = (Vec::new(), History::default());
        Frontiers::traced(graph, &dominance.tree, |event| {
            events.push(event);
            members.record(event.block, events.len(), graph[event.edge].to);
        });
        scene.add(FrontierSteps { dominance, events, members });
    }

    fn frontier(&self, listing: &Listing, node: Block, step: usize) -> Prose {
        let members =
            Set::of(self.members.so_far(node, step), |&it| self.dominance.name(listing, it));
        say!(listing, "{members}", members)
    }

    fn definition(&self) -> &'static str {
        match self.events.is_empty() {
            true => self.dominance.either(
                "A block’s frontier is where its dominance ends. No two paths meet in this \
                 function, so every frontier is empty.",
                "A block depends on a branch that decides whether it runs. No branch here decides \
                 that for any block.",
            ),
            false => self.dominance.either(
                "A block’s frontier is where its dominance ends: the first blocks after it that it \
                 does not strictly dominate. Only edges into joins can lead there.",
                "A block is control dependent on a branch if one edge of the branch makes it \
                 certain to run and another does not. That is its frontier in the reversed graph.",
            ),
        }
    }

    fn added(&self, listing: &Listing, Event { block: node, edge }: Event) -> Moment {
        let d = &self.dominance;
        let ends = d.graph(listing)[edge];
        let [block, from, join] = [node, ends.from, ends.to].map(|it| d.block(it).unwrap());
        let forward = if block == join && block == from {
            "The edge {edge} leads straight back, and no block strictly dominates itself, so \
             {new} is in its own frontier."
        } else if block == join {
            "{block} dominates {from}, whose edge leads back to {block}. No block strictly \
             dominates itself, so {new} is in its own frontier."
        } else if block == from {
            "The edge {edge} leads to a block that can also be reached without {block}, so {new} \
             joins the frontier of {block}."
        } else {
            "{block} dominates {from} but not its successor {join}, so the edge {edge} puts {new} \
             in the frontier of {block} too."
        };
        let backward = if d.endless().contains(&join) {
            "We count {join} as a way out of its endless cycle. Only by that convention does the \
             edge {edge} make {block} depend on {new}."
        } else if block == join {
            "Once {block} takes the edge {edge} it is certain to run again, and otherwise not, so \
             {new} depends on itself."
        } else {
            "The edge {edge} makes {block} certain to run, but another edge of {join} can avoid \
             it, so {block} depends on {new}."
        };
        let edge = d.edge(edge).unwrap();
        let region = d.marks(d.dominated_by(node), Mark::Marked);
        Moment {
            sentence: say!(
                listing,
                d.either(forward, backward),
                block,
                from,
                join,
                edge,
                new = Fresh(join)
            ),
            blocks: region.chain([(join, Mark::Contrasted), (block, Mark::Current)]).collect(),
            edges: vec![(edge, Mark::Contrasted)],
            ..Moment::default()
        }
    }
}

impl Chapter for FrontierSteps {
    fn title(&self) -> &'static str {
        self.dominance.either("Dominance frontiers", "Control dependence")
    }

    fn steps(&self) -> usize {
        1 + self.events.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let d = &self.dominance;
        let Some(event) = step.checked_sub(1).map(|index| self.events[index]) else {
            return "frontiers".into();
        };
        let join = d.graph(listing)[event.edge].to;
        format!("frontier/{}/{}", d.id(listing, event.block), d.id(listing, join))
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        self.dominance.legend()
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let d = &self.dominance;
        let event = step.checked_sub(1).map(|index| self.events[index]);
        let definition =
            || Moment { sentence: say!(listing, self.definition()), ..Moment::default() };
        let mut moment = event.map_or_else(definition, |event| self.added(listing, event));
        let current = event.map(|event| event.block);
        let bindings = event.map(|Event { block, edge }| {
            let template =
                d.either("`p → j` is {edge}, `b` is {b}", "`a → s` is {edge}, `b` is {b}");
            say!(listing, template, edge = d.edge(edge), b = d.name(listing, block))
        });
        let cells = |node| [d.name(listing, node), self.frontier(listing, node, step)];
        let head = ["Block", d.either("Frontier", "Depends on")];
        let tree = d.diagram(listing, current, |_| NodeState::Done);
        moment.sections = vec![
            section(d.either("Dominator tree", "Post-dominator tree"), d.scope(""), [tree]),
            d.either(FORWARD, BACKWARD)
                .at(if step == 0 { 1 } else { 4 }, bindings.unwrap_or_default()),
            section("So far", "", [table(head, &d.nodes[d.either(0, 1)..], current, cells)]),
        ];
        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.members.count(self.dominance.node(block), step)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        let node = self.dominance.node(block);
        if self.dominance.tree.is_reachable(node) {
            let label = self.dominance.either("DF", "CD");
            card.detail = match self.members.count(node, step) {
                0..=3 => format!("{label} {}", to_text(&self.frontier(listing, node, step))),
                count => format!("{label} of {count} blocks"),
            };
        }
    }
}
