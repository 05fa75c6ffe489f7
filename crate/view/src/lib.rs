//! What the reader sees: rows, sentences, panels and reports.

pub mod page;
mod subject;

pub use subject::{Subject, check};
