//! Expressions, which C and the notation share.

use super::declaration::is_foreign;
use super::{Kind, Parser, Result, fault, outside};
use crate::c::literal;
use crate::c::symbols::Role;
use crate::c::syntax::{Expr, ExprKind, Name};

fn precedence(sign: &str) -> Option<u8> {
    Some(match sign {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl<'s> Parser<'s, '_> {
    pub(super) fn expr(&self, start: usize, kind: ExprKind<'s>) -> Expr<'s> {
        Expr::new(kind, self.span_from(start))
    }

    pub(super) fn expression(&mut self) -> Result<Expr<'s>> {
        let start = self.at;
        let mut left = self.assignment()?;
        while self.eat(",") {
            let right = self.assignment()?;
            self.deepen()?;
            left = self.expr(start, ExprKind::Binary(",", left, right));
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Result<Expr<'s>> {
        self.nested(|this| {
            let start = this.at;
            let left = this.binary(0)?;
            if this.eat("?") {
                let yes = this.expression()?;
                this.expect(":")?;
                let no = this.assignment()?;
                this.deepen()?;
                return Ok(this.expr(start, ExprKind::Conditional(left, yes, no)));
            }
            let Some(sign) = this.assignment_sign() else { return Ok(left) };
            let right = if this.is_notation { this.initializer()? } else { this.assignment()? };
            this.deepen()?;
            Ok(this.assign(start, sign, left, right))
        })
    }

    /// Takes `=` or the like, and gives the operator that goes with it.
    pub(super) fn assignment_sign(&mut self) -> Option<&'s str> {
        let sign = match self.peek().text.strip_suffix('=')? {
            "" | ":" => "",
            sign @ ("+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>") => sign,
            _ => return None,
        };
        self.next();
        Some(sign)
    }

    pub(super) fn assign(
        &mut self,
        start: usize,
        sign: &'s str,
        target: Expr<'s>,
        value: Expr<'s>,
    ) -> Expr<'s> {
        self.note_assigned(&target);
        self.expr(start, ExprKind::Assign(sign, target, value))
    }

    pub(super) fn note_assigned(&mut self, target: &Expr) {
        if let Some(symbol) = target.symbol() {
            self.symbols.table[symbol].is_assigned = true;
        }
    }

    /// The next operator as C spells it, and how many tokens it takes.
    fn infix_sign(&self) -> (&'s str, usize) {
        match self.peek().text {
            "mod" => ("%", 1),
            "div" => ("/", 1),
            "and" => ("&&", 1),
            "or" => ("||", 1),
            "=" if self.is_in_test => ("==", 1),
            "<" if self.ahead(1).text == ">" => ("!=", 2),
            sign => (sign, 1),
        }
    }

    fn binary(&mut self, floor: u8) -> Result<Expr<'s>> {
        self.nested(|this| {
            let start = this.at;
            let mut left = this.unary()?;
            loop {
                let (sign, length) =
                    if this.is_notation { this.infix_sign() } else { (this.peek().text, 1) };
                let Some(level) = precedence(sign).filter(|&level| level > floor) else {
                    return Ok(left);
                };
                this.at += length;
                let right = this.binary(level)?;
                this.deepen()?;
                left = this.expr(start, ExprKind::Binary(sign, left, right));
            }
        })
    }

    pub(super) fn unary(&mut self) -> Result<Expr<'s>> {
        self.nested(|this| {
            let start = this.at;
            let sign = match this.peek().text {
                sign @ ("-" | "+" | "!" | "~" | "*" | "&" | "++" | "--") => sign,
                "minus" if this.sees_word_before_operand() => "-",
                "not" if this.sees_word_before_operand() => "!",
                "sizeof" => return this.size_of(),
                "(" if this.starts_type(1) => return this.cast(),
                _ => return this.primary().and_then(|primary| this.postfix(start, primary)),
            };
            this.next();
            let operand = this.unary()?;
            match (sign, operand.symbol()) {
                ("&", Some(symbol)) => this.symbols.table[symbol].is_address_taken = true,
                ("*", _) => this.note_dereferenced(&operand),
                ("++" | "--", _) => return Ok(this.step(start, sign, operand, false)),
                _ => {}
            }
            Ok(this.expr(start, ExprKind::Prefix(sign, operand)))
        })
    }

    /// In the notation a word is a keyword only where it could not be a name.
    pub(super) fn sees_word_before_operand(&self) -> bool {
        let next = self.ahead(1);
        self.is_notation
            && !matches!(next.text, "goto" | "then" | "else")
            && (matches!(next.kind, Kind::Name | Kind::Number | Kind::String | Kind::Character)
                || next.text == "(" && next.follows_space)
    }

    /// `*p` and `*p++` make an undeclared `p` a pointer.
    fn note_dereferenced(&mut self, operand: &Expr) {
        let pointer =
            if let ExprKind::Step { target, .. } = &*operand.kind { target } else { operand };
        if let Some(symbol) = pointer.symbol() {
            self.symbols.note_subscripts(symbol, 1);
        }
    }

    fn step(
        &mut self,
        start: usize,
        sign: &'s str,
        target: Expr<'s>,
        is_postfix: bool,
    ) -> Expr<'s> {
        self.note_assigned(&target);
        self.expr(start, ExprKind::Step { sign: &sign[1..], target, is_postfix })
    }

    fn size_of(&mut self) -> Result<Expr<'s>> {
        let start = self.at;
        self.next();
        let kind = if self.starts_type(1) && self.eat("(") {
            let ty = self.typed()?;
            self.expect(")")?;
            ExprKind::SizeOfType(Box::new(ty))
        } else {
            ExprKind::SizeOf(self.unary()?)
        };
        Ok(self.expr(start, kind))
    }

    fn cast(&mut self) -> Result<Expr<'s>> {
        let start = self.at;
        self.next();
        let ty = Box::new(self.typed()?);
        self.expect(")")?;
        let (text, is_literal) = (self.text_from(start), self.sees("{"));
        let operand = if is_literal { self.initializer()? } else { self.unary()? };
        let cast = self.expr(start, ExprKind::Cast(ty, text, operand));
        if is_literal { self.postfix(start, cast) } else { Ok(cast) }
    }

    fn postfix(&mut self, start: usize, mut base: Expr<'s>) -> Result<Expr<'s>> {
        let (mut array, mut subscripts) = (base.symbol(), 0);
        loop {
            let token = self.peek();
            base = match token.text {
                "[" => {
                    self.next();
                    // The notation and slides have `a[i, j]` for `a[i][j]`.
                    let has_list = self.is_notation
                        || array.is_some_and(|it| self.symbols.table[it].role == Role::Undeclared);
                    loop {
                        let index = if has_list { self.assignment()? } else { self.expression()? };
                        let has_more = self.eat(",");
                        if !has_more {
                            self.expect("]")?;
                        }
                        base = self.expr(start, ExprKind::Index(base, index));
                        subscripts += 1;
                        self.deepen()?;
                        if !has_more {
                            break;
                        }
                    }
                    if let Some(array) = array {
                        self.symbols.note_subscripts(array, subscripts);
                        self.symbols.table[array].is_indexed = true;
                    }
                    continue;
                }
                // With a space before it, an arrow of the notation is an edge.
                "->" if self.is_notation && token.follows_space => return Ok(base),
                "." | "->" => {
                    self.next();
                    let (field, is_arrow) = (self.name()?, token.text == "->");
                    self.expr(start, ExprKind::Member { base, field, is_arrow })
                }
                "++" | "--" => {
                    self.next();
                    self.step(start, token.text, base, true)
                }
                "(" if matches!(*base.kind, ExprKind::Literal(..)) || token.starts_line => {
                    return Ok(base);
                }
                "(" => return fault(base.span, outside("a call through a function pointer")),
                _ => return Ok(base),
            };
            array = None;
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Result<Expr<'s>> {
        let (start, token) = (self.at, self.peek());
        let kind = match (token.kind, token.text) {
            (Kind::Number | Kind::Character, _) => {
                let read =
                    if token.kind == Kind::Number { literal::number } else { literal::character };
                let (op, ty) = read(self.next())?;
                ExprKind::Literal(op, ty, token.alias.unwrap_or(token.text))
            }
            (Kind::String, _) => {
                let mut bytes = Vec::new();
                while self.peek().kind == Kind::String {
                    bytes.extend(literal::bytes(self.next())?);
                }
                ExprKind::String(bytes, self.text_from(start))
            }
            (_, "(") if self.ahead(1).text == "{" => {
                return fault(token.span, outside("a statement in an expression"));
            }
            (_, "(") => {
                self.next();
                let inner = self.expression()?;
                self.expect(")")?;
                *inner.kind
            }
            (_, "..." | "?" | "⊥") if token.text != "?" || self.ahead(1).text != ":" => {
                if self.next().text == "⊥" { ExprKind::Undefined } else { ExprKind::Unknown }
            }
            (_, "call") if self.sees_word_before_operand() => self.call_with_params()?,
            (_, word) if is_foreign(word) => {
                return fault(token.span, outside(&format!("`{word}`")));
            }
            _ if self.sees_name() && !self.symbols.is_typedef(token.text) => self.named()?,
            _ => return self.expected("an expression"),
        };
        Ok(self.expr(start, kind))
    }

    fn named(&mut self) -> Result<ExprKind<'s>> {
        let name @ Name { text, span } = self.name()?;
        let is_declared = self.symbols.find(text, false).is_some();
        if self.eat("(") {
            self.symbols.outer_names.push(text);
            return Ok(ExprKind::Call(name, self.list(")", Self::assignment)?));
        }
        match text {
            "undef" if self.is_notation && !is_declared => Ok(ExprKind::Undefined),
            "cout" | "cin" | "nullptr" if !is_declared => fault(span, outside("C++")),
            _ => Ok(ExprKind::Name(self.symbols.mention(text, span))),
        }
    }
}
