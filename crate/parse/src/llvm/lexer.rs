//! Tokens, one at a time. The lexer is cheap to copy, which is how the reader backs up.

use phiscope_ir::{Diagnostic, Span};

use super::keywords::{Opcode, begins_item};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn fault<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Box::new(Diagnostic { span, message: message.into() }))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    String,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `%name =`
    Definition,
    /// `@name`
    Global,
    /// `!name`, `!0` or a bare `!`
    Metadata,
    /// `#0` or `#dbg_value`
    Hash,
    /// Any other character. It holds the first byte.
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// Without sigil, quotes or colon.
    pub text: &'a str,
    pub span: Span,
    pub quoted: bool,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text == word
    }

    pub fn opcode(&self) -> Option<Opcode> {
        if self.kind == Kind::Word { Opcode::named(self.text) } else { None }
    }

    pub fn is_record(&self) -> bool {
        self.kind == Kind::Hash && self.text.starts_with("dbg_")
    }

    /// Whether an instruction or a label begins here.
    pub fn begins_statement(&self) -> bool {
        matches!(self.kind, Kind::Definition | Kind::Label)
            || self.is_record()
            || self.opcode().is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    pub source: &'a str,
    pub token: Token<'a>,
    /// Where the token before this one ends.
    pub last_end: u32,
    /// Whether the names of globals may be demangled and unquoted.
    pub demangled: bool,
    at: usize,
}

const IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

/// Where the line that holds `from` ends, before its line break.
pub fn line_end(source: &str, from: usize) -> usize {
    let rest = &source.as_bytes()[from..];
    from + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, at: usize) -> Lexer<'a> {
        let span = (at..at).into();
        let token = Token { kind: Kind::End, text: "", span, quoted: false, starts_line: true };
        let mut lexer = Lexer { source, token, last_end: span.end, demangled: false, at };
        lexer.advance();
        lexer.token.starts_line = true;
        lexer
    }

    /// Goes on from `at`, as if the current token ended there.
    pub fn seek(&mut self, at: usize) {
        self.at = at;
        self.token.span.end = at as u32;
        self.advance();
    }

    pub fn skip_line(&mut self) {
        self.seek(line_end(self.source, self.token.span.start as usize));
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.token;
        self.advance();
        token
    }

    pub fn advance(&mut self) {
        self.last_end = self.token.span.end;
        let starts_line = self.skip_blanks();
        let start = self.at;
        let mut quoted = false;
        let (kind, text) = match self.source.as_bytes().get(start) {
            None => (Kind::End, ""),
            Some(&byte) if IN_NAME[byte as usize] => self.word(byte),
            Some(&sigil @ (b'%' | b'@')) => {
                self.at += 1;
                let string = self.string();
                quoted = string.is_some();
                let kind = if sigil == b'%' { Kind::Local } else { Kind::Global };
                (kind, string.unwrap_or_else(|| self.name()))
            }
            Some(&sigil @ (b'!' | b'#')) => {
                self.at += 1;
                (if sigil == b'!' { Kind::Metadata } else { Kind::Hash }, self.name())
            }
            Some(&byte) => match self.string() {
                Some(text) => {
                    quoted = true;
                    (if self.eat_byte(b':') { Kind::Label } else { Kind::String }, text)
                }
                None => {
                    self.at += (byte.leading_ones() as usize).max(1);
                    (Kind::Mark(byte), "")
                }
            },
        };
        self.token = Token { kind, text, span: (start..self.at).into(), quoted, starts_line };
        if kind == Kind::Local {
            if text.is_empty() && !quoted {
                self.token.kind = Kind::Mark(b'%');
            } else if let Some(end) = self.equals_sign() {
                self.token.kind = Kind::Definition;
                self.at = end;
            }
        }
    }

    /// Skips spaces and comments, and says whether a line ended among them.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        let mut starts_line = false;
        loop {
            match self.source.as_bytes().get(self.at) {
                Some(b' ' | b'\t') => self.at += 1,
                Some(b'\n' | b'\r') => (starts_line, self.at) = (true, self.at + 1),
                Some(b';') => self.at = line_end(self.source, self.at),
                Some(b'/' | ..b' ' | 0x80..) if self.skip_rare_blank() => {}
                _ => return starts_line,
            }
        }
    }

    #[cold]
    fn skip_rare_blank(&mut self) -> bool {
        let rest = &self.source[self.at..];
        let length = match rest.strip_prefix("/*") {
            Some(comment) => comment.find("*/").map_or(rest.len(), |end| end + 4),
            None => rest.chars().next().filter(|&c| is_blank(c)).map_or(0, char::len_utf8),
        };
        self.at += length;
        length > 0
    }

    #[inline]
    fn name(&mut self) -> &'a str {
        let (start, rest) = (self.at, &self.source.as_bytes()[self.at..]);
        self.at += rest.iter().position(|&byte| !IN_NAME[byte as usize]).unwrap_or(rest.len());
        &self.source[start..self.at]
    }

    #[inline]
    fn word(&mut self, first: u8) -> (Kind, &'a str) {
        let (start, text) = (self.at, self.name());
        if self.eat_byte(b':') {
            (Kind::Label, text)
        } else if !matches!(first, b'0'..=b'9' | b'-') {
            (Kind::Word, text)
        } else if text.ends_with(['e', 'E']) && self.eat_byte(b'+') {
            self.name();
            (Kind::Number, &self.source[start..self.at])
        } else {
            (Kind::Number, text)
        }
    }

    /// The inside of a string that closes on its own line.
    #[inline]
    fn string(&mut self) -> Option<&'a str> {
        let inside = self.source.as_bytes()[self.at..].strip_prefix(b"\"")?;
        let length = memchr::memchr3(b'"', b'\n', b'\r', inside).filter(|&i| inside[i] == b'"')?;
        self.at += length + 2;
        Some(&self.source[self.at - length - 1..self.at - 1])
    }

    fn eat_byte(&mut self, byte: u8) -> bool {
        let found = self.source.as_bytes().get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// The end of the `=` that follows the current token, if one does.
    #[inline]
    fn equals_sign(&self) -> Option<usize> {
        let mut ahead = Lexer { at: self.at, ..*self };
        if matches!(self.source.as_bytes().get(self.at), Some(b',' | b'\n')) {
            return None;
        }
        ahead.skip_blanks();
        ahead.eat_byte(b'=').then_some(ahead.at)
    }

    pub fn peek(&self) -> Token<'a> {
        let mut ahead = *self;
        ahead.advance();
        ahead.token
    }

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
        fault(self.token.span, format!("expected {what}, found {}", self.quote(self.token.span)))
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
            if kind == Kind::End || statement || self.at_item() {
                return self.expected_text(close as char);
            }
        }
    }

    /// Reads with `read`, and if that fails, once more with demangled names allowed. So valid IR
    /// never meets the guesswork that such names need.
    pub fn or_demangled<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        let start = *self;
        read(self).or_else(|first| {
            let mut again = Lexer { demangled: true, ..start };
            let read = read(&mut again).map_err(|_| first)?;
            *self = Lexer { demangled: false, ..again };
            Ok(read)
        })
    }
}

/// Text that is pasted from a web page brings no-break spaces and byte order marks.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
