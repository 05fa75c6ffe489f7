//! What every part of the reader asks of the tokens: whether one is there, and a fault if not.

use phiscope_ir::Span;

use super::keywords::{Opcode, begins_item};
use super::lexer::{Kind, Lexer, Token, line_end};

pub use crate::faults::{Result, fault};

impl<'a> Lexer<'a> {
    pub fn at(&self, mark: u8) -> bool {
        self.token.kind == Kind::Mark(mark)
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.eat_kind(Kind::Mark(mark))
    }

    pub fn eat_kind(&mut self, kind: Kind) -> bool {
        let found = self.token.kind == kind;
        if found {
            self.advance();
        }
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.token.is(word) && self.eat_kind(Kind::Word)
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.expected_text(mark as char) }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected_text(word) }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.take()) } else { self.expected(what) }
    }

    pub fn number<N: std::str::FromStr>(&mut self) -> Result<N> {
        match self.token.text.parse() {
            Ok(number) if self.eat_kind(Kind::Number) => Ok(number),
            _ => self.expected("a number"),
        }
    }

    /// After an element of a list: whether another follows, or the list has closed with `close`.
    pub fn list_goes_on(&mut self, close: u8) -> Result<bool> {
        let goes_on = self.eat(b',');
        if goes_on || self.eat(close) {
            return Ok(goes_on);
        }
        self.expected(&format!("`,` or `{}`", close as char))
    }

    #[cold]
    fn expected_text<T>(&self, text: impl std::fmt::Display) -> Result<T> {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let Token { kind, starts_line, .. } = self.token;
        let next_line = starts_line && (self.token.begins_statement() || self.at(b'}'));
        if kind == Kind::End || next_line || self.at_item() {
            let here = Span { start: self.last_end, end: self.last_end };
            return fault(here, format!("expected {what}, but the line ends"));
        }
        self.found_instead(what)
    }

    #[cold]
    pub fn found_instead<T>(&self, what: &str) -> Result<T> {
        let span = self.token.span;
        let found =
            if self.at(0x1b) { "a terminal's colour code".into() } else { self.quote(span) };
        fault(span, format!("expected {what}, found {found}"))
    }

    /// A piece of the source, cut short and made printable for a message.
    pub fn quote(&self, span: Span) -> String {
        const MOST: usize = 60;
        let mut text = self.source[span.range()].chars();
        let shown = text.by_ref().take(MOST).map(|c| if c.is_control() { '\u{fffd}' } else { c });
        let shown: String = shown.collect();
        format!("`{shown}{}`", if text.next().is_some() { "…" } else { "" })
    }

    /// From `start` to the end of the last token that was taken.
    pub fn since(&self, start: u32) -> Span {
        Span { start, end: self.last_end.max(start) }
    }

    /// Whether a line begins here that belongs outside every function.
    pub fn at_item(&self) -> bool {
        let Token { kind, text, span, starts_line, .. } = self.token;
        let defines = || {
            let start = span.start as usize;
            self.source[start..line_end(self.source, start)].contains(" = ")
        };
        starts_line
            && match kind {
                Kind::Word if text == "target" => self.peek().kind == Kind::Word,
                Kind::Word => begins_item(text) || text.starts_with('$'),
                Kind::Label => text.starts_with('$') && defines(),
                Kind::Global => self.equals_sign().is_some() || defines(),
                Kind::Metadata => self.equals_sign().is_some(),
                Kind::Definition => self.peek().is("type"),
                kind => kind == Kind::Mark(b'^'),
            }
    }

    /// Skips from an opening bracket to its partner. It gives up at a line that no bracket can
    /// hold, so that one missing bracket costs one line.
    pub fn skip_brackets(&mut self) -> Result<Span> {
        let Token { kind: Kind::Mark(open @ (b'(' | b'[' | b'{' | b'<')), span, .. } = self.token
        else {
            return self.expected("`(`");
        };
        let close = if open == b'(' { b')' } else { open + 2 };
        let mut depth = 0usize;
        loop {
            depth = depth + usize::from(self.at(open)) - usize::from(self.at(close));
            self.advance();
            if depth == 0 {
                return Ok(self.since(span.start));
            }
            let Token { kind, starts_line, .. } = self.token;
            let in_constant = || self.token.opcode().is_some_and(Opcode::builds_constants);
            let statement = starts_line && self.token.begins_statement() && !in_constant();
            let is_stray_quote = self.at(b'"');
            if kind == Kind::End || statement || is_stray_quote || self.at_item() {
                return self.expected_text(close as char);
            }
        }
    }

    /// Reads with `read`, and if that fails, once more with demangled names allowed. So valid IR
    /// never meets the guesswork that such names need.
    pub fn or_demangled<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let start = *self;
        read(self).or_else(|first| {
            let mut again = start;
            again.demangled = true;
            let read = read(&mut again).map_err(|_| first)?;
            again.demangled = false;
            *self = again;
            Ok(read)
        })
    }
}
