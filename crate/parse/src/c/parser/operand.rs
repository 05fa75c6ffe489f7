//! What stands between infix operators: prefixes, literals, names, calls, subscripts and lists.

use super::expression::{ASSIGNMENT, EXPRESSION, Floor, INITIALIZER, Open, Progress, UNARY};
use super::specifiers::is_foreign;
use super::{Kind, Parser, Result, fault, outside};
use crate::c::literal;
use crate::c::symbols::{Role, Symbol};
use crate::c::syntax::{Designator, Expr, ExprKind, ListItem, Name};

/// What postfix operators apply to.
pub struct Subscripted<'s> {
    base: Expr<'s>,
    /// The name, while only subscripts have followed it.
    array: Option<Symbol>,
    subscripts: usize,
}

impl<'s> Parser<'s, '_> {
    pub(super) fn operand(&mut self, floor: Floor) -> Result<Progress<'s>> {
        let start = self.at;
        let sign = match self.peek().text {
            "{" if floor == INITIALIZER => {
                self.next();
                return self.rest_of_list(start, Vec::new());
            }
            sign @ ("-" | "+" | "!" | "~" | "*" | "&" | "++" | "--") => sign,
            "minus" if self.sees_word_before_operand() => "-",
            "not" if self.sees_word_before_operand() => "!",
            "sizeof" => return self.size_of(),
            "(" if self.starts_type(1) => return self.cast(),
            _ => return self.primary(),
        };
        self.next();
        Ok(Progress::Needs(Open::Prefix(sign), UNARY))
    }

    /// In the notation a word is a keyword only where it could not be a name.
    pub(super) fn sees_word_before_operand(&self) -> bool {
        let next = self.ahead(1);
        self.is_notation
            && !matches!(next.text, "goto" | "then" | "else")
            && (matches!(next.kind, Kind::Name | Kind::Number | Kind::String | Kind::Character)
                || next.text == "(" && next.follows_space)
    }

    fn size_of(&mut self) -> Result<Progress<'s>> {
        let start = self.at;
        self.next();
        if !(self.starts_type(1) && self.eat("(")) {
            return Ok(Progress::Needs(Open::SizeOf, UNARY));
        }
        let ty = Box::new(self.typed()?);
        self.expect(")")?;
        Ok(Progress::Operand(self.expr(start, ExprKind::SizeOfType(ty))))
    }

    fn cast(&mut self) -> Result<Progress<'s>> {
        let start = self.at;
        self.next();
        let ty = Box::new(self.typed()?);
        self.expect(")")?;
        let floor = if self.sees("{") { INITIALIZER } else { UNARY };
        Ok(Progress::Needs(Open::Cast(ty, self.text_from(start)), floor))
    }

    pub(super) fn postfix(&mut self, start: usize, base: Expr<'s>) -> Result<Progress<'s>> {
        self.more_postfix(start, Subscripted { base, array: base.symbol(), subscripts: 0 })
    }

    fn more_postfix(&mut self, start: usize, mut so_far: Subscripted<'s>) -> Result<Progress<'s>> {
        loop {
            let (token, base) = (self.peek(), so_far.base);
            let kind = match token.text {
                "[" => {
                    self.next();
                    return Ok(self.index(so_far));
                }
                // With a space before it, an arrow of the notation is an edge.
                "->" if self.is_notation && token.follows_space => break,
                "." | "->" => {
                    self.next();
                    let (field, is_arrow) = (self.name()?, token.text == "->");
                    ExprKind::Member { base: self.shortened(base), field, is_arrow }
                }
                "++" | "--" => {
                    self.next();
                    self.step(token.text, self.shortened(base), true)
                }
                "(" if matches!(base.kind, ExprKind::Literal(..)) || token.starts_line => break,
                "(" => return fault(base.span, outside("a call through a function pointer")),
                _ => break,
            };
            (so_far.base, so_far.array) = (self.expr(start, kind), None);
        }
        Ok(Progress::Operand(so_far.base))
    }

    fn index(&self, so_far: Subscripted<'s>) -> Progress<'s> {
        // The notation and slides have `a[i, j]` for `a[i][j]`.
        let has_list = self.is_notation
            || so_far.array.is_some_and(|it| self.symbols.table[it].role == Role::Undeclared);
        Progress::Needs(Open::Index(so_far), if has_list { ASSIGNMENT } else { EXPRESSION })
    }

    pub(super) fn rest_of_index(
        &mut self,
        start: usize,
        mut so_far: Subscripted<'s>,
        index: Expr<'s>,
    ) -> Result<Progress<'s>> {
        let has_more = self.eat(",");
        if !has_more {
            self.expect("]")?;
        }
        so_far.base = self.expr(start, ExprKind::Index(self.shortened(so_far.base), index));
        so_far.subscripts += 1;
        if has_more {
            return Ok(self.index(so_far));
        } else if let Some(array) = so_far.array {
            self.symbols.note_subscripts(array, so_far.subscripts);
            self.symbols.table[array].is_indexed = true;
        }
        self.more_postfix(start, so_far)
    }

    pub(super) fn rest_of_call(
        &mut self,
        start: usize,
        name: Name<'s>,
        arguments: Vec<Expr<'s>>,
    ) -> Result<Progress<'s>> {
        if !self.eat(")") {
            return Ok(Progress::Needs(Open::Call(name, arguments), ASSIGNMENT));
        }
        self.postfix(start, self.expr(start, ExprKind::Call(name, arguments)))
    }

    pub(super) fn rest_of_list(
        &mut self,
        start: usize,
        items: Vec<ListItem<'s>>,
    ) -> Result<Progress<'s>> {
        if !self.eat("}") {
            return Ok(Progress::Needs(Open::List(items, self.designators()?), INITIALIZER));
        }
        Ok(Progress::Whole(self.expr(start, ExprKind::List(items, &self.tokens[start..self.at]))))
    }

    fn designators(&mut self) -> Result<Vec<Designator<'s>>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(".") {
                designators.push(Designator::Field(self.name()?));
            } else if self.eat("[") {
                designators.push(Designator::Index(self.reenter(Self::ASIDE, Self::assignment)?));
                self.expect("]")?;
            } else if designators.is_empty() {
                return Ok(designators);
            } else {
                return self.expect("=").map(|()| designators);
            }
        }
    }

    fn primary(&mut self) -> Result<Progress<'s>> {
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
                return Ok(Progress::Needs(Open::Parenthesis, EXPRESSION));
            }
            (_, "..." | "?" | "⊥") if token.text != "?" || self.ahead(1).text != ":" => {
                if self.next().text == "⊥" { ExprKind::Undefined } else { ExprKind::Unknown }
            }
            (_, "call") if self.sees_word_before_operand() => {
                self.next();
                let name = self.name()?;
                if self.eat("(") {
                    return self.rest_of_call(start, name, Vec::new());
                }
                ExprKind::CallWithParams(name, self.count_of_params()?)
            }
            (_, word) if is_foreign(word) => {
                return fault(token.span, outside(&format!("`{word}`")));
            }
            _ if self.sees_name() && !self.symbols.is_typedef(token.text) => {
                let name = self.name()?;
                if self.eat("(") {
                    self.symbols.outer_names.push(name.text);
                    return self.rest_of_call(start, name, Vec::new());
                }
                self.named(name)?
            }
            _ => return self.expected("an expression"),
        };
        self.postfix(start, self.expr(start, kind))
    }

    fn named(&mut self, Name { text, span }: Name<'s>) -> Result<ExprKind<'s>> {
        let is_declared = || self.symbols.find(text, false).is_some();
        match text {
            "undef" if self.is_notation && !is_declared() => Ok(ExprKind::Undefined),
            "cout" | "cin" | "nullptr" if !is_declared() => fault(span, outside("C++")),
            _ => Ok(ExprKind::Name(self.symbols.mention(text, span))),
        }
    }

    /// The end of `call f, 2`.
    fn count_of_params(&mut self) -> Result<Option<usize>> {
        if !self.eat(",") {
            return Ok(None);
        }
        let Ok(count) = self.peek().text.parse() else {
            return self.expected("the number of parameters");
        };
        self.next();
        Ok(Some(count))
    }
}
