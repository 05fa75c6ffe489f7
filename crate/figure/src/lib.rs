//! Lays out a control-flow graph and draws it as SVG.
//!
//! A caller describes a [`Figure`], computes its [`Layout`] once, and then draws any step
//! of a lesson on that layout, whole or as [`Patch`]es. The markup has classes and no
//! colours: those are in tokens.css and styles/, beside this file.

mod figure;
mod fold;
mod geometry;
mod glyph;
mod layout;
mod measure;
pub mod nest;
mod number_lines;
mod plot;
mod svg;
mod text;
mod tree;

pub use figure::*;
pub use fold::{Folding, fold_name, is_folded};
pub use geometry::{Point, Rect};
pub use glyph::Glyph;
pub use layout::Layout;
pub use number_lines::{Link, NumberLine, NumberLines};
pub use plot::{Plot, Series, SeriesKind};
pub use svg::markup::Escaped;
pub use svg::{Patch, standalone};
pub use text::{Run, Style, Text};
pub use tree::{NodeState, Tree, TreeNode};
