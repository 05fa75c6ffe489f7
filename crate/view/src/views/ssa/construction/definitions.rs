//! Where each variable is assigned.

use cranelift_entity::SecondaryMap;
use phiscope_figure::{Glyph, Mark};
use phiscope_ir::{Block, Op, Variable};
use phiscope_transform::ssa::Event;

use crate::lesson::{Chapter, Moment};
use crate::listing::Listing;
use crate::page::Prose;
use crate::panels::{section, table};
use crate::prose::{Set, muted, plain, say};

/// Step 0 sets the task, and each later one is about a variable.
pub struct Definitions {
    variables: Vec<Variable>,
    /// Those that some block assigns.
    assigned: Vec<Variable>,
    blocks: SecondaryMap<Variable, Vec<Block>>,
}

impl Definitions {
    pub fn new(listing: &Listing, events: &[Event]) -> Definitions {
        let mut blocks = SecondaryMap::<Variable, Vec<Block>>::new();
        for event in events {
            if let &Event::Listed { variable, block } = event {
                blocks[variable].push(block);
            }
        }
        let variables: Vec<Variable> = listing.function.variables.keys().collect();
        let assigned = variables.iter().copied().filter(|&it| !blocks[it].is_empty()).collect();
        Definitions { variables, assigned, blocks }
    }

    pub fn variable(&self, step: usize) -> Option<Variable> {
        step.checked_sub(1).map(|index| self.assigned[index])
    }

    fn about(&self, listing: &Listing, variable: Variable) -> Moment {
        let (f, blocks) = (&listing.function, &self.blocks[variable]);
        let template = match (f[variable].initial.is_some(), &blocks[..]) {
            (_, [Block::ENTRY]) => {
                "{variable} is assigned only in the entry, which comes before everything, so it will need no φ."
            }
            (true, _) => {
                "{variable} has a value on entry and is assigned in {blocks}. Where those values can meet, it may need a φ."
            }
            (false, [_]) => {
                "{variable} is assigned only in {blocks}. It may still need a φ, where a path through there meets one on which it is unset."
            }
            (false, _) => {
                "{variable} is assigned in {blocks}. Where paths from different assignments meet, it may need a φ to choose between them."
            }
        };
        let instructions = blocks.iter().flat_map(|&block| &f[block].instructions);
        let assignments = instructions.filter(|&&value| f[value].op == Op::Set(variable));
        Moment {
            sentence: say!(listing, template, variable, blocks),
            blocks: blocks.iter().map(|&block| (block, Mark::Marked)).collect(),
            tints: assignments.map(|&set| (set, 0)).collect(),
            ..Moment::default()
        }
    }

    fn sites(&self, listing: &Listing, variable: Variable, current: Option<Variable>) -> Prose {
        match (&self.blocks[variable][..], listing.function[variable].initial) {
            ([], Some(_)) => muted(plain("only on entry")),
            ([], None) => muted(plain("never")),
            _ if Some(variable) > current => muted(plain("?")),
            (blocks, _) => say!(listing, "{blocks}", blocks = Set::of(blocks, |&it| it)),
        }
    }
}

impl Chapter for Definitions {
    fn title(&self) -> &'static str {
        "Definitions"
    }

    fn steps(&self) -> usize {
        1 + self.assigned.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        self.variable(step)
            .map_or("start".into(), |it| format!("assign/{}", listing.variable(it).text))
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![(Glyph::MarkedCard(Mark::Marked), "Assigns the variable")]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let task = || Moment {
            sentence: plain(
                "In SSA form each name is assigned once. To get there we find the assignments, put \
                 a φ wherever several of them meet, and then rename.",
            ),
            ..Moment::default()
        };
        let current = self.variable(step);
        let mut moment = current.map_or_else(task, |variable| self.about(listing, variable));
        let cells =
            |variable| [vec![listing.variable(variable)], self.sites(listing, variable, current)];
        let sites = table(["Variable", "Assigned in"], &self.variables, current, cells);
        moment.sections.push(section("Definitions", "", [sites]));
        moment
    }
}
