//! Where the tests put pis, why they put none, and the phis that pis cause.

use std::rc::Rc;

use phiscope_analysis::pis::{Site, Skip};
use phiscope_figure::{Card, Glyph, Mark};
use phiscope_ir::{Block, Value, Variable};
use rustc_hash::FxHashMap;

use super::{Flavors, reveal, unrenamed};
use crate::lesson::{Chapter, History, Moment};
use crate::listing::{Listing, Token};
use crate::page::{Action, Content, ListItem, Prose, Section};
use crate::panels::{Algorithm, section};
use crate::prose::{Count, Fresh, plain, say, to_text};
use crate::views::ssa::link_to;

const ALGORITHM: Algorithm = Algorithm {
    credit: "Bodík, Gupta and Sarkar, 2000",
    lines: &[
        "for each edge, and v that it tests:",
        "  if nothing would gain: skip it",
        "  else put v = π(the test) on the edge",
        "for each join j, and v with a π:",
        "  if each way into j brings a π of v:",
        "    put a φ for v in j",
    ],
};

/// One chapter places the pis, and a later one the phis that join them.
pub struct Placing {
    of_joins: bool,
    flavors: Rc<Flavors>,
    /// In the order of their ids, each with its step's key.
    names: Vec<(Value, String)>,
    placed: History<Block, ()>,
}

impl Placing {
    pub fn new(listing: &Listing, of_joins: bool, flavors: Rc<Flavors>) -> Placing {
        let (f, mut counts) = (&listing.function, FxHashMap::<String, usize>::default());
        let (mut names, mut placed) = (Vec::new(), History::default());
        for (value, name) in listing.added.considered() {
            // That a temporary needs no pi goes without saying.
            let is_told = name.skip.is_none() || !of_joins && listing.has_row(name.original);
            if is_told && name.constraint.is_none() == of_joins {
                let block = name.site.block(f);
                if name.skip.is_none() {
                    placed.record(block, names.len(), ());
                }
                let (kind, stem) = (if of_joins { "join" } else { "pi" }, stem(listing, value));
                let key = format!("{kind}/{}/{}", to_text(&stem), f.block_name(block));
                let count = counts.entry(key.clone()).and_modify(|it| *it += 1).or_default();
                names.push((value, if *count == 0 { key } else { format!("{key}/{count}") }));
            }
        }
        Placing { of_joins, flavors, names, placed }
    }

    pub fn variable(&self, listing: &Listing, step: usize) -> Option<Variable> {
        listing.variable_of(listing.added.original(self.names[step].0))
    }
}

/// What a name of extended SSA is a copy of, before renaming.
pub fn stem(listing: &Listing, value: Value) -> Prose {
    let original = listing.added.original(value);
    listing
        .variable_of(original)
        .map_or_else(|| listing.own_name(original), |it| vec![listing.variable(it)])
}

/// Why `value` is placed or skipped, and the line of the algorithm that says so.
fn reason(listing: &Listing, value: Value) -> (Prose, u32) {
    let (f, name) = (&listing.function, listing.added.get(value).expect("an added name"));
    let (x, block) = (stem(listing, value), name.site.block(f));
    let known = match name.site {
        Site::Join(_) => {
            let template = "*Pis cause a φ.* A π assigns {x} too, and every way into {block} brings one of its own, so a {phi} joins them there.";
            return (say!(listing, template, block, x, phi = Fresh("φ")), 6);
        }
        Site::Edge(edge) => say!(listing, "On {edge}", edge),
        Site::Assumption(_) => say!(listing, "After the assumption in {block}", block),
    };
    let tokens = listing.constraint_tokens(value);
    let tokens: Vec<Token> = tokens.iter().map(|it| unrenamed(listing, value, it)).collect();
    let template = match name.skip {
        None => "*Place a π for {x}.* {known}, {test} holds, and {x} is used later.",
        Some(Skip::Dead) => {
            "*No π for {x}.* {known}, {test} holds, but no use of {x} would see it."
        }
        Some(Skip::SameTarget) => {
            "*No π for {x}.* Every edge of the branch leads to {block}, so the test teaches it nothing."
        }
        Some(Skip::Cancels) => {
            "*No π for {x}.* {known}, {test} holds, but before any use this path meets the one on which it fails, and the two facts cancel."
        }
        Some(Skip::Diluted) => {
            "*No π for {x}.* {known}, {test} holds, but another way into {block} brings {x} with no test of its own."
        }
    };
    let test = listing.prose(&tokens);
    (say!(listing, template, x, known, test, block), if name.skip.is_some() { 2 } else { 3 })
}

