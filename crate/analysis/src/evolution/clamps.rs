//! Counters that stop at a limit, as in a loop that works through a buffer in chunks.
//!
//! ```text
//! while (left) { n = min(left, 2048); left -= n; }      left = max({left₀,+,−2048}, 0)
//! ```

use phiscope_ir::Value;

use super::prover::Scope;
use super::recurrence::Equation;
use super::solver::Solver;
use super::{Exact, Rule};
use crate::algebra::{ChainOp, EXACT, Expr, Node, Operator};
use crate::{Loop, Sign};

impl Solver<'_> {
    /// Solves `x ← max(x − step, limit)` and its mirror image over the integers.
    pub(super) fn solve_clamped(
        &mut self,
        phi: Value,
        id: Loop,
        sign: Sign,
    ) -> Option<(Exact, Rule)> {
        let Equation { x, start, update, flag } = self.equation(phi, id, sign)?;
        let (op, arms) = self.as_choice(update, id)?;
        let [moved, limit] = arms;
        let (moved, limit) =
            if self.algebra.is_invariant(limit, id) { (moved, limit) } else { (limit, moved) };
        let step = self.algebra.sub(moved, x);
        let direction = if op.is_max() { -1 } else { 1 };
        let (pace, room) = (self.algebra.scale(step, direction), self.algebra.sub(limit, start));
        let (room, scope) =
            (self.algebra.scale(room, direction), self.scope(self.loops[id].header));
        (self.algebra.is_invariant(limit, id)
            && self.algebra.is_invariant(step, id)
            && self.proves_at_least(pace, 0, scope))
        .then_some(())?;
        let starts_within = self.proves_at_least(room, 0, scope);
        let first = if starts_within { start } else { self.algebra.add(start, step) };
        let chain = self.algebra.chain(id, first, ChainOp::Add, step);
        let clamped = self.algebra.binary(op, chain, limit);
        let expr = if starts_within { clamped } else { self.algebra.peeled(id, start, clamped) };
        Some((Exact { expr, flag }, Rule::Clamps { step, limit }))
    }

    /// The integer `e` as the maximum or minimum of two: `a − min(b, c)` is `max(a − b, a − c)`.
    fn as_choice(&mut self, e: Expr, id: Loop) -> Option<(Operator, [Expr; 2])> {
        let (_, terms) = self.algebra.terms(e);
        let choices = terms.iter().filter_map(|&(term, by)| match *self.algebra.node(term) {
            Node::Binary(op @ (Operator::SMax | Operator::SMin), a, b)
                if !self.algebra.is_invariant(term, id) =>
            {
                Some((term, by, op, [a, b]))
            }
            _ => None,
        });
        let (term, by, op, arms) = choices.max_by_key(|&(term, ..)| self.algebra.size(term))?;
        let op = if op.is_max() == (by as i128 > 0) { Operator::SMax } else { Operator::SMin };
        Some((
            op,
            arms.map(|arm| {
                self.algebra.sum(EXACT, 0, &[(e, 1), (term, by.wrapping_neg()), (arm, by)])
            }),
        ))
    }

    /// An integer that equals `gap` wherever either is positive, without the clamps that it can do without.
    pub(super) fn unclamped(&mut self, gap: Expr, id: Loop, scope: Scope) -> Expr {
        if let Some((Operator::SMax, [a, b])) = self.as_choice(gap, id) {
            let kept = [(a, b), (b, a)]
                .into_iter()
                .find(|&(_, dropped)| self.proves_at_most(dropped, 0, scope));
            return kept.map_or(gap, |(kept, _)| self.unclamped(kept, id, scope));
        }
        let (_, terms) = self.algebra.terms(gap);
        let mut moving = terms.iter().filter(|&&(term, _)| !self.algebra.is_invariant(term, id));
        match moving
            .next()
            .filter(|_| moving.next().is_none())
            .map(|&(term, _)| (term, self.algebra.node(term)))
        {
            Some((term, &Node::Peeled { id: own, first, rest })) if own == id => {
                let [first, rest] =
                    [first, rest].map(|part| self.algebra.substitute(gap, term, part));
                let rest = self.unclamped(rest, id, scope);
                self.algebra.peeled(id, first, rest)
            }
            _ => gap,
        }
    }
}
