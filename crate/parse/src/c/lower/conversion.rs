//! Conversions, written and implied.

use phiscope_ir::{CastOp, Flags, FloatPredicate, Op, Predicate, Span};

use super::{Lowerer, Operand};
use crate::c::types::{Kind, Type};

impl Lowerer<'_, '_> {
    /// As by assignment. Like older compilers, it lets integers and pointers mix.
    pub(super) fn convert(&mut self, from: Operand, to: &Type) -> Operand {
        let to = to.unqualified();
        let (source, target) = (self.records.lower(&from.ty), self.records.lower(&to));
        let (is_pointer, to_pointer) = (from.ty.pointee().is_some(), to.pointee().is_some());
        let op = match () {
            _ if source == target && to != Type::VOID => return Operand { ty: to, ..from },
            _ if self.op(&from) == Op::Undef && to.is_scalar() => {
                return self.make(Op::Undef, to, from.span, &[]);
            }
            _ if to == Type::BOOL => return self.truth(from),
            _ if from.ty.is_float() && to.is_float() => CastOp::FloatResize,
            _ if from.ty.is_float() && to.is_signed() => CastOp::FloatToSigned,
            _ if from.ty.is_float() && to.is_integer() => CastOp::FloatToUnsigned,
            _ if from.ty.is_signed() && to.is_float() => CastOp::SignedToFloat,
            _ if from.ty.is_integer() && to.is_float() => CastOp::UnsignedToFloat,
            _ if from.ty.is_integer() && to_pointer => {
                let wide = self.convert(from, &Type::LONG);
                return self.implicit_cast(CastOp::IntToPtr, wide, to);
            }
            _ if is_pointer && to.is_integer() => CastOp::PtrToInt,
            _ if from.ty.is_integer() && to.is_integer() => match source.width() > target.width() {
                true => CastOp::Trunc,
                false if from.ty.is_signed() => CastOp::SExt,
                false => CastOp::ZExt,
            },
            _ => {
                self.mistyped(&from, &format!("`{}`", self.spell(&to, "")));
                return self.make(Op::Unread, to, from.span, &[]);
            }
        };
        self.implicit_cast(op, from, to)
    }

    fn implicit_cast(&mut self, op: CastOp, from: Operand, to: Type) -> Operand {
        let cast = self.make(Op::Cast(op), to, from.span, &[&from]);
        let cast = self.flagged(cast, Flags::IMPLICIT | Flags::STRICT);
        self.folded(cast, &from)
    }

    /// A converted literal is a literal, and keeps its spelling.
    fn folded(&mut self, converted: Operand, from: &Operand) -> Operand {
        let is_literal = matches!(self.op(from), Op::Int(_) | Op::Float(_));
        let Some(op) = is_literal.then(|| self.constant_op(converted.value)).flatten() else {
            return converted;
        };
        let literal = self.make(op, converted.ty, from.span, &[]);
        let spellings = &mut self.body.code.f.spellings;
        spellings[literal.value] = spellings[from.value];
        literal
    }

    pub(super) fn promote(&mut self, from: Operand) -> Operand {
        let ty = from.ty.promoted();
        if ty.is_integer() { self.convert(from, &ty) } else { from }
    }

    /// Whether it is other than zero, as a `bool`.
    pub(super) fn truth(&mut self, of: Operand) -> Operand {
        let f = &self.body.code.f;
        if let (Op::Cast(CastOp::ZExt), &[value]) = (f[of.value].op, f.operands(of.value))
            && f[value].ty == phiscope_ir::Type::BOOL
            && f[of.value].flags.contains(Flags::IMPLICIT)
        {
            return Operand { value, ty: Type::BOOL, ..of };
        } else if of.ty.kind == Kind::Bool {
            return of;
        }
        let test = self.against_zero(&of, false, of.span);
        let test = self.flagged(test, Flags::IMPLICIT);
        self.folded(test, &of)
    }

    pub(super) fn against_zero(&mut self, of: &Operand, is_equal: bool, span: Span) -> Operand {
        let (op, zero) = match (of.ty.is_float(), is_equal) {
            _ if !of.ty.is_scalar() => {
                self.mistyped(of, "a number or a pointer");
                return self.make(Op::Unread, Type::BOOL, span, &[]);
            }
            (true, true) => (Op::FloatCompare(FloatPredicate::EQUAL), Op::Float(0.0)),
            (true, false) => (Op::FloatCompare(!FloatPredicate::EQUAL), Op::Float(0.0)),
            (false, true) => (Op::Compare(Predicate::Eq), Op::Int(0)),
            (false, false) => (Op::Compare(Predicate::Ne), Op::Int(0)),
        };
        let zero = self.make(zero, of.ty.clone(), Span::default(), &[]);
        self.make(op, Type::BOOL, span, &[of, &zero])
    }

    /// The written part is a `Copy`, or the conversion itself where that is one new instruction.
    pub(super) fn cast(&mut self, from: Operand, to: &Type, spelling: &str, span: Span) -> Operand {
        let (before, converted) = (from.value, self.convert(from, to));
        let cast = if converted.value != before && matches!(self.op(&converted), Op::Cast(_)) {
            let data = &mut self.body.code.f[converted.value];
            (data.span, data.flags) = (span, data.flags - Flags::IMPLICIT);
            Operand { span, ..converted }
        } else {
            self.make(Op::Copy, converted.ty.clone(), span, &[&converted])
        };
        self.spelled(cast, spelling)
    }
}
