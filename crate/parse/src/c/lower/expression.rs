//! Expressions, for their value or for their effects.

use phiscope_ir::{Flags, Op, Span, Value};

use super::place::{At, Place};
use super::types::Lengths;
use super::{Lowerer, Operand};
use crate::c::symbols::Role;
use crate::c::syntax::{Expr, ExprKind, Typed};
use crate::c::types::{Kind, Qualifiers, Type};

impl<'s> Lowerer<'s, '_> {
    pub(super) fn value(&mut self, expr: &Expr<'s>) -> Operand {
        let span = expr.span;
        match expr.kind {
            ExprKind::Literal(op, ty, text) => self.literal(*op, ty.clone(), text, span),
            ExprKind::Name(symbol) => {
                let object = self.object(*symbol);
                match object.constant {
                    Some(op) => {
                        self.literal(op, object.ty.unqualified(), self.symbols[*symbol].name, span)
                    }
                    None => self.read_with(|this| this.place_of(&object, span)),
                }
            }
            ExprKind::Unknown => self.literal(Op::Other, Type::INT, "...", span),
            ExprKind::Undefined => self.make(Op::Undef, Type::INT, span, &[]),
            ExprKind::String(..)
            | ExprKind::Index(..)
            | ExprKind::Part(_)
            | ExprKind::Member { .. }
            | ExprKind::Prefix("*", _) => self.read_with(|this| this.place(expr)),
            ExprKind::Prefix(sign, operand) => self.unary(sign, operand, span),
            ExprKind::Step { sign, target, is_postfix } => {
                self.step(sign, target, *is_postfix, span)
            }
            ExprKind::Binary("&&" | "||", ..) | ExprKind::Conditional(..) => {
                self.choice(expr, None)
            }
            ExprKind::Binary(sign, left, right) => self.infix(sign, left, right, span),
            ExprKind::Assign(sign, target, value) => {
                self.assignment_value(sign, target, value, span)
            }
            ExprKind::Call(name, arguments) => self.call(*name, arguments, span),
            ExprKind::CallWithParams(name, count) => self.call_with_params(*name, *count, span),
            ExprKind::Cast(_, _, list) if matches!(*list.kind, ExprKind::List(..)) => {
                self.read_with(|this| this.place(expr))
            }
            ExprKind::Cast(ty, text, operand) => self.written_cast(ty, text, operand, span),
            ExprKind::SizeOfType(ty) => {
                self.size(span, |this| this.type_of(ty, Lengths::Evaluated))
            }
            ExprKind::SizeOf(of) => {
                self.size(span, |this| this.unevaluated(|this| this.place(of).ty))
            }
            ExprKind::List(..) => self.fault(span, "expected an expression, not a list"),
        }
    }

    fn literal(&mut self, op: Op, ty: Type, text: &str, span: Span) -> Operand {
        let literal = self.make(op, ty, span, &[]);
        self.spelled(literal, text)
    }

    pub(super) fn read_with(&mut self, place: impl FnOnce(&mut Self) -> Place) -> Operand {
        let place = place(self);
        self.read(&place)
    }

    fn unary(&mut self, sign: &str, operand: &Expr<'s>, span: Span) -> Operand {
        if sign == "&" {
            let place = self.place(operand);
            return self.address_of(&place, span);
        }
        let operand = self.value(operand);
        self.prefix(sign, operand, span)
    }

    fn infix(&mut self, sign: &str, left: &Expr<'s>, right: &Expr<'s>, span: Span) -> Operand {
        if sign == "," {
            self.discard(left);
            return self.value(right);
        }
        let (left, right) = (self.value(left), self.value(right));
        self.binary(sign, left, right, span)
    }

    fn written_cast(
        &mut self,
        ty: &Typed<'s>,
        text: &str,
        operand: &Expr<'s>,
        span: Span,
    ) -> Operand {
        let ty = self.type_of(ty, Lengths::Evaluated);
        if ty.kind == Kind::Void {
            self.discard(operand);
            return self.nothing(span);
        } else if !ty.is_scalar() {
            return self.fault(span, "expected a cast to a number or a pointer");
        }
        let operand = self.value(operand);
        self.cast(operand, &ty, text, span)
    }

    /// The value of a `void` expression.
    pub(super) fn nothing(&mut self, span: Span) -> Operand {
        self.make(Op::Constant, Type::VOID, span, &[])
    }

    fn size(&mut self, span: Span, ty: impl FnOnce(&mut Self) -> Type) -> Operand {
        let ty = ty(self);
        let size = Operand { span, ..self.size_of(&ty, span) };
        match self.op(&size) {
            op @ Op::Int(_) => {
                self.literal(op, Type::SIZE, &format!("sizeof({})", self.spell(&ty, "")), span)
            }
            _ => self.cast(size, &Type::SIZE, "(size_t)", span),
        }
    }

    /// Lowers `expr` as a statement.
    pub(super) fn discard(&mut self, expr: &Expr<'s>) {
        self.with_steps_after(|this| match expr.kind {
            ExprKind::Assign(sign, target, value) => {
                this.assignment(sign, target, value, expr.span)
            }
            ExprKind::Step { sign, target, .. } => {
                let (place, one) = (this.updatable(target), this.integer(1, Type::INT));
                let next = this.updated(sign, &place, one, expr.span);
                this.write(&place, next, expr.span);
            }
            ExprKind::Binary(",", left, right) => {
                [left, right].into_iter().for_each(|it| this.discard(it))
            }
            ExprKind::Binary(sign @ ("&&" | "||"), test, rest) => {
                let arms = if *sign == "&&" { [Some(rest), None] } else { [None, Some(rest)] };
                this.discard_choice(test, arms);
            }
            // Code that is left out may do anything but assign a variable.
            ExprKind::Unknown => {
                let dots = this.literal(Op::Other, Type::VOID, "...", expr.span);
                let dots = this.flagged(dots, Flags::WRITES | Flags::MAY_STOP);
                this.evaluate_only(dots);
            }
            ExprKind::Conditional(test, yes, no) => {
                this.discard_choice(test, [Some(yes), Some(no)])
            }
            _ => {
                let value = this.value(expr);
                this.evaluate_only(value);
            }
        })
    }

    pub(super) fn evaluate_only(&mut self, value: Operand) {
        if self.body.code.is_pending(value.value) {
            let row = self.flagged(value, Flags::STATEMENT).value;
            self.body.code.emit(row);
            self.end_if_no_return(row);
        }
    }

    /// In `a[i++] = 0` the step can follow the row, and so needs no temporary.
    pub(super) fn with_steps_after<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.body.deferred.replace(Vec::new());
        let result = lower(self);
        let steps = std::mem::replace(&mut self.body.deferred, outer);
        steps.into_iter().flatten().for_each(|(_, step)| self.body.code.emit(step));
        result
    }

    /// Lowers what ends in a branch or the like, which no step can follow.
    pub(super) fn in_order<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.body.deferred.take();
        let result = lower(self);
        self.body.deferred = outer;
        result
    }

    fn assignable(&mut self, target: &Expr<'s>) -> Place {
        let place = self.place(target);
        if !self.is_notation() && place.ty.qualifiers.contains(Qualifiers::CONST) {
            self.complain(target.span, "this is `const`, so it cannot be assigned");
        } else if !self.is_notation() && matches!(place.ty.kind, Kind::Array(..)) {
            self.complain(target.span, "an array cannot be assigned, only its elements");
        }
        place
    }

    /// A place that a row may mention twice.
    fn updatable(&mut self, target: &Expr<'s>) -> Place {
        let place = self.assignable(target);
        if !matches!(place.at, At::Memory(address) if self.has_effects(address)) {
            return place;
        }
        let pointer = self.address_of(&place, place.span);
        let pointer = self.read_with(|this| this.spill(pointer));
        self.pointed_to(pointer, place.span)
    }

    /// The new value for `place += by`.
    fn updated(&mut self, sign: &str, place: &Place, mut by: Operand, span: Span) -> Operand {
        // A call may change the place, which is read after it.
        if matches!(place.at, At::Memory(_)) && self.has_effects(by.value) && by.ty.is_scalar() {
            by = self.read_with(|this| this.spill(by));
        }
        let old = self.read(place);
        self.binary(sign, old, by, span)
    }

    fn step(&mut self, sign: &str, target: &Expr<'s>, is_postfix: bool, span: Span) -> Operand {
        let (place, one) = (self.updatable(target), self.integer(1, Type::INT));
        if !is_postfix {
            let next = self.updated(sign, &place, one, span);
            return self.write_for_value(&place, next, span);
        }
        let old = self.read(&place);
        let At::Variable(variable) = place.at else {
            let saved = self.spill(old);
            let next = self.updated(sign, &saved, one, span);
            self.write(&place, next, span);
            return self.read(&saved);
        };
        let next = self.updated(sign, &place, one, span);
        let next = self.convert(next, &place.ty);
        let set = self.make(Op::Set(variable), next.ty.clone(), span, &[&next]).value;
        if let Some(steps) = &mut self.body.deferred {
            steps.push((variable, set));
            return old;
        }
        let saved = self.spill(old);
        self.body.code.emit(set);
        self.read(&saved)
    }

    /// `x = 0.5` would be drawn as written, and then be analysed as `x = 0`.
    fn check_fraction(&mut self, target: &Expr<'s>, value: &Expr<'s>) {
        let number = if let ExprKind::Prefix("-", it) = value.kind { it } else { value };
        if let ExprKind::Literal(Op::Float(number), ..) = *number.kind
            && let Some(data) = target.symbol().map(|symbol| self.symbols[symbol])
            && number.fract() != 0.0
            && data.role == Role::Undeclared
            && data.stem.is_none()
        {
            let name = data.name;
            self.complain(
                value.span,
                format!(
                    "an undeclared name is an `int`; declare `double {name}` to keep this fraction"
                ),
            );
        }
    }

    fn assignment(&mut self, sign: &str, target: &Expr<'s>, value: &Expr<'s>, span: Span) {
        self.check_fraction(target, value);
        if let ExprKind::Unknown = *target.kind {
            let used = self.value(value);
            let row = self.row(Op::Other, span, &[&used]);
            self.body.code.f.spellings[row] = self.body.code.f.add_text("... = ");
        } else if sign.is_empty() {
            let place = self.assignable(target);
            self.assign_to(&place, value, span);
        } else {
            let (place, by) = (self.updatable(target), self.value(value));
            let next = self.updated(sign, &place, by, span);
            self.write(&place, next, span);
        }
    }

    /// Gives the row, if it takes only one.
    pub(super) fn assign_to(
        &mut self,
        place: &Place,
        value: &Expr<'s>,
        span: Span,
    ) -> Option<Value> {
        let value = match (value.kind, place.at) {
            _ if matches!(place.ty.kind, Kind::Array(..))
                || matches!(*value.kind, ExprKind::List(..)) =>
            {
                let contents = self.contents(place.ty.clone(), value);
                self.fill(place, contents, span);
                return None;
            }
            (
                ExprKind::Binary("&&" | "||", ..) | ExprKind::Conditional(..),
                At::Variable(variable),
            ) if self.body.deferred.as_ref().is_none_or(Vec::is_empty) => {
                let chosen = self.choice(value, Some(place));
                if self.op(&chosen) == Op::Get(variable) {
                    return None;
                }
                chosen
            }
            _ => self.value(value),
        };
        Some(self.write(place, value, span))
    }

    fn assignment_value(
        &mut self,
        sign: &str,
        target: &Expr<'s>,
        value: &Expr<'s>,
        span: Span,
    ) -> Operand {
        let (place, mut value) = (self.updatable(target), self.value(value));
        if !sign.is_empty() {
            value = self.updated(sign, &place, value, span);
        }
        self.write_for_value(&place, value, span)
    }

    /// Memory may change before the result is used, so that comes from a literal or a temporary.
    fn write_for_value(&mut self, place: &Place, value: Operand, span: Span) -> Operand {
        if !matches!(place.at, At::Memory(_)) {
            self.write(place, value, span);
            return Operand { span, ..self.read(place) };
        } else if matches!(self.op(&value), Op::Int(_) | Op::Float(_))
            && value.ty.kind == place.ty.kind
        {
            self.write(place, value.clone(), span);
            return value;
        }
        let value = self.convert(value, &place.ty);
        let saved = self.spill(value);
        let copy = self.read(&saved);
        self.write(place, copy, span);
        self.read(&saved)
    }
}
