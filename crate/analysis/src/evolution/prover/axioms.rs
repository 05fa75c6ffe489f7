//! The bounds that an unknown has because of what it is.

use super::{Linear, Scope};
use crate::Sign;
use crate::algebra::{Expr, Node, Operator};
use crate::evolution::solver::Solver;

impl Solver<'_> {
    pub(super) fn search_by_shape(
        &mut self,
        goal: &Linear,
        unknown: Expr,
        scope: Scope,
        facts_left: u32,
    ) -> bool {
        let by = goal.coefficient(unknown);
        let replaced = |solver: &mut Self, new: Expr| {
            let new = Linear::of(new, &mut solver.algebra);
            let goal = new.and_then(|new| goal.without(unknown).plus(&new, by));
            solver.search(goal, scope, facts_left - 1)
        };
        if let Some((op, a, b)) = self.as_operation(unknown) {
            if !op.is_choice() {
                let facts = self.quotient_facts(unknown, op, a, b).unwrap_or_default();
                if facts.iter().any(|fact| self.search_with(goal, unknown, fact, scope, facts_left))
                {
                    return true;
                }
            } else if op.is_max() == (by > 0) {
                return replaced(self, a) || replaced(self, b);
            } else {
                return replaced(self, a) && replaced(self, b);
            }
        }
        let has_sign = |solver: &mut Self, e, sign: i128| {
            let goal = Linear::of(e, &mut solver.algebra).and_then(|e| e.times(sign));
            solver.search(goal, scope, facts_left - 1)
        };
        let zero = self.algebra.constant(0, self.algebra.width(unknown));
        match self.algebra.node(unknown).clone() {
            Node::Chain(chain) if unknown == self.algebra.trips_of(chain.id) => {
                by < 0
                    && self.limits[chain.id].clone().into_iter().any(|limit| replaced(self, limit))
            }
            Node::Chain(chain) if self.algebra.as_polynomial(unknown).is_some() => {
                has_sign(self, chain.step, by.signum()) && replaced(self, zero)
            }
            Node::Product(factors) => {
                by > 0
                    && factors.iter().all(|&factor| has_sign(self, factor, 1))
                    && replaced(self, zero)
            }
            // The unsigned reading is never below the signed one, and is the same if the top bit is clear.
            Node::Extend(sign, inner) => {
                let twin = self.algebra.read(inner, sign.other());
                let is_same = |solver: &mut Self| match sign {
                    Sign::Unsigned => has_sign(solver, twin, 1),
                    Sign::Signed => {
                        let excess =
                            solver.algebra.offset(twin, -solver.algebra.width(inner).signed_max());
                        has_sign(solver, excess, -1)
                    }
                };
                twin != unknown
                    && (goal.coefficient(twin) != 0 || self.is_mentioned(twin, scope))
                    && ((sign == Sign::Unsigned) == (by > 0) || is_same(self))
                    && replaced(self, twin)
            }
            _ => false,
        }
    }

    fn is_mentioned(&mut self, unknown: Expr, scope: Scope) -> bool {
        !self.facts_about(unknown, 0, scope).is_empty()
    }

    /// `e` as an operation on two integers.
    pub(super) fn as_operation(&mut self, e: Expr) -> Option<(Operator, Expr, Expr)> {
        match *self.algebra.node(e) {
            Node::Binary(op, a, b) => Some((op, a, b)),
            Node::Extend(sign, inner) => match *self.algebra.node(inner) {
                Node::Binary(op, a, b)
                    if op.sign() == sign || self.algebra.range(inner, Sign::Signed).low >= 0 =>
                {
                    Some((op, self.algebra.read(a, op.sign()), self.algebra.read(b, op.sign())))
                }
                Node::Trunc(whole) if sign == Sign::Unsigned => {
                    let modulus = self
                        .algebra
                        .constant(1 << self.algebra.width(inner).bits(), self.algebra.width(e));
                    let whole = Some(whole)
                        .filter(|&whole| self.algebra.width(whole) < self.algebra.width(e))?;
                    Some((Operator::URem, self.algebra.read(whole, sign), modulus))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Forms that are at least zero, given that `q` is `a op b`.
    fn quotient_facts(&mut self, q: Expr, op: Operator, a: Expr, b: Expr) -> Option<Vec<Linear>> {
        let divisor = self.algebra.as_integer(b).filter(|&divisor| divisor > 0);
        let (q, a, b) = (
            Linear::unknown(q),
            Linear::of(a, &mut self.algebra)?,
            Linear::of(b, &mut self.algebra)?,
        );
        // a − below ≤ divisor·q ≤ a + above
        let between = |divisor: i128, below: i128, above: i128| {
            let remainder = a.clone().plus(&q, -divisor)?;
            Some(vec![remainder.times(-1)?.offset(below)?, remainder.offset(above)?])
        };
        match (op, divisor) {
            (Operator::UDiv, Some(divisor)) => between(divisor, divisor - 1, 0),
            (Operator::CeilDiv, Some(divisor)) => between(divisor, 0, divisor - 1),
            (Operator::SDiv, Some(divisor)) => between(divisor, divisor - 1, divisor - 1),
            (Operator::AShr, Some(shift @ ..64)) => between(1 << shift, (1 << shift) - 1, 0),
            (Operator::UDiv | Operator::CeilDiv | Operator::LShr, _) => {
                Some(vec![a.plus(&q, -1)?, q])
            }
            (Operator::URem, _) => Some(vec![b.plus(&q, -1)?.offset(-1)?, a.plus(&q, -1)?, q]),
            _ => None,
        }
    }
}
