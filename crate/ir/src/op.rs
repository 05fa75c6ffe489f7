//! What an instruction does. Names and meanings follow LLVM's where it has the same operation.

use crate::{Type, Variable, Width};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    // These stand in no block.
    Param,
    /// A value that a fragment uses and does not define.
    Input,
    /// An integer or null pointer, sign-extended from its type's width.
    Int(i64),
    Float(f64),
    /// `undef`, `poison`, or what an unset variable holds. Each use may see another value.
    Undef,
    /// The address of the function or global that the value's name gives.
    Global,
    /// Any other constant, such as an aggregate or a very wide integer. Its name is its text.
    /// An address within a global has two operands: the global, and the offset in bytes.
    Constant,

    /// Reads a variable. Renaming turns it into a `Copy` of the version that reaches it.
    Get(Variable),
    /// Writes its operand to a variable, and yields it. In SSA form it only names a version.
    Set(Variable),
    /// One operand for each of its block's `preds`, in that order. Those that SSA construction
    /// places know their variable.
    Phi(Option<Variable>),
    Copy,
    Freeze,
    Binary(BinaryOp),
    Compare(Predicate),
    FloatArithmetic(FloatOp),
    FloatCompare(FloatPredicate),
    Cast(CastOp),
    /// Operands: condition, value if true, value if false.
    Select,
    /// A member of an aggregate.
    Extract(u32),

    /// Reserves `size` bytes of stack, times its operand if it has one, and yields their address.
    Slot {
        /// `u64::MAX` where the source does not fix it.
        size: u64,
        /// What the slot was declared to hold. A byte array, `None`, may hold any one type.
        holds: Option<Type>,
    },
    /// Operands: a base, then pairs of a signed index and its stride in bytes. A field is its
    /// offset with a stride of 1.
    Address,
    /// Operand: the address.
    Load,
    /// Operands: the value, the address.
    Store,
    /// Operands: the callee, then the arguments. As `invoke` it ends its block, and its result
    /// exists on the [`Normal`](crate::EdgeKind::Normal) edge only.
    Call,
    /// Operands: the arguments.
    Intrinsic(Intrinsic),
    /// An instruction that no analysis understands, which may end its block. Its operands are the
    /// values that it mentions, and its flags give its effects.
    Other,
    /// A faulty line. It could be anything.
    Unread,

    Jump,
    /// Operand: the condition. Edges: true, false.
    Branch,
    /// Operand: the value. Edges: the default, then the cases.
    Switch,
    /// Takes any one of its edges, as in a bare graph.
    Choose,
    /// Operand: the result, if there is one.
    Return,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

impl BinaryOp {
    /// The wrapped result, or `None` for a division by zero or a shift past the width.
    pub fn apply(self, a: u128, b: u128, width: Width) -> Option<u128> {
        let (signed_a, signed_b) = (width.signed(a), width.signed(b));
        let shift = || (b < width.bits().into()).then_some(b as u32);
        let result = match self {
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::UDiv => a.checked_div(b)?,
            BinaryOp::URem => a.checked_rem(b)?,
            BinaryOp::SDiv | BinaryOp::SRem if b == 0 => return None,
            BinaryOp::SDiv => signed_a.wrapping_div(signed_b) as u128,
            BinaryOp::SRem => signed_a.wrapping_rem(signed_b) as u128,
            BinaryOp::Shl => a << shift()?,
            BinaryOp::LShr => a >> shift()?,
            BinaryOp::AShr => (signed_a >> shift()?) as u128,
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            BinaryOp::Xor => a ^ b,
        };
        Some(width.wrap(result))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Eq,
    Ne,
    Ult,
    Ule,
    Ugt,
    Uge,
    Slt,
    Sle,
    Sgt,
    Sge,
}

impl Predicate {
    pub const ALL: [Predicate; 10] = {
        use Predicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge]
    };

