//! Ranges of integers.

use phiscope_ir::Width;

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub const BOTH: [Sign; 2] = [Sign::Signed, Sign::Unsigned];

    pub fn signed_if(is_signed: bool) -> Sign {
        if is_signed { Sign::Signed } else { Sign::Unsigned }
    }

    pub fn other(self) -> Sign {
        Sign::signed_if(self == Sign::Unsigned)
    }

    /// The low `width` bits of `number`, read this way.
    pub fn read(self, number: u128, width: Width) -> i128 {
        match self {
            Sign::Signed => width.signed(number),
            Sign::Unsigned => width.wrap(number) as i128,
        }
    }
}

/// `a·b`, unless that overflows. The check is slow at 128 bits, and small numbers need none.
#[inline]
pub fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

/// Both ends are included. Arithmetic that overflows gives [`Interval::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Interval = Interval { low: i128::MIN, high: i128::MAX };

    pub fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    pub fn point(number: i128) -> Interval {
        Interval::new(number, number)
    }

    /// All numbers of a type. Unsigned 128-bit ones do not fit, and give [`Interval::ALL`].
    pub fn of_type(width: Width, sign: Sign) -> Interval {
        match (sign, i128::try_from(width.unsigned_max())) {
            (Sign::Unsigned, Ok(max)) => Interval::new(0, max),
            _ => Interval::new(width.signed_min(), width.signed_max()),
        }
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The numbers in both, if there are any.
    pub fn meet(self, other: Interval) -> Option<Interval> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Interval::new(low, high))
    }

    pub fn negated(self) -> Interval {
        let ends = self.high.checked_neg().zip(self.low.checked_neg());
        ends.map_or(Interval::ALL, |(low, high)| Interval::new(low, high))
    }

    pub fn spread(self) -> u128 {
        self.high.abs_diff(self.low)
    }

    pub fn plus(self, other: Interval) -> Interval {
        let ends = self.low.checked_add(other.low).zip(self.high.checked_add(other.high));
        ends.map_or(Interval::ALL, |(low, high)| Interval::new(low, high))
    }

    pub fn times(self, other: Interval) -> Interval {
        let corners = || {
            let scaled = |by: i128| {
                let (a, b) = (product(self.low, by)?, product(self.high, by)?);
                Some(Interval::new(a.min(b), a.max(b)))
            };
            Some(scaled(other.low)?.hull(scaled(other.high)?))
        };
        corners().unwrap_or(Interval::ALL)
    }

    /// How many leading zeros these unsigned numbers have at `width`.
    pub fn leading_zeros(self, width: Width) -> Interval {
        let zeros = |number: i128| width.leading_zeros(number as u128).into();
        match self.low {
            0.. => Interval::new(zeros(self.high), zeros(self.low)),
            _ => Interval::new(0, width.bits().into()),
        }
    }

    /// Where these numbers lie once they are wrapped to `width` and read with `sign`.
    pub fn wrapped(self, width: Width, sign: Sign) -> Interval {
        let all = Interval::of_type(width, sign);
        let low = sign.read(self.low as u128, width);
        let moved = low.checked_add_unsigned(self.spread()).map(|high| Interval::new(low, high));
        let is_readable = sign == Sign::Signed || low >= 0;
        moved.filter(|&moved| is_readable && all.contains(moved)).unwrap_or(all)
    }
}
