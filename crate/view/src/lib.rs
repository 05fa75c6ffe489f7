//! What the reader sees: rows, sentences, panels and reports.

mod subject;

pub use subject::{Subject, check};