    /// As `icmp` spells it.
    pub fn name(self) -> &'static str {
        ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"][self as usize]
    }

    /// Holds exactly when `self` does not.
    pub fn negated(self) -> Predicate {
        use Predicate::*;
        [Ne, Eq, Uge, Ugt, Ule, Ult, Sge, Sgt, Sle, Slt][self as usize]
    }

    /// The same test with its sides exchanged.
    pub fn swapped(self) -> Predicate {
        use Predicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][self as usize]
    }

    /// The same order, between signed or between unsigned numbers.
    pub fn with_sign(self, signed: bool) -> Predicate {
        use Predicate::*;
        let unsigned = [Eq, Ne, Ult, Ule, Ugt, Uge, Ult, Ule, Ugt, Uge];
        (if signed { [Eq, Ne, Slt, Sle, Sgt, Sge, Slt, Sle, Sgt, Sge] } else { unsigned })
            [self as usize]
    }

    pub fn is_signed(self) -> bool {
        use Predicate::*;
        matches!(self, Slt | Sle | Sgt | Sge)
    }

    pub fn holds(self, a: u128, b: u128, width: Width) -> bool {
        self.accepts(if self.is_signed() {
            width.signed(a).cmp(&width.signed(b))
        } else {
            a.cmp(&b)
        })
    }

    /// Whether it holds of sides that are in this order.
    pub fn accepts(self, order: std::cmp::Ordering) -> bool {
        use Predicate::*;
        match self {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// Has one operand.
    Neg,
}

impl FloatOp {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            FloatOp::Add => a + b,
            FloatOp::Sub => a - b,
            FloatOp::Mul => a * b,
            FloatOp::Div => a / b,
            FloatOp::Rem => a % b,
            FloatOp::Neg => -a,
        }
    }
}

bitflags::bitflags! {
    /// The outcomes for which a comparison of floats is true.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct FloatPredicate: u8 {
        const EQUAL = 1;
        const GREATER = 2;
        const LESS = 4;
        const UNORDERED = 8;
    }
}

impl FloatPredicate {
    /// The one outcome of comparing `a` with `b`.
    pub fn outcome(a: f64, b: f64) -> FloatPredicate {
        match a.partial_cmp(&b) {
            Some(std::cmp::Ordering::Equal) => FloatPredicate::EQUAL,
            Some(std::cmp::Ordering::Greater) => FloatPredicate::GREATER,
            Some(std::cmp::Ordering::Less) => FloatPredicate::LESS,
            None => FloatPredicate::UNORDERED,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    PtrToInt,
    IntToPtr,
    Bitcast,
    FloatResize,
    FloatToSigned,
    FloatToUnsigned,
    SignedToFloat,
    UnsignedToFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    SMax,
    SMin,
    UMax,
    UMin,
    Abs,
    Ctlz,
    Cttz,
    Ctpop,
    UAddSat,
    USubSat,
    /// Yields the pair of the wrapped result and whether it overflowed.
    Checked {
        op: BinaryOp,
        signed: bool,
    },
    /// Yields its first argument.
    Expect,
    /// The run goes on only if the argument is true.
    Assume,
    /// Marks the start or end of a slot's life. Operand: the address.
    Lifetime,
    /// A debug record or call that ties a source variable to the address in its operand.
    DebugDeclare,
    /// Any other debug record or call. Operands: the values that it mentions.
    DebugValue,
}

bitflags::bitflags! {
    /// Promises and effects. A result that breaks a promise is poison.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        const NSW = 1;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAME_SIGN = 1 << 5;
        /// On an address: it stays within its object, which implies `NUSW`.
        const IN_BOUNDS = 1 << 6;
        /// On an address: adding the signed offsets does not wrap.
        const NUSW = 1 << 7;
        /// Breaking a promise is undefined behaviour at once, as in C.
        const STRICT = 1 << 8;
        /// On a parameter: `restrict` or `noalias`. On a call: the result is a fresh object.
        const NO_ALIAS = 1 << 9;
        /// On a load or store: volatile.
        const VOLATILE = 1 << 10;
        /// On a load or store: atomic.
        const ATOMIC = 1 << 11;
        /// On a call or an `Other`: it may write memory.
        const WRITES = 1 << 12;
        /// On a call or an `Other`: it may throw, exit or never end.
        const MAY_STOP = 1 << 13;
        /// The source treats the value as unsigned. This changes only how it is shown.
        const UNSIGNED = 1 << 14;
        /// The source does not spell it out: a conversion, or taking the address of an array.
        const IMPLICIT = 1 << 15;
        /// The source evaluates it as a statement, and drops the result.
        const STATEMENT = 1 << 16;
        /// On a latch's terminator: its loop may be assumed to end unless it has side effects.
        const MUST_PROGRESS = 1 << 17;
        /// On a branch: it is in the condition of a `while` or a `for`.
        const TOP_TEST = 1 << 18;
        /// On a branch: it is in the condition of a `do`.
        const BOTTOM_TEST = 1 << 19;
        /// On a global: it is another name for some other global.
        const ALIAS = 1 << 20;
        /// On a call in LLVM IR: it does not even read memory.
        const NO_MEMORY = 1 << 21;
    }
}
