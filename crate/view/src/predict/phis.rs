//! Where a variable's φs go.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::Frontiers;
use phiscope_ir::{Block, Op, Variable};
use phiscope_transform::Flavor;
use phiscope_transform::ssa::phi_sites;

use super::blocks::{BlockQuestion, Evidence, boxed};
use super::dominance::{arrivals, in_frontier};
use super::question::{Paper, Wording, embolden};
use crate::listing::{Listing, Name};
use crate::page::Prose;
use crate::prose::{Set, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;
use crate::views::FLAVOR;

/// The blocks with a φ for each variable, each after a block whose frontier it is in.
type Sites = Rc<SecondaryMap<Variable, Vec<Block>>>;

struct Phis {
    variable: Variable,
    assigning: Vec<Block>,
    /// Without one, the φs of any flavour will do.
    flavor: Option<Flavor>,
    minimal: Sites,
    wanted: Sites,
}

pub fn paper(topic: &Topic) -> Paper {
    let (listing, f) = (topic.with_variables(), &topic.function);
    if !crate::limits::can_tell_of_phis(f, &topic.dominators) {
        return (listing, Vec::new());
    }
    let sites = |flavor| {
        let mut sites = SecondaryMap::<Variable, Vec<Block>>::new();
        phi_sites(f, &topic.dominators, flavor).for_each(|it| sites[it.0].push(it.1));
        Rc::new(sites)
    };
    let mut assigning = SecondaryMap::<Variable, Vec<Block>>::new();
    for block in f.blocks.keys().filter(|&block| topic.dominators.is_reachable(block)) {
        for &instruction in &f[block].instructions {
            if let Op::Set(variable) = f[instruction].op
                && assigning[variable].last() != Some(&block)
            {
                assigning[variable].push(block);
            }
        }
    }
    let flavor = topic.typed(FLAVOR.id).map(|_| FLAVOR.value(topic));
    let (minimal, wanted) = (sites(Flavor::Minimal), sites(flavor.unwrap_or(Flavor::Pruned)));
    let ask = |variable| {
        let assigning = std::mem::take(&mut assigning[variable]);
        let (minimal, wanted) = (minimal.clone(), wanted.clone());
        let is_telling = assigning.iter().any(|&block| block != Block::ENTRY);
        is_telling.then(|| boxed(Phis { variable, assigning, flavor, minimal, wanted }))
    };
    (listing, f.variables.keys().filter_map(ask).collect())
}

impl BlockQuestion for Phis {
    fn names(&self, listing: &Listing) -> Vec<String> {
        vec![listing.variable(self.variable).text]
    }

    fn pose(&self, scene: &mut Scene) -> Wording {
        let name = Name::Variable(self.variable);
        embolden(scene, scene.listing.id(name));
        let (listing, x) = (&scene.listing, self.variable);
        scene.marks.extend(listing.definitions(name).into_iter().map(|it| (listing.span(it), 0)));
        scene.focus = self.assigning.last().copied();
        let prompt = match self.flavor {
            None => "Which blocks need a φ for {x}?",
            Some(Flavor::Minimal) => "Which blocks get a φ for {x} in minimal SSA?",
            Some(Flavor::SemiPruned) => "Which blocks get a φ for {x} in semi-pruned SSA?",
            Some(Flavor::Pruned) => "Which blocks get a φ for {x} in pruned SSA?",
        };
        let help = match listing.function[x].initial {
            Some(_) => "{x} has a value on entry, and is assigned in {blocks}. {advice}",
            None => "{x} is assigned in {blocks}. {advice}",
        };
        let advice = "Look for where paths with different definitions first meet.";
        Wording {
            prompt: say!(listing, prompt, x),
            help: say!(listing, help, x, blocks = self.assigning, advice),
            hint: say!(
                listing,
                "Take the dominance frontier of each block that assigns {x}. A φ assigns {x} too, so \
                 go on from its block until nothing is new.",
                x
            ),
            placeholder: "Click blocks, or type their names",
            takes_many: true,
        }
    }

    fn wanted(&self, _: &Listing) -> Vec<Block> {
        self.wanted[self.variable].clone()
    }

    fn tolerated(&self) -> &[Block] {
        if self.flavor.is_none() { &self.minimal[self.variable] } else { &[] }
    }

    fn why_not(&self, listing: &Listing, block: Block) -> Evidence {
        let template = match (self.minimal[self.variable].contains(&block), self.flavor) {
            (true, Some(Flavor::SemiPruned)) => {
                "Definitions meet in {block}, but no block reads {x} before it assigns it, so \
                 semi-pruned SSA gives {x} no φ."
            }
            (true, _) => {
                "Definitions meet in {block}, but {x} is dead there: no path reads it before \
                 assigning it. Pruned SSA leaves that φ out."
            }
            _ => match arrivals(listing, block).len() {
                0 => "No edge enters {block}, so a φ there has nothing to choose between.",
                1 => "Only one edge enters {block}, so a φ there has nothing to choose between.",
                _ => "Paths meet in {block}, but all bring it the same definition of {x}.",
            },
        };
        Evidence(say!(listing, template, block, x = self.variable), Vec::new())
    }

    fn why(&self, listing: &Listing, block: Block) -> Evidence {
        let frontiers = Frontiers::new(&listing.function, &listing.dominators);
        let mut sources = self.assigning.iter().chain(&self.minimal[self.variable]).copied();
        let source = sources.find(|&it| frontiers.of(it).contains(&block)).unwrap_or(block);
        let Evidence(why, path) = in_frontier(listing, source, block);
        let template = match self.assigning.contains(&source) {
            true => {
                "{block} is missing. It is in the frontier of {source}, which assigns {x}. {why}"
            }
            false => {
                "{block} is missing. It is in the frontier of {source}, where definitions of {x} \
                 meet and make a new one. {why}"
            }
        };
        Evidence(say!(listing, template, block, source, x = self.variable, why), path)
    }

    fn moral(&self, listing: &Listing) -> Prose {
        let (x, mut dead) = (self.variable, self.minimal[self.variable].clone());
        let start = match dead.is_empty() {
            true => plain("The blocks that assign it have an empty frontier."),
            false => say!(
                listing,
                "The iterated frontier of {blocks} is {dead}.",
                blocks = Set::of(&self.assigning, |&it| it),
                dead = Set::of(&dead, |&it| it)
            ),
        };
        dead.retain(|block| !self.wanted[x].contains(block));
        let template = match self.flavor {
            _ if dead.is_empty() => "{start}",
            None => {
                "{start} As {x} is dead in {dead}, minimal SSA has a φ there and pruned SSA none."
            }
            Some(_) => "{start} But {x} is dead in {dead}.",
        };
        say!(listing, template, start, x, dead)
    }
}
