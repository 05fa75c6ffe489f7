//! Affine forms over numbered integer variables, and systems of inequalities between them.
//! All arithmetic is checked.

mod system;

pub use system::{Event, Fate, MAX_ROWS, System};

/// Why a computation was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    /// A number does not fit in 64 bits.
    Overflow,
    /// An elimination has more than [`MAX_ROWS`] inequalities, or a polynomial too many parts.
    TooLarge,
}

/// `a + b·by`. The least `i64` counts as an overflow, so that every number can be negated.
pub fn multiply_add(a: i64, b: i64, by: i64) -> Result<i64, Limit> {
    let sum = b.checked_mul(by).and_then(|product| product.checked_add(a));
    sum.filter(|&sum| sum != i64::MIN).ok_or(Limit::Overflow)
}

/// It is never negative, and is 0 only if both are.
pub fn gcd(a: i64, b: i64) -> i64 {
    crate::algebra::gcd(a.unsigned_abs().into(), b.unsigned_abs().into()) as i64
}

/// `constant + Σ coefficient·variable`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Affine {
    pub constant: i64,
    /// By variable. The last is not zero.
    coefficients: Vec<i64>,
}

impl Affine {
    pub fn new(coefficients: Vec<i64>, constant: i64) -> Affine {
        let mut form = Affine { constant, coefficients };
        form.trim();
        form
    }

    pub fn number(constant: i64) -> Affine {
        Affine { constant, coefficients: Vec::new() }
    }

    pub fn variable(variable: usize) -> Affine {
        Affine::number(0).with(variable, 1)
    }

    pub fn coefficient(&self, variable: usize) -> i64 {
        self.coefficients.get(variable).copied().unwrap_or(0)
    }

    /// The variables that occur, in order, with their coefficients.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (usize, i64)> {
        self.coefficients.iter().copied().enumerate().filter(|&(_, by)| by != 0)
    }

    pub fn as_number(&self) -> Option<i64> {
        self.coefficients.is_empty().then_some(self.constant)
    }

    /// The same form with another coefficient for `variable`.
    pub fn with(mut self, variable: usize, coefficient: i64) -> Affine {
        self.coefficients.resize(self.coefficients.len().max(variable + 1), 0);
        self.coefficients[variable] = coefficient;
        self.trim();
        self
    }

    /// `self + by·other`
    pub fn plus(mut self, other: &Affine, by: i64) -> Result<Affine, Limit> {
        self.constant = multiply_add(self.constant, other.constant, by)?;
        self.coefficients.resize(self.coefficients.len().max(other.coefficients.len()), 0);
        for (variable, added) in other.terms() {
            self.coefficients[variable] = multiply_add(self.coefficients[variable], added, by)?;
        }
        self.trim();
        Ok(self)
    }

    pub fn times(&self, by: i64) -> Result<Affine, Limit> {
        Affine::default().plus(self, by)
    }

    pub fn offset(mut self, by: i64) -> Result<Affine, Limit> {
        self.constant = multiply_add(self.constant, by, 1)?;
        Ok(self)
    }

    /// Replaces each variable that has an entry in `forms`, all at once.
    pub fn substitute(&self, forms: &[Affine]) -> Result<Affine, Limit> {
        self.terms().try_fold(Affine::number(self.constant), |sum, (variable, by)| {
            sum.plus(forms.get(variable).unwrap_or(&Affine::variable(variable)), by)
        })
    }

    /// A variable past the end of `values` is 0.
    pub fn evaluate(&self, values: &[i64]) -> Result<i64, Limit> {
        let mut terms = self.coefficients.iter().zip(values);
        terms.try_fold(self.constant, |sum, (&by, &value)| multiply_add(sum, value, by))
    }

    /// The form with the smallest coefficients that is at least zero for just the same integers.
    pub fn tightened(mut self) -> Affine {
        if let common @ 2.. = self.common_factor() {
            self.coefficients.iter_mut().for_each(|by| *by /= common);
            self.constant = self.constant.div_euclid(common);
        }
        self
    }

    fn common_factor(&self) -> i64 {
        let has_unit = self.coefficients.iter().any(|by| by.abs() == 1);
        if has_unit { 1 } else { self.terms().fold(0, |common, (_, by)| gcd(by, common)) }
    }

    fn trim(&mut self) {
        while self.coefficients.last() == Some(&0) {
            self.coefficients.pop();
        }
    }
}

/// The integers between two ends, either of which may be missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

impl Extent {
    pub const ANY: Extent = Extent { least: None, most: None };
    pub const POSITIVE: Extent = Extent { least: Some(1), most: None };

    pub fn exactly(number: i64) -> Extent {
        Extent { least: Some(number), most: Some(number) }
    }

    pub fn as_number(self) -> Option<i64> {
        self.least.filter(|_| self.least == self.most)
    }

    pub fn contains(self, number: i64) -> bool {
        self.least.is_none_or(|least| least <= number)
            && self.most.is_none_or(|most| number <= most)
    }

    pub fn hull(self, other: Extent) -> Extent {
        let most = self.most.zip(other.most).map(|(a, b)| a.max(b));
        Extent { least: self.least.min(other.least), most }
    }
}
