//! The lines of textbook notation.

use rustc_hash::FxHashMap;

use super::nesting::{Next, Statements, Step, Then};
use super::pseudocode::is_closer;
use super::{Kind, Parser, Result, Token, fault};
use crate::c::syntax::{Expr, ExprKind, Line, Name, Statement, StatementKind};

const PHIS: &[&str] = &["φ", "ϕ", "Φ", "𝜙", "𝜑", "Ø", "phi", "Phi", "PHI"];
const PIS: &[&str] = &["π", "𝜋"];

/// As in `L2`, where `letters` has the `L`.
fn is_numbered(name: &str, letters: &[char]) -> bool {
    name.strip_prefix(letters)
        .is_some_and(|rest| !rest.is_empty() && rest.chars().all(char::is_numeric))
}

fn line(line: Line) -> StatementKind {
    StatementKind::Line(Box::new(line))
}

/// Where no line has a number written on it, `goto 7` means the seventh of the file.
pub fn unwritten_numbers<'s>(source: &str, tokens: &[Token<'s>]) -> FxHashMap<u32, &'s str> {
    let mut targets = FxHashMap::default();
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Number) {
        let first = at.saturating_sub(1);
        let first = if tokens[first].text == "(" { first } else { at };
        if tokens[first].starts_line {
            return FxHashMap::default();
        } else if let ("goto" | "to" | "then" | "else", Ok(number)) =
            (&tokens[first - 1].text.to_ascii_lowercase()[..], token.text.parse::<usize>())
        {
            targets.insert(number, token.text);
        }
    }
    let (mut number, mut counted) = (1, 0);
    let lines = tokens.iter().filter(|token| token.starts_line && !token.span.is_empty());
    let numbered = lines.filter_map(|token| {
        let start = token.span.start as usize;
        number +=
            phiscope_ir::line_ends(&source[std::mem::replace(&mut counted, start)..start]).count();
        Some((token.span.start, *targets.get(&number)?))
    });
    numbered.collect()
}

