//! A first pass, line by line, that finds what a function may refer to further down the file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Faults;
use super::attributes::{Attributes, Groups};
use super::header::Header;
use super::lexer::{Lexer, is_blank, line_end};
use super::metadata::Nodes;
use super::types::Types;

/// Each place is the offset at which a line's text starts.
#[derive(Default)]
pub struct Outline<'a> {
    pub data_layout: Option<usize>,
    pub types: Vec<usize>,
    pub sections: Vec<Section<'a>>,
}

/// A whole file, or what a dump prints under one banner. Each numbers its attribute groups and
/// metadata afresh.
#[derive(Default)]
pub struct Section<'a> {
    pub range: Range<usize>,
    /// What stands between the stars of `*** IR Dump After LICMPass on f ***`.
    banner: &'a str,
    groups: Vec<usize>,
    /// Each `define` and `declare`, with the list in the `; Function Attrs:` comment above it.
    headers: Vec<(usize, &'a str)>,
    nodes: Nodes<'a>,
}

/// What a section says of the things that its functions mention.
#[derive(Default)]
pub struct Scope<'a> {
    pub groups: Groups<'a>,
    pub functions: FxHashMap<&'a str, Attributes>,
    pub nodes: Nodes<'a>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Outline<'a> {
        let (mut outline, mut section) = (Outline::default(), Section::default());
        let (mut at, mut listed, mut is_machine_code) = (0, "", false);
        while at < source.len() {
            let end = line_end(source, at);
            let line = source[at..end].trim_ascii_start();
            let line =
                if line.starts_with(is_blank) { line.trim_start_matches(is_blank) } else { line };
            let start = end - line.len();
            match line.as_bytes().first() {
                Some(b'%') if defines_type(line) => outline.types.push(start),
                Some(b'!') => section.nodes.add(line),
                Some(b'd') if line.starts_with("define") || line.starts_with("declare") => {
                    section.headers.push((start, std::mem::take(&mut listed)));
                }
                Some(b'a') if line.starts_with("attributes") => section.groups.push(start),
                Some(b't') if line.starts_with("target") && line.contains("datalayout") => {
                    outline.data_layout = Some(start);
                }
                Some(&first @ (b';' | b'*' | b'#')) => {
                    let comment = line.trim_start_matches([';', '#', ' ']);
                    if let Some(list) = comment.strip_prefix("Function Attrs:") {
                        listed = list;
                    } else if comment.starts_with("*** IR ") {
                        let banner = comment.trim_matches(['*', ' ', ':']);
                        let next = Section { range: end..end, banner, ..Section::default() };
                        section.range.end = at;
                        let done = std::mem::replace(&mut section, next);
                        outline.sections.extend((!is_machine_code).then_some(done));
                        is_machine_code = first == b'#';
                    }
                }
                _ => {}
            }
            at = end + 1;
        }
        section.range.end = source.len();
        outline.sections.extend((!is_machine_code).then_some(section));
        outline
    }
}

fn defines_type(line: &str) -> bool {
    let bytes = line.as_bytes();
    let name_end = match bytes.strip_prefix(b"%\"") {
        Some(name) => memchr::memchr(b'"', name).map_or(0, |length| length + 2),
        None => 0,
    };
    let equals = memchr::memchr(b'=', &bytes[name_end..]);
    equals.is_some_and(|at| {
        line[name_end + at + 1..].trim_start().starts_with("type") && Lexer::new(line, 0).at_item()
    })
}

impl<'a> Section<'a> {
    /// Such as "after LICMPass".
    pub fn pass(&self) -> Option<String> {
        let title = self.banner.strip_prefix("IR Dump ")?;
        let (when, pass) = title.split_once(' ')?;
        let pass = if when == "At" { "start" } else { pass.split(" on ").next()? };
        Some(format!("{} {pass}", when.to_ascii_lowercase()))
    }

    /// The function that a loop pass ran on. Before LLVM 19 the banner does not name it.
    pub fn function(&self) -> Option<&'a str> {
        Some(self.banner.split_once(" in function ")?.1)
    }

    /// `source` ends where the section does.
    pub fn scope(self, source: &'a str, types: &mut Types<'a>, faults: &mut Faults) -> Scope<'a> {
        let mut scope = Scope { nodes: self.nodes, ..Scope::default() };
        for start in self.groups {
            let mut lexer = Lexer::new(source, start);
            if lexer.eat_word("attributes") {
                let number = lexer.take().text;
                let attributes = faults.note(lexer.attribute_group());
                scope.groups.insert(number, attributes.unwrap_or_default());
            }
        }
        for (start, listed) in self.headers {
            // A faulty header is reported when the second pass comes to it.
            if let Ok(header) = Header::read(&mut Lexer::new(source, start), types, &scope.groups) {
                let mut attributes = header.attributes;
                if scope.groups.is_empty() {
                    let listed = Lexer::new(listed, 0).function_attributes(&scope.groups, true);
                    attributes |= listed.unwrap_or_default();
                }
                scope.functions.insert(header.name, attributes);
            }
        }
        scope
    }
}
