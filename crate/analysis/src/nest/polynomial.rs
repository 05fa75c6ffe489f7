//! Polynomials over the integers, in the indices of loops and in values that they know nothing of.

use phiscope_ir::Value;

use crate::affine::{Affine, Limit, multiply_add};
use crate::algebra::{Algebra, Expr, Node};
use crate::{Loop, Sign};

const MAX_DEGREE: usize = 6;
const MAX_TERMS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    Index(Loop),
    /// The back edges taken. It is left only where the loop's step does not divide its coefficient.
    Trips(Loop),
    /// An expression of the evolutions' algebra, read with a sign.
    Value(Expr, Sign),
}

impl Atom {
    /// Never 0. The low bit is left for a prime.
    fn packed(self) -> u32 {
        let (id, kind) = match self {
            Atom::Index(id) => (id.as_u32(), 0),
            Atom::Trips(id) => (id.as_u32(), 1),
            Atom::Value(e, Sign::Signed) => (e.as_u32(), 2),
            Atom::Value(e, Sign::Unsigned) => (e.as_u32(), 3),
        };
        (id + 1) << 3 | kind << 1
    }

    fn unpacked(bits: u32) -> Atom {
        let id = (bits >> 3) - 1;
        match bits >> 1 & 3 {
            0 => Atom::Index(Loop::from_u32(id)),
            1 => Atom::Trips(Loop::from_u32(id)),
            kind => Atom::Value(Expr::from_u32(id), Sign::signed_if(kind == 2)),
        }
    }
}

/// A product of atoms, packed and in falling order, so that multiplying keeps monomials in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial([u32; MAX_DEGREE]);

impl Monomial {
    pub const ONE: Monomial = Monomial([0; MAX_DEGREE]);

    pub fn atoms(self) -> impl Iterator<Item = Atom> {
        self.0.into_iter().take_while(|&bits| bits != 0).map(Atom::unpacked)
    }

    pub fn as_atom(self) -> Option<Atom> {
        self.atoms().next().filter(|_| self.0[1] == 0)
    }

    /// The value that it is, if it is just one. That may be a load in the nest which does not change.
    pub fn as_value(self, algebra: &Algebra) -> Option<Value> {
        let Atom::Value(e, _) = self.as_atom()? else { return None };
        match *algebra.node(e) {
            Node::Symbol(value) | Node::Steady(value, _) => Some(value),
            _ => None,
        }
    }

    /// Whether it has an index or a count of trips.
    pub fn counts(self) -> bool {
        self.atoms().any(|atom| !matches!(atom, Atom::Value(..)))
    }

    /// The same in another iteration, which has its own copy of each atom that is not shared.
    pub(crate) fn primed(self, is_shared: &dyn Fn(Atom) -> bool) -> Monomial {
        Monomial(self.0.map(|bits| bits | u32::from(bits != 0 && !is_shared(Atom::unpacked(bits)))))
    }

    fn times(mut self, other: Monomial) -> Result<Monomial, Limit> {
        for bits in other.0.into_iter().take_while(|&bits| bits != 0) {
            if self.0[MAX_DEGREE - 1] != 0 {
                return Err(Limit::TooLarge);
            }
            let place = self.0.partition_point(|&own| own > bits);
            self.0.copy_within(place..MAX_DEGREE - 1, place + 1);
            self.0[place] = bits;
        }
        Ok(self)
    }

    pub(crate) fn over(mut self, other: Monomial) -> Option<Monomial> {
        for bits in other.0.into_iter().take_while(|&bits| bits != 0) {
            let place = self.0.iter().position(|&own| own == bits)?;
            self.0.copy_within(place + 1.., place);
            self.0[MAX_DEGREE - 1] = 0;
        }
        Some(self)
    }
}

