//! The words and signs of the short form, and how tightly each binds.

use phiscope_ir::{BinaryOp, CastOp, FloatOp, FloatPredicate, Intrinsic, Op, Predicate};

/// As in C, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Conditional,
    /// Bitwise and logical operators. They are put in parentheses among themselves.
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

pub struct Infix {
    pub sign: &'static str,
    pub binding: Binding,
    pub is_unsigned: bool,
}

impl Infix {
    pub fn of(op: Op) -> Option<Infix> {
        use Binding::*;
        let (sign, binding) = match op {
            Op::Binary(BinaryOp::Add) | Op::FloatArithmetic(FloatOp::Add) => ("+", Sum),
            Op::Binary(BinaryOp::Sub) | Op::FloatArithmetic(FloatOp::Sub) => ("-", Sum),
            Op::Binary(BinaryOp::Mul) | Op::FloatArithmetic(FloatOp::Mul) => ("*", Product),
            Op::Binary(BinaryOp::SDiv | BinaryOp::UDiv) | Op::FloatArithmetic(FloatOp::Div) => {
                ("/", Product)
            }
            Op::Binary(BinaryOp::SRem | BinaryOp::URem) | Op::FloatArithmetic(FloatOp::Rem) => {
                ("%", Product)
            }
            Op::Binary(BinaryOp::Shl) => ("<<", Shift),
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => (">>", Shift),
            Op::Binary(BinaryOp::And) => ("&", Bitwise),
            Op::Binary(BinaryOp::Or) => ("|", Bitwise),
            Op::Binary(BinaryOp::Xor) => ("^", Bitwise),
            Op::Compare(predicate) => {
                let signs = ["==", "!=", "<", "<=", ">", ">=", "<", "<=", ">", ">="];
                (signs[predicate as usize], Comparison)
            }
            Op::FloatCompare(outcomes) => (float_sign(outcomes)?, Comparison),
            _ => return None,
        };
        let is_unsigned = matches!(
            op,
            Op::Binary(BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr)
                | Op::Compare(Predicate::Ult | Predicate::Ule | Predicate::Ugt | Predicate::Uge)
        );
        Some(Infix { sign, binding, is_unsigned })
    }

    /// The loosest binding that needs no parentheses on its left, and on its right.
    pub fn floors(&self) -> (Binding, Binding) {
        use Binding::*;
        match self.binding {
            Sum => (Sum, Product),
            Product => (Product, Prefix),
            Comparison => (Shift, Shift),
            _ => (Prefix, Prefix),
        }
    }
}

/// Only the comparisons that treat NaN as C's operators do.
fn float_sign(outcomes: FloatPredicate) -> Option<&'static str> {
    if outcomes == !FloatPredicate::EQUAL {
        return Some("!=");
    }
    let signs = [None, Some("=="), Some(">"), Some(">="), Some("<"), Some("<=")];
    *signs.get(usize::from(outcomes.bits()))?
}

/// The name of an operation that is written like a call.
pub fn function_name(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Freeze => "freeze",
        Op::Cast(CastOp::Trunc) => "trunc",
        Op::Cast(CastOp::ZExt) => "zext",
        Op::Cast(CastOp::SExt) => "sext",
        Op::Cast(CastOp::PtrToInt) => "ptrtoint",
        Op::Cast(CastOp::IntToPtr) => "inttoptr",
        Op::Cast(CastOp::Bitcast) => "bitcast",
        Op::Cast(CastOp::FloatResize) => "fpcast",
        Op::Cast(CastOp::FloatToSigned) => "fptosi",
        Op::Cast(CastOp::FloatToUnsigned) => "fptoui",
        Op::Cast(CastOp::SignedToFloat) => "sitofp",
        Op::Cast(CastOp::UnsignedToFloat) => "uitofp",
        Op::Intrinsic(Intrinsic::SMax) => "max",
        Op::Intrinsic(Intrinsic::SMin) => "min",
        Op::Intrinsic(Intrinsic::UMax) => "umax",
        Op::Intrinsic(Intrinsic::UMin) => "umin",
        Op::Intrinsic(Intrinsic::Abs) => "abs",
        Op::Intrinsic(Intrinsic::Ctlz) => "ctlz",
        Op::Intrinsic(Intrinsic::Cttz) => "cttz",
        Op::Intrinsic(Intrinsic::Ctpop) => "ctpop",
        Op::Intrinsic(Intrinsic::UAddSat) => "uadd.sat",
        Op::Intrinsic(Intrinsic::USubSat) => "usub.sat",
        Op::Intrinsic(Intrinsic::Expect) => "expect",
        Op::Intrinsic(Intrinsic::Assume) => "assume",
        Op::Intrinsic(Intrinsic::Checked { op, signed }) => match (op, signed) {
            (BinaryOp::Add, true) => "sadd.overflow",
            (BinaryOp::Add, false) => "uadd.overflow",
            (BinaryOp::Sub, true) => "ssub.overflow",
            (BinaryOp::Sub, false) => "usub.overflow",
            (_, true) => "smul.overflow",
            (_, false) => "umul.overflow",
        },
        _ => return None,
    })
}
