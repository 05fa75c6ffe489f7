//! The notation's `if`, `while`, `for` and `repeat`, whose bodies are indented or in braces.

use super::{Kind, Parser, Result, Token, fault};
use crate::c::syntax::{Expr, ExprKind, Loop, Statement, StatementKind};

const CLOSERS: &[&str] = &["end", "od", "fi", "done", "endif", "endwhile", "endfor", "enddo"];

impl<'s> Parser<'s, '_> {
    /// Where `token` stands in its line, as far as a page is wide.
    pub(super) fn column(&self, token: Token) -> usize {
        let before = self.source[..token.span.start as usize].chars().rev().take(256);
        let width = |c| match c {
            '\t' => 8,
            '\u{feff}' => 0,
            _ => 1,
        };
        before.take_while(|c| !matches!(c, '\n' | '\r')).map(width).sum()
    }

    /// The first token of the next line, if this one has ended and that stands at `column` or beyond.
    fn next_line(&self, column: usize) -> Option<Token<'s>> {
        let token = *self.tokens.get(self.at)?;
        (token.starts_line && self.column(token) >= column).then_some(token)
    }

    /// Hides what lies past the line of the last token taken.
    fn keep_to_line(&mut self) {
        if self.line_end < self.at {
            let rest = self.tokens[self.at..].iter().take_while(|token| !token.starts_line);
            self.line_end = self.at + rest.count();
        }
        self.limit = self.line_end;
    }

    /// Takes a word that goes on with the statement at `column`, from this line or the next.
    fn eat_part(&mut self, word: &str, column: usize) -> bool {
        if self.next_line(column).is_some_and(|it| it.text.eq_ignore_ascii_case(word)) {
            self.at += 1;
            self.keep_to_line();
            return true;
        }
        self.eat_word(word)
    }

    /// Whether the `if` at `column`, whose condition has been read, has a body and not a target.
    pub(super) fn sees_body(&self, column: usize) -> bool {
        let is_then = |token: Token| token.text.eq_ignore_ascii_case("then");
        if is_then(self.peek()) {
            let is_name = matches!(self.ahead(1).kind, Kind::Name | Kind::Number);
            let is_target = is_name && matches!(self.ahead(2).text, "" | ";" | "." | "else");
            return match &self.ahead(1).text.to_ascii_lowercase()[..] {
                "goto" | "go" | "(" => false,
                "return" | "break" | "continue" | "skip" | "begin" | "do" => true,
                _ => !is_target,
            };
        }
        let word = self.peek().text.to_ascii_lowercase();
        let is_statement =
            self.peek().kind == Kind::Name && !matches!(&word[..], "goto" | "go" | "jump" | "jmp");
        matches!(self.peek().text, "{" | ":")
            || is_statement && self.tokens[self.at - 1].text == ")"
            || self
                .next_line(column)
                .is_some_and(|it| is_then(it) || matches!(it.text, "{" | "begin"))
            || self.next_line(column + 1).is_some_and(|it| it.text != "->")
    }

    /// The body of the statement at `column`. It takes a level of its own, as its frames are large.
    fn indented(&mut self, column: usize) -> Result<Statement<'s>> {
        self.nested(|this| this.lines_under(column))
    }

    fn lines_under(&mut self, column: usize) -> Result<Statement<'s>> {
        let (start, mut statements) = (self.at, Vec::new());
        self.eat(":");
        if self.eat_part("{", column) {
            self.limit = self.tokens.len();
            statements = self.rest_of_block();
        } else {
            let has_begun = self.eat_part("begin", column)
                || self.ahead(1).kind == Kind::End && self.eat_word("do");
            let first = self.at;
            if self.peek().kind != Kind::End {
                let kind = self.nested(Self::clause)?;
                statements.push(Statement { kind, span: self.span_from(first) });
                if self.eat(";") && !self.sees_end() && !self.sees("else") {
                    return fault(self.peek().span, "expected this on a line of its own");
                }
            }
            let is_inside = |token: Token| {
                !(matches!(token.text, "}" | "else") || has_begun && token.text == "end")
            };
            while self.next_line(column + 1).is_some_and(is_inside) {
                self.limit = self.tokens.len();
                self.line(&mut statements);
            }
            if self.at == first {
                return self.expected("an indented line");
            } else if has_begun && !self.eat_part("end", column) {
                return self.expected("`end`");
            }
        }
        self.keep_to_line();
        Ok(Statement { kind: StatementKind::Block(statements), span: self.span_from(start) })
    }

    /// Takes `end`, `end while` or the like, if there is one. A variable may have such a name.
    fn close(&mut self, column: usize) {
        let after = self.tokens.get(self.at + 1).filter(|it| !it.starts_line);
        if after.is_none_or(|it| it.kind == Kind::Name || it.text == ";")
            && CLOSERS.iter().any(|word| self.eat_part(word, column))
        {
            _ = ["if", "while", "for", "do"].iter().any(|word| self.eat_word(word));
        }
    }

    pub(super) fn arms(&mut self, mut test: Expr<'s>, column: usize) -> Result<StatementKind<'s>> {
        let mut arms = Vec::new();
        let otherwise = loop {
            self.eat_part("then", column);
            arms.push((test, self.indented(column)?));
            if !self.eat_part("else", column) {
                break None;
            } else if !self.eat_word("if") {
                break Some(Box::new(self.indented(column)?));
            }
            test = self.comparison()?;
        };
        self.close(column);
        Ok(StatementKind::If(arms, otherwise))
    }

    /// What follows `for` or `while`.
    pub(super) fn tested_first(
        &mut self,
        is_for: bool,
        column: usize,
    ) -> Result<StatementKind<'s>> {
        let (keyword, start, condition, step) = if is_for {
            let (start, condition, step) = self.counter()?;
            ("for", Some(start), condition, Some(step))
        } else {
            ("while", None, self.comparison()?, None)
        };
        self.eat_part("do", column);
        let (condition, body) = (Some(condition), self.indented(column)?);
        self.close(column);
        Ok(StatementKind::Loop(Box::new(Loop { keyword, start, condition, step, body })))
    }

    /// `i ← 1 to n`, as the three parts of C's `for`.
    fn counter(&mut self) -> Result<(Statement<'s>, Expr<'s>, Expr<'s>)> {
        let at = self.at;
        if self.sees("(") {
            return fault(
                self.last(),
                "expected `for i = 1 to n`; this `for` needs the language C",
            );
        }
        let name = self.name()?;
        let symbol = self.symbols.mention(name.text, name.span);
        let counter = || Expr::new(ExprKind::Name(symbol), name.span);
        if !self.eat(":=") {
            self.expect("=")?;
        }
        let first = self.assignment()?;
        let first = self.assign(at, "", counter(), first);
        let start = Statement { span: first.span, kind: StatementKind::Expr(first) };
        let (test, sign) = match () {
            _ if self.eat_word("to") => ("<=", "+"),
            _ if self.eat_word("downto") => (">=", "-"),
            _ => return self.expected("`to` or `downto`"),
        };
        let last = self.assignment()?;
        let step = ExprKind::Step { sign, target: counter(), is_postfix: false };
        Ok((start, self.expr(at, ExprKind::Binary(test, counter(), last)), self.expr(at, step)))
    }

    /// What follows `repeat` or `do`.
    pub(super) fn tested_last(&mut self, column: usize) -> Result<StatementKind<'s>> {
        let body = self.indented(column)?;
        let is_until = self.eat_part("until", column);
        if !is_until && !self.eat_part("while", column) {
            return self.expected("`until` or `while`");
        }
        let test = self.comparison()?;
        let span = test.span;
        let condition =
            Some(if is_until { Expr::new(ExprKind::Prefix("!", test), span) } else { test });
        let (keyword, start, step) = ("do", None, None);
        Ok(StatementKind::Loop(Box::new(Loop { keyword, start, condition, step, body })))
    }
}

pub fn is_closer(word: &str) -> bool {
    CLOSERS.contains(&word)
}
