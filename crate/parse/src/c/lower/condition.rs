//! Short circuits and `?:`, which become branches.

use phiscope_ir::{BinaryOp, Block, EdgeKind, Op, Span};

use super::place::Place;
use super::{Home, Lowerer, Operand};
use crate::c::syntax::{Expr, ExprKind};
use crate::c::types::{Kind, Type};

fn has_short_circuit(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Prefix("!", inner) => has_short_circuit(inner),
        kind => matches!(kind, ExprKind::Binary("&&" | "||", ..)),
    }
}

/// Where a condition leads.
#[derive(Clone, Copy)]
pub struct Targets {
    pub yes: Block,
    pub no: Block,
    /// The word that introduces it. After `while` a constant is a plain jump, and the notation's
    /// `if` and `ifFalse` are shown with their `goto`.
    pub word: &'static str,
}

impl<'s> Lowerer<'s, '_> {
    /// Drafts for the parts of one construct: `if.then` and `if.end`, then `if2.then` and so on.
    pub(super) fn parts<const N: usize>(
        &mut self,
        construct: &'static str,
        roles: [&str; N],
    ) -> [Block; N] {
        let count = Some(self.count(construct)).filter(|&count| count > 1);
        let number = count.map(|count| count.to_string()).unwrap_or_default();
        let is_named = !self.is_notation();
        roles.map(|role| {
            self.body.code.add(if is_named {
                format!("{construct}{number}.{role}")
            } else {
                String::new()
            })
        })
    }

    pub(super) fn test(&mut self, expr: &Expr<'s>, yes: Block, no: Block) {
        self.condition(expr, Targets { yes, no, word: "" });
    }

    pub(super) fn condition(&mut self, expr: &Expr<'s>, to: Targets) {
        match expr.kind {
            ExprKind::Binary(sign @ ("&&" | "||"), left, right)
                if !(self.is_notation() && self.is_harmless(right)) =>
            {
                let [rest] = self.parts(if *sign == "&&" { "and" } else { "or" }, ["rest"]);
                self.condition(
                    left,
                    if *sign == "&&" {
                        Targets { yes: rest, ..to }
                    } else {
                        Targets { no: rest, ..to }
                    },
                );
                self.body.code.start(rest);
                self.condition(right, to);
            }
            ExprKind::Binary(",", left, right) => {
                self.discard(left);
                self.condition(right, to);
            }
            ExprKind::Prefix("!", inner) if has_short_circuit(inner) && !self.is_notation() => {
                self.condition(inner, Targets { yes: to.no, no: to.yes, ..to });
            }
            _ => {
                let value = self.in_order(|this| this.value(expr));
                self.branch(value, to);
            }
        }
    }

    fn branch(&mut self, on: Operand, to: Targets) {
        let on = self.truth(on);
        let constant = self.constant_op(on.value);
        self.body.saw_constant_test |= constant.is_some();
        if let Some(op) = constant.filter(|_| to.word == "while") {
            return self
                .body
                .code
                .jump(if op == Op::Int(0) { to.no } else { to.yes }, Span::default());
        }
        let branch = self.make(Op::Branch, Type::VOID, on.span, &[&on]);
        let is_written_jump = self.is_notation() && to.word != "while";
        let branch = self.spelled(branch, if is_written_jump { to.word } else { "" }).value;
        self.body.code.end(branch, vec![(to.yes, EdgeKind::True), (to.no, EdgeKind::False)]);
    }

    /// Whether `expr` only compares variables and literals, so that evaluating it needlessly does
    /// no harm.
    pub(super) fn is_harmless(&mut self, expr: &Expr<'s>) -> bool {
        match expr.kind {
            ExprKind::Literal(..) => true,
            ExprKind::Name(symbol) => {
                matches!(self.object(*symbol).home, Home::Variable(..) | Home::Nowhere)
            }
            ExprKind::Prefix("-", inner) => matches!(*inner.kind, ExprKind::Literal(..)),
            ExprKind::Prefix("!", inner) => self.is_harmless(inner),
            ExprKind::Binary("&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=", left, right) => {
                self.is_harmless(left) && self.is_harmless(right)
            }
            _ => false,
        }
    }

    /// `&&` or `||` as one instruction.
    pub(super) fn without_branches(
        &mut self,
        sign: &str,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Operand {
        let (left, right) = (self.truth(left), self.truth(right));
        let op = if sign == "&&" { BinaryOp::And } else { BinaryOp::Or };
        let both = self.make(Op::Binary(op), Type::BOOL, span, &[&left, &right]);
        let both = self.spelled(both, sign);
        self.promote(both)
    }

    pub(super) fn discard_choice(&mut self, test: &Expr<'s>, arms: [Option<&Expr<'s>>; 2]) {
        let [yes, no, end] = self.parts("cond", ["true", "false", "end"]);
        self.test(test, yes, no);
        for (block, arm) in [yes, no].into_iter().zip(arms) {
            self.body.code.start(block);
            arm.into_iter().for_each(|arm| self.discard(arm));
            self.body.code.jump(end, Span::default());
        }
        self.body.code.start(end);
    }

    /// The value of `?:`, `&&` or `||`. Its arms assign it to `wish` if the types allow.
    pub(super) fn choice(&mut self, expr: &Expr<'s>, wish: Option<&Place>) -> Operand {
        let (test, arms) = match expr.kind {
            ExprKind::Binary(sign, left, right)
                if !self.body.is_function || self.is_notation() && self.is_harmless(right) =>
            {
                let (left, right) = (self.value(left), self.value(right));
                return self.without_branches(sign, left, right, expr.span);
            }
            ExprKind::Conditional(test, yes, no) => (test, Some([yes, no])),
            _ => (expr, None),
        };
        let [yes, no, end] = self.parts("cond", ["true", "false", "end"]);
        if let Some(arms) = arms.filter(|_| self.body.wants_constant) {
            let test = self.value(test);
            let test = self.truth(test);
            if let Some(truth) = self.constant_int(&test) {
                return self.constant_choice(if truth != 0 { arms } else { [arms[1], arms[0]] });
            }
            self.branch(test, Targets { yes, no, word: "" });
        } else {
            self.test(test, yes, no);
        }
        // The type is known only after both arms, so each is left open until then.
        let [first, second] = [(yes, 0), (no, 1)].map(|(block, index): (_, usize)| {
            self.body.code.start(block);
            let value = match arms {
                Some(arms) => self.in_order(|this| this.value(arms[index])),
                None => Operand { span: expr.span, ..self.integer(1 - index as i64, Type::INT) },
            };
            (value, self.body.code.current.take())
        });
        let ty = joint_type(&first.0.ty, &second.0.ty);
        let is_exact = first.0.ty == ty && second.0.ty == ty;
        let place = match wish.filter(|wish| is_exact || wish.ty.kind == ty.kind) {
            Some(wish) => Some(wish.clone()),
            None => (ty != Type::VOID).then(|| self.temporary(&ty, expr.span)),
        };
        for (value, block) in [first, second] {
            self.body.code.current = block;
            let span = value.span;
            match &place {
                Some(place) => _ = self.write(place, value, span),
                None => self.evaluate_only(value),
            }
            self.body.code.jump(end, Span::default());
        }
        self.body.code.start(end);
        match place {
            Some(place) => self.read(&place),
            None => self.nothing(expr.span),
        }
    }

    fn constant_choice(&mut self, [taken, other]: [&Expr<'s>; 2]) -> Operand {
        let (taken, other) = (self.value(taken), self.unevaluated(|this| this.value(other)));
        let ty = joint_type(&taken.ty, &other.ty);
        self.convert(taken, &ty)
    }
}

fn joint_type(first: &Type, second: &Type) -> Type {
    match (&first.kind, &second.kind) {
        _ if first.is_number() && second.is_number() => first.common(second),
        (Kind::Void, _) | (_, Kind::Void) => Type::VOID,
        (Kind::Pointer(pointee), Kind::Pointer(_)) if pointee.kind == Kind::Void => second.clone(),
        _ if first.is_number() => second.clone(),
        _ => first.clone(),
    }
}
