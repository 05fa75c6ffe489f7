//! A lesson is a list of chapters. Each can describe any of its steps without visiting the others,
//! so a jump costs what a step does.

use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_figure::nest::Progress;
use phiscope_figure::{Card, Glyph, Mark, Note};
use phiscope_ir::{Block, Edge, Value};

use crate::listing::Listing;
use crate::page::{Prose, Section};

/// One step: what it says, and what it singles out in the scene's figure.
#[derive(Clone, Default)]
pub struct Moment {
    pub sentence: Prose,
    pub sections: Vec<Section>,
    /// A later mark replaces an earlier one. The last current block is kept in view.
    pub blocks: Vec<(Block, Mark)>,
    pub edges: Vec<(Edge, Mark)>,
    /// The current instruction: yellow in the graph and in the source.
    pub row: Option<Value>,
    /// Instructions in the colour of a series, in the graph and in the source.
    pub tints: Vec<(Value, u8)>,
    pub discs: Vec<(Value, u32)>,
    /// Those for which their card has no room beside it are left out.
    pub notes: Vec<Note>,
    pub hidden_regions: Vec<usize>,
    /// For a scene that draws a nest.
    pub progress: Progress,
    /// Its sections need the room of the scene's footer.
    pub hides_footer: bool,
    /// What its marks mean, where the chapter does not say.
    pub legend: Vec<(Glyph, &'static str)>,
}

/// Steps count from 0 in each chapter.
#[allow(unused_variables)]
pub trait Chapter {
    /// Its label on the scrubber.
    fn title(&self) -> &'static str;

    fn steps(&self) -> usize;

    /// Names a step by what it does, such as `place/i/for.cond`, so that a link outlasts new steps.
    /// No two in a lesson are alike.
    fn key(&self, listing: &Listing, step: usize) -> String;

    fn moment(&self, listing: &Listing, step: usize) -> Moment;

    /// Labelled places on the scrubber, in order.
    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        Vec::new()
    }

    /// What its marks mean, for the top of the key.
    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        Vec::new()
    }

    /// Whether a pick changes its steps. If not, the names in them are no links.
    fn takes_picks(&self) -> bool {
        false
    }

    /// Steps with equal editions of a card draw it alike. Edition 0 is the scene's own card.
    fn edition(&self, block: Block, step: usize) -> usize {
        0
    }

    /// Turns the scene's card into another edition. The layout leaves room for those of the
    /// chapter's first and last steps.
    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {}
}

/// For the key of a step: its source, and its place among the edges from there.
pub fn edge_key(listing: &Listing, edge: Edge) -> String {
    let (f, from) = (&listing.function, listing.function[edge].from);
    let place = f[from].succs.iter().position(|&other| other == edge);
    format!("{}/{}", f.block_name(from), place.unwrap_or(0))
}

/// A chapter short enough to write out whole, each moment with its key.
pub struct Slides(pub &'static str, pub Vec<(String, Moment)>);

impl Chapter for Slides {
    fn title(&self) -> &'static str {
        self.0
    }

    fn steps(&self) -> usize {
        self.1.len()
    }

    fn key(&self, _: &Listing, step: usize) -> String {
        self.1[step].0.clone()
    }

    fn moment(&self, _: &Listing, step: usize) -> Moment {
        self.1[step].1.clone()
    }

    fn takes_picks(&self) -> bool {
        true
    }
}

/// What each block or variable was given, and at which steps.
pub struct History<K: EntityRef, T: Clone>(SecondaryMap<K, Vec<(usize, T)>>);

impl<K: EntityRef, T: Clone> Default for History<K, T> {
    fn default() -> Self {
        History(SecondaryMap::new())
    }
}

impl<K: EntityRef, T: Clone> History<K, T> {
    /// The steps of one key must come in order.
    pub fn record(&mut self, key: K, step: usize, value: T) {
        self.0[key].push((step, value));
    }

    /// Keeps only the last record of each step.
    pub fn replace(&mut self, key: K, step: usize, value: T) {
        self.0[key].pop_if(|record| record.0 == step);
        self.record(key, step, value);
    }

    /// How many records `key` has once `step` is done.
    pub fn count(&self, key: K, step: usize) -> usize {
        self.0[key].partition_point(|record| record.0 <= step)
    }

    pub fn so_far(&self, key: K, step: usize) -> impl DoubleEndedIterator<Item = &T> {
        self.0[key][..self.count(key, step)].iter().map(|record| &record.1)
    }

    pub fn at(&self, key: K, step: usize) -> Option<&T> {
        self.so_far(key, step).next_back()
    }
}
