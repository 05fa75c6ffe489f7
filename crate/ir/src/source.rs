//! Places in the source text, and messages about them.

use std::ops::Range;

/// A range of bytes in the source. It is empty for what the source does not spell out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether `inner` is written, and lies within `self`.
    pub fn holds(self, inner: Span) -> bool {
        !inner.is_empty() && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// Where each line ends: at a line feed, or at a carriage return without one.
pub fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
    ends.filter(|&at| !text[at..].starts_with("\r\n"))
}

/// A statement of C, for a rewrite that keeps the source's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    /// How many statements it holds, at any depth. They follow it in the list.
    pub inner: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatementKind {
    /// A `for` or a `while`, with the parts of its head. Its last statement is its body.
    Loop {
        start: Span,
        test: Span,
        step: Span,
    },
    DoLoop,
    Block,
    Switch,
    /// Of scalars that are variables, and of nothing else.
    Variables,
    Declaration {
        is_static: bool,
    },
    Break,
    Continue,
    Label,
    Case,
    /// A `goto` or a `return`.
    Leave,
    Other,
}

/// A fault in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
}
