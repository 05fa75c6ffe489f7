//! Tokens of C and of the notation. A sign from a printed page becomes the C that it stands for.

use logos::{Lexer, Logos};
use phiscope_ir::{Language, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    #[regex(r"[ \t\x0b\x0c\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
    #[regex(r"\\[ \t]*(\r\n|\r|\n)")]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Space,
    #[regex(r"[\r\n]+")]
    Newline,
    #[regex(r"[A-Za-z_$][A-Za-z0-9_$]*")]
    Name,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][-+])*")]
    Number,
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    Character,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    String,
    #[regex(r"[-+*/%&|^<>=!]=?|<<=?|>>=?|&&|\|\||\+\+|--|->|\.\.\.|::|:=|##|[\[\](){}.,;:?~#]")]
    Sign,
    /// Anything else.
    Stray,
    /// Past the last token, or past the line in the notation.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// The macro that stands for this token alone.
    pub alias: Option<&'s str>,
    /// It named a macro within that macro's own replacement, and so is never expanded (C17 6.10.3.4).
    pub is_spent: bool,
}

/// A backslash at the end of its line joins the next line to it.
fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    let is_end = |&at: &usize| {
        let line = if rest[at..].starts_with('\n') { rest[..at].strip_suffix('\r') } else { None };
        !line.unwrap_or(&rest[..at]).trim_end_matches([' ', '\t']).ends_with('\\')
    };
    let end = rest.match_indices(['\r', '\n']).map(|it| it.0).find(is_end);
    lexer.bump(end.unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    end.is_some()
}

fn printed_sign(text: &str) -> Option<&'static str> {
    Some(match text {
        "←" | "⟵" | "≔" => ":=",
        "→" | "⟶" => "->",
        "≤" | "⩽" => "<=",
        "≥" | "⩾" => ">=",
        "≠" => "!=",
        "×" | "∗" | "·" | "⋅" => "*",
        "÷" => "/",
        "−" | "–" => "-",
        "∧" => "&&",
        "∨" => "||",
        "¬" => "!",
        "…" | "⋯" => "...",
        "⊥" => "⊥",
        _ => return None,
    })
}

/// An ellipsis as it comes out of a PDF.
fn spaced_dots(text: &str) -> Option<&'static str> {
    [". . .", "· · ·", "···"].into_iter().find(|dots| text.starts_with(dots))
}

/// How many bytes of `rest` go on with a name: any letter, a prime, and in the notation `.2`.
fn rest_of_name(rest: &str, is_notation: bool) -> usize {
    let ends_name = |&(at, c): &(usize, char)| match c {
        '_' | '′' | '″' => false,
        '\'' => !is_notation,
        '.' => !(is_notation && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit())),
        _ => !c.is_alphanumeric(),
    };
    rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at)
}

pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let is_notation = language == Language::Tac;
    let (mut lexer, mut tokens) = (Kind::lexer(source), Vec::new());
    let (mut starts_line, mut follows_space) = (true, true);
    while let Some(kind) = lexer.next() {
        let mut sign = kind.is_err().then(|| printed_sign(lexer.slice())).flatten();
        let mut kind = match kind {
            Err(()) if sign.is_some() => Kind::Sign,
            Err(()) if lexer.slice().starts_with(char::is_alphabetic) => Kind::Name,
            Ok(Kind::Sign) if is_notation && starts_comment(&lexer) => {
                line_comment(&mut lexer);
                Kind::Space
            }
            kind => kind.unwrap_or(Kind::Stray),
        };
        if let Kind::Space | Kind::Newline = kind {
            starts_line |= kind == Kind::Newline;
            follows_space = true;
            continue;
        }
        if let Some(dots) = spaced_dots(&source[lexer.span().start..]) {
            lexer.bump(dots.len() - lexer.slice().len());
            (kind, sign) = (Kind::Sign, Some("..."));
        } else if kind == Kind::Name {
            lexer.bump(rest_of_name(lexer.remainder(), is_notation));
        }
        let (text, span) = (sign.unwrap_or(lexer.slice()), lexer.span().into());
        tokens.push(Token {
            kind,
            text,
            span,
            starts_line,
            follows_space,
            alias: None,
            is_spent: false,
        });
        (starts_line, follows_space) = (false, false);
    }
    tokens
}

fn starts_comment(lexer: &Lexer<Kind>) -> bool {
    lexer.slice().starts_with('#') && !lexer.remainder().starts_with("define ")
}

/// The tokens on one line, spaced as they were.
pub fn join(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.alias.unwrap_or(token.text));
    }
    text
}
