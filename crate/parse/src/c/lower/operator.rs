//! The arithmetic, bitwise and comparison operators, on operands that are already lowered.

use phiscope_ir::{BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, Op, Predicate, Span};

use super::{Lowerer, Operand};
use crate::c::types::Type;

fn comparison(sign: &str, ty: &Type) -> Option<Op> {
    use Predicate::*;
    let (less, equal, greater) =
        (FloatPredicate::LESS, FloatPredicate::EQUAL, FloatPredicate::GREATER);
    let (signed, unsigned, float) = match sign {
        "==" => (Eq, Eq, equal),
        "!=" => (Ne, Ne, !equal),
        "<" => (Slt, Ult, less),
        "<=" => (Sle, Ule, less | equal),
        ">" => (Sgt, Ugt, greater),
        ">=" => (Sge, Uge, greater | equal),
        _ => return None,
    };
    let integer = if ty.is_signed() { signed } else { unsigned };
    Some(if ty.is_float() { Op::FloatCompare(float) } else { Op::Compare(integer) })
}

fn arithmetic(sign: &str, ty: &Type) -> Option<Op> {
    use BinaryOp::*;
    let (signed, unsigned, float) = match sign {
        "+" => (Add, Add, Some(FloatOp::Add)),
        "-" => (Sub, Sub, Some(FloatOp::Sub)),
        "*" => (Mul, Mul, Some(FloatOp::Mul)),
        "/" => (SDiv, UDiv, Some(FloatOp::Div)),
        "%" => (SRem, URem, None),
        "<<" => (Shl, Shl, None),
        ">>" => (AShr, LShr, None),
        "&" => (And, And, None),
        "|" => (Or, Or, None),
        "^" => (Xor, Xor, None),
        _ => return None,
    };
    if ty.is_float() {
        return float.map(Op::FloatArithmetic);
    }
    Some(Op::Binary(if ty.is_signed() { signed } else { unsigned }))
}

impl Lowerer<'_, '_> {
    pub(super) fn binary(
        &mut self,
        sign: &str,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Operand {
        if let Some(other) = [&left, &right].into_iter().find(|it| !it.ty.is_scalar()) {
            return self.mistyped(other, "a number or a pointer");
        }
        let ty = match (sign, left.ty.is_number(), right.ty.is_number()) {
            ("+" | "-", false, true) => return self.offset(sign, left, right, span),
            ("+", true, false) => return self.offset(sign, right, left, span),
            ("-", false, false) => return self.difference(left, right, span),
            ("<<" | ">>", true, true) if right.ty.is_integer() => left.ty.promoted(),
            (_, true, true) => left.ty.common(&right.ty),
            _ if comparison(sign, &Type::INT).is_some() => Type::VOID.pointer(),
            (_, true, _) => return self.mistyped(&right, "a number"),
            _ => return self.mistyped(&left, "a number"),
        };
        let Some(op) = comparison(sign, &ty).or(arithmetic(sign, &ty)) else {
            return self.mistyped(if left.ty.is_float() { &left } else { &right }, "an integer");
        };
        let written = right.value;
        let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
        // Only a shift narrows an operand, and a count that does not survive that was too great.
        if right.value != written && self.op(&right) == Op::Cast(CastOp::Trunc) {
            self.body.code.f[right.value].flags |= Flags::NUW;
        }
        if let Op::Compare(_) | Op::FloatCompare(_) = op {
            let test = self.make(op, Type::BOOL, span, &[&left, &right]);
            return self.promote(test);
        }
        let may_overflow = ty.is_signed() && matches!(sign, "+" | "-" | "*" | "<<");
        let result = self.make(op, ty, span, &[&left, &right]);
        self.flagged(result, if may_overflow { Flags::NSW | Flags::STRICT } else { Flags::STRICT })
    }

    fn offset(&mut self, sign: &str, pointer: Operand, count: Operand, span: Span) -> Operand {
        let (count, mut stride) = (self.as_index(count), self.stride(&pointer));
        if sign == "-" {
            stride = self.prefix("-", stride, Span::default());
        }
        let address =
            self.make(Op::Address, pointer.ty.clone(), span, &[&pointer, &count, &stride]);
        let address = self.flagged(address, Flags::IN_BOUNDS | Flags::NUSW | Flags::STRICT);
        self.spelled(address, sign)
    }

    /// As in GNU C, `void *` steps by bytes.
    fn stride(&mut self, pointer: &Operand) -> Operand {
        let pointee = pointer.ty.pointee().filter(|it| it.unqualified() != Type::VOID);
        self.size_of(pointee.unwrap_or(&Type::CHAR), pointer.span)
    }

    fn difference(&mut self, left: Operand, right: Operand, span: Span) -> Operand {
        let stride = self.stride(&left);
        let (left, right) = (self.convert(left, &Type::LONG), self.convert(right, &Type::LONG));
        let bytes = self.make(Op::Binary(BinaryOp::Sub), Type::LONG, span, &[&left, &right]);
        if self.op(&stride) == Op::Int(1) {
            return bytes;
        }
        let count = self.make(Op::Binary(BinaryOp::SDiv), Type::LONG, span, &[&bytes, &stride]);
        self.flagged(count, Flags::EXACT | Flags::STRICT | Flags::IMPLICIT)
    }

    pub(super) fn prefix(&mut self, sign: &str, operand: Operand, span: Span) -> Operand {
        if sign == "!" {
            let test = self.against_zero(&operand, true, span);
            let test = self.spelled(test, sign);
            return self.promote(test);
        } else if !operand.ty.is_number() || sign == "~" && operand.ty.is_float() {
            return self.mistyped(&operand, if sign == "~" { "an integer" } else { "a number" });
        }
        let operand = self.promote(operand);
        let ty = operand.ty.clone();
        let result = match sign {
            "+" => return Operand { span, ..operand },
            "-" if ty.is_float() => {
                self.make(Op::FloatArithmetic(FloatOp::Neg), ty, span, &[&operand])
            }
            "-" => {
                let zero = self.integer(0, ty);
                self.binary("-", zero, operand.clone(), span)
            }
            _ => {
                let ones = self.integer(-1, ty);
                self.binary("^", operand.clone(), ones, span)
            }
        };
        // `-1` is a literal to everyone but the standard.
        let digits = self.body.code.f.spelling(operand.value).to_owned();
        if let ("-", Op::Int(0..) | Op::Float(_)) = (sign, self.op(&operand))
            && !digits.starts_with('-')
            && let Some(op) = self.constant_op(result.value)
        {
            let literal = self.make(op, result.ty, span, &[]);
            return if digits.is_empty() {
                literal
            } else {
                self.spelled(literal, &format!("-{digits}"))
            };
        }
        self.spelled(result, sign)
    }
}