impl From<Atom> for Monomial {
    fn from(atom: Atom) -> Monomial {
        let mut monomial = Monomial::ONE;
        monomial.0[0] = atom.packed();
        monomial
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial {
    pub constant: i64,
    /// In order. No coefficient is zero.
    terms: Vec<(Monomial, i64)>,
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Polynomial {
        Polynomial { constant: 0, terms: vec![(atom.into(), 1)] }
    }
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Polynomial {
        Polynomial { constant, terms: Vec::new() }
    }
}

impl Polynomial {
    /// All but the constant.
    pub fn terms(&self) -> &[(Monomial, i64)] {
        &self.terms
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.terms.iter().flat_map(|term| term.0.atoms())
    }

    pub fn as_number(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn coefficient(&self, atom: Atom) -> i64 {
        self.terms.iter().find(|term| term.0 == atom.into()).map_or(0, |term| term.1)
    }

    /// Adds `by·times·monomial`.
    pub(crate) fn add(&mut self, monomial: Monomial, by: i64, times: i64) -> Result<(), Limit> {
        if monomial == Monomial::ONE {
            self.constant = multiply_add(self.constant, by, times)?;
            return Ok(());
        }
        let place = self.terms.partition_point(|term| term.0 < monomial);
        if self.terms.get(place).is_none_or(|term| term.0 != monomial) {
            self.terms.insert(place, (monomial, 0));
        }
        self.terms[place].1 = multiply_add(self.terms[place].1, by, times)?;
        if self.terms[place].1 == 0 {
            self.terms.remove(place);
        }
        if self.terms.len() > MAX_TERMS { Err(Limit::TooLarge) } else { Ok(()) }
    }

    /// Adds `by·factor·other`.
    pub(crate) fn add_product(
        &mut self,
        other: &Polynomial,
        factor: Monomial,
        by: i64,
    ) -> Result<(), Limit> {
        self.add(factor, other.constant, by)?;
        other.terms.iter().try_for_each(|&(term, own)| self.add(term.times(factor)?, own, by))
    }

    /// `self + by·other`
    pub(crate) fn plus(mut self, other: &Polynomial, by: i64) -> Result<Polynomial, Limit> {
        self.add_product(other, Monomial::ONE, by)?;
        Ok(self)
    }

    pub(crate) fn offset(self, by: i64) -> Result<Polynomial, Limit> {
        self.plus(&by.into(), 1)
    }

    pub(crate) fn scaled(&self, by: i64) -> Result<Polynomial, Limit> {
        Polynomial::default().plus(self, by)
    }

    pub(crate) fn times(&self, other: &Polynomial) -> Result<Polynomial, Limit> {
        let mut product = self.scaled(other.constant)?;
        other.terms.iter().try_for_each(|&(term, by)| product.add_product(self, term, by))?;
        Ok(product)
    }

    /// The terms that pass `test`, without the constant.
    pub(crate) fn part(&self, test: &dyn Fn(Monomial) -> bool) -> Polynomial {
        let terms = self.terms.iter().copied().filter(|term| test(term.0)).collect();
        Polynomial { constant: 0, terms }
    }

    /// The greatest monomial, with its coefficient.
    pub(crate) fn lead(&self) -> (Monomial, i64) {
        self.terms.last().copied().unwrap_or((Monomial::ONE, self.constant))
    }

    /// A quotient, and a remainder none of whose terms is a multiple of the divisor's lead.
    pub(crate) fn divide(&self, divisor: &Polynomial) -> Result<(Polynomial, Polynomial), Limit> {
        let (lead, by) = divisor.lead();
        let (mut quotient, mut rest) = (Polynomial::default(), self.clone());
        let multiple = |(term, own): (Monomial, i64)| {
            (own != 0 && own.checked_rem(by)? == 0).then_some(())?;
            Some((term.over(lead)?, own / by))
        };
        while let Some((factor, times)) = rest
            .terms
            .iter()
            .copied()
            .rev()
            .chain([(Monomial::ONE, rest.constant)])
            .find_map(multiple)
        {
            quotient.add(factor, times, 1)?;
            rest.add_product(divisor, factor, -times)?;
        }
        Ok((quotient, rest))
    }

    /// The quotient, if it leaves no remainder.
    pub(crate) fn over(&self, divisor: &Polynomial) -> Option<Polynomial> {
        let (quotient, rest) = self.divide(divisor).ok()?;
        (rest.as_number() == Some(0)).then_some(quotient)
    }

    /// Each monomial is a variable, numbered by its place in `variables`, which grows as needed.
    pub(crate) fn linear(
        &self,
        variables: &mut Vec<Monomial>,
        is_shared: Option<&dyn Fn(Atom) -> bool>,
    ) -> Affine {
        let mut coefficients = vec![0; variables.len() + self.terms.len()];
        for &(term, by) in &self.terms {
            let term = is_shared.map_or(term, |is_shared| term.primed(is_shared));
            let place = variables.iter().position(|&known| known == term).unwrap_or_else(|| {
                variables.push(term);
                variables.len() - 1
            });
            coefficients[place] = by;
        }
        Affine::new(coefficients, self.constant)
    }

    pub fn evaluate(&self, value_of: &dyn Fn(Atom) -> Option<i64>) -> Option<i64> {
        self.terms.iter().try_fold(self.constant, |sum, &(term, by)| {
            let mut atoms = term.atoms();
            sum.checked_add(atoms.try_fold(by, |product, it| product.checked_mul(value_of(it)?))?)
        })
    }
}
