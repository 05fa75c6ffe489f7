//! Divisions, shifts, minima and maxima.

use phiscope_ir::{BinaryOp, Width};

use super::{Algebra, Chain, ChainOp, EXACT, Expr, Node};
use crate::{Interval, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    UDiv,
    /// Unsigned, rounding up.
    CeilDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    SMax,
    SMin,
    UMax,
    UMin,
    /// Like `UMin`, but a zero on the left hides poison on the right.
    UMinSeq,
}

use Operator::*;

impl Operator {
    pub fn of(op: BinaryOp) -> Option<Operator> {
        [UDiv, SDiv, URem, SRem, Shl, LShr, AShr]
            .into_iter()
            .find(|operator| operator.instruction() == Some(op))
    }

    fn instruction(self) -> Option<BinaryOp> {
        Some(match self {
            UDiv => BinaryOp::UDiv,
            SDiv => BinaryOp::SDiv,
            URem => BinaryOp::URem,
            SRem => BinaryOp::SRem,
            Shl => BinaryOp::Shl,
            LShr => BinaryOp::LShr,
            AShr => BinaryOp::AShr,
            _ => return None,
        })
    }

    pub fn max(sign: Sign) -> Operator {
        if sign == Sign::Signed { SMax } else { UMax }
    }

    pub fn min(sign: Sign) -> Operator {
        if sign == Sign::Signed { SMin } else { UMin }
    }

    pub fn sign(self) -> Sign {
        Sign::signed_if(matches!(self, SDiv | SRem | AShr | SMax | SMin))
    }

    /// The operator that does the same to numbers that are not negative.
    pub fn unsigned(self) -> Operator {
        match self {
            SDiv => UDiv,
            SRem => URem,
            AShr => LShr,
            SMax => UMax,
            SMin => UMin,
            _ => self,
        }
    }

    /// Whether it yields one of its operands.
    pub fn is_choice(self) -> bool {
        matches!(self, SMax | SMin | UMax | UMin | UMinSeq)
    }

    pub fn is_max(self) -> bool {
        matches!(self, SMax | UMax)
    }

    pub fn divides(self) -> bool {
        matches!(self, UDiv | CeilDiv | SDiv | URem | SRem)
    }

    pub fn apply(self, a: u128, b: u128, width: Width) -> Option<u128> {
        match self {
            CeilDiv => (b != 0).then(|| a.div_ceil(b)),
            UMax => Some(a.max(b)),
            UMin | UMinSeq => Some(a.min(b)),
            SMax => Some(std::cmp::max_by_key(a, b, |&x| width.signed(x))),
            SMin => Some(std::cmp::min_by_key(a, b, |&x| width.signed(x))),
            _ => self.instruction()?.apply(a, b, width),
        }
    }
}

impl Algebra {
    pub fn binary(&mut self, op: Operator, a: Expr, b: Expr) -> Expr {
        let width = self.width(a);
        let constants = self.as_const(a).zip(self.as_const(b));
        if let Some(result) = constants.and_then(|(a, b)| op.apply(a, b, width)) {
            return self.constant(result, width);
        }
        let simpler = if op.is_choice() {
            self.settled_choice(op, a, b)
        } else if op != op.unsigned() && self.is_natural(a) && self.is_natural(b) {
            Some(self.binary(op.unsigned(), a, b))
        } else if let Some(constant) = self.as_const(b) {
            self.by_constant(op, a, constant)
        } else {
            self.shift_as_product(op, a, b)
        };
        simpler.unwrap_or_else(|| {
            let swaps = op.is_choice()
                && op != UMinSeq
                && (self.as_const(b).is_none(), b) < (self.as_const(a).is_none(), a);
            self.intern(if swaps { Node::Binary(op, b, a) } else { Node::Binary(op, a, b) }, width)
        })
    }

    pub fn binary_with(&mut self, op: Operator, a: Expr, constant: u128) -> Expr {
        let b = self.constant(constant, self.width(a));
        self.binary(op, a, b)
    }

    pub fn abs(&mut self, e: Expr) -> Expr {
        let negated = self.scale(e, -1);
        self.binary(SMax, e, negated)
    }

    fn is_natural(&self, e: Expr) -> bool {
        self.range(e, Sign::Signed).low >= 0
    }

    fn settled_choice(&mut self, op: Operator, a: Expr, b: Expr) -> Option<Expr> {
        let at_most = |x, y| {
            let (x, y) = (self.range(x, op.sign()), self.range(y, op.sign()));
            x.high <= y.low && (op.sign() == Sign::Signed || x.low >= 0)
        };
        let includes = |x, y| matches!(*self.node(x), Node::Binary(inner, p, q) if inner == op && (p == y || q == y));
        if a == b || includes(a, b) {
            Some(a)
        } else if includes(b, a) && op != UMinSeq {
            Some(b)
        } else if at_most(a, b) {
            Some(if op.is_max() { b } else { a })
        } else if at_most(b, a) {
            Some(if op.is_max() { a } else { b })
        } else if op == UMinSeq && (self.as_const(a).is_some() || self.as_const(b).is_some()) {
            Some(self.binary(UMin, a, b))
        } else {
            None
        }
    }

    /// `a << b` is `a · (1 << b)`.
    fn shift_as_product(&mut self, op: Operator, a: Expr, b: Expr) -> Option<Expr> {
        (op == Shl && self.as_const(a) != Some(1)).then(|| {
            let one = self.constant(1, self.width(a));
            let power = self.binary(Shl, one, b);
            self.mul(a, power)
        })
    }

