//! Phi placement, one turn of the worklist at a time.

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_figure::{Card, Glyph, Mark};
use phiscope_ir::{Block, Value, Variable};
use phiscope_transform::Flavor;
use phiscope_transform::ssa::Event;

use super::{Flavors, reveal};
use crate::lesson::{Chapter, History, Moment};
use crate::listing::Listing;
use crate::page::{Prose, Section};
use crate::panels::{Algorithm, chips, section, table};
use crate::prose::{Fresh, Set, plain, say};
use crate::views::dominance::Dominance;

pub struct Placement {
    dominance: Rc<Dominance>,
    flavors: Rc<Flavors>,
    steps: Vec<Step>,
    /// Every block that is ever on a worklist, in order.
    queue: Vec<Block>,
    phis: History<Block, Value>,
    /// Pis are placed before, and so stand on the cards from the first step.
    has_pis: bool,
}

struct Step {
    variable: Variable,
    /// The block that leaves the worklist. None if the variable is skipped.
    taken: Option<Block>,
    /// The members of its frontier that are new for the variable, each with its phi unless pruned.
    reached: Vec<(Block, Option<Value>)>,
    /// The worklist after this step, in `queue`, and how many of it this step added.
    waiting: Range<usize>,
    added: usize,
}

impl Placement {
    pub fn new(
        listing: &Listing,
        events: &[Event],
        dominance: Rc<Dominance>,
        flavors: Rc<Flavors>,
    ) -> Placement {
        let (mut steps, mut queue, mut phis) = (Vec::<Step>::new(), Vec::new(), History::default());
        let (mut head, mut listed) = (0, SecondaryMap::<Block, Option<Variable>>::new());
        let step = |variable, taken, waiting| Step {
            variable,
            taken,
            reached: Vec::new(),
            waiting,
            added: 0,
        };
        for &event in events {
            match event {
                Event::Listed { variable, block } => {
                    listed[block] = Some(variable);
                    queue.push(block);
                }
                Event::Skipped(variable) if head < queue.len() => {
                    head = queue.len();
                    steps.push(step(variable, None, head..head));
                }
                Event::Taken { variable, block } => {
                    head += 1;
                    steps.push(step(variable, Some(block), head..queue.len()));
                }
                Event::Reached { variable, block, phi } => {
                    phi.into_iter().for_each(|phi| phis.record(block, steps.len() - 1, phi));
                    let step = steps.last_mut().expect("a block was taken");
                    step.reached.push((block, phi));
                    if listed[block].replace(variable) != Some(variable) {
                        queue.push(block);
                        (step.waiting.end, step.added) = (queue.len(), step.added + 1);
                    }
                }
                _ => {}
            }
        }
        let has_pis = listing.added.placed().next().is_some();
        Placement { dominance, flavors, steps, queue, phis, has_pis }
    }

    pub fn variable(&self, step: usize) -> Variable {
        self.steps[step].variable
    }

    fn algorithm(&self) -> Algorithm {
        macro_rules! lines {
            ($variables:literal, $place:literal) => {
                &[
                    $variables,
                    "  W = the blocks that assign v",
                    "  while W is not empty:",
                    "    take b from W",
                    "    for each j in DF(b), once per v:",
                    $place,
                    "      add j to W, unless it was there",
                ]
            };
        }
        let (credit, lines): (_, &[_]) = match self.flavors.shown {
            Flavor::Minimal => {
                ("Cytron et al., 1991", lines!("for each variable v:", "      put a φ for v in j"))
            }
            Flavor::SemiPruned => (
                "Briggs et al., 1998",
                lines!("for each v that crosses blocks:", "      put a φ for v in j"),
            ),
            Flavor::Pruned => (
                "Choi et al., 1991",
                lines!("for each v that crosses blocks:", "      if v is live in j: put a φ"),
            ),
        };
        Algorithm { credit, lines }
    }

