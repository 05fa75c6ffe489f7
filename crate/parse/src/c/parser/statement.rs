//! C's statements, and where to go on after a faulty one.

use super::{Kind, Parser, Result, fault, outside};
use crate::c::syntax::{Expr, Loop, Statement, StatementKind};

impl<'s> Parser<'s, '_> {
    /// What follows a `{`.
    pub(super) fn rest_of_block(&mut self) -> Vec<Statement<'s>> {
        let (brace, mut statements) = (self.last(), Vec::new());
        while !self.eat("}") {
            if self.peek().kind == Kind::End || self.starts_type(0) && self.starts_definition() {
                self.faults.add(brace, "expected `}` to close this");
                statements.push(Statement { kind: StatementKind::Faulty, span: self.last() });
                break;
            }
            self.statements_of_line(&mut statements);
        }
        statements
    }

    /// Reads one statement of C, or one line of the notation. It takes at least one token.
    pub(super) fn statements_of_line(&mut self, out: &mut Vec<Statement<'s>>) {
        if self.is_notation {
            return self.line(out);
        }
        out.push(self.recovering());
    }

    fn recovering(&mut self) -> Statement<'s> {
        let start = self.at;
        let kind = self.nested(Self::statement);
        let kind = self.faults.note(kind).unwrap_or_else(|| {
            self.skip_statement(start);
            StatementKind::Faulty
        });
        Statement { kind, span: self.span_from(start) }
    }

    /// Goes past the fault, to the end of the statement that began at token `start`.
    fn skip_statement(&mut self, start: usize) {
        let (failed_at, is_for) =
            (self.at, self.tokens.get(start).is_some_and(|it| it.text == "for"));
        let (mut braces, mut parentheses) = (0, 0);
        self.at = start;
        loop {
            let token = self.peek();
            let is_past = self.at > start && self.at >= failed_at;
            let starts_another = token.starts_line
                && (self.starts_type(0)
                    || matches!(token.text, "if" | "for" | "while" | "do" | "return"));
            if token.kind == Kind::End
                || braces == 0 && (token.text == "}" || is_past && starts_another)
            {
                return;
            }
            match self.next().text {
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                "{" => (braces, parentheses) = (braces + 1, 0),
                "}" => braces -= 1,
                _ => {}
            }
            let is_end = token.text == "}" || token.text == ";" && !(is_for && parentheses > 0);
            if is_end && braces == 0 && self.at > failed_at && !self.sees("else") {
                return;
            }
        }
    }

    /// The body of another statement, with the labels in front of it.
    fn body(&mut self) -> Statement<'s> {
        let (start, mut statements) = (self.at, Vec::new());
        loop {
            let statement = self.recovering();
            let is_label =
                matches!(statement.kind, StatementKind::Label(_) | StatementKind::Case(_));
            if !is_label && statements.is_empty() {
                return statement;
            }
            statements.push(statement);
            if !is_label {
                return Statement {
                    kind: StatementKind::Block(statements),
                    span: self.span_from(start),
                };
            }
        }
    }

    /// A semicolon that is only missing from the end of a line costs nothing but the message.
    fn semicolon(&mut self) -> Result<()> {
        let result = self.expect(";");
        if result.is_err()
            && self.peek().kind != Kind::End
            && (self.peek().starts_line || self.sees("}"))
        {
            self.faults.note(result);
            return Ok(());
        }
        result
    }

    fn in_parentheses(&mut self) -> Result<Expr<'s>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    fn statement(&mut self) -> Result<StatementKind<'s>> {
        if self.sees_name() && self.ahead(1).text == ":" {
            let name = self.name()?;
            return self.expect(":").map(|()| StatementKind::Label(name));
        }
        let (start, keyword) = (self.at, self.next().text);
        let kind = match keyword {
            "{" => return Ok(StatementKind::Block(self.scoped(Self::rest_of_block))),
            "if" => return self.conditional(),
            "for" | "while" | "do" => return self.scoped(|this| this.repetition(keyword)),
            "switch" => {
                return Ok(StatementKind::Switch(self.in_parentheses()?, Box::new(self.body())));
            }
            "case" | "default" => return self.case(keyword),
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "goto" if self.sees("*") => return fault(self.last(), outside("a computed `goto`")),
            "goto" => StatementKind::Goto(self.name()?),
            "return" if self.sees(";") => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.expression()?)),
            _ => {
                self.at = start;
                return self.simple_statement();
            }
        };
        self.semicolon().map(|()| kind)
    }

    fn case(&mut self, keyword: &str) -> Result<StatementKind<'s>> {
        let value = (keyword == "case").then(|| self.assignment()).transpose()?;
        if self.sees("...") {
            return fault(self.peek().span, outside("a range of cases"));
        }
        self.expect(":").map(|()| StatementKind::Case(value))
    }

    /// A declaration, an expression or nothing, with its semicolon.
    fn simple_statement(&mut self) -> Result<StatementKind<'s>> {
        let next = self.ahead(1);
        let kind = if self.sees(";") {
            StatementKind::Block(Vec::new())
        } else if self.starts_type(0) {
            StatementKind::Declaration(Box::new(self.declaration(false)?))
        } else if self.sees("...") && next.starts_line {
            // A slide leaves code out with dots, and no semicolon.
            let dots = self.next().span;
            return Ok(StatementKind::Expr(Expr::new(crate::c::syntax::ExprKind::Unknown, dots)));
        } else if self.sees_name() && next.kind == Kind::Name && !next.starts_line {
            return self.unknown_type();
        } else {
            StatementKind::Expr(self.expression()?)
        };
        self.semicolon().map(|()| kind)
    }

    fn conditional(&mut self) -> Result<StatementKind<'s>> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.in_parentheses()?, self.body()));
            if !self.eat("else") {
                return Ok(StatementKind::If(arms, None));
            } else if !self.eat("if") {
                return Ok(StatementKind::If(arms, Some(Box::new(self.body()))));
            }
        }
    }

    fn repetition(&mut self, keyword: &'s str) -> Result<StatementKind<'s>> {
        let (mut start, mut step) = (None, None);
        let (condition, body) = match keyword {
            "while" => (Some(self.in_parentheses()?), self.body()),
            "do" => {
                let body = self.body();
                self.expect("while")?;
                let condition = self.in_parentheses()?;
                self.semicolon()?;
                (Some(condition), body)
            }
            _ => {
                self.expect("(")?;
                let at = self.at;
                start =
                    Some(Statement { kind: self.simple_statement()?, span: self.span_from(at) });
                let condition = (!self.sees(";")).then(|| self.expression()).transpose()?;
                self.expect(";")?;
                step = (!self.sees(")")).then(|| self.expression()).transpose()?;
                self.expect(")")?;
                (condition, self.body())
            }
        };
        Ok(StatementKind::Loop(Box::new(Loop { keyword, start, condition, step, body })))
    }
}
