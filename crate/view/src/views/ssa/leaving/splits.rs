//! Why each critical edge gets a block of its own.

use phiscope_analysis::uses::LiveRange;
use phiscope_figure::{Card, CardKind, Glyph, Mark};
use phiscope_ir::{Block, Edge, Value};

use crate::lesson::{Chapter, Moment, edge_key};
use crate::listing::Listing;
use crate::page::Prose;
use crate::panels::{Algorithm, section, table};
use crate::prose::{Fresh, muted, plain, say};

const ALGORITHM: Algorithm = Algorithm {
    credit: "Briggs et al., 1998",
    lines: &[
        "for each edge p → j that needs copies:",
        "  if p branches and j is a join:",
        "    put a new block on the edge",
    ],
};

/// Step 0 sets the task, and each later one adds a block.
pub struct Splits {
    /// In ascending order.
    pub added: Vec<Block>,
    pub is_propagated: bool,
}

/// The two halves of the edge that `middle` splits.
fn halves(listing: &Listing, middle: Block) -> (Edge, Edge) {
    (listing.function[middle].preds[0], listing.function[middle].succs[0])
}

/// A phi whose value a copy at the end of the branching block would destroy too soon.
fn lost_copy(listing: &Listing, middle: Block) -> Option<Value> {
    const MAX_PHIS: usize = 32;
    let (f, (first, second)) = (&listing.function, halves(listing, middle));
    let from = f[first].from;
    let is_lost = |&phi: &Value| {
        let is_copied = f.incoming(phi).any(|(edge, operand)| edge == second && operand != phi);
        let live = LiveRange::of(f, &listing.uses, phi).live_in;
        let is_needed = |&edge: &Edge| {
            let is_operand = |user| f.incoming(user).any(|it| it == (edge, phi));
            edge != first && (live.contains(&f[edge].to) || f.phis(f[edge].to).any(is_operand))
        };
        is_copied && f[from].succs.iter().any(is_needed)
    };
    f.phis(f[second].to).take(MAX_PHIS).find(is_lost)
}

impl Splits {
    fn is_waiting(&self, block: Block, step: usize) -> bool {
        self.added[step..].binary_search(&block).is_ok()
    }

    fn task(&self) -> Prose {
        let first = match self.is_propagated {
            true => {
                "With copies propagated, two versions of a variable can be needed at once, so we cannot just drop subscripts. Each φ becomes a copy on each edge."
            }
            false => {
                "No machine has a φ instruction, so each φ must become a copy on each of its edges."
            }
        };
        let second = if self.added.is_empty() { " No edge needs splitting for that." } else { "" };
        plain([first, second].concat())
    }

    fn split(&self, listing: &Listing, middle: Block) -> Moment {
        let (f, (first, second)) = (&listing.function, halves(listing, middle));
        let (from, to, lost) = (f[first].from, f[second].to, lost_copy(listing, middle));
        let template = match lost {
            Some(_) => {
                "A copy at the end of {from} would overwrite {lost}, which another edge still needs: the *lost-copy problem*. So the edge to {to} gets a block, {middle}."
            }
            None => {
                "The edge from {from} to {to} is *critical*: a copy at either end would also run on other edges. So it gets a block of its own, {middle}."
            }
        };
        let others = f[from].succs.iter().chain(&f[to].preds).map(|&edge| (edge, Mark::Contrasted));
        Moment {
            sentence: say!(listing, template, from, to, lost, middle = Fresh(middle)),
            blocks: vec![(middle, Mark::Current)],
            edges: others.chain([(first, Mark::Current), (second, Mark::Current)]).collect(),
            tints: lost.map(|phi| (phi, 1)).into_iter().collect(),
            ..Moment::default()
        }
    }
}

impl Chapter for Splits {
    fn title(&self) -> &'static str {
        "Split edges"
    }

    fn steps(&self) -> usize {
        1 + self.added.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let split = |&middle| format!("split/{}", edge_key(listing, halves(listing, middle).0));
        self.added[..step].last().map_or("start".into(), split)
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![(Glyph::MarkedEdge(Mark::Contrasted), "Where the copy must not run")]
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (f, current) = (&listing.function, self.added[..step].last().copied());
        let task = || Moment { sentence: self.task(), ..Moment::default() };
        let mut moment = current.map_or_else(task, |middle| self.split(listing, middle));

        let cells = |middle| {
            let (first, second) = halves(listing, middle);
            let block = if self.is_waiting(middle, step) {
                muted(plain("?"))
            } else {
                vec![listing.block(middle)]
            };
            [say!(listing, "{from} → {to}", from = f[first].from, to = f[second].to), block]
        };
        moment.sections.push(ALGORITHM.at(if step == 0 { 1 } else { 3 }, Prose::new()));
        if !self.added.is_empty() {
            moment.sections.push(section(
                "Critical edges",
                "",
                [table(["Edge", "New block"], &self.added, current, cells)],
            ));
        }

        moment
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        self.is_waiting(block, step).into()
    }

    fn redraw(&self, _: &Listing, _: Block, _: usize, card: &mut Card) {
        (card.kind, card.title, card.detail) =
            (CardKind::Stub, String::new(), "to be added".into());
    }
}
