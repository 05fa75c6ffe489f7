//! Writes new statements in the indentation and the line ends of those that they replace.

use phiscope_ir::{Span, StatementKind};

use super::written::{Item, Source, WrittenLoop};

pub struct Writer<'a> {
    source: Source<'a>,
    replaced: Span,
    /// Whether one statement may become several.
    pub is_in_block: bool,
    unit: &'a str,
    pub depth: usize,
    /// Without the indentation of the first.
    lines: Vec<String>,
}

/// The white space at the start of the line that has the byte `at`.
fn indentation(text: &str, at: u32) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn line_start(text: &str, at: u32) -> usize {
    text[..at as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

impl<'a> Writer<'a> {
    pub fn new(source: Source<'a>, root: &WrittenLoop) -> Writer<'a> {
        let replaced = source.span(root.statement);
        let first = match root.items.first() {
            Some(Item::Statement(statement) | Item::Loop(WrittenLoop { statement, .. })) => {
                *statement
            }
            None => root.statement,
        };
        let [outer, inner] =
            [replaced, source.span(first)].map(|it| indentation(source.text, it.start));
        let unit = inner.strip_prefix(outer).filter(|unit| !unit.is_empty()).unwrap_or("  ");
        let parent = source.parent(root.statement).map(|it| source.f.statements[it]);
        // A label and its statement are a block without braces.
        let is_in_block = parent.is_none_or(|it| {
            it.kind == StatementKind::Block && source.slice(it.span).starts_with('{')
        });
        Writer { source, replaced, is_in_block, unit, depth: 0, lines: Vec::new() }
    }

    pub fn line(&mut self, text: &str) {
        self.lines.push(self.unit.repeat(self.depth) + text);
    }

    /// Goes one level deeper, behind a brace.
    pub fn open(&mut self, text: &str) {
        self.line(format!("{text} {{").trim_start());
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// The source's own text, at the current depth.
    pub fn quote(&mut self, span: Span) {
        let whole = self.source.slice(span);
        let start = span.end - whole.trim_start().len() as u32;
        // What follows a brace on its line says nothing of how the block is indented.
        let follows_brace =
            self.source.text[..start as usize].trim_end_matches([' ', '\t']).ends_with('{');
        let next_line = whole.trim().find('\n').filter(|_| follows_brace).map_or(0, |end| end + 1);
        let old = indentation(self.source.text, start + next_line as u32);
        for line in whole.trim().lines() {
            // Indentation after a backslash would become part of a string.
            match self.lines.last_mut().filter(|last| last.ends_with('\\')) {
                Some(last) => *last += &format!("\n{line}"),
                None if line.trim().is_empty() => self.lines.push(String::new()),
                None => self.line(line.strip_prefix(old).unwrap_or(line.trim_start())),
            }
        }
    }

    /// Loops within each other, around some new statements and some old.
    pub fn nest(&mut self, heads: &[String], new: &[String], old: &[Span], has_braces: bool) {
        let (depth, has_braces) = (self.depth, has_braces || new.len() + old.len() != 1);
        for (level, head) in (1..).zip(heads) {
            self.line(&(head.clone() + if has_braces && level == heads.len() { " {" } else { "" }));
            self.depth += 1;
        }
        new.iter().for_each(|statement| self.line(statement));
        for (place, &span) in (new.len()..).zip(old) {
            // What it declares may have the name of something that now comes before it.
            let is_block = place > 0 && self.source.declares_more(span);
            if is_block {
                self.open("");
            }
            self.quote(span);
            if is_block {
                self.close();
            }
        }
        if has_braces {
            self.close();
        }
        self.depth = depth;
    }

    /// What has been written.
    pub fn excerpt(&self) -> String {
        self.lines.join("\n")
    }

    /// The file with that in place of the nest, and with `definitions` before the function and each
    /// of `insertions` at its byte, which is before the nest.
    pub fn file(&self, definitions: &[String], insertions: &[(u32, String)]) -> String {
        let text = self.source.text;
        let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let top = self.source.f.span.start.min(self.replaced.start) as usize;
        let mut out = text[..top].to_owned();
        if !definitions.is_empty() {
            if !text[line_start(text, top as u32)..top].trim().is_empty() {
                out += end;
            }
            definitions.iter().for_each(|definition| out += &format!("{definition}{end}"));
            out += end;
        }
        for (offset, character) in text[top..].char_indices() {
            let at = (top + offset) as u32;
            for (_, inserted) in insertions.iter().filter(|it| it.0 == at) {
                out += &inserted.replace('\n', &format!("{end}{}", indentation(text, at)));
            }
            if at == self.replaced.start {
                break;
            }
            out.push(character);
        }
        for (place, line) in self.lines.iter().enumerate() {
            if place > 0 {
                out += end;
                out += if line.is_empty() { "" } else { indentation(text, self.replaced.start) };
            }
            out += &line.replace('\n', end);
        }
        out + &text[self.replaced.end as usize..]
    }
}
