//! A list of changes to a text, which keep its indentation and its line endings.

use std::ops::Range;

use phiscope_ir::Span;

pub struct Edits<'a> {
    pub source: &'a str,
    newline: &'static str,
    changes: Vec<(Range<usize>, String)>,
}

const BLANKS: [char; 2] = [' ', '\t'];
const BREAKS: [char; 2] = ['\n', '\r'];

impl<'a> Edits<'a> {
    pub fn new(source: &'a str) -> Edits<'a> {
        let first_break = source.find(BREAKS).map_or("", |at| &source[at..]);
        let newline = ["\r\n", "\r"].into_iter().find(|ending| first_break.starts_with(ending));
        Edits { source, newline: newline.unwrap_or("\n"), changes: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, text: String) {
        self.changes.push((span.range(), text));
    }

    /// Takes out a statement, and its line and comment too if no other statement shares the line.
    pub fn remove(&mut self, span: Span) {
        let Range { start, end } = span.range();
        let range = match (self.line_start(start), self.line_end(end)) {
            (Some(start), Some(end)) => start..end,
            _ => start..end,
        };
        self.changes.push((range, String::new()));
    }

    /// Puts a statement ahead of the one at `start`, on a line of its own if that one begins a line.
    pub fn insert_before(&mut self, start: u32, statement: String) {
        let start = start as usize;
        self.changes.push(match self.line_start(start) {
            Some(line) => {
                (line..line, format!("{}{statement}{}", &self.source[line..start], self.newline))
            }
            None => (start..start, statement + " "),
        });
    }

    /// The start of the line, if only blanks stand between it and `at`.
    fn line_start(&self, at: usize) -> Option<usize> {
        let before = self.source[..at].trim_end_matches(BLANKS);
        (before.is_empty() || before.ends_with(BREAKS)).then_some(before.len())
    }

    /// The start of the next line, if only blanks and a comment stand between `at` and it.
    fn line_end(&self, at: usize) -> Option<usize> {
        let mut rest = self.source[at..].trim_start_matches(BLANKS);
        if rest.starts_with(';') {
            rest = rest.trim_start_matches(|c| !BREAKS.contains(&c));
        }
        let next = rest.strip_prefix("\r\n").or(rest.strip_prefix(BREAKS));
        Some(self.source.len() - next.or(rest.is_empty().then_some(rest))?.len())
    }

    /// Changes at one place come out in the order in which they were made, insertions first.
    /// Those inside a part that has been removed go with it.
    pub fn apply(mut self) -> String {
        self.changes.sort_by_cached_key(|(range, _)| (range.start, range.end));
        let (mut text, mut done) = (String::with_capacity(self.source.len()), 0);
        for (range, replacement) in self.changes {
            if range.start < done {
                continue;
            }
            text += &self.source[done..range.start];
            text += &replacement;
            done = range.end;
        }
        text + &self.source[done..]
    }
}
