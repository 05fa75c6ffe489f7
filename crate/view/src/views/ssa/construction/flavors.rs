//! The phis in which the three flavours differ, and the lesson's last step.

use std::rc::Rc;

use phiscope_analysis::Dominators;
use phiscope_figure::{Card, Glyph, Row};
use phiscope_ir::{Block, Function, Op, Value, Variable};
use phiscope_transform::Flavor;
use phiscope_transform::ssa::phi_sites;
use rustc_hash::FxHashSet;

use super::pis;
use crate::lesson::{Chapter, Moment};
use crate::listing::Listing;
use crate::page::{Content, Section};
use crate::panels::{facts, section, table};
use crate::prose::{Count, muted, plain, say};
use crate::scene::Scene;
use crate::views::ssa::link_to;

const ONLY_MINIMAL: usize = 3;
const NOT_PRUNED: usize = 1;

type Site = (Variable, Block);

pub struct Flavors {
    pub shown: Flavor,
    /// The phis of minimal SSA that pruned SSA lacks.
    dead: Vec<Site>,
    semi_pruned: FxHashSet<Site>,
    pruned: FxHashSet<Site>,
}

impl Flavors {
    pub fn new(f: &Function, dominators: &Dominators, shown: Flavor) -> Flavors {
        let sites = |flavor| phi_sites(f, dominators, flavor);
        let pruned: FxHashSet<Site> = sites(Flavor::Pruned).collect();
        let dead = sites(Flavor::Minimal).filter(|site| !pruned.contains(site)).collect();
        Flavors { shown, dead, semi_pruned: sites(Flavor::SemiPruned).collect(), pruned }
    }

    /// The colour of a phi that a stricter flavour leaves out.
    pub fn color(&self, listing: &Listing, instruction: Value) -> Option<usize> {
        let data = &listing.function[instruction];
        let Op::Phi(Some(variable)) = data.op else { return None };
        let site = (variable, data.block.unwrap());
        let color = if self.semi_pruned.contains(&site) { NOT_PRUNED } else { ONLY_MINIMAL };
        (!self.pruned.contains(&site)).then_some(color)
    }

    fn counts(&self) -> [usize; 3] {
        [self.pruned.len() + self.dead.len(), self.semi_pruned.len(), self.pruned.len()]
    }

    pub fn explain(&self, scene: &mut Scene) {
        let [minimal, semi_pruned, pruned] = self.counts();
        if self.shown == Flavor::Minimal && minimal > semi_pruned {
            scene.explain(Glyph::Marker(ONLY_MINIMAL), "φ that only minimal SSA has");
        }
        if self.shown != Flavor::Pruned && semi_pruned > pruned {
            scene.explain(Glyph::Marker(NOT_PRUNED), "φ that pruned SSA leaves out");
        }
    }

    fn comparison(&self, listing: &Listing) -> Section {
        let counts = self.counts().map(|count| say!(listing, "{count}", count = Count(count, "φ")));
        let cells = |site @ (variable, block): Site| {
            let why = match self.semi_pruned.contains(&site) {
                true => "pruned: it is dead there",
                false => "semi-pruned: it never crosses blocks",
            };
            [say!(listing, "{variable} in {block}", variable, block), muted(plain(why))]
        };
        let differences = (!self.dead.is_empty())
            .then(|| table(["φ for", "Left out by"], &self.dead, None, cells));
        let counts = facts(["Minimal", "Semi-pruned", "Pruned"].into_iter().zip(counts));
        section("The three flavours", "", [counts].into_iter().chain(differences))
    }
}

pub struct Summary {
    pub flavors: Rc<Flavors>,
    pub has_pis: bool,
}

impl Chapter for Summary {
    fn title(&self) -> &'static str {
        "Result"
    }

    fn steps(&self) -> usize {
        1
    }

    fn key(&self, _: &Listing, _: usize) -> String {
        "result".into()
    }

    fn moment(&self, listing: &Listing, _: usize) -> Moment {
        let [minimal, semi_pruned, pruned] = self.flavors.counts();
        let (count, template) = match self.flavors.shown {
            _ if minimal == pruned => (pruned, "All three flavours give the same here."),
            Flavor::Pruned => {
                (pruned, "Minimal SSA would have {more} more, which no instruction needs.")
            }
            Flavor::SemiPruned if semi_pruned == pruned => {
                (pruned, "Pruned SSA is the same here, and minimal SSA has {more} more.")
            }
            Flavor::SemiPruned => (
                semi_pruned,
                "No instruction needs the marked ones, and pruned SSA leaves them out.",
            ),
            Flavor::Minimal => {
                (minimal, "No instruction needs the marked ones, and pruned SSA leaves them out.")
            }
        };
        let mut sentence = say!(
            listing,
            "Each name is now assigned once, with {count} placed. {remark}",
            count = Count(count, "φ"),
            remark = say!(listing, template, more = minimal - pruned),
        );
        sentence.extend(self.has_pis.then(|| pis::tally(listing)).into_iter().flatten());
        let onward = |(label, lesson)| link_to(label, lesson);
        let questions = [
            ("Why is a φ here, and none there?", "why"),
            ("Where is each name used?", "chains"),
            ("How do the φs go away again?", "leaving"),
        ];
        let next = section("Next", "", [Content::List(questions.map(onward).into())]);
        Moment {
            sentence,
            sections: vec![self.flavors.comparison(listing), next],
            ..Moment::default()
        }
    }

    fn edition(&self, _: Block, _: usize) -> usize {
        1
    }

    fn redraw(&self, listing: &Listing, block: Block, _: usize, card: &mut Card) {
        for (row, line) in card.rows.iter_mut().zip(listing.lines(block)) {
            *row =
                Row { color: self.flavors.color(listing, line.instruction), ..listing.row(line) };
        }
    }
}
