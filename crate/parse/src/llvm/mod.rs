//! Reads LLVM IR: a module, a lone function or body, or a dump of many passes.
//!
//! [`outline`] goes through the lines once to find types, attributes and metadata. The second pass,
//! here, hands each function to [`body`] and skips the other top-level items unread.

mod attributes;
mod body;
mod call;
mod constants;
mod define;
mod demangled;
mod globals;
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
mod syntax;
mod terminator;
mod type_syntax;
mod types;

use phiscope_ir::{Diagnostic, Flags, Function, Language, Module, Op, Span};
use rustc_hash::FxHashSet;

use crate::Parsed;
use crate::faults::Faults;
use body::Reader;
use header::Header;
use layout::Layout;
use lexer::{Kind, Lexer, Token};
use outline::{Outline, Scope, Section};
use syntax::{Result, fault};
use types::Types;

/// What a body is called when nothing names it.
const NAMELESS: &str = "body";

pub fn parse(source: &str) -> Parsed {
    let mut reader = Functions::new(source);
    let functions = reader.by_ref().collect();
    let globals = globals::read(source, &reader.globals, &mut reader.types);
    let module = Module { language: Language::Llvm, functions, globals, ..Module::default() };
    Parsed { module, diagnostics: reader.diagnostics() }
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

/// The functions of a text, each read when it is asked for, so that a large module need never be
/// in memory at once.
pub struct Functions<'a> {
    source: &'a str,
    sections: std::vec::IntoIter<Section<'a>>,
    globals: Vec<usize>,
    aliases: FxHashSet<&'a str>,
    types: Types<'a>,
    faults: Faults,
    is_dump: bool,
    // The rest is about the current section.
    lexer: Lexer<'a>,
    scope: Scope<'a>,
    pass: Option<String>,
    /// What a body without a header is called. In a dump it is part of the last function named.
    body_name: &'a str,
}

impl Iterator for Functions<'_> {
    type Item = Function;

    fn next(&mut self) -> Option<Function> {
        loop {
            if self.lexer.token.kind == Kind::End {
                let section = self.sections.next()?;
                self.enter(section);
            } else if let Some(mut function) = self.item() {
                function.pass.clone_from(&self.pass);
                for value in function.values.keys().filter(|_| !self.aliases.is_empty()) {
                    if function[value].op == Op::Global
                        && self.aliases.contains(function.name_of(value))
                    {
                        function[value].flags |= Flags::ALIAS;
                    }
                }
                return Some(function);
            }
        }
    }
}

impl<'a> Functions<'a> {
    pub fn new(source: &'a str) -> Functions<'a> {
        let outline = Outline::of(source);
        let mut faults = Faults::default();
        let read = outline.data_layout.map(|at| faults.note(data_layout(Lexer::new(source, at))));
        let is_known = read.as_ref().is_none_or(Option::is_some);
        let mut layout = read.flatten().unwrap_or_else(|| Layout::read(layout::USUAL).0);
        layout.is_known = is_known;
        let mut types = Types::new(layout);
        for &start in &outline.types {
            faults.note(types.define(&mut Lexer::new(source, start)));
        }
        Functions {
            source,
            aliases: globals::aliases(source, &outline.globals),
            is_dump: outline.sections.iter().any(Section::has_banner),
            sections: outline.sections.into_iter(),
            globals: outline.globals,
            types,
            faults,
            lexer: Lexer::new("", 0),
            scope: Scope::default(),
            pass: None,
            body_name: NAMELESS,
        }
    }

    /// The faults in what has been read, in source order.
    pub fn diagnostics(self) -> Vec<Diagnostic> {
        self.faults.sorted()
    }

    fn enter(&mut self, section: Section<'a>) {
        let source = &self.source[..section.range.end];
        self.pass = section.pass();
        self.body_name = section.function().unwrap_or(self.body_name);
        self.lexer = Lexer::new(source, section.range.start);
        self.scope = section.scope(source, &mut self.types, &mut self.faults);
    }

    /// Reads one top-level item, and returns it if it is a function.
    fn item(&mut self) -> Option<Function> {
        let (start, token) = (self.lexer, self.lexer.token);
        if token.is("define") {
            return Some(self.definition());
        } else if token.is("declare") {
            if self.header().is_none() {
                self.skip_faulty_lines(start);
            }
        } else if self.lexer.at_item() || token.text.starts_with("uselistorder") {
            self.skip_item();
        } else if token.begins_statement() {
            return Some(self.reader(self.body_name).fragment(token.span.start));
        } else {
            // A dump shares standard error with whatever else the compiler says.
            if !self.is_dump {
                let what = "a function, an instruction or another top-level item";
                self.faults.note::<()>(self.lexer.found_instead(what));
            }
            self.skip_faulty_lines(start);
        }
        None
    }

    fn header(&mut self) -> Option<Header<'a>> {
        self.faults.note(Header::read(&mut self.lexer, &mut self.types, &self.scope.groups))
    }

    fn reader(&mut self, name: &str) -> Reader<'a, '_> {
        Reader::new(name, &mut self.lexer, &mut self.types, &self.scope, &mut self.faults)
    }

    /// Under a faulty header the body is still read, with its parameters as inputs.
    fn definition(&mut self) -> Function {
        let start = self.lexer;
        if let Some(header) = self.header() {
            if self.is_dump {
                self.body_name = header.name;
            }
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
        let (mut depth, mut opening, mut dangles) = (0usize, Span::default(), true);
        while depth > 0 || dangles || !self.lexer.token.starts_line || self.lexer.at(b',') {
            let Token { kind, span, .. } = self.lexer.take();
            if depth == 0 {
                opening = span;
            }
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
            self.faults.add(opening, "expected a bracket that closes this one");
        }
    }
}
