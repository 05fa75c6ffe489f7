//! The notation's `if`, `while`, `for` and `repeat`, whose bodies are indented or in braces.

use super::nesting::{Next, Statements, Step, Then};
use super::{Kind, Parser, Result, Token, fault};
use crate::c::syntax::{Expr, ExprKind, Loop, Statement, StatementKind};

const CLOSERS: &[&str] = &["end", "od", "fi", "done", "endif", "endwhile", "endfor", "enddo"];

/// A body without braces.
#[derive(Clone, Copy)]
struct Body {
    /// Of the statement that it belongs to.
    column: usize,
    first: usize,
    has_begun: bool,
}

impl<'s> Parser<'s, '_> {
    /// Where `token` stands in its line, as far as a page is wide or the deepest nest is indented.
    pub(super) fn column(&self, token: Token) -> usize {
        let furthest = if token.starts_line { 16 * crate::DEEPEST } else { 256 };
        let before = self.source[..token.span.start as usize].chars().rev().take(furthest);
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

    /// The body of the statement at `column`.
    fn indented(&mut self, column: usize, then: Then<'s, Statement<'s>>) -> Next<'s> {
        let start = self.at;
        let then: Then<Statements> = Box::new(move |this, statements| {
            this.keep_to_line();
            let body = this.placed(start, StatementKind::Block(statements));
            Ok(Step::Later(Box::new(move |this, ()| then(this, body))))
        });
        self.eat(":");
        if self.eat_part("{", column) {
            self.limit = self.tokens.len();
            return self.rest_of_block(self.last(), Vec::new(), then);
        }
        let has_begun = self.eat_part("begin", column)
            || self.ahead(1).kind == Kind::End && self.eat_word("do");
        let body = Body { column, first: self.at, has_begun };
        if self.peek().kind == Kind::End {
            return self.lines_under(body, Vec::new(), then);
        }
        Ok(Step::Inner(Box::new(move |this, kind| {
            let statement = this.placed(body.first, kind?);
            if this.eat(";") && !this.sees_end() && !this.sees("else") {
                return fault(this.peek().span, "expected this on a line of its own");
            }
            this.lines_under(body, vec![statement], then)
        })))
    }

    fn lines_under(
        &mut self,
        body: Body,
        so_far: Statements<'s>,
        then: Then<'s, Statements<'s>>,
    ) -> Next<'s> {
        let Body { column, first, has_begun } = body;
        let is_inside = |token: Token| {
            !(matches!(token.text, "}" | "else") || has_begun && token.text == "end")
        };
        if self.next_line(column + 1).is_some_and(is_inside) {
            self.limit = self.tokens.len();
            self.line(so_far, Box::new(move |this, so_far| this.lines_under(body, so_far, then)))
        } else if self.at == first {
            self.expected("an indented line")
        } else if has_begun && !self.eat_part("end", column) {
            self.expected("`end`")
        } else {
            then(self, so_far)
        }
    }

    /// Takes `end`, `end while` or the like, if there is one. A variable may have such a name.
    fn closed(&mut self, kind: StatementKind<'s>, column: usize) -> Next<'s> {
        let after = self.tokens.get(self.at + 1).filter(|it| !it.starts_line);
        if after.is_none_or(|it| it.kind == Kind::Name || it.text == ";")
            && CLOSERS.iter().any(|word| self.eat_part(word, column))
        {
            _ = ["if", "while", "for", "do"].iter().any(|word| self.eat_word(word));
        }
        self.ended(kind)
    }

    /// What follows `test`, in a chain that has had these `arms`.
    pub(super) fn arms(
        &mut self,
        mut arms: Vec<(Expr<'s>, Statement<'s>)>,
        test: Expr<'s>,
        column: usize,
    ) -> Next<'s> {
        self.eat_part("then", column);
        let then: Then<Statement> = Box::new(move |this, arm| {
            arms.push((test, arm));
            if !this.eat_part("else", column) {
                this.closed(StatementKind::If(arms, None), column)
            } else if this.eat_word("if") {
                let test = this.comparison()?;
                this.arms(arms, test, column)
            } else {
                let whole = move |last| StatementKind::If(arms, Some(last));
                this.indented(column, Box::new(move |this, last| this.closed(whole(last), column)))
            }
        });
        self.indented(column, then)
    }

    /// What follows `for` or `while`.
    pub(super) fn tested_first(&mut self, is_for: bool, column: usize) -> Next<'s> {
        let (keyword, start, condition, step) = if is_for {
            let (start, condition, step) = self.counter()?;
            ("for", Some(start), condition, Some(step))
        } else {
            ("while", None, self.comparison()?, None)
        };
        self.eat_part("do", column);
        let then: Then<Statement> = Box::new(move |this, body| {
            let repeated = Loop { keyword, start, condition: Some(condition), step, body };
            this.closed(StatementKind::Loop(Box::new(repeated)), column)
        });
        self.indented(column, then)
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
        let counter = self.node(ExprKind::Name(symbol), name.span);
        if !self.eat(":=") {
            self.expect("=")?;
        }
        let first = self.assignment()?;
        let first = self.assign(at, "", counter, first);
        let start = self.placed(at, StatementKind::Expr(first));
        let (test, sign) = match () {
            _ if self.eat_word("to") => ("<=", "+"),
            _ if self.eat_word("downto") => (">=", "-"),
            _ => return self.expected("`to` or `downto`"),
        };
        let last = self.assignment()?;
        let step = ExprKind::Step { sign, target: counter, is_postfix: false };
        Ok((start, self.expr(at, ExprKind::Binary(test, counter, last)), self.expr(at, step)))
    }

    /// What follows `repeat` or `do`.
    pub(super) fn tested_last(&mut self, column: usize) -> Next<'s> {
        let then: Then<Statement> = Box::new(move |this, body| {
            let is_until = this.eat_part("until", column);
            if !is_until && !this.eat_part("while", column) {
                return this.expected("`until` or `while`");
            }
            let test = this.comparison()?;
            let condition = Some(if is_until {
                this.node(ExprKind::Prefix("!", test), test.span)
            } else {
                test
            });
            let (keyword, start, step) = ("do", None, None);
            this.ended(StatementKind::Loop(Box::new(Loop {
                keyword,
                start,
                condition,
                step,
                body,
            })))
        });
        self.indented(column, then)
    }
}

pub fn is_closer(word: &str) -> bool {
    CLOSERS.contains(&word)
}
