//! Evaluates constant expressions, on the pending values that they lower to.

use phiscope_ir::{CastOp, Flags, FloatPredicate, Intrinsic, Op, Predicate, Type as IrType, Value};

use super::{Lowerer, Operand};
use crate::c::syntax::Expr;
use crate::c::types::Type;

pub enum Constant {
    Int(u128),
    Float(f64),
    /// So many bytes into a global.
    Address(String, i64),
}

impl<'s> Lowerer<'s, '_> {
    pub(super) fn evaluate(&self, value: Value) -> Option<Constant> {
        use Constant::*;
        let f = &self.body.code.f;
        let (ty, operands) = (f[value].ty, f.operands(value));
        let op = match f[value].op {
            Op::Get(variable) if self.body.wants_constant => *self.body.constants.get(&variable)?,
            Op::Global => return Some(Address(f.name_of(value).into(), 0)),
            Op::Set(_) | Op::Load | Op::Call => return None,
            op => op,
        };
        let width = |index: usize| f[operands[index]].ty.width();
        let known: Vec<_> = operands.iter().map(|&it| self.evaluate(it)).collect::<Option<_>>()?;
        Some(match (op, &known[..]) {
            (Op::Int(number), _) => Int(ty.width()?.wrap(number as u128)),
            (Op::Float(number), _) => Float(ty.round(number)),
            (Op::Copy, _) => known.into_iter().next()?,
            (Op::Binary(op), &[Int(a), Int(b)]) => Int(op.apply(a, b, ty.width()?)?),
            (Op::Compare(predicate), &[Int(a), Int(b)]) => {
                Int(predicate.holds(a, b, width(0)?).into())
            }
            (Op::FloatArithmetic(op), &[Float(a)]) => Float(op.apply(a, a)),
            (Op::FloatArithmetic(op), &[Float(a), Float(b)]) => Float(ty.round(op.apply(a, b))),
            (Op::FloatCompare(wanted), &[Float(a), Float(b)]) => {
                Int(wanted.contains(FloatPredicate::outcome(a, b)).into())
            }
            (Op::Intrinsic(which @ (Intrinsic::SMax | Intrinsic::SMin)), &[Int(a), Int(b)]) => {
                let is_less = Predicate::Slt.holds(a, b, ty.width()?);
                Int(if is_less == (which == Intrinsic::SMin) { a } else { b })
            }
            (Op::Cast(CastOp::FloatResize), &[Float(a)]) => Float(ty.round(a)),
            (Op::Cast(op), &[Float(a)]) => {
                Int(ty.width()?.truncate(a, op == CastOp::FloatToSigned)?)
            }
            (Op::Cast(op), &[Int(a)]) => {
                let is_signed = matches!(op, CastOp::SExt | CastOp::SignedToFloat);
                let number = if is_signed { width(0)?.signed(a) } else { a as i128 };
                match ty {
                    IrType::Float => Float((number as f32).into()),
                    IrType::Double => Float(number as f64),
                    _ => Int(ty.width()?.wrap(number as u128)),
                }
            }
            (Op::Address, [Address(name, start), ..]) => {
                let signed = |at: usize| match known[at] {
                    Int(bits) => Some(width(at)?.signed(bits) as i64),
                    _ => None,
                };
                let mut steps =
                    (1..known.len()).step_by(2).map(|at| signed(at)?.checked_mul(signed(at + 1)?));
                Address(name.clone(), steps.try_fold(*start, |sum, step| sum.checked_add(step?))?)
            }
            _ => return None,
        })
    }

    /// The literal that `value` comes to.
    pub(super) fn constant_op(&self, value: Value) -> Option<Op> {
        match self.evaluate(value)? {
            Constant::Int(bits) => {
                Some(Op::Int(self.body.code.f[value].ty.width()?.signed(bits) as i64))
            }
            Constant::Float(number) => Some(Op::Float(number)),
            Constant::Address(..) => None,
        }
    }

    pub(super) fn constant_int(&mut self, operand: &Operand) -> Option<i64> {
        let wanted = std::mem::replace(&mut self.body.wants_constant, true);
        let op = self.constant_op(operand.value);
        self.body.wants_constant = wanted;
        if let Some(Op::Int(number)) = op { Some(number) } else { None }
    }

    /// Lowers `expr` without branches, where its conditions are constant.
    pub(super) fn wanting_constant(&mut self, expr: &Expr<'s>) -> Operand {
        let wanted = std::mem::replace(&mut self.body.wants_constant, true);
        let value = self.in_order(|this| this.value(expr));
        self.body.wants_constant = wanted;
        value
    }

    pub(super) fn constant_integer(&mut self, expr: &Expr<'s>, ty: &Type) -> i64 {
        let value = self.wanting_constant(expr);
        let converted = value.ty.is_integer().then(|| self.convert(value, ty));
        converted.and_then(|value| self.constant_int(&value)).unwrap_or_else(|| {
            self.complain(expr.span, "expected a constant integer");
            0
        })
    }

    /// Lowers something for its type alone. Any rows that it makes are dropped.
    pub(super) fn unevaluated<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let code = &mut self.body.code;
        let (current, count, scratch) = (code.current, code.order.len(), code.add(""));
        code.current = Some(scratch);
        let result = self.in_order(lower);
        self.body.code.current = current;
        self.body.code.order.truncate(count);
        result
    }

    /// Whether evaluating the pending `value` calls a function or touches volatile memory.
    pub(super) fn has_effects(&self, value: Value) -> bool {
        let (code, f) = (&self.body.code, &self.body.code.f);
        code.is_pending(value)
            && (matches!(f[value].op, Op::Call | Op::Other)
                || f[value].flags.contains(Flags::VOLATILE)
                || f.operands(value).iter().any(|&operand| self.has_effects(operand)))
    }
}