    fn tell(&self, listing: &Listing, step: &Step) -> (Prose, u32) {
        let variable = step.variable;
        let Some(block) = step.taken else {
            let template = "No block reads {variable} before assigning it, so its value never \
                            crosses from one block to another and it needs no φ.";
            return (say!(listing, template, variable), 1);
        };
        let sites = |is_placed| -> Vec<Block> {
            step.reached.iter().filter(|it| it.1.is_some() == is_placed).map(|it| it.0).collect()
        };
        let (placed, dead, frontier) =
            (sites(true), sites(false), self.dominance.frontiers.of(block));
        let (template, line) = match (placed.len(), dead.len()) {
            _ if frontier.is_empty() => (
                "{block} has an empty frontier: no later block can be reached without it, so what it assigns to {variable} calls for no φ by itself.",
                4,
            ),
            (0, 0) => (
                "The frontier of {block}, {frontier}, has already been looked at for {variable}, and a block needs at most one φ for it.",
                5,
            ),
            (_, 0) => (
                "Two values of {variable} can meet in {placed}, in the frontier of {block}, so a {phi} goes there.",
                6,
            ),
            (0, _) => (
                "Two values of {variable} can meet in {dead}, but no path from there reads it before assigning it, so the φ is pruned.",
                6,
            ),
            _ => (
                "Two values of {variable} can meet in the frontier of {block}. A {phi} goes in {placed}, but not in {dead}, where {variable} is dead.",
                6,
            ),
        };
        let frontier = Set::of(&*frontier, |&it| it);
        let mut sentence =
            say!(listing, template, block, variable, frontier, placed, dead, phi = Fresh("φ"));
        if step.added > 0 {
            let template = match placed.is_empty() {
                true => " The worklist still gets {added}, as the meeting may matter further on.",
                false => " That assigns {variable} too, so the worklist gets {added}.",
            };
            let added = self.queue[step.waiting.end - step.added..step.waiting.end].to_vec();
            sentence.extend(say!(listing, template, variable, added));
        }
        (sentence, line)
    }

    fn frontiers(&self, listing: &Listing, current: Option<Block>) -> Section {
        let d = &self.dominance;
        let cells = |block| {
            let frontier = Set::of(&*d.frontiers.of(block), |&it| it);
            [d.name(listing, block), say!(listing, "{frontier}", frontier)]
        };
        section("Dominance frontiers", "", [table(["Block", "Frontier"], &d.nodes, current, cells)])
    }
}

impl Chapter for Placement {
    fn title(&self) -> &'static str {
        "Place φ"
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let Step { variable, taken, .. } = self.steps[step];
        let block = taken.map_or("", |block| listing.function.block_name(block));
        format!("place/{}/{block}", listing.variable(variable).text)
    }

    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let mut firsts: Vec<_> = self.steps.iter().map(|step| step.variable).enumerate().collect();
        firsts.dedup_by_key(|first| first.1);
        firsts.into_iter().map(|(step, variable)| (step, listing.variable(variable).text)).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::MarkedCard(Mark::Marked), "On the worklist"),
            (Glyph::MarkedCard(Mark::Contrasted), "In the current block’s frontier"),
        ]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let step = &self.steps[step];
        let (sentence, line) = self.tell(listing, step);
        let waiting = &self.queue[step.waiting.clone()];
        let frontier =
            step.taken.map(|block| self.dominance.frontiers.of(block)).unwrap_or_default();
        let blocks = (waiting.iter().map(|&block| (block, Mark::Marked)))
            .chain(frontier.iter().map(|&block| (block, Mark::Contrasted)))
            .chain(step.taken.map(|block| (block, Mark::Current)));
        let mut bindings = say!(listing, "`v` is {v}", v = step.variable);
        bindings
            .extend(step.taken.map_or(plain(""), |block| say!(listing, ", `b` is {block}", block)));
        let title = format!("Worklist of {}", listing.variable(step.variable).text);
        Moment {
            sentence,
            sections: vec![
                section(&title, "after this step", [chips(listing, waiting, 0)]),
                self.algorithm().at(line, bindings),
                self.frontiers(listing, step.taken),
            ],
            blocks: blocks.collect(),
            row: step.reached.iter().find_map(|it| it.1),
            ..Moment::default()
        }
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        self.phis.count(block, step) + usize::from(self.has_pis)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        // Ids rise in the order of placing, and those of extended SSA come last.
        let latest = self.phis.at(block, step).copied();
        reveal(listing, &self.flavors, block, card, |it| {
            listing.added.is_pi(it) || Some(it) <= latest
        });
    }
}
