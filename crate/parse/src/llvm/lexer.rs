//! Tokens, one at a time. The lexer is cheap to copy, which is how the reader backs up.

use phiscope_ir::Span;

use super::demangled::inlined_label;
use super::keywords::Opcode;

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

#[inline(always)]
fn name_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| IN_NAME[byte as usize]) {
        at += 1;
    }
    at
}

/// The length of the `/* comment */` or unusual space that `text` starts with, or 0. A comment
/// must close before another opens, or each open one would be searched to the end of the file.
#[cold]
fn rare_blank(text: &str) -> usize {
    match text.strip_prefix("/*") {
        Some(rest) => {
            let next_mark = rest.as_bytes().windows(2).position(|it| it == b"*/" || it == b"/*");
            next_mark.filter(|&at| rest[at..].starts_with('*')).map_or(0, |at| at + 4)
        }
        None => text.chars().next().filter(|&c| is_blank(c)).map_or(0, char::len_utf8),
    }
}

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

    /// Nearly every token is a word, a local name or a mark. This path is kept short for them, as
    /// it is a third of the time that reading takes.
    pub fn advance(&mut self) {
        let bytes = self.source.as_bytes();
        let (mut start, mut starts_line) = (self.at, false);
        self.last_end = self.token.span.end;
        let (kind, text, end) = loop {
            match bytes.get(start) {
                Some(b' ') => start += 1,
                Some(&first) if IN_NAME[first as usize] => {
                    let end = name_end(bytes, start + 1);
                    let kind = match bytes.get(end) {
                        Some(b':' | b'+') => return self.scan(start, starts_line),
                        _ if first.is_ascii_digit() || first == b'-' => Kind::Number,
                        _ => Kind::Word,
                    };
                    break (kind, &self.source[start..end], end);
                }
                Some(b'%') => {
                    let end = name_end(bytes, start + 1);
                    let kind = match bytes[end..] {
                        _ if end == start + 1 || self.demangled => None,
                        [b',' | b')', ..] | [b' ', b']' | b't', ..] => Some(Kind::Local),
                        [b' ', b'=', ..] => Some(Kind::Definition),
                        _ => None,
                    };
                    let Some(kind) = kind else { return self.scan(start, starts_line) };
                    break (kind, &self.source[start + 1..end], end);
                }
                Some(&mark @ (b',' | b'(' | b')' | b'[' | b']' | b'<' | b'>' | b'*')) => {
                    break (Kind::Mark(mark), "", start + 1);
                }
                Some(b'\n') => (start, starts_line) = (start + 1, true),
                _ => return self.scan(start, starts_line),
            }
        };
        self.token = Token { kind, text, span: (start..end).into(), quoted: false, starts_line };
        self.at = if kind == Kind::Definition { end + " =".len() } else { end };
    }

    /// Reads any token.
    #[inline(never)]
    fn scan(&mut self, from: usize, starts_line: bool) {
        self.at = from;
        let starts_line = self.skip_blanks() || starts_line;
        let start = self.at;
        let mut quoted = false;
        let (kind, text) = match self.source.as_bytes().get(start) {
            None => (Kind::End, ""),
            Some(&byte) if IN_NAME[byte as usize] => self.word(byte),
            Some(&sigil @ (b'%' | b'@')) => {
                self.at += 1;
                let string = self.string();
                quoted = string.is_some();
                match sigil {
                    b'%' => (Kind::Local, string.unwrap_or_else(|| self.local_name())),
                    _ => (Kind::Global, string.unwrap_or_else(|| self.name())),
                }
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
    #[inline(always)]
    fn skip_blanks(&mut self) -> bool {
        let (mut at, mut starts_line) = (self.at, false);
        loop {
            match self.source.as_bytes().get(at) {
                Some(b' ' | b'\t') => at += 1,
                Some(b'\n' | b'\r') => (starts_line, at) = (true, at + 1),
                Some(b';') => at = line_end(self.source, at),
                Some(b'/' | ..b' ' | 0x80..)
                    if let length @ 1.. = rare_blank(&self.source[at..]) =>
                {
                    at += length
                }
                _ => break,
            }
        }
        self.at = at;
        starts_line
    }

    #[inline]
    fn name(&mut self) -> &'a str {
        let start = self.at;
        self.at = name_end(self.source.as_bytes(), start);
        &self.source[start..self.at]
    }

    fn local_name(&mut self) -> &'a str {
        if self.demangled
            && let Some(name) = inlined_label(&self.source[self.at..])
        {
            self.at += name.len();
            return name;
        }
        self.name()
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
    #[inline(always)]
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
    pub fn equals_sign(&self) -> Option<usize> {
        let mut ahead = *self;
        if self.source.as_bytes().get(self.at) == Some(&b',') {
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
}

/// Text that is pasted from a web page brings no-break spaces and byte order marks.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
