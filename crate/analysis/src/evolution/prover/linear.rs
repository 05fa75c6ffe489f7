//! Linear forms over the integers. Their unknowns are expressions that are not sums.

use smallvec::SmallVec;

use crate::algebra::{Algebra, ChainOp, EXACT, Expr, gcd};
use crate::{Interval, Sign};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    pub constant: i128,
    /// Sorted by unknown. No coefficient is zero.
    pub terms: SmallVec<[(Expr, i128); 4]>,
}

impl Linear {
    /// `{a,+,3}` becomes `a + 3·k`, where the unknown `k` is `{0,+,1}`.
    pub fn of(e: Expr, algebra: &mut Algebra) -> Option<Linear> {
        let (constant, terms) = algebra.terms(e);
        let mut linear = Linear { constant: constant as i128, ..Linear::default() };
        for (term, by) in terms {
            let mut part = Linear::unknown(term);
            if let Some(chain) = algebra.as_polynomial(term) {
                let zero = algebra.constant(0, EXACT);
                let (growth, times) = match algebra.as_integer(chain.step) {
                    Some(step) => (algebra.trips_of(chain.id), step),
                    None => (algebra.chain(chain.id, zero, ChainOp::Add, chain.step), 1),
                };
                part = Linear::of(chain.start, algebra)?.plus(&Linear::unknown(growth), times)?;
            }
            linear = linear.plus(&part, by as i128)?;
        }
        Some(linear)
    }

    pub fn unknown(e: Expr) -> Linear {
        Linear { constant: 0, terms: SmallVec::from_elem((e, 1), 1) }
    }

    pub fn coefficient(&self, unknown: Expr) -> i128 {
        self.terms.iter().find(|term| term.0 == unknown).map_or(0, |term| term.1)
    }

    /// `self + by·other`, unless that overflows.
    pub fn plus(mut self, other: &Linear, by: i128) -> Option<Linear> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(by)?)?;
        for &(unknown, coefficient) in &other.terms {
            let added = coefficient.checked_mul(by)?;
            match self.terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(place) => self.terms[place].1 = self.terms[place].1.checked_add(added)?,
                Err(place) => self.terms.insert(place, (unknown, added)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Some(self)
    }

    pub fn times(&self, by: i128) -> Option<Linear> {
        Linear::default().plus(self, by)
    }

    pub fn offset(mut self, by: i128) -> Option<Linear> {
        self.constant = self.constant.checked_add(by)?;
        Some(self)
    }

    /// The form with the smallest coefficients that is at least zero exactly when this one is.
    pub fn reduced(mut self) -> Linear {
        let common = self.terms.iter().fold(0, |common, term| gcd(term.1.unsigned_abs(), common));
        if let Ok(common @ 2..) = i128::try_from(common) {
            self.terms.iter_mut().for_each(|term| term.1 /= common);
            self.constant = self.constant.div_euclid(common);
        }
        self
    }

    /// The least value that the ranges of its unknowns allow.
    pub fn least(&self, algebra: &Algebra) -> Option<i128> {
        self.terms.iter().try_fold(self.constant, |sum, &(unknown, by)| {
            sum.checked_add(least_multiple(unknown, by, algebra)?)
        })
    }
}

/// The least value of `by·unknown`.
pub fn least_multiple(unknown: Expr, by: i128, algebra: &Algebra) -> Option<i128> {
    let range = match algebra.as_polynomial(unknown) {
        Some(chain) if algebra.range(chain.step, Sign::Signed).low >= 0 => {
            Interval::new(0, i128::MAX)
        }
        _ => algebra.range(unknown, Sign::Signed),
    };
    let end = if by > 0 { range.low } else { range.high };
    (end != i128::MIN && end != i128::MAX).then_some(())?;
    // The end moves inwards to the next number that has the unknown's trailing zeros.
    let unit = 1 << algebra.trailing_zeros(unknown).min(64);
    let spare = if by > 0 { (-end).rem_euclid(unit) } else { -end.rem_euclid(unit) };
    end.checked_add(spare)?.checked_mul(by)
}
