//! Sums and products, kept as polynomials. A polynomial chain absorbs what its loop does not change.

use phiscope_ir::Width;
use smallvec::{SmallVec, smallvec};

use super::{Algebra, Chain, ChainOp, Expr, Node};

/// Expressions with their coefficients.
pub type Terms = SmallVec<[(Expr, u128); 4]>;

const MINUS_ONE: u128 = u128::MAX;
/// Past these, a product is not multiplied out.
const MAX_PRODUCT_TERMS: usize = 12;
const MAX_PRODUCT_DEGREE: usize = 10;

/// The number that multiplies `odd` to 1 at every width, by Newton's iteration.
pub fn odd_inverse(odd: u128) -> u128 {
    (0..6).fold(odd, |x, _| x.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(x))))
}

impl Algebra {
    pub fn add(&mut self, a: Expr, b: Expr) -> Expr {
        self.sum(self.width(a), 0, &[(a, 1), (b, 1)])
    }

    pub fn sub(&mut self, a: Expr, b: Expr) -> Expr {
        self.sum(self.width(a), 0, &[(a, 1), (b, MINUS_ONE)])
    }

    pub fn offset(&mut self, e: Expr, by: i128) -> Expr {
        self.sum(self.width(e), by as u128, &[(e, 1)])
    }

    pub fn scale(&mut self, e: Expr, by: i128) -> Expr {
        self.sum(self.width(e), 0, &[(e, by as u128)])
    }

    /// `number − e`
    pub fn taken_from(&mut self, number: i128, e: Expr) -> Expr {
        self.sum(self.width(e), number as u128, &[(e, MINUS_ONE)])
    }

    /// `e` with every bit flipped.
    pub fn complement(&mut self, e: Expr) -> Expr {
        self.taken_from(-1, e)
    }

    /// `e` as a constant plus terms, none of them a constant or a sum.
    pub fn terms(&self, e: Expr) -> (u128, Terms) {
        match *self.node(e) {
            Node::Const(constant) => (constant, Terms::new()),
            Node::Sum(constant, ref terms) => (constant, Terms::from_slice(terms)),
            _ => (0, smallvec![(e, 1)]),
        }
    }

    /// Whether `e` is a negative number, or has only terms that are taken away.
    pub fn is_subtraction(&self, e: Expr) -> bool {
        let ((constant, terms), width) = (self.terms(e), self.width(e));
        if terms.is_empty() {
            width.signed(constant) < 0
        } else {
            terms.iter().all(|&(_, by)| width.signed(by) < 0)
        }
    }

    /// The constant that `e` adds, also at the start of a chain.
    pub fn constant_part(&self, e: Expr) -> i128 {
        match self.as_polynomial(e) {
            Some(chain) => self.constant_part(chain.start),
            None => self.width(e).signed(self.terms(e).0),
        }
    }

    pub fn sum(&mut self, width: Width, mut constant: u128, addends: &[(Expr, u128)]) -> Expr {
        if let (0, &[(only, 1)]) = (constant, addends) {
            return only;
        }
        let mut terms = Terms::new();
        let mut add = |term: Expr, by: u128| match terms.iter().position(|known| known.0 >= term) {
            Some(place) if terms[place].0 == term => {
                terms[place].1 = terms[place].1.wrapping_add(by)
            }
            Some(place) => terms.insert(place, (term, by)),
            None => terms.push((term, by)),
        };
        for &(addend, by) in addends {
            debug_assert_eq!(self.width(addend), width);
            match *self.node(addend) {
                Node::Const(part) => constant = constant.wrapping_add(part.wrapping_mul(by)),
                Node::Sum(part, ref inner) => {
                    constant = constant.wrapping_add(part.wrapping_mul(by));
                    inner.iter().for_each(|&(term, own)| add(term, own.wrapping_mul(by)));
                }
                _ => add(addend, by),
            }
        }
        terms.retain(|(_, by)| {
            *by = width.wrap(*by);
            *by != 0
        });
        self.gather_into_chain(width, width.wrap(constant), terms)
    }

