//! What the reader sees: rows, sentences, panels and reports.
//!
//! A [`Workspace`] holds one source text. Each view turns a function of it into a scene: a figure,
//! a panel and perhaps a lesson, whose steps replay the events of the real algorithm.

mod cards;
mod check;
mod choices;
pub mod dependence;
pub mod evolution;
mod landmarks;
mod lesson;
mod limits;
mod listing;
pub mod page;
mod panels;
mod player;
mod predict;
pub mod prose;
mod ratio;
pub mod report;
mod scanner;
mod scene;
mod source;
mod subject;
mod topic;
mod views;
mod workspace;

pub use check::check;
pub use limits::too_many_phis;
pub use listing::Listing;
pub use source::Source;
pub use subject::Subject;
pub use views::nests::{Wish, matrix_fault, transform};
pub use views::view_names;
pub use workspace::Workspace;
