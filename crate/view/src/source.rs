//! The text that the reader gave.

use std::sync::{Arc, OnceLock};

use phiscope_ir::Span;

use crate::page::Positions;

pub struct Source {
    pub text: Arc<String>,
    pub positions: Positions,
    /// Found on demand, as a report needs none.
    line_ends: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(text: String) -> Source {
        Source { positions: Positions::new(&text), line_ends: OnceLock::new(), text: text.into() }
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// Counts from 1.
    pub fn line(&self, byte: u32) -> usize {
        let ends = || phiscope_ir::line_ends(&self.text).map(|at| at as u32).collect();
        self.line_ends.get_or_init(ends).partition_point(|&end| end < byte) + 1
    }
}
