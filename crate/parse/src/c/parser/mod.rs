//! Tokens to a tree, by descent on explicit stacks. A faulty statement is skipped, and the rest is read.

mod declaration;
mod expression;
mod nesting;
mod notation;
mod operand;
mod pseudocode;
mod specifiers;
mod statement;

use phiscope_ir::{Language, Span};
use rustc_hash::FxHashMap;

use super::lexer::{Kind, Token, join};
use super::outside;
use super::symbols::Symbols;
use super::syntax::{Declaration, Definition, Item, Name, Nodes, Unit};
use crate::faults::{COLOUR_CODES, Faults, Result, fault};

/// No function has more words and stars before its parameters.
const MOST_WORDS: usize = 48;

const KEYWORDS: &[&str] = &[
    "break", "case", "continue", "default", "do", "else", "for", "goto", "if", "return", "sizeof",
    "switch", "while",
];

struct Parser<'s, 'a> {
    source: &'s str,
    tokens: &'s [Token<'s>],
    nodes: &'s Nodes<'s>,
    at: usize,
    /// The tokens from here on are out of sight, which is how the notation keeps to a line.
    limit: usize,
    /// Where the last line that the notation began ends.
    line_end: usize,
    is_notation: bool,
    /// `d1:` numbers a definition, as it has once stood right after a block's label.
    has_tags: bool,
    /// The next `=` compares, as in `if x = 0 goto L`.
    is_in_test: bool,
    /// By where each starts, the lines that a jump names by their place in the file.
    unwritten_numbers: FxHashMap<u32, &'s str>,
    /// The weight of the open calls of [`Parser::reenter`].
    reentered: usize,
    /// Where the last statement ended.
    settled: usize,
    symbols: Symbols<'s>,
    faults: &'a mut Faults,
}

pub fn parse<'s>(
    source: &'s str,
    tokens: &'s [Token<'s>],
    nodes: &'s Nodes<'s>,
    language: Language,
    faults: &mut Faults,
) -> Unit<'s> {
    let mut parser = Parser {
        source,
        tokens,
        nodes,
        at: 0,
        limit: tokens.len(),
        line_end: 0,
        has_tags: false,
        is_notation: language == Language::Tac,
        is_in_test: false,
        unwritten_numbers: notation::unwritten_numbers(source, tokens),
        reentered: 0,
        settled: 0,
        symbols: Symbols::default(),
        faults,
    };
    let mut items = Vec::new();
    while parser.at < tokens.len() {
        if parser.starts_definition() {
            let start = parser.at;
            match parser.header() {
                Ok(header) => {
                    items.push(Item::Function(Box::new(parser.definition(header, start))))
                }
                Err(fault) => {
                    parser.faults.add(fault.span, fault.message);
                    parser.skip_definition(start);
                }
            }
        } else if parser.eat("}") {
            parser.faults.add(parser.last(), "this `}` closes nothing");
        } else {
            let statements =
                parser.read_all(|this, then| this.statements_of_line(Vec::new(), then));
            items.extend(statements.into_iter().map(Item::Statement));
        }
    }
    Unit { symbols: parser.symbols.table, items }
}