impl<'s> Parser<'s, '_> {
    /// Reads up to the end of the line, or a `}` on it.
    pub(super) fn line(
        &mut self,
        mut out: Statements<'s>,
        then: Then<'s, Statements<'s>>,
    ) -> Next<'s> {
        if self.line_end <= self.at {
            let length = self.tokens[self.at + 1..].iter().position(|token| token.starts_line);
            self.line_end = length.map_or(self.tokens.len(), |length| self.at + 1 + length);
        }
        self.limit = self.line_end;
        let span = self.peek().span;
        if let Some(&text) = self.unwritten_numbers.get(&span.start).filter(|_| !span.is_empty()) {
            let kind = self.nodes.statements.alloc(line(Line::Number(Name { text, span })));
            out.push(Statement { kind, span });
        }
        self.rest_of_line(out, then)
    }

    fn rest_of_line(
        &mut self,
        mut out: Statements<'s>,
        then: Then<'s, Statements<'s>>,
    ) -> Next<'s> {
        while self.eat(";") {}
        if self.sees_end() {
            self.limit = self.tokens.len();
            return Ok(Step::Later(Box::new(|this, ()| then(this, out))));
        }
        let start = self.at;
        Ok(Step::Inner(Box::new(move |this, kind| {
            let kind = this.faults.note(kind).unwrap_or_else(|| {
                this.at = this.limit;
                StatementKind::Faulty
            });
            // A label with a line to itself is not that line's number.
            let is_alone = matches!(kind, StatementKind::Label(_))
                && this.tokens[start].kind == Kind::Number
                && this.sees_end();
            out.push(this.placed(start, kind));
            out.extend(is_alone.then(|| this.placed(start, StatementKind::Block(Vec::new()))));
            this.rest_of_line(out, then)
        })))
    }

    pub(super) fn sees_end(&self) -> bool {
        self.peek().kind == Kind::End || self.sees(";") || self.sees("}")
    }

    /// Takes a keyword, in either case.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.peek().text.eq_ignore_ascii_case(word);
        self.at += usize::from(is_there);
        is_there
    }

    /// Reads something, or else leaves the tokens as they were.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        read(self).or_else(|| {
            self.at = start;
            None
        })
    }

    /// Names, numbers and dots with no space between them, as in `for.head`.
    fn label(&mut self) -> Result<Name<'s>> {
        let start = self.at;
        while let token = self.peek()
            && (matches!(token.kind, Kind::Name | Kind::Number) || token.text == ".")
            && (self.at == start || !token.follows_space)
        {
            self.next();
        }
        if self.at == start {
            return self.expected("a label or a line's number");
        }
        let span = self.span_from(start);
        Ok(Name { text: &self.source[span.range()], span })
    }

    fn label_and_colon(&mut self) -> Option<Name<'s>> {
        self.attempt(|this| this.label().ok().filter(|_| this.eat(":")))
    }

    fn target(&mut self) -> Result<Name<'s>> {
        let is_enclosed = self.eat("(");
        let label = self.label()?;
        if is_enclosed {
            self.expect(")")?;
        }
        Ok(label)
    }

    fn targets(&mut self) -> Result<Vec<Name<'s>>> {
        let mut targets = vec![self.target()?];
        while self.eat(",") {
            targets.push(self.target()?);
        }
        Ok(targets)
    }

    fn line_number(&mut self) -> Option<Name<'s>> {
        let starts_line = self.peek().starts_line;
        let is_enclosed = self.eat("(");
        let token = self.next();
        let text = token.text.strip_suffix('.').unwrap_or(token.text);
        let is_number =
            token.kind == Kind::Number && text.bytes().all(|byte| byte.is_ascii_digit());
        (starts_line && is_number && (self.eat(")") || !is_enclosed))
            .then_some(Name { text, span: token.span })
    }

    fn arrows(&mut self) -> Option<Vec<Vec<Name<'s>>>> {
        let mut groups = vec![if self.sees("->") { Vec::new() } else { self.targets().ok()? }];
        while self.eat("->") {
            groups.push(if self.sees_end() && groups.len() == 1 {
                Vec::new()
            } else {
                self.targets().ok()?
            });
        }
        (groups.len() > 1 && self.sees_end()).then_some(groups)
    }

    /// A label, a number or arrows, if that is what comes.
    fn marking(&mut self) -> Result<Option<StatementKind<'s>>> {
        let follows_label = self.tokens[..self.at].last().is_some_and(|it| it.text == ":");
        let Token { text, starts_line, .. } = self.peek();
        if let Some(label) = self.label_and_colon() {
            let may_be_tag = is_numbered(label.text, &['d']) && !self.sees_end();
            self.has_tags |= may_be_tag && follows_label;
            return Ok(Some(match may_be_tag && self.has_tags {
                true => line(Line::Number(label)),
                false => StatementKind::Label(label),
            }));
        } else if starts_line && is_numbered(text, &['L', 'B']) && self.ahead(1).kind == Kind::End {
            return Ok(Some(StatementKind::Label(self.label()?)));
        } else if let Some(groups) = self.attempt(Self::arrows) {
            return Ok(Some(line(Line::Arrows(groups))));
        } else if self.sees("->") {
            self.next();
            self.targets()?;
            return self.expected("`,`, `->` or the end of the line");
        }
        Ok(self.attempt(Self::line_number).map(|number| line(Line::Number(number))))
    }

    pub(super) fn clause(&mut self) -> Next<'s> {
        if let Some(kind) = self.marking()? {
            return Ok(Step::Done(kind));
        } else if let Some(step) = self.compound()? {
            return Ok(step);
        }
        match self.instruction()? {
            // `(a < c) -> B2, B5` is a test without its `if`.
            StatementKind::Expr(test)
                if self.sees("->")
                    && matches!(
                        *test.kind,
                        ExprKind::Binary("<" | "<=" | ">" | ">=" | "==" | "!=", ..)
                    ) =>
            {
                let (taken, otherwise) = (None, None);
                Ok(Step::Done(line(Line::If { test, is_negated: false, taken, otherwise })))
            }
            kind => self.ended(kind),
        }
    }

    /// `kind` is all of its clause.
    pub(super) fn ended(&self, kind: StatementKind<'s>) -> Next<'s> {
        if self.sees_end() || self.sees("->") || self.sees("else") {
            Ok(Step::Done(kind))
        } else {
            self.expected("the end of the line")
        }
    }

    /// A test or a loop, if that is what comes. These may have a body.
    fn compound(&mut self) -> Result<Option<Step<'s>>> {
        let (start, is_type, first) = (self.at, self.starts_type(0), self.next());
        let is_variable = matches!(self.peek().text, "=" | ":=");
        let next = match &first.text.to_ascii_lowercase()[..] {
            _ if is_type => None,
            "if" if self.sees_word_before_operand() && self.eat_word("false") => {
                Some(self.test(true, self.column(first)))
            }
            "if" | "iftrue" | "ifnz" => Some(self.test(false, self.column(first))),
            "iffalse" | "if_false" | "ifz" => Some(self.test(true, self.column(first))),
            "for" if !is_variable => Some(self.tested_first(true, self.column(first))),
            "while" if !is_variable => Some(self.tested_first(false, self.column(first))),
            "repeat" | "do" if self.sees_end() || self.sees("{") || self.sees(":") => {
                Some(self.tested_last(self.column(first)))
            }
            _ => None,
        };
        if next.is_none() {
            self.at = start;
        }
        next.transpose()
    }

    fn eat_goto(&mut self) -> bool {
        self.eat_word("goto")
            || self
                .attempt(|this| (this.eat_word("go") && this.eat_word("to")).then_some(()))
                .is_some()
            || self.sees_word_before_operand() && (self.eat_word("jump") || self.eat_word("jmp"))
    }

    fn instruction(&mut self) -> Result<StatementKind<'s>> {
        if self.starts_type(0) {
            return Ok(StatementKind::Declaration(Box::new(self.declaration()?)));
        } else if self.eat_goto() {
            return Ok(line(Line::Goto(self.targets()?)));
        }
        let (start, has_operand) = (self.at, self.sees_word_before_operand());
        let word @ Name { text, span } = Name { text: self.peek().text, span: self.next().span };
        let call = |text, arguments| ExprKind::Call(Name { text, ..word }, arguments);
        let expr = match &text.to_ascii_lowercase()[..] {
            "switch" => return self.switch(),
            "return" | "ret" | "halt" | "stop" | "exit" if self.sees_end() => {
                return Ok(StatementKind::Return(None));
            }
            "return" | "ret" if has_operand || text.len() > 3 => {
                return Ok(StatementKind::Return(Some(self.assignment()?)));
            }
            "nop" | "skip" | "begin" if self.sees_end() => {
                return Ok(StatementKind::Block(Vec::new()));
            }
            "param" if has_operand => return Ok(line(Line::Param(self.assignment()?))),
            "print" | "write" | "output" if has_operand || self.sees("-") => {
                let mut arguments = vec![self.assignment()?];
                while self.eat(",") {
                    arguments.push(self.assignment()?);
                }
                call("print", arguments)
            }
            "read" | "input" if has_operand => {
                let target = self.unary()?;
                return Ok(StatementKind::Expr(self.assign(
                    start,
                    "",
                    target,
                    self.node(call("read", Vec::new()), span),
                )));
            }
            _ if matches!(self.peek().text, "=" | ":=") => {
                self.at = start;
                return self.assignment_or_use();
            }
            "break" if !self.sees("(") => return Ok(StatementKind::Break),
            "continue" if !self.sees("(") => return Ok(StatementKind::Continue),
            "end" if self.at == self.tokens.len() => return Ok(StatementKind::Return(None)),
            word if matches!(word, "then" | "else")
                || word == "until" && has_operand
                || is_closer(word) && self.sees_end() =>
            {
                return fault(
                    span,
                    format!("expected `{text}` in line with the statement that it belongs to"),
                );
            }
            _ => {
                self.at = start;
                return self.assignment_or_use();
            }
        };
        Ok(StatementKind::Expr(self.expr(start, expr)))
    }

    /// A condition, in which `=` compares.
    pub(super) fn comparison(&mut self) -> Result<Expr<'s>> {
        self.is_in_test = true;
        let test = self.assignment();
        self.is_in_test = false;
        test
    }

    fn test(&mut self, is_negated: bool, column: usize) -> Next<'s> {
        let test = self.comparison()?;
        if !is_negated && self.sees_body(column) {
            return self.arms(Vec::new(), test, column);
        }
        let has_then = self.eat_word("then");
        let taken = (self.eat_goto() || has_then).then(|| self.target()).transpose()?;
        if taken.is_none() && !self.sees_end() && !self.sees("->") {
            return self.expected("`goto`");
        }
        let otherwise = (taken.is_some() && self.eat_word("else")).then(|| {
            self.eat_goto();
            self.target()
        });
        self.ended(line(Line::If { test, is_negated, taken, otherwise: otherwise.transpose()? }))
    }

    /// `switch x { 1: L1, 2: L2, default: L3 }`
    fn switch(&mut self) -> Result<StatementKind<'s>> {
        let value = self.assignment()?;
        self.expect("{")?;
        let case = |this: &mut Self| {
            let case = (!this.eat("default")).then(|| this.assignment()).transpose()?;
            this.expect(":")?;
            Ok((case, this.target()?))
        };
        Ok(line(Line::Switch(value, self.list("}", case)?)))
    }

    fn assignment_or_use(&mut self) -> Result<StatementKind<'s>> {
        let start = self.at;
        let target = self.unary()?;
        let is_arrow = self.sees("<") && self.ahead(1).text == "-" && !self.ahead(1).follows_space;
        self.at += if is_arrow { 2 } else { 0 };
        let Some(sign) = is_arrow.then_some("").or_else(|| self.assignment_sign()) else {
            self.at = start;
            return Ok(StatementKind::Expr(self.assignment()?));
        };

        if sign.is_empty() && PHIS.contains(&self.peek().text) && self.ahead(1).text == "(" {
            self.at += 2;
            self.note_assigned(&target);
            let operands =
                self.list(")", |this| Ok((this.label_and_colon(), this.assignment()?)))?;
            return Ok(line(Line::Phi(target, operands)));
        }
        if sign.is_empty() && PIS.contains(&self.peek().text) && self.ahead(1).text == "(" {
            self.at += 2;
            self.note_assigned(&target);
            return self.pi(target);
        }
        let value = self.initializer()?;
        Ok(StatementKind::Expr(self.assign(start, sign, target, value)))
    }

    /// A pi copies the first name outside a cast. Its constraint is a remark, as the ranges go by
    /// the branches themselves.
    fn pi(&mut self, target: Expr<'s>) -> Result<StatementKind<'s>> {
        let mut depth = 1;
        while self.eat("(") {
            if self.starts_type(0) {
                self.typed()?;
                self.expect(")")?;
            } else {
                depth += 1;
            }
        }
        if !self.sees_name() {
            return self.expected("the name that this π copies");
        }
        let limit = std::mem::replace(&mut self.limit, self.at + 1);
        let source = self.unary();
        self.limit = limit;
        while depth > 0 {
            if self.peek().kind == Kind::End {
                return self.expected("`)`");
            }
            let text = self.next().text;
            depth += i32::from(text == "(") - i32::from(text == ")");
        }
        let from = self.eat_word("from").then(|| self.label()).transpose()?;
        Ok(line(Line::Pi { target, source: source?, from }))
    }
}
