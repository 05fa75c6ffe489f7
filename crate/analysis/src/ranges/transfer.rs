//! What each operation makes of ranges. A result that is poison or undefined behaviour needs no
//! room in them.

use phiscope_ir::{BinaryOp, CastOp, Flags, Intrinsic, Predicate, Width};

use super::Range;
use crate::algebra::Operator;
use crate::{Interval, Sign};

impl Range {
    fn map(self, sign: Sign, width: Width, each: impl Fn(Interval) -> Range) -> Range {
        self.pieces(sign).fold(Range::empty(width), |all, piece| all.union(each(piece)))
    }

    /// No piece holds numbers of both signs, so most operations are monotone on a pair of them.
    fn pairs(
        self,
        other: Range,
        sign: Sign,
        each: impl Fn(Interval, Interval) -> Interval,
    ) -> Range {
        let width = self.width();
        self.map(sign, width, |x| other.map(sign, width, |y| Range::wrapping(each(x, y), width)))
    }

    fn by(self, op: Operator, other: Range) -> Range {
        self.pairs(other, op.sign(), |x, y| op.range(x, y, self.width()))
    }

    /// Those of its numbers that `op` can take as its second operand.
    pub fn allowed_by(self, op: BinaryOp) -> Range {
        use BinaryOp::*;
        let bits = || Range::constant(self.width().bits().into(), self.width());
        match op {
            UDiv | SDiv | URem | SRem => self.without(0),
            Shl | LShr | AShr => self.satisfying(Predicate::Ult, bits()),
            _ => self,
        }
    }

    pub fn binary(self, op: BinaryOp, other: Range, flags: Flags) -> Range {
        use BinaryOp::*;
        let (width, other) = (self.width(), other.allowed_by(op));
        match op {
            Add | Sub | Mul | Shl => self.arithmetic(op, other, flags),
            UDiv => self.by(Operator::UDiv, other),
            LShr => self.by(Operator::LShr, other),
            AShr => self.by(Operator::AShr, other),
            URem => self.pairs(other, Sign::Unsigned, |x, y| remainder(x, y, width)),
            SDiv => self.pairs(other, Sign::Signed, |x, y| {
                let quotient = Operator::UDiv.range(magnitude(x), magnitude(y), width);
                if (x.low < 0) == (y.low < 0) { quotient } else { quotient.negated() }
            }),
            SRem => self.pairs(other, Sign::Signed, |x, y| {
                let rest = remainder(magnitude(x), magnitude(y), width);
                if x.low < 0 { rest.negated() } else { rest }
            }),
            Or if flags.contains(Flags::DISJOINT) => {
                self.binary(Or, other, Flags::empty()).meet(self.binary(Add, other, Flags::NUW))
            }
            And | Or | Xor => self.pairs(other, Sign::Unsigned, |x, y| bitwise(op, x, y, width)),
        }
    }

    fn arithmetic(self, op: BinaryOp, other: Range, flags: Flags) -> Range {
        let width = self.width();
        let fitting = |sign| {
            let each = |x, y| Range::fitting(unwrapped(op, x, y), width, sign);
            self.map(sign, width, |x| other.map(sign, width, |y| each(x, y)))
        };
        let is_sum = matches!(op, BinaryOp::Add | BinaryOp::Sub);
        let signed = match flags.contains(Flags::NSW) {
            _ if self.is_full() && other.is_full() => self,
            true => fitting(Sign::Signed),
            false if is_sum && self.is_full() && !other.is_empty() => self,
            false => self.pairs(other, Sign::Signed, |x, y| unwrapped(op, x, y)),
        };
        if flags.contains(Flags::NUW) { signed.meet(fitting(Sign::Unsigned)) } else { signed }
    }

    /// The results of a sum, a difference or a product over the integers, unless a side is empty.
    pub fn unwrapped(self, op: BinaryOp, other: Range, sign: Sign) -> Option<Interval> {
        Some(unwrapped(op, self.hull(sign)?, other.hull(sign)?))
    }

    /// Whether a sum, a difference or a product overflows.
    pub fn overflows(self, op: BinaryOp, other: Range, sign: Sign) -> Range {
        let all = Interval::of_type(self.width(), sign);
        // The product of two unsigned 64-bit numbers may be too large for an interval.
        if let (BinaryOp::Mul, Sign::Unsigned, Some(x), Some(y)) =
            (op, sign, self.hull(sign), other.hull(sign))
        {
            let fits = |a: i128, b| a.checked_mul(b).is_some_and(|product| product <= all.high);
            return Range::boolean(fits(x.low, y.low), !fits(x.high, y.high));
        }
        self.unwrapped(op, other, sign).map_or(Range::empty(Width::BOOL), |results| {
            Range::boolean(all.meet(results).is_some(), !all.contains(results))
        })
    }

    pub fn compare(self, predicate: Predicate, other: Range) -> Range {
        let may_hold = |predicate| !self.satisfying(predicate, other).is_empty();
        Range::boolean(may_hold(predicate.negated()), may_hold(predicate))
    }

