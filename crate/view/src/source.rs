//! The text that the reader gave.

use std::sync::Arc;

use phiscope_ir::Span;

use crate::page::Positions;

pub struct Source {
    pub text: Arc<String>,
    pub positions: Positions,
    line_ends: Vec<u32>,
}

impl Source {
    pub fn new(text: String) -> Source {
        let line_ends = text.match_indices('\n').map(|(at, _)| at as u32).collect();
        Source { positions: Positions::new(&text), line_ends, text: text.into() }
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// Counts from 1.
    pub fn line(&self, byte: u32) -> usize {
        self.line_ends.partition_point(|&end| end < byte) + 1
    }
}
