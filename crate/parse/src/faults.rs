//! Collects what is wrong with a source text.

use phiscope_ir::{Diagnostic, Span};

/// Later faults still mark their instructions as unread, but get no message.
const MOST_FAULTS: usize = 1000;

pub const COLOUR_CODES: &str = "expected plain text, but this has a terminal's colour codes";

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn fault<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Diagnostic { span, message: message.into() }))
}

/// `what` is plural.
pub fn too_deep(what: &str) -> String {
    format!("{what} nest over the limit of {} deep here", crate::DEEPEST)
}

#[derive(Default)]
pub struct Faults(Vec<Diagnostic>);

impl Faults {
    pub fn add(&mut self, span: Span, message: impl Into<String>) {
        if self.0.len() < MOST_FAULTS {
            self.0.push(Diagnostic { span, message: message.into() });
        }
    }

    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.add(fault.span, fault.message)).ok()
    }

    pub fn sorted(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.0;
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup_by_key(|diagnostic| diagnostic.span.start);
        diagnostics
    }
}
