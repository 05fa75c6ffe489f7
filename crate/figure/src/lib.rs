//! Lays out a control-flow graph and draws it as SVG.

mod figure;
mod text;

pub use figure::*;
pub use text::{Run, Style, Text};
