//! Expressions, which C and the notation share.

use phiscope_ir::Span;

use super::{Parser, Result, fault};
use crate::DEEPEST;
use crate::c::syntax::{Designator, Expr, ExprKind, ListItem, Name, Typed};
use crate::faults::too_deep;

/// An operand as tall as this becomes an [`ExprKind::Part`].
const TALLEST: u32 = 100;

/// How much an operand takes in. An infix operator belongs to it if its precedence is higher.
pub type Floor = i8;
pub const EXPRESSION: Floor = -2;
/// An assignment, or a list in braces.
pub const INITIALIZER: Floor = -1;
pub const ASSIGNMENT: Floor = 0;
pub const UNARY: Floor = 10;

/// What waits for an operand.
pub enum Open<'s> {
    Prefix(&'s str),
    SizeOf,
    /// With the text of `(type)`.
    Cast(Box<Typed<'s>>, String),
    Infix(&'s str, Expr<'s>),
    Assign(&'s str, Expr<'s>),
    /// After `?`, and then after `:`.
    Yes(Expr<'s>),
    No(Expr<'s>, Expr<'s>),
    Parenthesis,
    Call(Name<'s>, Vec<Expr<'s>>),
    Index(super::operand::Subscripted<'s>),
    List(Vec<ListItem<'s>>, Vec<Designator<'s>>),
}

pub enum Progress<'s> {
    Needs(Open<'s>, Floor),
    /// An infix operator may follow.
    Operand(Expr<'s>),
    Whole(Expr<'s>),
}

impl Open<'_> {
    fn is_bracket(&self) -> bool {
        matches!(self, Open::Parenthesis | Open::Call(..) | Open::Index(_) | Open::List(..))
    }
}

fn precedence(sign: &str) -> Option<Floor> {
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
    pub(super) fn node(&self, kind: ExprKind<'s>, span: Span) -> Expr<'s> {
        let mut height = 0;
        if !matches!(kind, ExprKind::Part(_)) {
            kind.operands(&mut |operand| height = height.max(operand.height + 1));
        }
        Expr { kind: self.nodes.exprs.alloc(kind), span, height }
    }

    pub(super) fn expr(&self, start: usize, kind: ExprKind<'s>) -> Expr<'s> {
        self.node(kind, self.span_from(start))
    }

    /// Makes `expr` fit to be an operand.
    pub(super) fn shortened(&self, expr: Expr<'s>) -> Expr<'s> {
        let is_tall = expr.height >= TALLEST && !matches!(expr.kind, ExprKind::List(..));
        if is_tall { self.node(ExprKind::Part(expr), expr.span) } else { expr }
    }

    pub(super) fn expression(&mut self) -> Result<Expr<'s>> {
        self.above(EXPRESSION)
    }

    pub(super) fn initializer(&mut self) -> Result<Expr<'s>> {
        self.above(INITIALIZER)
    }

    pub(super) fn assignment(&mut self) -> Result<Expr<'s>> {
        self.above(ASSIGNMENT)
    }

    pub(super) fn unary(&mut self) -> Result<Expr<'s>> {
        self.above(UNARY)
    }

    /// Climbs by precedence, with a stack of what is open around the operand in hand.
    fn above(&mut self, mut floor: Floor) -> Result<Expr<'s>> {
        let (mut around, mut brackets, mut start) = (Vec::new(), 0, self.at);
        let mut progress = self.operand(floor)?;
        loop {
            progress = match progress {
                Progress::Needs(open, inner) => {
                    brackets += usize::from(open.is_bracket());
                    if brackets > DEEPEST {
                        return fault(self.last(), too_deep("brackets"));
                    }
                    around.push((open, start, floor));
                    (start, floor) = (self.at, inner);
                    self.operand(floor)?
                }
                Progress::Operand(left) => self.infix(left, floor),
                Progress::Whole(expr) => {
                    let Some(outer) = around.pop() else { return Ok(expr) };
                    (start, floor) = (outer.1, outer.2);
                    brackets -= usize::from(outer.0.is_bracket());
                    self.close(start, outer.0, self.shortened(expr))?
                }
            };
        }
    }

    fn infix(&mut self, left: Expr<'s>, floor: Floor) -> Progress<'s> {
        let (sign, length) =
            if self.is_notation { self.infix_sign() } else { (self.peek().text, 1) };
        if let Some(level) = precedence(sign).filter(|&level| level > floor) {
            self.at += length;
            Progress::Needs(Open::Infix(sign, self.shortened(left)), level)
        } else if floor > ASSIGNMENT {
            Progress::Whole(left)
        } else if self.eat("?") {
            Progress::Needs(Open::Yes(self.shortened(left)), EXPRESSION)
        } else if let Some(sign) = self.assignment_sign() {
            let floor = if self.is_notation { INITIALIZER } else { ASSIGNMENT };
            Progress::Needs(Open::Assign(sign, self.shortened(left)), floor)
        } else if floor == EXPRESSION && self.eat(",") {
            Progress::Needs(Open::Infix(",", self.shortened(left)), ASSIGNMENT)
        } else {
            Progress::Whole(left)
        }
    }

    /// Gives `operand` to what has been `open` since token `start`.
    fn close(&mut self, start: usize, open: Open<'s>, operand: Expr<'s>) -> Result<Progress<'s>> {
        let kind = match open {
            Open::Prefix(sign @ ("++" | "--")) => self.step(sign, operand, false),
            Open::Prefix(sign) => {
                match (sign, operand.symbol()) {
                    ("&", Some(symbol)) => self.symbols.table[symbol].is_address_taken = true,
                    ("*", _) => self.note_dereferenced(&operand),
                    _ => {}
                }
                ExprKind::Prefix(sign, operand)
            }
            Open::SizeOf => ExprKind::SizeOf(operand),
            Open::Cast(ty, text) if matches!(operand.kind, ExprKind::List(..)) => {
                return self.postfix(start, self.expr(start, ExprKind::Cast(ty, text, operand)));
            }
            Open::Cast(ty, text) => ExprKind::Cast(ty, text, operand),
            Open::Infix(sign, left) => ExprKind::Binary(sign, left, operand),
            Open::Assign(sign, target) => {
                return Ok(Progress::Operand(self.assign(start, sign, target, operand)));
            }
            Open::Yes(test) => {
                self.expect(":")?;
                return Ok(Progress::Needs(Open::No(test, operand), ASSIGNMENT));
            }
            Open::No(test, yes) => ExprKind::Conditional(test, yes, operand),
            Open::Parenthesis => {
                self.expect(")")?;
                return self.postfix(start, Expr { span: self.span_from(start), ..operand });
            }
            Open::Call(name, mut arguments) => {
                arguments.push(operand);
                self.separator(")")?;
                return self.rest_of_call(start, name, arguments);
            }
            Open::Index(array) => return self.rest_of_index(start, array, operand),
            Open::List(mut items, designators) => {
                items.push((designators, operand));
                self.separator("}")?;
                return self.rest_of_list(start, items);
            }
        };
        Ok(Progress::Operand(self.expr(start, kind)))
    }

    pub(super) fn step(
        &mut self,
        sign: &'s str,
        target: Expr<'s>,
        is_postfix: bool,
    ) -> ExprKind<'s> {
        self.note_assigned(&target);
        ExprKind::Step { sign: &sign[1..], target, is_postfix }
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

    /// `*p` and `*p++` make an undeclared `p` a pointer.
    fn note_dereferenced(&mut self, operand: &Expr) {
        let pointer =
            if let ExprKind::Step { target, .. } = operand.kind { target } else { operand };
        if let Some(symbol) = pointer.symbol() {
            self.symbols.note_subscripts(symbol, 1);
        }
    }
}
