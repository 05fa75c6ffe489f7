//! What is known of `llvm.*` functions without their declarations. Names here lack that prefix.

use phiscope_ir::{BinaryOp, Intrinsic};
use smallvec::SmallVec;

use super::attributes::Attributes;
use super::types::{Shape, TypeId, Types};

/// No intrinsic that the analyses know takes more.
pub const MOST_ARGUMENTS: usize = 3;

/// The first two parts of a name, as in `uadd.sat.i32`.
fn parts(name: &str) -> (&str, &str) {
    let mut parts = name.split('.');
    (parts.next().unwrap_or(""), parts.next().unwrap_or(""))
}

pub fn named(name: &str) -> Option<Intrinsic> {
    let checked = |op| Intrinsic::Checked { op, signed: name.starts_with('s') };
    Some(match parts(name) {
        ("lifetime", "start" | "end") => Intrinsic::Lifetime,
        ("smax", _) => Intrinsic::SMax,
        ("smin", _) => Intrinsic::SMin,
        ("umax", _) => Intrinsic::UMax,
        ("umin", _) => Intrinsic::UMin,
        ("abs", _) => Intrinsic::Abs,
        ("ctlz", _) => Intrinsic::Ctlz,
        ("cttz", _) => Intrinsic::Cttz,
        ("ctpop", _) => Intrinsic::Ctpop,
        ("uadd", "sat") => Intrinsic::UAddSat,
        ("usub", "sat") => Intrinsic::USubSat,
        ("sadd" | "uadd", "with") => checked(BinaryOp::Add),
        ("ssub" | "usub", "with") => checked(BinaryOp::Sub),
        ("smul" | "umul", "with") => checked(BinaryOp::Mul),
        ("expect", _) => Intrinsic::Expect,
        ("assume", "") => Intrinsic::Assume,
        _ => return None,
    })
}

/// Whether a call has the types that the analyses expect of `intrinsic`.
pub fn fits(
    intrinsic: Intrinsic,
    arguments: SmallVec<[TypeId; MOST_ARGUMENTS]>,
    result: TypeId,
    types: &Types,
) -> bool {
    use Intrinsic::*;
    let is_int = |ty| matches!(types.scalar(ty), Shape::Int(_));
    match (intrinsic, &arguments[..]) {
        (Lifetime, &[address] | &[_, address]) => {
            types.lower(address).is_pointer() && result == TypeId::VOID
        }
        (Assume, &[TypeId::BOOL]) => result == TypeId::VOID,
        (Ctpop, &[a])
        | (Abs | Ctlz | Cttz, &[a, TypeId::BOOL])
        | (Expect, &[a, _] | &[a, _, _]) => is_int(a) && a == result,
        (SMax | SMin | UMax | UMin | UAddSat | USubSat, &[a, b]) => {
            is_int(a) && a == b && a == result
        }
        (Checked { .. }, &[a, b]) => {
            let is_pair = matches!(types.shape(result), Shape::Struct { fields, .. } if fields[..] == [a, TypeId::BOOL]);
            is_int(a) && a == b && is_pair
        }
        _ => false,
    }
}

const PURE: &[&str] = &[
    "abs",
    "acos",
    "asin",
    "atan",
    "atan2",
    "bitreverse",
    "bswap",
    "canonicalize",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "ctlz",
    "ctpop",
    "cttz",
    "donothing",
    "exp",
    "exp10",
    "exp2",
    "expect",
    "fabs",
    "floor",
    "fma",
    "fmuladd",
    "fptosi",
    "fptoui",
    "frexp",
    "fshl",
    "fshr",
    "is",
    "ldexp",
    "llrint",
    "llround",
    "log",
    "log10",
    "log2",
    "lrint",
    "lround",
    "maximum",
    "maximumnum",
    "maxnum",
    "minimum",
    "minimumnum",
    "minnum",
    "nearbyint",
    "objectsize",
    "pow",
    "powi",
    "ptrmask",
    "rint",
    "round",
    "roundeven",
    "sadd",
    "scmp",
    "sin",
    "sinh",
    "smax",
    "smin",
    "smul",
    "sqrt",
    "sshl",
    "ssub",
    "stepvector",
    "tan",
    "tanh",
    "threadlocal",
    "trunc",
    "uadd",
    "ucmp",
    "umax",
    "umin",
    "umul",
    "ushl",
    "usub",
    "vector",
    "vscale",
];

pub fn attributes(name: &str) -> Attributes {
    match parts(name) {
        ("lifetime" | "memcpy" | "memmove" | "memset" | "stacksave" | "stackrestore", _)
        | ("va_start" | "va_end" | "va_copy" | "invariant" | "prefetch", _)
        | ("masked", "store" | "scatter" | "compressstore") => Attributes::RETURNS,
        ("masked", "load" | "gather" | "expandload") | ("experimental", "noalias") => {
            Attributes::PURE
        }
        (first, _) if PURE.binary_search(&first).is_ok() => Attributes::PURE | Attributes::NO_READ,
        _ => Attributes::empty(),
    }
}
