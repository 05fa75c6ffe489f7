//! Reads LLVM IR: a module, a lone function or body, or a dump of many passes.
//!
//! [`outline`] goes through the lines once to find types, attributes and metadata. The second pass,
//! here, hands each function to [`body`] and skips the other top-level items unread.

mod attributes;
mod body;
mod call;
mod demangled;
mod graph;
mod header;
mod instruction;
mod intrinsics;
mod keywords;
mod layout;
mod lexer;
mod memory;
mod metadata;
mod names;
mod operand;
mod outline;
mod recovery;
mod terminator;
mod types;

use phiscope_ir::{Diagnostic, Function, Language, Module, Span};

use crate::Parsed;
use body::Reader;
use header::Header;
use layout::Layout;
use lexer::{Kind, Lexer, Result, fault};
use outline::{Outline, Scope};
use types::Types;

/// Later faults still mark their instructions as unread, but get no message.
const MOST_FAULTS: usize = 1000;

/// What a body is called when nothing names it.
const NAMELESS: &str = "body";

#[derive(Default)]
struct Faults(Vec<Diagnostic>);

impl Faults {
    fn add(&mut self, span: Span, message: impl Into<String>) {
        if self.0.len() < MOST_FAULTS {
            self.0.push(Diagnostic { span, message: message.into() });
        }
    }

    fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|fault| self.add(fault.span, fault.message)).ok()
    }
}

pub fn parse(source: &str) -> Parsed {
    let outline = Outline::of(source);
    let mut faults = Faults::default();
    let layout =
        outline.data_layout.and_then(|at| faults.note(data_layout(Lexer::new(source, at))));
    let mut types = Types::new(layout.unwrap_or_else(|| Layout::read("").0));
    for &start in &outline.types {
        faults.note(types.define(&mut Lexer::new(source, start)));
    }

    let mut functions: Vec<Function> = Vec::new();
    for section in outline.sections {
        let (pass, first) = (section.pass(), functions.len());
        let last_dumped =
            functions.last().filter(|_| pass.is_some()).map(|last| last.name.as_str());
        let body_name = section.function().or(last_dumped).unwrap_or(NAMELESS).to_string();
        let source = &source[..section.range.end];
        let lexer = Lexer::new(source, section.range.start);
        let scope = section.scope(source, &mut types, &mut faults);
        Walk { lexer, types: &mut types, scope: &scope, faults: &mut faults }
            .items(&body_name, &mut functions);
        functions[first..].iter_mut().for_each(|function| function.pass.clone_from(&pass));
    }

    let mut diagnostics = faults.0;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics.dedup_by_key(|diagnostic| diagnostic.span.start);
    Parsed {
        module: Module { language: Language::Llvm, functions, ..Module::default() },
        diagnostics,
    }
}

fn data_layout(mut lexer: Lexer) -> Result<Layout> {
    lexer.expect_word("target")?;
    lexer.expect_word("datalayout")?;
    lexer.expect(b'=')?;
    let string = lexer.expect_kind(Kind::String, "the layout in quotes")?;
    match Layout::read(string.text) {
        (layout, None) => Ok(layout),
        (_, Some(part)) => fault(string.span, format!("expected sizes in bits, found `{part}`")),
    }
}

/// The second pass over one section.
struct Walk<'a, 'm> {
    lexer: Lexer<'a>,
    types: &'m mut Types<'a>,
    scope: &'m Scope<'a>,
    faults: &'m mut Faults,
}

impl<'a> Walk<'a, '_> {
    fn items(mut self, body_name: &str, functions: &mut Vec<Function>) {
        while self.lexer.token.kind != Kind::End {
            let (start, token) = (self.lexer, self.lexer.token);
            if token.is("define") {
                functions.push(self.definition());
            } else if token.is("declare") {
                if self.header().is_none() {
                    self.skip_faulty_lines(start);
                }
            } else if self.lexer.at_item() || token.text.starts_with("uselistorder") {
                self.skip_item();
            } else if token.begins_statement() {
                functions.push(self.reader(body_name).fragment(token.span.start));
            } else {
                let what = "a function, an instruction or another top-level item";
                self.faults.note::<()>(self.lexer.found_instead(what));
                self.skip_faulty_lines(start);
            }
        }
    }

    fn header(&mut self) -> Option<Header<'a>> {
        self.faults.note(Header::read(&mut self.lexer, self.types, &self.scope.groups))
    }

    fn reader(&mut self, name: &str) -> Reader<'a, '_> {
        Reader::new(name, &mut self.lexer, self.types, self.scope, self.faults)
    }

    /// Under a faulty header the body is still read, with its parameters as inputs.
    fn definition(&mut self) -> Function {
        let start = self.lexer;
        if let Some(header) = self.header() {
            return self.reader(header.name).function(&header);
        }
        self.skip_faulty_lines(start);
        let mut name = start;
        while name.token.kind != Kind::Global && name.token.span < self.lexer.token.span {
            name.advance();
        }
        let name = if name.token.kind == Kind::Global { name.token.text } else { NAMELESS };
        self.reader(name).headless(start.token.span.start)
    }

    fn skip_faulty_lines(&mut self, start: Lexer<'a>) {
        self.lexer = start;
        self.lexer.skip_line();
        while !self.at_boundary() && !self.lexer.token.begins_statement() {
            self.lexer.skip_line();
        }
    }

    fn at_boundary(&self) -> bool {
        self.lexer.token.kind == Kind::End || self.lexer.at_item()
    }

    /// Nearly every item is one line, so its tokens are read only if no item follows that line.
    fn skip_item(&mut self) {
        let start = self.lexer;
        self.lexer.skip_line();
        if self.lexer.at_item() {
            return;
        }
        self.lexer = start;
        let (mut depth, mut dangles) = (0usize, true);
        while depth > 0 || dangles || !self.lexer.token.starts_line || self.lexer.at(b',') {
            let kind = self.lexer.take().kind;
            match kind {
                Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
                Kind::Mark(b')' | b']' | b'}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            let next = &self.lexer.token;
            let value_follows = matches!(next.kind, Kind::Mark(b'[' | b'{' | b'<') | Kind::Number)
                || (next.kind == Kind::Word && keywords::begins_constant(next.text));
            dangles = matches!(kind, Kind::Mark(b'=' | b',')) || value_follows;
            if self.at_boundary() {
                break;
            }
        }
        if depth > 0 {
            self.faults.note::<()>(self.lexer.expected("a closing bracket"));
        }
    }
}
