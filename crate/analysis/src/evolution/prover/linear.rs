//! Linear forms over the integers. Their unknowns are expressions that are not sums.

use smallvec::SmallVec;

use crate::algebra::{Algebra, ChainOp, EXACT, Expr, gcd};
use crate::interval::product;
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
            let Some(chain) = algebra.as_polynomial(term) else {
                linear.add(term, by as i128)?;
                continue;
            };
            let (growth, times) = match algebra.as_integer(chain.step) {
                Some(step) => (algebra.trips_of(chain.id), step),
                None => {
                    let zero = algebra.constant(0, EXACT);
                    (algebra.chain(chain.id, zero, ChainOp::Add, chain.step), 1)
                }
            };
            linear = linear.plus(&Linear::of(chain.start, algebra)?, by as i128)?;
            linear.add(growth, product(times, by as i128)?)?;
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
        self.constant = self.constant.checked_add(product(other.constant, by)?)?;
        for &(unknown, coefficient) in &other.terms {
            self.add(unknown, product(coefficient, by)?)?;
        }
        Some(self)
    }

    fn add(&mut self, unknown: Expr, by: i128) -> Option<()> {
        match self.terms.iter().position(|term| term.0 >= unknown) {
            _ if by == 0 => {}
            Some(place) if self.terms[place].0 != unknown => {
                self.terms.insert(place, (unknown, by))
            }
            Some(place) => match self.terms[place].1.checked_add(by)? {
                0 => _ = self.terms.remove(place),
                sum => self.terms[place].1 = sum,
            },
            None => self.terms.push((unknown, by)),
        }
        Some(())
    }

    pub fn without(&self, unknown: Expr) -> Linear {
        let mut rest = Linear { constant: self.constant, terms: SmallVec::new() };
        self.terms.iter().filter(|term| term.0 != unknown).for_each(|&term| rest.terms.push(term));
        rest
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
    let low_bits = (1 << algebra.trailing_zeros(unknown).min(64)) - 1;
    let spare = if by > 0 { -end & low_bits } else { -(end & low_bits) };
    product(end.checked_add(spare)?, by)
}
