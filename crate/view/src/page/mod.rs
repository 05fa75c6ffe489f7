//! What the core and the page say to each other. The page knows these types and no lesson, so a new
//! view or panel needs no TypeScript. The `typescript` feature generates their declarations.
//!
//! ```text
//! Workspace::open(source, language)   one per text; no language means "recognise it"
//!   .outline()        -> Outline
//!   .show(&Request)   -> Page
//!   .step(n)          -> Option<Frame>      in the lesson of the page last shown
//!   .step_near(n, Rect)                     the same, but what is far from that may be left behind
//!   .find_step(key)   -> Option<u32>        likewise
//!   .landmarks()      -> Landmarks          in the page last shown
//!   .mentions(Target) -> Option<Mentions>   in the page last shown, at its current step
//! ```

mod panel;
mod positions;
mod quiz;
mod text;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use panel::*;
pub use positions::{Positions, SourceRange};
pub use quiz::*;
pub use text::*;

/// What a source text holds, and what can be asked about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Outline {
    /// The id of the language that the text was read as.
    pub language: String,
    pub languages: Vec<Named>,
    /// In the order of their tabs.
    pub views: Vec<Named>,
    pub functions: Vec<FunctionEntry>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Named {
    pub id: &'static str,
    pub title: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FunctionEntry {
    pub name: String,
    /// The pass that a dump printed it after.
    pub pass: Option<String>,
    pub blocks: u32,
    pub range: SourceRange,
    /// Whether all of its text was understood.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Problem {
    pub range: SourceRange,
    pub message: String,
}

/// All that decides a page. It outlives edits and changes of view, so a view treats a choice or a
/// pick that it does not know as none.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// An index into [`Outline::functions`].
    pub function: u32,
    /// An id from [`Outline::views`].
    pub view: String,
    /// Instructions as the source spells them, and not in short form.
    pub as_written: bool,
    /// The last [`Action::Choose`] of each control.
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string>"))]
    pub choices: FxHashMap<String, String>,
    /// The last [`Action::Pick`], or the `data-pick` of the SVG element last clicked.
    pub pick: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Page {
    pub graph: Graph,
    pub panel: Panel,
    pub legend: Vec<KeyEntry>,
    pub marks: Vec<Mark>,
    /// What is picked, to bring into view.
    pub focus: Option<Rect>,
    /// The marked blocks, to lie over [`Graph::sketch`].
    pub highlights: String,
    /// With a lesson the page asks for a step at once, and shows that frame's parts instead.
    pub lesson: Option<Lesson>,
    pub ignored: Vec<Ignored>,
}

/// A part of the request that names nothing, and so had no effect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Ignored {
    /// None for the pick.
    pub control: Option<String>,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Graph {
    pub width: f32,
    pub height: f32,
    /// The root's tags and each of its children are on a line of their own. The page inserts a few
    /// lines at a time, and leaves alone those that the last graph had in the same place.
    pub svg: String,
    /// The children of an `<svg>` that shows the same from far away.
    pub sketch: String,
    /// How many blocks the function has, folded or not.
    pub blocks: u32,
    /// Where a graph that is too large to fit opens.
    pub entry: Rect,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct KeyEntry {
    pub sample: Sample,
    pub meaning: Prose,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Sample {
    Text(Prose),
    /// A whole `<svg>` element, at most 44 wide and 20 high.
    Svg(String),
}

/// Source lines to tint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Mark {
    pub range: SourceRange,
    /// The colour of a recurrence. None is the yellow of the current step.
    pub series: Option<u8>,
    /// It is in the way of an answer, and has the colour of a fault instead.
    pub obstacle: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Lesson {
    /// At least one. Steps count from 0.
    pub steps: u32,
    /// In order, the first at step 0. Each lasts until the next.
    pub phases: Vec<Milestone>,
    /// Places within the phases, in order. The page shows as many as fit.
    pub ticks: Vec<Milestone>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Milestone {
    pub step: u32,
    pub label: String,
}

/// One step of a lesson.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Frame {
    /// Names the step by what it does, so that it can be found again once the lesson has changed.
    pub key: String,
    /// What changed since the last frame, or since the page if this is the first.
    pub patches: Vec<Patch>,
    /// If parts were left behind, the areas in which none was. Asking for the same step with
    /// another sight brings those that are near it.
    pub fresh: Option<Vec<Rect>>,
    pub highlights: String,
    pub sentence: Prose,
    pub panel: Panel,
    pub legend: Vec<KeyEntry>,
    pub marks: Vec<Mark>,
    /// What to keep in view.
    pub focus: Option<Rect>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Patch {
    /// The `data-key` of the root's child that this replaces.
    pub key: String,
    pub svg: String,
}

/// Applies patches as the page does.
pub fn patched(svg: &str, patches: &[Patch]) -> String {
    let patches: FxHashMap<&str, &str> = patches.iter().map(|it| (&*it.key, &*it.svg)).collect();
    let newest = |line| {
        let key = str::split_once(line, " data-key=\"").and_then(|(_, rest)| rest.split_once('"'));
        key.and_then(|(key, _)| patches.get(key).copied()).unwrap_or(line)
    };
    svg.lines().map(newest).collect::<Vec<_>>().join("\n")
}

/// The control whose value lists the folded loops, by their `data-fold` and with commas between.
/// With a `*` in the list, the others are folded.
pub const FOLD: &str = "fold";

/// What a search of the graph can find.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Landmarks(pub Vec<Landmark>);

/// A block, a loop or a row.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Landmark {
    pub title: String,
    pub detail: String,
    pub pick: Option<String>,
    /// The folded loops that hide it.
    pub folds: Vec<String>,
    /// Where it is, or the loop that hides it.
    pub area: Rect,
}

/// What the reader points at.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Target {
    /// A `data-name` in the graph.
    Name(String),
    /// A position in the source, in UTF-16 code units.
    Offset(u32),
}

/// Where a name is defined and used.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Mentions {
    /// The `data-name`s to light up in the graph.
    pub names: Vec<String>,
    pub definitions: Vec<SourceRange>,
    pub uses: Vec<SourceRange>,
}