    /// `{a,+,b} + c·{d,+,e} + x` is `{a + c·d + x,+,b + c·e}`, in the innermost loop that occurs.
    fn gather_into_chain(&mut self, width: Width, constant: u128, mut terms: Terms) -> Expr {
        let loops = terms.iter().filter_map(|&(term, _)| Some(self.as_polynomial(term)?.id));
        let innermost = loops.max_by_key(|&id| self.header_ranks[id]);
        let Some(id) = innermost.filter(|_| !matches!((constant, &terms[..]), (0, [(_, 1)])))
        else {
            return self.plain_sum(width, constant, &terms);
        };
        let (mut starts, mut steps) = (Terms::new(), Terms::new());
        terms.retain(|&mut (term, by)| {
            if let Some(chain) = self.as_polynomial(term).filter(|chain| chain.id == id) {
                starts.push((chain.start, by));
                steps.push((chain.step, by));
            } else if self.is_invariant(term, id) {
                starts.push((term, by));
            } else {
                return true;
            }
            false
        });
        let (start, step) = (self.sum(width, constant, &starts), self.sum(width, 0, &steps));
        terms.push((self.chain(id, start, ChainOp::Add, step), 1));
        if self.as_const(step) == Some(0) {
            return self.sum(width, 0, &terms);
        }
        terms.sort_unstable();
        self.plain_sum(width, 0, &terms)
    }

    fn plain_sum(&mut self, width: Width, constant: u128, terms: &[(Expr, u128)]) -> Expr {
        match (constant, terms) {
            (_, []) => self.constant(constant, width),
            (0, &[(term, 1)]) => term,
            _ => self.intern(Node::Sum(constant, terms.into()), width),
        }
    }

    pub fn mul(&mut self, a: Expr, b: Expr) -> Expr {
        let width = self.width(a);
        let ((constant_a, terms_a), (constant_b, terms_b)) = (self.terms(a), self.terms(b));
        if terms_a.len() * terms_b.len() > MAX_PRODUCT_TERMS
            || !self.is_small(a)
            || !self.is_small(b)
        {
            return self.product(a, b);
        }
        let mut terms: Terms =
            terms_b.iter().map(|&(y, by)| (y, by.wrapping_mul(constant_a))).collect();
        for &(x, by_x) in &terms_a {
            terms.push((x, by_x.wrapping_mul(constant_b)));
            for &(y, by_y) in &terms_b {
                let product = self.mul_chain(x, y).or_else(|| self.mul_chain(y, x));
                terms
                    .push((product.unwrap_or_else(|| self.product(x, y)), by_x.wrapping_mul(by_y)));
            }
        }
        self.sum(width, constant_a.wrapping_mul(constant_b), &terms)
    }

    /// The product as a chain, if `a` is a polynomial chain and `b` is invariant or another one.
    fn mul_chain(&mut self, a: Expr, b: Expr) -> Option<Expr> {
        let Chain { id, start, step, .. } = self.as_polynomial(a)?;
        let (start, step) = if self.is_invariant(b, id) {
            (self.mul(start, b), self.mul(step, b))
        } else {
            let other = self.as_polynomial(b).filter(|other| other.id == id)?;
            if self.degree(a, id) + self.degree(b, id) > MAX_PRODUCT_DEGREE {
                return None;
            }
            // Δ(a·b) = a·Δb + Δa·(b + Δb)
            let next_b = self.add(b, other.step);
            let (left, right) = (self.mul(a, other.step), self.mul(step, next_b));
            (self.mul(start, other.start), self.add(left, right))
        };
        self.is_step(step, id).then(|| self.chain(id, start, ChainOp::Add, step))
    }

    fn product(&mut self, a: Expr, b: Expr) -> Expr {
        let mut factors = SmallVec::<[Expr; 4]>::new();
        for e in [a, b] {
            match self.node(e) {
                Node::Product(inner) => factors.extend_from_slice(inner),
                _ => factors.push(e),
            }
        }
        factors.sort_unstable();
        self.intern(Node::Product(factors[..].into()), self.width(a))
    }

    /// `e` with each coefficient, read as signed, divided by `divisor`, if that leaves no remainder.
    pub fn divide_coefficients(&mut self, e: Expr, divisor: i128) -> Option<Expr> {
        let width = self.width(e);
        let divide = |number: u128| {
            let number = width.signed(number);
            (number.checked_rem(divisor)? == 0).then(|| (number / divisor) as u128)
        };
        let (constant, mut terms) = self.terms(e);
        for (term, by) in &mut terms {
            if let Some(Chain { id, start, step, .. }) = self.as_polynomial(*term) {
                let start = self.divide_coefficients(start, divisor)?;
                let step = self.divide_coefficients(step, divisor)?;
                *term = self.chain(id, start, ChainOp::Add, step);
            } else {
                *by = divide(*by)?;
            }
        }
        Some(self.sum(width, divide(constant)?, &terms))
    }
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}
