//! Exact fractions. An operation whose result does not fit gives `None`.

use phiscope_analysis::algebra;

/// A numerator and a positive denominator, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio(pub i128, pub i128);

impl Ratio {
    pub const ONE: Ratio = Ratio(1, 1);

    pub fn new(numerator: i128, denominator: i128) -> Option<Ratio> {
        let common = gcd(numerator, denominator).checked_mul(denominator.signum())?;
        Some(Ratio(numerator.checked_div(common)?, denominator.checked_div(common)?))
    }

    pub fn plus(self, other: Ratio) -> Option<Ratio> {
        let sum = self.0.checked_mul(other.1)?.checked_add(other.0.checked_mul(self.1)?)?;
        Ratio::new(sum, self.1.checked_mul(other.1)?)
    }

    pub fn times(self, other: Ratio) -> Option<Ratio> {
        Ratio::new(self.0.checked_mul(other.0)?, self.1.checked_mul(other.1)?)
    }
}

pub fn gcd(a: i128, b: i128) -> i128 {
    algebra::gcd(a.unsigned_abs(), b.unsigned_abs()) as i128
}
