//! What the reader sees: rows, sentences, panels and reports.

pub mod page;
pub mod report;
mod subject;

pub use subject::{Subject, check};