/// For a row that the reader has clicked on.
pub fn in_brief(listing: &Listing, value: Value) -> Section {
    let close = ListItem {
        label: plain("Close"),
        action: Some(Action::Pick(String::new())),
        ..ListItem::default()
    };
    let letter = if listing.added.is_pi(value) { "π" } else { "φ" };
    let links = Content::List(vec![link_to("Where is it used?", "chains"), close]);
    section(
        &format!("Why is this {letter} here?"),
        "",
        [Content::Paragraph(reason(listing, value).0), links],
    )
}

/// A sentence for the lesson's result.
pub fn tally(listing: &Listing) -> Prose {
    let all = listing.added.placed().count();
    let pis = listing.added.placed().filter(|(_, name)| name.constraint.is_some()).count();
    let template = match all - pis {
        _ if all == 0 => {
            " No test teaches anything about a value that is used afterwards, so there is no π."
        }
        0 => " *Extended SSA* adds {pis}.",
        _ => " *Extended SSA* adds {pis}, and {phis} to join them.",
    };
    say!(listing, template, pis = Count(pis, "π"), phis = Count(all - pis, "more φ"))
}

impl Chapter for Placing {
    fn title(&self) -> &'static str {
        if self.of_joins { "Place φ" } else { "Place π" }
    }

    fn steps(&self) -> usize {
        self.names.len()
    }

    fn key(&self, _: &Listing, step: usize) -> String {
        self.names[step].1.clone()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        match self.of_joins {
            true => vec![(Glyph::MarkedEdge(Mark::Marked), "Brings a π")],
            false => vec![
                (Glyph::MarkedEdge(Mark::Current), "Gets a π"),
                (Glyph::MarkedEdge(Mark::Contrasted), "Its π is skipped"),
                (Glyph::Marker(0), "The test"),
            ],
        }
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (f, value) = (&listing.function, self.names[step].0);
        let name = listing.added.get(value).expect("an added name");
        let (sentence, line) = reason(listing, value);
        let edges = match name.site {
            Site::Edge(edge) if name.skip.is_some() => vec![(edge, Mark::Contrasted)],
            Site::Edge(edge) => vec![(edge, Mark::Current)],
            Site::Join(_) => Vec::from_iter(
                f.incoming(value).filter(|it| it.1 != value).map(|it| (it.0, Mark::Marked)),
            ),
            Site::Assumption(_) => Vec::new(),
        };
        Moment {
            sentence,
            sections: vec![
                ALGORITHM.at(line, say!(listing, "`v` is {v}", v = stem(listing, value))),
            ],
            row: name.skip.is_none().then_some(value),
            blocks: vec![(name.site.block(f), Mark::Current)],
            edges,
            tints: Vec::from_iter(name.constraint.map(|it| (it.test, 0))),
            ..Moment::default()
        }
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        self.placed.count(block, step) + usize::from(self.of_joins)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        let (added, latest) = (&listing.added, self.names[step].0);
        // The variables' own phis have lower ids than any name of extended SSA.
        reveal(listing, &self.flavors, block, card, |it| match self.of_joins {
            true => added.is_pi(it) || it <= latest,
            false => added.is_pi(it) && it <= latest,
        });
    }
}
