//! The equations between two accesses' subscripts, and the cheap tests on each alone.

use super::Test;
use crate::Loop;
use crate::affine::{Extent, Limit, gcd, multiply_add};
use crate::nest::{Atom, Monomial, Polynomial, Subscripts};

/// The second side is taken in another iteration.
#[derive(Clone, Debug)]
pub struct Equation {
    /// In elements, or in bytes where the accesses differ in size.
    pub sides: [Polynomial; 2],
    /// What the first side less the second must be. It is 0 unless the sides are in bytes.
    pub slack: (i64, i64),
    pub form: Form,
}

/// After Goff, Kennedy and Tseng: by how many indices occur, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Ziv,
    /// `a·i + c` and `a·i′ + c′`
    StrongSiv(Loop),
    /// `a·i + c` and `c′`
    WeakZeroSiv(Loop),
    /// `a·i + c` and `−a·i′ + c′`
    WeakCrossingSiv(Loop),
    /// `a·i + c` and `a′·i′ + c′`
    Siv(Loop),
    Miv,
}

impl Form {
    fn of([a, b]: &[Polynomial; 2]) -> Form {
        let mut counting =
            a.terms().iter().chain(b.terms()).map(|term| term.0).filter(|it| it.counts());
        let Some(first) = counting.next() else { return Form::Ziv };
        let (Some(index @ Atom::Index(id)), true) =
            (first.as_atom(), counting.all(|it| it == first))
        else {
            return Form::Miv;
        };
        match (a.coefficient(index), b.coefficient(index)) {
            (a, b) if a == b => Form::StrongSiv(id),
            (0, _) | (_, 0) => Form::WeakZeroSiv(id),
            (a, b) if a == -b => Form::WeakCrossingSiv(id),
            _ => Form::Siv(id),
        }
    }

    /// The test that is made for this form, and the loop that it is about.
    pub(super) fn test(self) -> (Test, Option<Loop>) {
        match self {
            Form::Ziv => (Test::Ziv, None),
            Form::StrongSiv(id) => (Test::StrongSiv, Some(id)),
            Form::WeakZeroSiv(id) => (Test::WeakZeroSiv, Some(id)),
            Form::WeakCrossingSiv(id) => (Test::WeakCrossingSiv, Some(id)),
            Form::Siv(_) | Form::Miv => (Test::Elimination, None),
        }
    }
}

/// One for each subscript if both are split alike, and otherwise one for their offsets.
pub(super) fn equations(
    subscripts: [&Subscripts; 2],
    offsets: [&Polynomial; 2],
    sizes: [i64; 2],
) -> Result<Vec<Equation>, Limit> {
    let equation =
        |sides: [Polynomial; 2], slack| Equation { form: Form::of(&sides), sides, slack };
    let [a, b] = subscripts;
    let rows = a.indices.len() - 1;
    let bytes = (1 - sizes[0], sizes[1] - 1);
    if a.origin != b.origin || a.strides[..rows] != b.strides[..b.indices.len() - 1] {
        return Ok(vec![equation(offsets.map(Polynomial::clone), bytes)]);
    }
    let sides = a.indices.iter().zip(&b.indices).map(|(a, b)| [a.clone(), b.clone()]);
    let mut equations: Vec<Equation> = sides.map(|sides| equation(sides, (0, 0))).collect();
    let units = subscripts.map(|it| it.strides[rows].constant);
    if units != sizes || sizes[0] != sizes[1] {
        let sides = [a.indices[rows].scaled(units[0])?, b.indices[rows].scaled(units[1])?];
        equations[rows] = equation(sides, bytes);
    }
    Ok(equations)
}

/// What an equation says of two iterations: `low ≤ sum ≤ high`. The sum's coefficients have no
/// common factor, and an atom in it that the iterations do not share may have a prime.
pub(super) struct Meeting {
    pub sum: Polynomial,
    pub low: i64,
    pub high: i64,
}

/// `a` in one iteration less `b` in another.
pub(super) fn difference(
    a: &Polynomial,
    b: &Polynomial,
    is_shared: &dyn Fn(Atom) -> bool,
) -> Result<Polynomial, Limit> {
    let mut difference = a.clone().offset(-b.constant)?;
    b.terms().iter().try_for_each(|&(term, by)| difference.add(term.primed(is_shared), by, -1))?;
    Ok(difference)
}

pub(super) fn common_factor(number: &Polynomial) -> i64 {
    number.terms().iter().fold(0, |common, term| gcd(term.1, common))
}

impl Meeting {
    /// It is `None` if no multiple of `factor`, which divides the coefficients, lies in the slack.
    pub fn new(
        mut difference: Polynomial,
        factor: i64,
        (low, high): (i64, i64),
    ) -> Result<Option<Meeting>, Limit> {
        let constant = std::mem::take(&mut difference.constant);
        let (low, high) = (multiply_add(low, constant, -1)?, multiply_add(high, constant, -1)?);
        if factor == 0 {
            return Ok((low <= 0 && 0 <= high).then_some(Meeting {
                sum: difference,
                low: 0,
                high: 0,
            }));
        }
        let (low, high) = (-(-low).div_euclid(factor), high.div_euclid(factor));
        let sum = if factor == 1 { difference } else { difference.divide(&factor.into())?.0 };
        Ok((low <= high).then_some(Meeting { sum, low, high }))
    }

    /// The loop whose index it alone constrains, and what `i′ − i` may be.
    pub fn distance(&self) -> Option<(Loop, Extent)> {
        let &[(own, a), (primed, b)] = self.sum.terms() else { return None };
        let Atom::Index(id) =
            own.as_atom().filter(|&it| a == -b && primed.as_atom() == Some(it))?
        else {
            return None;
        };
        let (least, most) = if b > 0 { (self.low, self.high) } else { (-self.high, -self.low) };
        Some((id, Extent { least: Some(least), most: Some(most) }))
    }

    pub fn monomials(&self) -> impl Iterator<Item = Monomial> {
        self.sum.terms().iter().map(|term| term.0)
    }
}
