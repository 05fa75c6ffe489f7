//! Bril's text form.

use logos::Logos;
use phiscope_ir::Span;

use super::{Definition, Instruction, Line, Word};
use crate::faults::{COLOUR_CODES, Faults, Result, fault};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r"#[^\r\n]*", allow_greedy = true))]
enum Kind {
    #[regex(r"[_%A-Za-z][_%.A-Za-z0-9]*")]
    Name,
    #[regex(r"@[_%.A-Za-z0-9]+")]
    Function,
    #[regex(r"\.[_%A-Za-z][_%.A-Za-z0-9]*")]
    Label,
    #[regex(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")]
    #[regex(r"'([^\r\n]|\\[0abtnvfr])'")]
    Literal,
    #[regex(r"[(){}<>:;,=]")]
    Sign,
    Stray,
}

struct Reader<'s> {
    source: &'s str,
    tokens: Vec<(Kind, Span)>,
    at: usize,
}

pub fn read(source: &str, faults: &mut Faults) -> Vec<Definition> {
    let tokens = Kind::lexer(source).spanned();
    let tokens = tokens.map(|(kind, range)| (kind.unwrap_or(Kind::Stray), range.into())).collect();
    let (mut reader, mut definitions) = (Reader { source, tokens, at: 0 }, Vec::new());
    while reader.at < reader.tokens.len() {
        let start = reader.at;
        let Some(mut definition) = faults.note(reader.header()) else {
            reader.at = start + 1;
            while reader.at < reader.tokens.len() && !reader.starts_function() {
                reader.at += 1;
            }
            continue;
        };
        let brace = reader.last();
        while !reader.eat("}") {
            if reader.at == reader.tokens.len() || reader.starts_function() {
                faults.add(brace, "expected `}` to close this");
                definition.lines.push(Line::Faulty(reader.last()));
                break;
            }
            let start = reader.at;
            definition
                .lines
                .push(faults.note(reader.line()).unwrap_or_else(|| reader.skip_line(start)));
        }
        definition.span = reader.tokens[start].1.to(reader.last());
        definitions.push(definition);
    }
    definitions
}

impl Reader<'_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |(_, span)| &self.source[span.range()])
    }

    fn last(&self) -> Span {
        self.tokens[..self.at].last().map_or_else(Span::default, |&(_, span)| span)
    }

    fn starts_line(&self) -> bool {
        let gap =
            |&(_, next): &(Kind, Span)| &self.source[self.last().end as usize..next.start as usize];
        self.tokens.get(self.at).is_none_or(|next| gap(next).contains(['\n', '\r']))
    }

    fn starts_function(&self) -> bool {
        self.text(self.at).starts_with('@') && matches!(self.text(self.at + 1), "(" | "{" | ":")
    }

    fn eat(&mut self, sign: &str) -> bool {
        let is_there = self.text(self.at) == sign;
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        match self.tokens.get(self.at) {
            Some(&(_, span)) if self.text(self.at) == "\x1b" => fault(span, COLOUR_CODES),
            Some(&(_, span)) if !(what == "`;`" && self.starts_line()) => {
                fault(span, format!("expected {what}, but found `{}`", self.text(self.at)))
            }
            _ => fault(self.last(), format!("expected {what} after this")),
        }
    }

    fn take(&mut self, wanted: Kind) -> Option<Word> {
        let &(_, span) = self.tokens.get(self.at).filter(|(kind, _)| *kind == wanted)?;
        let sigil = usize::from(matches!(wanted, Kind::Function | Kind::Label));
        self.at += 1;
        Some(Word { text: self.text(self.at - 1)[sigil..].into(), span })
    }

    fn word(&mut self, kind: Kind, what: &str) -> Result<Word> {
        self.take(kind).map_or_else(|| self.expected(what), Ok)
    }

    fn ty(&mut self) -> Result<Word> {
        let (mut ty, mut depth) = (self.word(Kind::Name, "a type")?, 0);
        while self.eat("<") {
            ty.text = ty.text + "<" + &self.word(Kind::Name, "a type")?.text;
            depth += 1;
        }
        for _ in 0..depth {
            self.expect(">")?;
            ty.text.push('>');
        }
        Ok(Word { span: ty.span.to(self.last()), ..ty })
    }

    fn header(&mut self) -> Result<Definition> {
        if self.eat("from") || self.eat("struct") {
            return fault(self.last(), "Bril's extensions for imports and structs cannot be read");
        }
        let name = self.word(Kind::Function, "a function, such as `@main {`")?;
        let mut params = Vec::new();
        let mut has_more = self.eat("(") && !self.eat(")");
        while has_more {
            let name = self.word(Kind::Name, "a parameter")?;
            self.expect(":")?;
            params.push((name, self.ty()?));
            has_more = self.eat(",") || self.expect(")").map(|()| false)?;
        }
        let result = self.eat(":").then(|| self.ty()).transpose()?;
        self.expect("{")?;
        Ok(Definition { name, params, result, ..Definition::default() })
    }

    fn starts_assignment(&self) -> bool {
        matches!(self.text(self.at + 1), ":" | "=")
    }

    fn line(&mut self) -> Result<Line> {
        if let Some(label) = self.take(Kind::Label) {
            return self.expect(":").map(|()| Line::Label(label));
        }
        let (mut it, start) = (Instruction::default(), self.tokens[self.at].1);
        if self.starts_assignment() {
            it.dest = Some(self.word(Kind::Name, "a variable")?);
            it.ty = self.eat(":").then(|| self.ty()).transpose()?;
            self.expect("=")?;
        }
        it.op = self.word(Kind::Name, "an operation")?;
        if it.op.text == "const" {
            it.value = Some(
                self.take(Kind::Name).map_or_else(|| self.word(Kind::Literal, "a literal"), Ok)?,
            );
        }
        while it.value.is_none() && !self.starts_assignment() {
            if let Some(name) = self.take(Kind::Name) {
                it.args.push(name);
            } else if let Some(function) = self.take(Kind::Function) {
                it.funcs.push(function);
            } else if let Some(label) = self.take(Kind::Label) {
                it.labels.push(label);
            } else if self.tokens.get(self.at).is_some_and(|&(kind, _)| kind == Kind::Literal) {
                return self.expected("a variable (only `const` takes a literal)");
            } else {
                break;
            }
        }
        it.span = start.to(self.last());
        self.expect(";").map(|()| Line::Instruction(Box::new(it)))
    }

    /// Goes to the end of the faulty instruction, or of its line.
    fn skip_line(&mut self, start: usize) -> Line {
        self.at = self.at.max(start + 1);
        while !self.starts_line() && self.text(self.at) != "}" && !self.eat(";") {
            self.at += 1;
        }
        Line::Faulty(self.tokens[start].1.to(self.last()))
    }
}