    pub fn cast(self, op: CastOp, to: Width, flags: Flags) -> Range {
        let resized = |from: Range, sign| from.map(sign, to, |x| Range::wrapping(x, to));
        let kept = |flag, sign| match flags.contains(flag) {
            true => self.map(sign, to, |x| Range::fitting(x, to, sign)),
            false => Range::full(to),
        };
        match op {
            CastOp::ZExt if flags.contains(Flags::NNEG) => {
                let zero = Range::constant(0, self.width());
                resized(self.satisfying(Predicate::Sge, zero), Sign::Unsigned)
            }
            CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Bitcast => {
                resized(self, Sign::Unsigned)
            }
            CastOp::SExt => resized(self, Sign::Signed),
            CastOp::Trunc => (resized(self, Sign::Signed))
                .meet(kept(Flags::NSW, Sign::Signed))
                .meet(kept(Flags::NUW, Sign::Unsigned)),
            _ => Range::full(to),
        }
    }

    /// For `abs`, `ctlz` and `cttz`, `other` says whether the edge case is poison.
    pub fn intrinsic(self, which: Intrinsic, other: Range) -> Range {
        let (width, bits) = (self.width(), i128::from(self.width().bits()));
        let most = Interval::of_type(width, Sign::Unsigned).high;
        let but = |edge| if other.contains(0) { self } else { self.without(edge) };
        let each = |from: Range, sign, result: &dyn Fn(Interval) -> Interval| {
            from.map(sign, width, |x| Range::wrapping(result(x), width))
        };
        let length = |number: i128| i128::from(128 - number.leading_zeros());
        let clamped = |x: Interval| Interval::new(x.low.clamp(0, most), x.high.clamp(0, most));
        match which {
            Intrinsic::SMax => self.by(Operator::SMax, other),
            Intrinsic::SMin => self.by(Operator::SMin, other),
            Intrinsic::UMax => self.by(Operator::UMax, other),
            Intrinsic::UMin => self.by(Operator::UMin, other),
            Intrinsic::UAddSat => self.pairs(other, Sign::Unsigned, |x, y| clamped(x.plus(y))),
            Intrinsic::USubSat => {
                self.pairs(other, Sign::Unsigned, |x, y| clamped(x.plus(y.negated())))
            }
            Intrinsic::Abs => each(but(1 << (bits - 1)), Sign::Signed, &magnitude),
            Intrinsic::Ctlz => each(but(0), Sign::Unsigned, &|x| x.leading_zeros(width)),
            Intrinsic::Cttz => each(but(0), Sign::Unsigned, &|x| match x.spread() {
                0 => Interval::point(bits.min(x.low.trailing_zeros().into())),
                _ => Interval::new(0, if x.low == 0 { bits } else { length(x.high) - 1 }),
            }),
            Intrinsic::Ctpop => each(self, Sign::Unsigned, &|x| {
                let (sure, possible) = known_bits(x);
                Interval::new(sure.count_ones().into(), possible.count_ones().into())
            }),
            _ => Range::full(width),
        }
    }
}

fn unwrapped(op: BinaryOp, x: Interval, y: Interval) -> Interval {
    match op {
        BinaryOp::Add => x.plus(y),
        BinaryOp::Sub => x.plus(y.negated()),
        BinaryOp::Mul => x.times(y),
        BinaryOp::Shl => x.times(Interval::new(1 << y.low.clamp(0, 63), 1 << y.high.clamp(0, 63))),
        _ => Interval::ALL,
    }
}

/// For numbers of one sign.
fn magnitude(x: Interval) -> Interval {
    if x.low < 0 { x.negated() } else { x }
}

/// For natural numbers, and a positive divisor.
fn remainder(x: Interval, y: Interval, width: Width) -> Interval {
    match Operator::UDiv.range(x, y, width) {
        Interval { high: 0, .. } => x,
        quotient if quotient.spread() == 0 => x.plus(quotient.times(y).negated()),
        _ => Operator::URem.range(x, y, width),
    }
}

/// The bits that all of these natural numbers have, and those that any may have.
fn known_bits(x: Interval) -> (i128, i128) {
    let open = u128::MAX.unbounded_shr((x.low ^ x.high).leading_zeros()) as i128;
    (x.low & !open, x.low | open)
}

fn bitwise(op: BinaryOp, x: Interval, y: Interval, width: Width) -> Interval {
    let ((x_sure, x_may), (y_sure, y_may)) = (known_bits(x), known_bits(y));
    let ones = Interval::point(width.unsigned_max() as i128);
    match op {
        BinaryOp::And => Interval::new(x_sure & y_sure, (x_may & y_may).min(x.high).min(y.high)),
        BinaryOp::Or => Interval::new(
            (x_sure | y_sure).max(x.low).max(y.low),
            (x_may | y_may).min(x.high + y.high),
        ),
        _ if y == ones => ones.plus(x.negated()),
        _ => Interval::new(x_sure & !y_may | y_sure & !x_may, (x_may | y_may) & !(x_sure & y_sure)),
    }
}
