//! The instructions whose result depends on their operands alone.

use phiscope_ir::{
    BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, Function, Intrinsic, Language, Op, Type,
    Value, Width,
};

use crate::memory::{from_bits, to_bits};
use crate::{Datum, Reason};

type Outcome = Result<Datum, Reason>;

pub fn width(ty: Type) -> Result<Width, Reason> {
    ty.width().ok_or(Reason::Unsupported)
}

/// The outcome of breaking a promise.
pub fn broken(flags: Flags, reason: Reason) -> Outcome {
    if flags.contains(Flags::STRICT) { Err(reason) } else { Ok(Datum::Poison) }
}

/// What a result becomes when one of its operands is poison or undefined.
pub fn spoiled(operands: &[Datum]) -> Option<Datum> {
    let mut worst = None;
    for operand in operands {
        match operand {
            Datum::Poison => return Some(Datum::Poison),
            Datum::Undefined => worst = Some(Datum::Undefined),
            _ => {}
        }
    }
    worst
}

pub fn compute(function: &Function, instruction: Value, operands: &[Datum]) -> Outcome {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let data = &function[instruction];
    let (ty, flags) = (data.ty, data.flags);
    let operand_type = || function[function.operands(instruction)[0]].ty;
    match (data.op, operands) {
        (Op::Copy, &[datum]) | (Op::Intrinsic(Intrinsic::Expect), &[datum, ..]) => {
            return Ok(datum);
        }
        (Op::Freeze, &[Datum::Poison | Datum::Undefined]) => return Ok(from_bits(0, ty)),
        (Op::Freeze, &[datum]) => return Ok(datum),
        (Op::Select, &[Datum::Int(condition), yes, no]) => {
            return Ok(if condition != 0 { yes } else { no });
        }
        (Op::Binary(UDiv | SDiv | URem | SRem), &[_, divisor]) if divisor.int()? == 0 => {
            return Err(Reason::DivisionByZero);
        }
        _ => {}
    }
    if let Some(datum) = spoiled(operands) {
        return Ok(datum);
    }
    match (data.op, operands) {
        (Op::Binary(op), &[Datum::Int(a), Datum::Int(b)]) => {
            let width = width(ty)?;
            let is_division = matches!(op, SDiv | SRem) && function.language != Language::Bril;
            if is_division && width.signed(a) == width.signed_min() && width.signed(b) == -1 {
                return Err(Reason::Overflow);
            }
            binary(op, a, b, width, flags)
        }
        (Op::Compare(predicate), &[Datum::Int(a), Datum::Int(b)]) => {
            let width = width(operand_type())?;
            if flags.contains(Flags::SAME_SIGN) && width.signed(a ^ b) < 0 {
                return Ok(Datum::Poison);
            }
            Ok(Datum::Int(predicate.holds(a, b, width).into()))
        }
        (Op::FloatArithmetic(FloatOp::Neg), &[Datum::Float(a)]) => Ok(Datum::Float(-a)),
        (Op::FloatArithmetic(op), &[Datum::Float(a), Datum::Float(b)]) => {
            Ok(Datum::Float(ty.round(op.apply(a, b))))
        }
        (Op::FloatCompare(predicate), &[Datum::Float(a), Datum::Float(b)]) => {
            Ok(Datum::Int(predicate.contains(FloatPredicate::outcome(a, b)).into()))
        }
        (Op::Cast(op), &[datum]) => cast(op, datum, operand_type(), ty, flags),
        (Op::Extract(0), &[Datum::Checked(result, _)]) => Ok(Datum::Int(result)),
        (Op::Extract(1), &[Datum::Checked(_, overflowed)]) => Ok(Datum::Int(overflowed.into())),
        (Op::Intrinsic(which), &[Datum::Int(a), ref rest @ ..]) => {
            let b = rest.first().map_or(Ok(0), |datum| datum.int())?;
            intrinsic(which, a, b, width(operand_type())?, flags)
        }
        _ => Err(Reason::Unsupported),
    }
}

fn overflows(op: BinaryOp, a: u128, b: u128, width: Width, signed: bool) -> bool {
    let Some(result) = op.apply(a, b, width) else { return true };
    let (x, y) = (width.signed(a), width.signed(b));
    match (op, signed) {
        (BinaryOp::Add, true) => x.checked_add(y) != Some(width.signed(result)),
        (BinaryOp::Sub, true) => x.checked_sub(y) != Some(width.signed(result)),
        (BinaryOp::Mul, true) => x.checked_mul(y) != Some(width.signed(result)),
        (BinaryOp::Shl, true) => width.signed(result) >> b != x,
        (BinaryOp::Add, false) => result < a,
        (BinaryOp::Sub, false) => a < b,
        (BinaryOp::Mul, false) => a.checked_mul(b) != Some(result),
        (BinaryOp::Shl, false) => result >> b != a,
        _ => false,
    }
}

