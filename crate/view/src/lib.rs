//! What the reader sees: rows, sentences, panels and reports.
//!
//! A [`Workspace`] holds one source text. Each view turns a function of it into a scene: a figure,
//! a panel and perhaps a lesson, whose steps replay the events of the real algorithm.

mod cards;
pub mod evolution;
pub mod lesson;
pub mod listing;
pub mod page;
pub mod panels;
mod player;
pub mod prose;
pub mod report;
pub mod scene;
mod source;
mod subject;
pub mod topic;
mod views;
mod workspace;

pub use source::Source;
pub use subject::{Subject, check};
pub use views::view_names;
pub use workspace::Workspace;
