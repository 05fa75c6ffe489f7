//! C's statements, and where to go on after a faulty one.

use phiscope_ir::Span;

use super::nesting::{Next, Statements, Step, Then};
use super::{Kind, Parser, Result, fault, outside};
use crate::c::syntax::{Expr, ExprKind, Loop, Statement, StatementKind};

impl<'s> Parser<'s, '_> {
    /// What follows `brace` and the `statements` so far.
    pub(super) fn rest_of_block(
        &mut self,
        brace: Span,
        mut statements: Statements<'s>,
        then: Then<'s, Statements<'s>>,
    ) -> Next<'s> {
        if self.eat("}") {
            return then(self, statements);
        } else if self.peek().kind == Kind::End || self.starts_type(0) && self.starts_definition() {
            self.faults.add(brace, "expected `}` to close this");
            statements.push(self.placed(self.at, StatementKind::Faulty));
            return then(self, statements);
        }
        self.statements_of_line(
            statements,
            Box::new(move |this, statements| this.rest_of_block(brace, statements, then)),
        )
    }

    /// Adds one statement of C, or one line of the notation. It takes at least one token.
    pub(super) fn statements_of_line(
        &mut self,
        mut out: Statements<'s>,
        then: Then<'s, Statements<'s>>,
    ) -> Next<'s> {
        if self.is_notation {
            return self.line(out, then);
        }
        let start = self.at;
        Ok(Step::Inner(Box::new(move |this, kind| {
            out.push(this.recovered(start, kind));
            then(this, out)
        })))
    }

    fn recovered(&mut self, start: usize, kind: Result<StatementKind<'s>>) -> Statement<'s> {
        let kind = self.faults.note(kind).unwrap_or_else(|| {
            self.skip_statement(start);
            StatementKind::Faulty
        });
        self.settled = self.at;
        self.placed(start, kind)
    }

    /// Goes past the fault, to the end of the statement that began at token `start`.
    fn skip_statement(&mut self, start: usize) {
        let (failed_at, is_for) =
            (self.at, self.tokens.get(start).is_some_and(|it| it.text == "for"));
        let (mut braces, mut parentheses) = (0, 0);
        // The statements inside it are not gone over again.
        self.at = start.max(self.settled);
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

    /// What follows a `{`, in a scope of its own.
    fn block(&mut self, then: Then<'s, StatementKind<'s>>) -> Next<'s> {
        self.symbols.enter();
        self.rest_of_block(
            self.last(),
            Vec::new(),
            Box::new(|this, statements| {
                this.symbols.leave();
                then(this, StatementKind::Block(statements))
            }),
        )
    }

    /// The body of another statement. Its braces are no level of their own.
    fn body(&mut self, then: Then<'s, Statement<'s>>) -> Next<'s> {
        let start = self.at;
        if !self.eat("{") {
            return self.labelled(start, Vec::new(), then);
        }
        self.block(Box::new(move |this, kind| {
            let body = this.placed(start, kind);
            this.settled = this.at;
            Ok(Step::Later(Box::new(move |this, ()| then(this, body))))
        }))
    }

    /// The rest of a body that has had these `labels` since token `start`.
    fn labelled(
        &mut self,
        start: usize,
        mut labels: Statements<'s>,
        then: Then<'s, Statement<'s>>,
    ) -> Next<'s> {
        let own_start = self.at;
        Ok(Step::Inner(Box::new(move |this, kind| {
            let mut body = this.recovered(own_start, kind);
            if let StatementKind::Label(_) | StatementKind::Case(_) = body.kind {
                labels.push(body);
                return this.labelled(start, labels, then);
            } else if !labels.is_empty() {
                labels.push(body);
                body = this.placed(start, StatementKind::Block(labels));
            }
            then(this, body)
        })))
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

    pub(super) fn statement(&mut self) -> Next<'s> {
        let start = self.at;
        match self.next().text {
            "{" => self.block(Box::new(|_, kind| Ok(Step::Done(kind)))),
            "if" => self.conditional(Vec::new()),
            keyword @ ("for" | "while" | "do") => self.repetition(keyword),
            "switch" => {
                let value = self.in_parentheses()?;
                self.body(Box::new(move |_, body| {
                    Ok(Step::Done(StatementKind::Switch(value, body)))
                }))
            }
            _ => {
                self.at = start;
                self.leaf().map(Step::Done)
            }
        }
    }

    /// A statement that holds no other.
    fn leaf(&mut self) -> Result<StatementKind<'s>> {
        if self.sees_name() && self.ahead(1).text == ":" {
            let name = self.name()?;
            return self.expect(":").map(|()| StatementKind::Label(name));
        }
        let (start, keyword) = (self.at, self.next().text);
        let kind = match keyword {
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
            StatementKind::Declaration(Box::new(self.declaration()?))
        } else if self.sees("...") && next.starts_line {
            // A slide leaves code out with dots, and no semicolon.
            let dots = self.next().span;
            return Ok(StatementKind::Expr(self.node(ExprKind::Unknown, dots)));
        } else if self.sees_name() && next.kind == Kind::Name && !next.starts_line {
            return self.unknown_type();
        } else {
            StatementKind::Expr(self.expression()?)
        };
        self.semicolon().map(|()| kind)
    }

    /// What follows an `if`, in a chain that has had these `arms`.
    fn conditional(&mut self, mut arms: Vec<(Expr<'s>, Statement<'s>)>) -> Next<'s> {
        let test = self.in_parentheses()?;
        self.body(Box::new(move |this, arm| {
            arms.push((test, arm));
            if !this.eat("else") {
                Ok(Step::Done(StatementKind::If(arms, None)))
            } else if this.eat("if") {
                this.conditional(arms)
            } else {
                this.body(Box::new(|_, last| Ok(Step::Done(StatementKind::If(arms, Some(last))))))
            }
        }))
    }

    fn repetition(&mut self, keyword: &'s str) -> Next<'s> {
        self.symbols.enter();
        let (start, mut condition, step) = match keyword {
            "for" => self.for_clauses(),
            "while" => self.in_parentheses().map(|condition| (None, Some(condition), None)),
            _ => Ok((None, None, None)),
        }
        .inspect_err(|_| self.symbols.leave())?;
        self.body(Box::new(move |this, body| {
            this.symbols.leave();
            if keyword == "do" {
                this.expect("while")?;
                condition = Some(this.in_parentheses()?);
                this.semicolon()?;
            }
            let repeated = Loop { keyword, start, condition, step, body };
            Ok(Step::Done(StatementKind::Loop(Box::new(repeated))))
        }))
    }

    fn for_clauses(
        &mut self,
    ) -> Result<(Option<Statement<'s>>, Option<Expr<'s>>, Option<Expr<'s>>)> {
        self.expect("(")?;
        let (at, start) = (self.at, self.simple_statement()?);
        let start = self.placed(at, start);
        let condition = (!self.sees(";")).then(|| self.expression()).transpose()?;
        self.expect(";")?;
        let step = (!self.sees(")")).then(|| self.expression()).transpose()?;
        self.expect(")").map(|()| (Some(start), condition, step))
    }
}
