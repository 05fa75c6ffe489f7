//! Names that only the text shows, and that could come to mean something else.

use phiscope_ir::{Span, StatementKind, Variable};

use super::written::Source;

/// Whether `text` has `name`, other than as a member or in a comment. An enumerator, a type
/// and the operand of `sizeof` leave no instruction to tell by.
pub(super) fn spells(text: &str, name: &str) -> bool {
    let (mut rest, mut last) = (text, "");
    while let Some(first) = rest.chars().next() {
        let past = |end: &str| rest[2..].find(end).map(|at| 2 + at + end.len());
        let length = match rest.get(..2) {
            Some("//") => past("\n"),
            Some("/*") => past("*/"),
            Some("--" | "->") => Some(2),
            _ => rest.find(|c: char| !c.is_alphanumeric() && c != '_'),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()).max(first.len_utf8()));
        if token == name && !matches!(last, "." | "->") {
            return true;
        }
        (rest, last) = (after, token);
    }
    false
}

impl Source<'_> {
    /// Whether `nest` declares `variable` after it has used that name for something else.
    pub(super) fn hides_a_name(self, nest: Span, variable: Variable) -> bool {
        let before = Span { start: nest.start, end: self.f[variable].span.start };
        self.declared(nest).any(|it| it == variable)
            && spells(self.slice(before), self.name(variable))
    }

    /// Whether a static, a type or an enumerator may have taken the variable's name by `at`.
    pub(super) fn may_be_hidden(self, variable: Variable, at: Span) -> bool {
        self.f.statements.iter().any(|it| {
            matches!(it.kind, StatementKind::Declaration { .. })
                && self.f[variable].span.end < it.span.start
                && it.span.end <= at.start
                && spells(self.slice(it.span), self.name(variable))
        })
    }
}
