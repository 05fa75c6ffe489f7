//! Bounds a test whose sides are not known exactly, by the slowest that they can approach.

use super::attempt::{Attempt, Number, Verdict};
use super::comparison::Order;
use crate::algebra::{ChainOp, EXACT, Expr, Node};
use crate::evolution::cycle;
use crate::evolution::prover::{Linear, least_multiple};
use crate::evolution::solver::Solver;
use crate::{Interval, Loop, Sign};

impl Solver<'_> {
    pub(super) fn relaxed_bound(&mut self, order: Order, attempt: &mut Attempt) -> Option<Number> {
        self.rely_on([order.low, order.high], order.sign);
        let mut race = self.race(order, attempt);
        race.low = self.affine_below(race.low, attempt)?;
        let negated = self.algebra.scale(race.high, -1);
        race.high = self.affine_below(negated, attempt).map(|it| self.algebra.scale(it, -1))?;
        let width = self.algebra.width(order.low.wrapped);
        let [low_start, high_start] = [race.low, race.high].map(|side| {
            let start = self.algebra.after_constant(side, attempt.id, 0)?;
            let fits =
                self.proves_within(start, Interval::of_type(width, order.sign), attempt.scope);
            fits.then(|| self.algebra.trunc(start, width))
        });
        // Only a gap that closes says anything of the real one, which is smaller.
        let gap = self.gap(order, race.low, race.high);
        let step = self.algebra.as_affine(gap, attempt.id)?.step;
        self.proves_at_most(step, -1, attempt.scope).then_some(())?;

        attempt.is_sole_exit = false;
        match self.count_race(order, &race, low_start.zip(high_start), attempt) {
            Verdict::Exactly(number, _) => Some(number),
            _ => None,
        }
    }

    /// An integer that moves at a steady pace, and is never above `e`.
    fn affine_below(&mut self, e: Expr, attempt: &Attempt) -> Option<Expr> {
        let linear = Linear::of(e, &mut self.algebra)?;
        let mut below = self.algebra.integer(linear.constant, EXACT);
        for (unknown, by) in linear.terms {
            let part = match self.affine_bound(unknown, by > 0, attempt) {
                Some(bound) => self.algebra.scale(bound, by),
                None => self.algebra.integer(least_multiple(unknown, by, &self.algebra)?, EXACT),
            };
            below = self.algebra.add(below, part);
        }
        Some(below)
    }

    fn affine_bound(&mut self, e: Expr, is_lower: bool, attempt: &Attempt) -> Option<Expr> {
        let id = attempt.id;
        if self.algebra.is_invariant(e, id) || self.algebra.as_affine(e, id).is_some() {
            return Some(e);
        }
        if let Some(coefficients) = self.algebra.coefficients(e, id) {
            let only_helps = |higher: &Expr| {
                self.algebra
                    .as_integer(*higher)
                    .is_some_and(|higher| higher == 0 || (higher > 0) == is_lower)
            };
            return coefficients[2..]
                .iter()
                .all(only_helps)
                .then(|| self.algebra.chain(id, coefficients[0], ChainOp::Add, coefficients[1]));
        }
        let Node::Extend(sign, symbol) = *self.algebra.node(e) else { return None };
        self.slowest(symbol, sign, is_lower, id)
    }

    /// A monotonic phi, had it always taken its least or its greatest step.
    fn slowest(&mut self, symbol: Expr, sign: Sign, is_lower: bool, id: Loop) -> Option<Expr> {
        let phi = self.algebra.as_symbol(symbol)?;
        let recurrence = self.recurrences.get(&phi).filter(|recurrence| recurrence.id == id)?;
        let growth = recurrence.growth.filter(|growth| growth.sign == Some(sign))?;
        let (start, step) = (recurrence.start?, if is_lower { growth.least } else { growth.most }?);
        if !self.hints.flags.is_empty() {
            let mut steps = cycle(self.f, self.loops, id, phi);
            steps.retain(|step| self.hints.flags.contains_key(step));
            steps.into_iter().rev().for_each(|step| self.grounds.push(self.no_wrap(step)));
        }
        let (start, step) = (self.algebra.read(start, sign), self.algebra.integer(step, EXACT));
        Some(self.algebra.chain(id, start, ChainOp::Add, step))
    }
}
