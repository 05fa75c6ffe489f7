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
    pub globals: Vec<usize>,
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
    lengths: FxHashMap<u32, usize>,
    nodes: Nodes<'a>,
}

/// What a section says of the things that its functions mention.
#[derive(Default)]
pub struct Scope<'a> {
    pub is_dump: bool,
    pub groups: Groups<'a>,
    pub functions: FxHashMap<&'a str, Attributes>,
    /// The bytes in the function that starts at each offset, if a line closes it.
    pub lengths: FxHashMap<u32, usize>,
    pub nodes: Nodes<'a>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Outline<'a> {
        let (mut outline, mut section) = (Outline::default(), Section::default());
        let (mut at, mut listed, mut is_machine_code) = (0, "", false);
        while at < source.len() {
            let end = line_end(source, at);
            let mut line = source[at..end].trim_ascii_start();
            if line.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
                line = line.trim_start_matches(is_blank);
            }
            let start = end - line.len();
            match line.as_bytes().first() {
                Some(b'%') if defines_type(line) => outline.types.push(start),
                Some(b'@') => outline.globals.push(start),
                Some(b'}') if let Some(&(header, _)) = section.headers.last() => {
                    section.lengths.insert(header as u32, end - header);
                }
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
                    } else if line.starts_with("# Machine code for") {
                        is_machine_code |= section.has_banner();
                    } else if comment.starts_with("*** IR ") {
                        let banner = comment.trim_end().trim_matches(['*', ' ', ':']);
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
    let equals = bytes[name_end..].iter().position(|&byte| byte == b'=');
    let rest = equals.map_or(&[][..], |at| bytes[name_end + at + 1..].trim_ascii_start());
    let may_be_type =
        rest.starts_with(b"type") || rest.first().is_some_and(|byte| !byte.is_ascii());
    may_be_type && Lexer::new(line, 0).at_item()
}

impl<'a> Section<'a> {
    pub fn has_banner(&self) -> bool {
        !self.banner.is_empty()
    }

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
        let is_dump = self.has_banner();
        let mut scope =
            Scope { is_dump, nodes: self.nodes, lengths: self.lengths, ..Scope::default() };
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