fn binary(op: BinaryOp, a: u128, b: u128, width: Width, flags: Flags) -> Outcome {
    let Some(result) = op.apply(a, b, width) else { return broken(flags, Reason::ShiftTooFar) };
    let inexact = || match op {
        BinaryOp::UDiv | BinaryOp::SDiv => width.wrap(result.wrapping_mul(b)) != a,
        BinaryOp::LShr | BinaryOp::AShr => width.wrap(result << b) != a,
        _ => false,
    };
    if flags.contains(Flags::NSW) && overflows(op, a, b, width, true)
        || flags.contains(Flags::NUW) && overflows(op, a, b, width, false)
        || flags.contains(Flags::EXACT) && inexact()
        || flags.contains(Flags::DISJOINT) && a & b != 0
    {
        return broken(flags, Reason::Overflow);
    }
    Ok(Datum::Int(result))
}

fn cast(op: CastOp, datum: Datum, from: Type, to: Type, flags: Flags) -> Outcome {
    let signed = || Ok(width(from)?.signed(datum.int()?));
    if flags.contains(Flags::NNEG) && signed()? < 0 {
        return broken(flags, Reason::ConversionOutOfRange);
    }
    let bits = match op {
        CastOp::Bitcast if matches!(to, Type::Other(_)) => return Err(Reason::Unsupported),
        CastOp::Bitcast => return Ok(from_bits(to_bits(datum, from)?, to)),
        CastOp::FloatResize | CastOp::SignedToFloat | CastOp::UnsignedToFloat => {
            // Straight to the target, as rounding twice can differ.
            return Ok(Datum::Float(match (op, to) {
                (CastOp::SignedToFloat, Type::Float) => (signed()? as f32).into(),
                (CastOp::SignedToFloat, Type::Double) => signed()? as f64,
                (CastOp::UnsignedToFloat, Type::Float) => (datum.int()? as f32).into(),
                (CastOp::UnsignedToFloat, Type::Double) => datum.int()? as f64,
                (_, Type::Float | Type::Double) => to.round(datum.float()?),
                _ => return Err(Reason::Unsupported),
            }));
        }
        CastOp::FloatToSigned | CastOp::FloatToUnsigned => {
            width(to)?.truncate(datum.float()?, op == CastOp::FloatToSigned)
        }
        CastOp::SExt => Some(signed()? as u128),
        CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => Some(datum.int()?),
        CastOp::Trunc => {
            let (bits, to) = (datum.int()?, width(to)?);
            let loses = flags.contains(Flags::NUW) && to.wrap(bits) != bits
                || flags.contains(Flags::NSW) && to.signed(bits) != signed()?;
            (!loses).then_some(bits)
        }
    };
    match bits {
        Some(bits) => Ok(Datum::Int(width(to)?.wrap(bits))),
        None => broken(flags, Reason::ConversionOutOfRange),
    }
}

fn intrinsic(which: Intrinsic, a: u128, b: u128, width: Width, flags: Flags) -> Outcome {
    let (x, y) = (width.signed(a), width.signed(b));
    let result = match which {
        // The second argument of these says whether the edge case is poison.
        Intrinsic::Abs if b != 0 && x == width.signed_min() => {
            return broken(flags, Reason::Overflow);
        }
        Intrinsic::Ctlz | Intrinsic::Cttz if b != 0 && a == 0 => return Ok(Datum::Poison),
        Intrinsic::Abs => x.unsigned_abs(),
        Intrinsic::Ctlz => width.leading_zeros(a).into(),
        Intrinsic::Cttz => a.trailing_zeros().min(width.bits()).into(),
        Intrinsic::Ctpop => a.count_ones().into(),
        Intrinsic::SMax => x.max(y) as u128,
        Intrinsic::SMin => x.min(y) as u128,
        Intrinsic::UMax => a.max(b),
        Intrinsic::UMin => a.min(b),
        Intrinsic::UAddSat => a.saturating_add(b).min(width.unsigned_max()),
        Intrinsic::USubSat => a.saturating_sub(b),
        Intrinsic::Checked { op, signed } => {
            let result = op.apply(a, b, width).ok_or(Reason::Unsupported)?;
            return Ok(Datum::Checked(result, overflows(op, a, b, width, signed)));
        }
        _ => return Err(Reason::Unsupported),
    };
    Ok(Datum::Int(width.wrap(result)))
}
