//! The number that an expression is at some moment of a run.

use phiscope_ir::Value;
use smallvec::SmallVec;

use super::chain::binomial;
use super::{Algebra, ChainOp, Expr, Node};
use crate::Loop;

/// The state of a run.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// What each value was last defined as.
    pub values: &'a dyn Fn(Value) -> Option<u128>,
    /// The back edges that each loop has taken since it was last entered.
    pub trips: &'a dyn Fn(Loop) -> Option<u128>,
}

impl Algebra {
    /// It is `None` where the moment lacks an answer, or `e` divides by zero. A chain that is no
    /// polynomial is stepped, so the time grows with its trips.
    pub fn evaluate(&self, e: Expr, moment: Moment) -> Option<u128> {
        let (width, part) = (self.width(e), |part| self.evaluate(part, moment));
        let number = match *self.node(e) {
            Node::Const(number) => number,
            Node::Symbol(value) | Node::Steady(value, _) => (moment.values)(value)?,
            Node::Sum(constant, ref terms) => {
                terms.iter().try_fold(constant, |sum, &(term, by)| {
                    Some(sum.wrapping_add(part(term)?.wrapping_mul(by)))
                })?
            }
            Node::Product(ref factors) => factors
                .iter()
                .try_fold(1u128, |product, &factor| Some(product.wrapping_mul(part(factor)?)))?,
            Node::Binary(super::Operator::UMinSeq, a, _) if part(a)? == 0 => 0,
            Node::Binary(op, a, b) => op.apply(part(a)?, part(b)?, width)?,
            Node::Extend(sign, inner) => sign.read(part(inner)?, self.width(inner)) as u128,
            Node::Trunc(inner) => part(inner)?,
            Node::Ctlz(inner) => width.leading_zeros(part(inner)?).into(),
            Node::Choose(top, count) => binomial(self.width(top).signed(part(top)?), count),
            Node::Chain(chain) => self.evaluate_chain(e, chain.id, moment)?,
            Node::Periodic(id, ref entries) => {
                part(entries[((moment.trips)(id)? % entries.len() as u128) as usize])?
            }
            Node::Peeled { id, first, rest } => match (moment.trips)(id)?.checked_sub(1) {
                None => part(first)?,
                earlier => self.evaluate(
                    rest,
                    Moment {
                        trips: &|other| if other == id { earlier } else { (moment.trips)(other) },
                        ..moment
                    },
                )?,
            },
        };
        Some(width.wrap(number))
    }

    fn evaluate_chain(&self, e: Expr, id: Loop, moment: Moment) -> Option<u128> {
        let (trips, links) = ((moment.trips)(id)?, self.links(e, id).collect::<SmallVec<[_; 4]>>());
        let parts = links.iter().map(|link| link.start).chain([links.last()?.step]);
        let mut numbers: SmallVec<[u128; 4]> =
            parts.map(|part| self.evaluate(part, moment)).collect::<Option<_>>()?;
        if links.iter().all(|link| link.op == ChainOp::Add) {
            let terms = (0..)
                .zip(numbers)
                .map(|(degree, number)| number.wrapping_mul(binomial(trips as i128, degree)));
            return Some(terms.fold(0, u128::wrapping_add));
        }
        for _ in 0..trips {
            for (place, link) in links.iter().enumerate() {
                numbers[place] = link.op.instruction().apply(
                    numbers[place],
                    numbers[place + 1],
                    self.width(e),
                )?;
            }
        }
        Some(numbers[0])
    }
}
