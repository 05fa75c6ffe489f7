//! The closed form of a chain: what it is after `t` trips.

use phiscope_analysis::Loop;
use phiscope_analysis::algebra::{Chain, ChainOp, Expr, Node};
use phiscope_ir::Predicate;

use super::Formula;
use super::maths::{Maths, dividing_sign, relation};
use super::naming::TRIPS;
use crate::prose::plain;

impl Maths<'_> {
    pub fn has_closed_form(&self, e: Expr, id: Loop) -> bool {
        let is_open = |part| {
            self.algebra.as_polynomial(part).is_none()
                && self.algebra.as_chain(part, id).is_some()
                && self.closed(part, id, &Formula::letter(TRIPS)).is_none()
        };
        !self.algebra.has_part(e, &is_open)
    }

    /// `e`, which counts the trips of the loop, after `t` of them.
    pub(super) fn closed(&self, e: Expr, id: Loop, t: &Formula) -> Option<Formula> {
        Some(match *self.algebra.node(e) {
            Node::Peeled { first, .. } if t.as_number() == Some(0) => self.lead(first),
            Node::Peeled { first, rest, .. } => {
                let later = self.after(id, t.clone() - 1.into()).lead(rest);
                let shift = Formula::from(t.constant_term());
                let is_first =
                    relation(&(t.clone() - shift.clone()), Predicate::Eq, &(shift * (-1).into()));
                match t.as_number() {
                    Some(_) => later,
                    None => self.lead(first).or_else(is_first, &later),
                }
            }
            Node::Periodic(_, ref entries) => {
                let mut entries: Vec<Formula> = entries.iter().map(|&it| self.lead(it)).collect();
                let (period, shift) = (entries.len() as i128, t.constant_term());
                entries.rotate_left(shift.rem_euclid(period) as usize);
                let t = t.clone() - shift.into();
                match &entries[..] {
                    _ if t.as_number().is_some() => entries.swap_remove(0),
                    [even, odd] => even.or_else([t.as_argument(), plain(" is even")].concat(), odd),
                    _ => {
                        let list = Formula::enclosed("(", &entries, ")");
                        let place =
                            Formula::enclosed("[", &[t.infix(" mod ", &period.into())], "]");
                        Formula::atom([list.prose(), place.prose()].concat())
                    }
                }
            }
            _ => return self.closed_chain(e, id, t),
        })
    }

    /// A chain is some additions, and then perhaps a tail of another kind.
    fn closed_chain(&self, e: Expr, id: Loop, t: &Formula) -> Option<Formula> {
        let sums: Vec<Chain> =
            self.algebra.links(e, id).take_while(|link| link.op == ChainOp::Add).collect();
        let Some(tail) = sums.last().map(|link| link.step) else {
            return self.closed_product(self.algebra.as_chain(e, id)?, t);
        };
        let mut sum = self.lead(sums[0].start);
        let differences = sums[1..].iter().map(|link| link.start).chain([tail]);
        let numbers = differences.map(|e| self.algebra.as_integer(e)).collect::<Option<Vec<_>>>();
        if let Some(powers) = numbers.and_then(|numbers| in_powers(&numbers, t)) {
            return Some(powers + sum);
        }
        for (degree, link) in sums.iter().enumerate().skip(1) {
            sum = sum + self.of(link.start) * t.binomial(degree);
        }
        let Some(Chain { start, op, step, .. }) = self.algebra.as_chain(tail, id) else {
            return Some(sum + self.of(tail) * t.binomial(sums.len()));
        };
        // By the binomial theorem, rᵗ is the sum of (r − 1)ʲ·C(t, j). Its late terms are wanted.
        let ratio = self.algebra.as_integer(step).filter(|_| op == ChainOp::Mul)?;
        let (mut series, mut power) = (Formula::from(ratio).power(t), 1i128);
        for degree in 0..sums.len() {
            series = series - Formula::from(power) * t.binomial(degree);
            power = power.checked_mul(ratio.checked_sub(1)?)?;
        }
        Some(sum + self.of(start) * series.over(power))
    }

    fn closed_product(&self, Chain { id, start, op, step }: Chain, t: &Formula) -> Option<Formula> {
        if let Some(factors) = self.algebra.as_chain(step, id) {
            let first =
                self.algebra.as_integer(factors.start).filter(|it| (1..=12).contains(it))?;
            let counts =
                factors.op == ChainOp::Add && self.algebra.as_const(factors.step) == Some(1);
            let product = (t.clone() + (first - 1).into()).factorial().over((1..first).product());
            return (op == ChainOp::Mul && counts).then(|| self.lead(start) * product);
        }
        let Some(sign) = dividing_sign(op) else {
            return Some(self.lead(start) * self.of(step).power(t));
        };
        let (whole, by) = (self.read(start, sign), self.read(step, sign));
        Some(match op {
            ChainOp::UDiv => whole.floor(&by.power(t)),
            ChainOp::SDiv => Formula::enclosed("trunc(", &[whole.infix("/", &by.power(t))], ")"),
            _ => whole.floor(&Formula::from(2).power(&(by * t.clone()))),
        })
    }
}

/// `t²` for `t + t(t − 1)`, given the multiples of C(t, 1), C(t, 2) and so on. One multiple alone
/// reads better as the product that it is.
fn in_powers(multiples: &[i128], t: &Formula) -> Option<Formula> {
    const MAX_DEGREE: usize = 6;
    let is_modest =
        multiples.len() <= MAX_DEGREE && multiples.iter().all(|it| it.unsigned_abs() < 1 << 40);
    (is_modest && multiples.iter().filter(|&&multiple| multiple != 0).count() > 1).then_some(())?;
    let denominator: i128 = (1..=multiples.len() as i128).product();
    // The coefficients of C(t, degree), and of the whole, both times the denominator.
    let (mut binomial, mut whole) = ([0; MAX_DEGREE + 1], [0; MAX_DEGREE + 1]);
    binomial[0] = denominator;
    for (degree, multiple) in (1..).zip(multiples) {
        for power in (0..=MAX_DEGREE).rev() {
            let raised = if power > 0 { binomial[power - 1] } else { 0 };
            binomial[power] = (raised - (degree - 1) * binomial[power]) / degree;
            whole[power] += multiple * binomial[power];
        }
    }
    // Powers of `i` read better than those of `i − 2`.
    let shift = Some(t.constant_term()).filter(|shift| shift.unsigned_abs() <= 256).unwrap_or(0);
    for lowest in 0..MAX_DEGREE {
        (lowest..MAX_DEGREE).rev().for_each(|power| whole[power] += shift * whole[power + 1]);
    }
    let base = t.clone() - shift.into();
    let terms =
        (0i128..).zip(whole).map(|(power, it)| Formula::from(it) * base.power(&power.into()));
    Some(terms.fold(Formula::default(), |sum, term| term + sum).over(denominator))
}
