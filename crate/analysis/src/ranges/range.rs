//! The numbers that a value may be.

use phiscope_ir::{Predicate, Type, Width};

use crate::{Interval, Sign};

/// One interval of negative numbers and one of the others. Each is an interval under the signed
/// and the unsigned reading alike, so a range serves both, and can leave out zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    halves: [Half; 2],
    width: Width,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Half {
    low: i64,
    high: i64,
}

impl Half {
    const EMPTY: Half = Half { low: i64::MAX, high: i64::MIN };

    fn new(low: i64, high: i64) -> Half {
        if low <= high { Half { low, high } } else { Half::EMPTY }
    }

    fn is_empty(self) -> bool {
        self.low > self.high
    }
}

impl Range {
    /// The width of a type whose values have ranges: an integer or a pointer of up to 64 bits.
    pub fn width_of(ty: Type) -> Option<Width> {
        ty.width().filter(|width| width.bits() <= 64)
    }

    pub fn empty(width: Width) -> Range {
        Range { halves: [Half::EMPTY; 2], width }
    }

    pub fn full(width: Width) -> Range {
        let high = i64::MAX >> (64 - width.bits());
        Range { halves: [Half { low: !high, high: -1 }, Half { low: 0, high }], width }
    }

    pub fn constant(bits: u128, width: Width) -> Range {
        let unused = 64 - width.bits();
        let number = (bits as i64) << unused >> unused;
        Range::signed(number, number, width)
    }

    pub fn boolean(may_be_false: bool, may_be_true: bool) -> Range {
        Range::signed(-i64::from(may_be_true), i64::from(may_be_false) - 1, Width::BOOL)
    }

    fn signed(low: i64, high: i64, width: Width) -> Range {
        Range { halves: [Half::new(low, high.min(-1)), Half::new(low.max(0), high)], width }
    }

    /// What these integers become when they wrap to `width`.
    pub fn wrapping(numbers: Interval, width: Width) -> Range {
        let unused = 64 - width.bits();
        if numbers.spread() >= (u64::MAX >> unused).into() {
            return Range::full(width);
        }
        let [low, high] = [numbers.low, numbers.high].map(|end| (end as i64) << unused >> unused);
        if low <= high {
            return Range::signed(low, high, width);
        }
        let most = i64::MAX >> unused;
        Range::signed(low, most, width).union(Range::signed(!most, high, width))
    }

    /// Those of these integers that `width` holds without wrapping.
    pub fn fitting(numbers: Interval, width: Width, sign: Sign) -> Range {
        let fitting = numbers.meet(Interval::of_type(width, sign));
        fitting.map_or(Range::empty(width), |numbers| Range::wrapping(numbers, width))
    }

    pub fn width(self) -> Width {
        self.width
    }

    pub fn is_empty(self) -> bool {
        self.halves[0].is_empty() && self.halves[1].is_empty()
    }

    pub fn is_full(self) -> bool {
        self == Range::full(self.width)
    }

    pub fn contains(self, bits: u128) -> bool {
        !self.meet(Range::constant(bits, self.width)).is_empty()
    }

    pub fn as_constant(self) -> Option<u128> {
        let [a, b] = self.halves;
        let (low, high) = (a.low.min(b.low), a.high.max(b.high));
        (low == high).then(|| self.width.wrap(low as u128))
    }

    /// How many numbers it holds.
    pub fn count(self) -> u128 {
        self.pieces(Sign::Signed).map(|piece| piece.spread() + 1).sum()
    }

    /// Its intervals, the one whose sign bit is set first.
    pub fn pieces(self, sign: Sign) -> impl Iterator<Item = Interval> + Clone {
        let mask = u64::MAX >> (64 - self.width.bits());
        let read = move |end: i64| match sign {
            Sign::Signed => i128::from(end),
            Sign::Unsigned => i128::from(end as u64 & mask),
        };
        let present = (0..2).map(move |half| self.halves[half]).filter(|half| !half.is_empty());
        present.map(move |half| Interval::new(read(half.low), read(half.high)))
    }

    /// From its least number to its greatest, unless it is empty.
    pub fn hull(self, sign: Sign) -> Option<Interval> {
        self.pieces(sign).reduce(Interval::hull)
    }

    fn zip(self, other: Range, join: impl Fn(Half, Half) -> Half) -> Range {
        let ([a, b], [c, d]) = (self.halves, other.halves);
        Range { halves: [join(a, c), join(b, d)], ..self }
    }

    pub fn union(self, other: Range) -> Range {
        self.zip(other, |a, b| Half { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    pub fn meet(self, other: Range) -> Range {
        self.zip(other, |a, b| Half::new(a.low.max(b.low), a.high.min(b.high)))
    }

    /// Each end that `grown` has moved jumps as far as it can go without a change of sign.
    pub fn widened(self, grown: Range) -> Range {
        let moved = self.zip(grown, |old, new| match old.is_empty() {
            true => new,
            false => Half {
                low: if new.low < old.low { i64::MIN } else { old.low },
                high: if new.high > old.high { i64::MAX } else { old.high },
            },
        });
        moved.meet(Range::full(self.width))
    }

    /// Only an end can go, as a range has no other holes.
    pub fn without(self, bits: u128) -> Range {
        let number = self.width.signed(bits) as i64;
        let trimmed = |half: Half| match (half.low == number, half.high == number) {
            _ if half.is_empty() => half,
            (true, true) => Half::EMPTY,
            (is_low, is_high) => {
                Half { low: half.low + i64::from(is_low), high: half.high - i64::from(is_high) }
            }
        };
        Range { halves: self.halves.map(trimmed), ..self }
    }

    /// Those of its numbers that pass the test against some number of `bound`.
    pub fn satisfying(self, predicate: Predicate, bound: Range) -> Range {
        use Predicate::*;
        let sign = Sign::signed_if(predicate.is_signed());
        let Some(Interval { low, high }) = bound.hull(sign) else {
            return Range::empty(self.width);
        };
        let (low, high) = match predicate {
            Eq => return self.meet(bound),
            Ne => return bound.as_constant().map_or(self, |bits| self.without(bits)),
            Ult | Slt => (i128::MIN, high - 1),
            Ule | Sle => (i128::MIN, high),
            Ugt | Sgt => (low + 1, i128::MAX),
            Uge | Sge => (low, i128::MAX),
        };
        self.meet(Range::fitting(Interval::new(low, high), self.width, sign))
    }
}
