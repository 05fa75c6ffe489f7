//! What a caller describes: cards, the edges between them, the regions around them and
//! the arcs of recurrences. Items refer to each other by index.

use crate::Text;

/// A control-flow graph as it is to be shown. The first card is the entry.
///
/// The order of the cards on the page depends only on the edges' ends and kinds and on
/// the regions, so every view of one graph has the same arrangement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// What a screen reader calls the picture.
    pub title: String,
    pub cards: Vec<Card>,
    /// A card's edges come in the order of its branch: true before false.
    pub edges: Vec<Edge>,
    pub regions: Vec<Region>,
    pub arcs: Vec<Arc>,
    pub notes: Vec<Note>,
}

/// An id that the page sends back on a click, written as `data-pick`.
pub type Pick = Option<String>;

/// How a lesson singles out a card or an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    /// The algorithm is here.
    Current,
    /// A member of the set or path under discussion.
    Marked,
    /// A member of a second set, or a counter-example.
    Contrasted,
    Dimmed,
}

/// A block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    /// Written as `data-block`.
    pub name: String,
    /// The bold start of the strip, such as `B3`.
    pub label: String,
    /// What follows the label, such as `inner.head`.
    pub title: String,
    /// The right end of the strip, such as `lines 4–5`.
    pub detail: String,
    pub rows: Vec<Row>,
    /// The innermost region around the card.
    pub region: Option<usize>,
    pub kind: CardKind,
    pub mark: Mark,
    pub pick: Pick,
    /// Its edges in words, for a screen reader; written as `data-leads`.
    pub leads: String,
    /// A box at the end of the strip, ticked or not.
    pub tick: Option<bool>,
    /// Space to keep for what later steps will show. The card's own content always fits.
    pub room: Room,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CardKind {
    #[default]
    Block,
    Unreachable,
    /// A block that is named but not given.
    Stub,
    /// A whole loop, under its header's name.
    Folded,
}

/// The space that a card needs, in pixels and rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Room {
    pub width: i32,
    pub rows: usize,
    /// Free width to the right of the card, for notes.
    pub aside: i32,
}

/// An instruction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub text: Text,
    pub state: RowState,
    /// The index of the recurrence whose tint and shape the row carries.
    pub color: Option<usize>,
    /// The number in a disc at the row's right end.
    pub disc: Option<u32>,
    pub pick: Pick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowState {
    #[default]
    Plain,
    /// Yellow, behind a ▶.
    Current,
    Muted,
    /// Behind a ✕: it keeps an analysis from an answer.
    Obstacle,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// `T`, `F`, a case's values or `unwind`, beside the edge's start.
    pub label: String,
    pub kind: EdgeKind,
    pub mark: Mark,
}

/// Only forward edges run down the page. One that closes a cycle all the same, as among
/// unreachable blocks, is found and led upwards too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EdgeKind {
    #[default]
    Forward,
    /// To the header of a natural loop.
    Back,
    /// Closes an irreducible cycle.
    Retreating,
}

/// A loop or an irreducible cycle. It holds at least one card, if only in an inner region.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    /// A region that comes earlier or later in the list; the parents form a forest.
    pub parent: Option<usize>,
    /// The header of a natural loop, whose name is written as `data-loop`. An irreducible
    /// cycle has none.
    pub header: Option<usize>,
    /// The bold start of the chip, such as `L1`.
    pub label: String,
    /// The rest of the chip, such as `3 trips`.
    pub detail: Text,
    pub selected: bool,
    pub pick: Pick,
}

/// A row of a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub card: usize,
    pub row: usize,
}

/// A recurrence's way from its update back to its phi.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arc {
    /// A row in the phi's region, or in one inside it. With the phi's own row, or any
    /// other, the arc is only its chip.
    pub update: Place,
    pub phi: Place,
    /// Colours and shapes repeat after [`COLORS`].
    pub color: usize,
    /// The chip at the phi's end, such as `{0,+,1}`.
    pub chain: Text,
    /// The label at the update's end, such as `+ 1`.
    pub step: Text,
    pub selected: bool,
    pub pick: Pick,
}

/// How many colours there are for recurrences.
pub const COLORS: usize = 4;

/// A few short lines to the right of a card, over whatever is there: keep that space free
/// with [`Room::aside`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    /// The first row that the note is about.
    pub at: Place,
    pub kind: NoteKind,
    pub lines: Vec<Text>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NoteKind {
    /// A yellow box that says what happens now.
    #[default]
    Callout,
    /// Quiet text behind a bracket that spans this many rows.
    Bracket(usize),
}