    fn by_constant(&mut self, op: Operator, a: Expr, constant: u128) -> Option<Expr> {
        let width = self.width(a);
        let is_shift = constant < width.bits().into();
        let range = self.range(a, Sign::Unsigned);
        let is_below = range.low >= 0 && (range.high as u128) < constant;
        Some(match (op, constant) {
            (Shl | LShr | AShr, 0) | (UDiv | CeilDiv | SDiv, 1) => a,
            (_, 0) => return None,
            (URem | SRem, 1) => self.constant(0, width),
            (Shl, _) if is_shift => self.scale(a, 1 << constant),
            (LShr, _) if is_shift => self.binary_with(UDiv, a, 1 << constant),
            (AShr, _)
                if is_shift
                    && let Some(low) = self.shifted_back(a, constant as u32, Sign::Signed) =>
            {
                low
            }
            (UDiv, _) if is_below => self.constant(0, width),
            (URem, _) if is_below => a,
            (URem, _) if constant.is_power_of_two() => {
                let low = self.trunc(a, Width::new(constant.trailing_zeros())?);
                self.resize(low, Sign::Unsigned, width)
            }
            (CeilDiv, _)
                if constant.is_power_of_two()
                    && self.trailing_zeros(a) >= constant.trailing_zeros() =>
            {
                self.binary_with(UDiv, a, constant)
            }
            _ => return self.divided_again(op, a, constant),
        })
    }

    /// `(x << shift) >> shift` keeps the low bits of `x`.
    fn shifted_back(&mut self, e: Expr, shift: u32, sign: Sign) -> Option<Expr> {
        let width = Some(self.width(e))
            .filter(|&width| width != EXACT && self.trailing_zeros(e) >= shift)?;
        let quotient = self.divide_coefficients(e, 1 << shift)?;
        let low = self.trunc(quotient, Width::new(width.bits() - shift)?);
        Some(self.resize(low, sign, width))
    }

    /// Divisions by constants commute, and unsigned ones merge.
    fn divided_again(&mut self, op: Operator, a: Expr, constant: u128) -> Option<Expr> {
        let width = self.width(a);
        match *self.node(a) {
            Node::Binary(UDiv, dividend, first) if op == UDiv => {
                let both = self.as_const(first)?.checked_mul(constant)?;
                (both <= width.unsigned_max()).then(|| self.binary_with(UDiv, dividend, both))
            }
            Node::Chain(Chain { id, start, op: chain_op, step })
                if self.as_const(step).is_some() =>
            {
                let is_positive = width.signed(constant) > 0 && self.as_integer(step) > Some(0);
                let commutes = match chain_op {
                    ChainOp::LShr | ChainOp::UDiv => op == UDiv,
                    ChainOp::AShr => op == AShr,
                    ChainOp::SDiv => op == SDiv && is_positive,
                    ChainOp::Add | ChainOp::Mul => false,
                };
                commutes.then(|| {
                    let start = self.binary_with(op, start, constant);
                    self.chain(id, start, chain_op, step)
                })
            }
            Node::Sum(..) if op == UDiv && constant.is_power_of_two() && width != EXACT => {
                self.shifted_back(a, constant.trailing_zeros(), Sign::Unsigned)
            }
            // Sums whose range shows that they do not wrap.
            Node::Sum(..) if op == UDiv => {
                let quotient = self.divide_coefficients(a, i128::try_from(constant).ok()?)?;
                let range = self.range(quotient, Sign::Unsigned);
                (range.low >= 0 && range.high as u128 <= width.unsigned_max() / constant)
                    .then_some(quotient)
            }
            _ => None,
        }
    }
}

impl Operator {
    /// Its results on `x` and `y`, which are read with its sign. A division by zero and a shift past
    /// the width have no value, so they need no room in it.
    pub(crate) fn range(self, x: Interval, y: Interval, width: Width) -> Interval {
        if self.sign() == Sign::Unsigned && (x.low < 0 || y.low < 0) {
            return Interval::ALL;
        }
        let shift = |by: i128| by.clamp(0, (width.bits() - 1).into()) as u32;
        let (least, most) = (y.low.max(1), y.high.max(1));
        match self {
            UDiv => Interval::new(x.low / most, x.high / least),
            CeilDiv => {
                Interval::new(x.low / most, (x.high as u128).div_ceil(least as u128) as i128)
            }
            URem => Interval::new(0, x.high.min(most - 1)),
            SDiv if y.low > 0 => {
                Interval::new(x.low / least, x.high / least).hull(Interval::point(0))
            }
            SRem if y.low > 0 => Interval::new(x.low.clamp(1 - most, 0), x.high.clamp(0, most - 1)),
            SRem => x.hull(Interval::point(0)),
            LShr | AShr => {
                let by = |amount| Interval::new(x.low >> shift(amount), x.high >> shift(amount));
                by(y.low).hull(by(y.high))
            }
            Shl if shift(y.high) < 127 => {
                x.times(Interval::new(1 << shift(y.low), 1 << shift(y.high)))
            }
            SMax | UMax => Interval::new(x.low.max(y.low), x.high.max(y.high)),
            SMin | UMin | UMinSeq => Interval::new(x.low.min(y.low), x.high.min(y.high)),
            SDiv | Shl => Interval::ALL,
        }
    }
}