impl<'s> Parser<'s, '_> {
    fn ahead(&self, count: usize) -> Token<'s> {
        self.tokens[..self.limit].get(self.at + count).copied().unwrap_or_else(|| Token {
            kind: Kind::End,
            text: "",
            span: self.last(),
            starts_line: true,
            follows_space: true,
            alias: None,
            is_spent: false,
        })
    }

    fn peek(&self) -> Token<'s> {
        self.ahead(0)
    }

    fn next(&mut self) -> Token<'s> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.sees(text);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let Token { kind, text, span, starts_line, .. } = self.peek();
        match (kind, text) {
            (Kind::End, _) => fault(span, format!("expected {what} after this")),
            (Kind::Stray, _) if text.starts_with("/*") => {
                fault(span, "expected `*/` to end this comment")
            }
            (Kind::Stray, "“" | "”" | "‘" | "’") => {
                fault(span, "expected a straight quote, not a curly one")
            }
            (Kind::Stray, _) if text.starts_with(['"', '\'']) => {
                fault(span, "expected a closing quote on this line")
            }

            (Kind::Stray, "\x1b") => fault(span, COLOUR_CODES),
            (_, "::") => fault(span, outside("C++")),
            _ if starts_line && what.starts_with('`') && !self.last().is_empty() => {
                fault(self.last(), format!("expected {what} after this"))
            }
            _ => fault(span, format!("expected {what}, but found `{text}`")),
        }
    }

    fn last(&self) -> Span {
        self.tokens[..self.at].last().map_or_else(Span::default, |token| token.span)
    }

    /// From token `start` to the last one taken.
    fn span_from(&self, start: usize) -> Span {
        self.tokens[start..self.at].first().map_or(self.last(), |first| first.span.to(self.last()))
    }

    fn text_from(&self, start: usize) -> String {
        join(&self.tokens[start..self.at])
    }

    fn sees_name(&self) -> bool {
        let Token { kind, text, .. } = self.peek();
        kind == Kind::Name && !KEYWORDS.contains(&text) && !specifiers::is_specifier(text)
    }

    fn name(&mut self) -> Result<Name<'s>> {
        if !self.sees_name() {
            return self.expected("a name");
        }
        let Token { text, span, .. } = self.next();
        Ok(Name { text, span })
    }

    /// Reads items up to `close`, with commas between them and perhaps after the last.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            self.separator(close)?;
        }
        Ok(items)
    }

    /// The comma after an item, unless `close` comes.
    fn separator(&mut self, close: &str) -> Result<()> {
        if !self.sees(close) && !self.eat(",") {
            return self.expected(&format!("`,` or `{close}`"));
        }
        Ok(())
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.symbols.enter();
        let result = read(self);
        self.symbols.leave();
        result
    }

    /// Whether words and stars lead to `name(…) {`.
    fn starts_definition(&self) -> bool {
        let mut rest = self.tokens[self.at..].iter().peekable();
        let is_word = |token: &&Token| token.kind == Kind::Name || token.text == "*";
        let mut words = 0;
        while let Some(word) = rest.next_if(is_word) {
            if words == MOST_WORDS
                || KEYWORDS.contains(&word.text)
                || self.is_notation && words > 0 && word.starts_line
            {
                return false;
            }
            words += 1;
        }
        let mut depth = 0;
        while words > 0
            && let Some(token) = rest.next()
        {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            if depth <= 0
                || matches!(token.text, ";" | "{" | "}")
                || self.is_notation && token.starts_line
            {
                return token.text == ")" && rest.next().is_some_and(|next| next.text == "{");
            }
        }
        false
    }

    fn skip_definition(&mut self, start: usize) {
        self.at = start;
        let mut depth = 0;
        while self.peek().kind != Kind::End {
            match self.next().text {
                "{" => depth += 1,
                "}" if depth <= 1 => return,
                "}" => depth -= 1,
                _ => {}
            }
        }
    }

    fn definition(&mut self, header: Declaration<'s>, start: usize) -> Definition<'s> {
        let undeclared = std::mem::take(&mut self.symbols.undeclared);
        self.symbols.outer_names.clear();

        let body = self.scoped(|this| {
            let parameters = header.declarators[0].parameters.iter().flat_map(|it| &it.list);
            parameters.filter_map(|it| it.declarator.symbol).for_each(|it| this.symbols.reveal(it));
            this.read_all(|this, then| this.rest_of_block(this.last(), Vec::new(), then))
        });
        self.symbols.undeclared = undeclared;
        let outer_names = std::mem::take(&mut self.symbols.outer_names);
        Definition {
            span: self.span_from(start),
            header,
            body,
            closing_brace: self.last(),
            outer_names,
        }
    }
}
