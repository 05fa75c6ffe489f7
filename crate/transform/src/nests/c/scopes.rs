//! Names that only the text shows, and that could come to mean something else.

use phiscope_ir::{Span, StatementKind, Variable};

use super::written::Source;

impl Source<'_> {
    /// Where `span` has `name`, or a macro that leads to it.
    pub(super) fn spellings(self, span: Span, name: &str) -> impl Iterator<Item = Span> {
        let first = self.f.words.partition_point(|it| it.0.start < span.start);
        let words = self.f.words[first..].iter().take_while(move |it| it.0.start < span.end);
        words.filter(move |it| self.f[it.1] == *name).map(|it| it.0)
    }

    pub(super) fn spells(self, span: Span, name: &str) -> bool {
        self.spellings(span, name).next().is_some()
    }

    /// Whether `nest` declares `variable` after it has used that name for something else.
    pub(super) fn hides_a_name(self, nest: Span, variable: Variable) -> bool {
        let before = Span { start: nest.start, end: self.f[variable].span.start };
        self.declared(nest).any(|it| it == variable) && self.spells(before, self.name(variable))
    }

    /// Whether a static, a type or an enumerator may have taken the variable's name by `at`.
    pub(super) fn may_be_hidden(self, variable: Variable, at: Span) -> bool {
        self.f.statements.iter().any(|it| {
            matches!(it.kind, StatementKind::Declaration { .. })
                && self.f[variable].span.end < it.span.start
                && it.span.end <= at.start
                && self.spells(it.span, self.name(variable))
        })
    }
}
