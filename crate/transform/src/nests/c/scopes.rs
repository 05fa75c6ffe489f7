//! Names that only the text shows, and that could come to mean something else.

use phiscope_ir::{Span, StatementKind, Variable};

use super::written::Source;

/// Whether `text` has `name`, other than as a member or in a comment. An enumerator, a type
/// and the operand of `sizeof` leave no instruction to tell by.
fn has_name(text: &str, name: &str) -> bool {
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

/// The name, the parameters and the body of each `#define`.
fn macros(text: &str) -> impl Iterator<Item = [&str; 3]> {
    text.match_indices('#').filter_map(|(at, _)| {
        let rest = text[at + 1..].trim_start().strip_prefix("define")?.trim_start();
        let mut ends = rest.match_indices('\n').map(|(end, _)| &rest[..end]);
        let line = ends.find(|line| !line.trim_end().ends_with('\\')).unwrap_or(rest);
        let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_')?);
        let parts = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'));
        let (parameters, body) = parts.unwrap_or(("", rest));
        Some([name, parameters, body])
    })
}

impl Source<'_> {
    /// Whether `text` has `name`, or a macro that leads to it.
    pub(super) fn spells(self, text: &str, name: &str) -> bool {
        let (mut pending, mut unused) = (vec![name], Vec::from_iter(macros(self.text)));
        while let Some(name) = pending.pop() {
            if has_name(text, name) {
                return true;
            }
            let leads_to_it = |[_, parameters, body]: &mut [&str; 3]| {
                has_name(body, name) && !has_name(parameters, name)
            };
            pending.extend(unused.extract_if(.., leads_to_it).map(|[name, ..]| name));
        }
        false
    }

    /// Whether `nest` declares `variable` after it has used that name for something else.
    pub(super) fn hides_a_name(self, nest: Span, variable: Variable) -> bool {
        let before = Span { start: nest.start, end: self.f[variable].span.start };
        self.declared(nest).any(|it| it == variable)
            && self.spells(self.slice(before), self.name(variable))
    }

    /// Whether a static, a type or an enumerator may have taken the variable's name by `at`.
    pub(super) fn may_be_hidden(self, variable: Variable, at: Span) -> bool {
        self.f.statements.iter().any(|it| {
            matches!(it.kind, StatementKind::Declaration { .. })
                && self.f[variable].span.end < it.span.start
                && it.span.end <= at.start
                && self.spells(self.slice(it.span), self.name(variable))
        })
    }
}
