//! Picks the way to count one exit, and records what came of it.

use phiscope_ir::{Block, Predicate, Value, Width};

use super::comparison::{Comparison, Order, Side};
use super::{Count, Exit, Method, Outcome, Premises};
use crate::algebra::{EXACT, Expr, Node, Operator};
use crate::evolution::Cause;
use crate::evolution::prover::Scope;
use crate::evolution::simulate::Simulated;
use crate::evolution::solver::Solver;
use crate::guards::Test;
use crate::{Interval, Loop};

/// One try at counting one test.
#[derive(Clone)]
pub(super) struct Attempt {
    pub id: Loop,
    /// What is known on entering the loop.
    pub scope: Scope,
    pub is_sole_exit: bool,
    pub premises: Premises,
}

/// A number of back edges.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub wrapped: Expr,
    pub integer: Expr,
}

pub(super) enum Verdict {
    Exactly(Number, Method),
    AtMost(Number, Cause),
    Never,
    Unknown(Cause),
}

impl Solver<'_> {
    pub(in crate::evolution) fn count_exit(
        &mut self,
        id: Loop,
        exit: &mut Exit,
        is_sole_exit: bool,
    ) {
        let Some(test) = exit.test else { return };
        let (block, scope) = (self.f[exit.edge].from, self.scope(self.loops[id].header));
        let attempt = Attempt { id, scope, is_sole_exit, premises: Premises::default() };
        let (is_early, is_met) = (self.previewed.is_some(), self.is_on_every_trip(block, id));
        self.grounds.clear();
        // What hangs on the body waits until the sweep has been through it.
        if !is_early || is_met && self.is_foreseeable(test, block, id) {
            let comparison = self.comparison(test, block, &attempt);
            exit.compared =
                comparison.map(|it| (it.sides[0].wrapped, it.predicate, it.sides[1].wrapped));
            exit.outcome = match comparison {
                Some(comparison)
                    if !is_early && self.always_holds(comparison, self.scope(block)) =>
                {
                    Outcome::Never(std::mem::take(&mut self.grounds))
                }
                _ if !is_met => Outcome::Unknown(Cause::Skippable.at(test.source), None),
                Some(comparison) => self.count_comparison(comparison, test, exit, attempt.clone()),
                None => Outcome::Unknown(self.blame_test(test, id), None),
            };
        }
        if !is_early && exit.obstacle().is_some() {
            let mut attempt = attempt.clone();
            if let Some(verdict) = self.count_alternatives(test, block, &mut attempt) {
                exit.outcome = self.outcome(verdict, exit, test.source, attempt);
            }
        }
        if is_early && is_met && !exit.is_settled() {
            self.grounds.clear();
            let verdict = match self.simulate_test(test, id) {
                Some(Simulated::FailsAfter(trips)) => {
                    Verdict::Exactly(self.number(trips, Width::I32), Method::Simulated)
                }
                Some(Simulated::PassesForever) => Verdict::Never,
                None => return,
            };
            exit.outcome = self.outcome(verdict, exit, test.source, attempt);
        }
    }

    fn is_foreseeable(&mut self, test: Test, block: Block, id: Loop) -> bool {
        let mut operands = test.operands(self.f).into_iter();
        operands.all(|operand| {
            self.operand(operand, block).is_some_and(|e| self.algebra.unknowns(e, id).is_empty())
        })
    }

    fn count_comparison(
        &mut self,
        comparison: Comparison,
        test: Test,
        exit: &Exit,
        mut attempt: Attempt,
    ) -> Outcome {
        let id = attempt.id;
        let unknowns = comparison
            .sides
            .iter()
            .flat_map(|side| self.algebra.unknowns(side.wrapped, id))
            .collect::<Vec<Expr>>();
        let Some(obstacle) = self.blame_worst(&unknowns, id, test.source) else {
            let verdict = self.verdict(comparison, &mut attempt);
            return self.outcome(verdict, exit, test.source, attempt);
        };
        let mut assuming = attempt.clone();
        if let Some(steady) = self.with_steady_loads(comparison, &mut assuming) {
            let is_proved = assuming.premises.steady.iter().all(|steady| steady.writer.is_none());
            match self.verdict(steady, &mut assuming) {
                verdict @ (Verdict::Exactly(..) | Verdict::AtMost(..)) => {
                    return self.outcome(verdict, exit, test.source, assuming);
                }
                Verdict::Unknown(cause) if is_proved => {
                    return Outcome::Unknown(cause.at(test.source), None);
                }
                _ => {}
            }
        }
        self.grounds.clear();
        let bound = comparison.as_order().and_then(|order| self.relaxed_bound(order, &mut attempt));
        Outcome::Unknown(obstacle, bound.and_then(|bound| self.count(bound, exit, attempt)))
    }

    /// For a comparison whose sides are functions of the trips.
    pub(super) fn verdict(&mut self, comparison: Comparison, attempt: &mut Attempt) -> Verdict {
        let [a, b] = comparison.sides.map(|side| side.wrapped);
        if self.algebra.is_invariant(a, attempt.id) && self.algebra.is_invariant(b, attempt.id) {
            let opposite = Comparison { predicate: comparison.predicate.negated(), ..comparison };
            return match self.always_holds(opposite, attempt.scope) {
                true => Verdict::Exactly(self.number(0, self.algebra.width(a)), Method::AtOnce),
                false => Verdict::Unknown(Cause::Unchanging),
            };
        }
        match comparison.as_order() {
            Some(order) if self.is_inequality(order, attempt.id) => {
                self.count_until_equal(comparison.sides, attempt)
            }
            Some(order) => self.count_ordered(order, attempt),
            None if comparison.predicate == Predicate::Ne => {
                self.count_until_equal(comparison.sides, attempt)
            }
            None => self.count_while_equal(comparison.sides, attempt),
        }
    }

    /// Unsigned `i > 0` is `i != 0`, which a counter with long steps can jump over.
    fn is_inequality(&self, Order { low, high, sign, is_strict }: Order, id: Loop) -> bool {
        let (algebra, all) =
            (&self.algebra, Interval::of_type(self.algebra.width(low.wrapped), sign));
        let jumps_past = |counter: Side, limit: Side, end| {
            let step =
                algebra.as_affine(counter.wrapped, id).map(|chain| algebra.as_integer(chain.step));
            algebra.as_integer(limit.read(sign).expr) == Some(end)
                && !matches!(step, None | Some(Some(1 | -1)))
                && self.is_wrapping_chain(counter.read(sign).expr)
        };
        is_strict && (jumps_past(high, low, all.low) || jumps_past(low, high, all.high))
    }

    pub(super) fn number(&mut self, number: u128, width: Width) -> Number {
        Number {
            wrapped: self.algebra.constant(number, width),
            integer: self.algebra.constant(number, EXACT),
        }
    }

    fn outcome(&mut self, verdict: Verdict, exit: &Exit, test: Value, attempt: Attempt) -> Outcome {
        match verdict {
            Verdict::Exactly(number, method) => match self.count(number, exit, attempt) {
                Some(count) => Outcome::Leaves(count, method),
                None => Outcome::Unknown(Cause::Operation.at(test), None),
            },
            Verdict::AtMost(number, cause) => {
                Outcome::Unknown(cause.at(test), self.count(number, exit, attempt))
            }
            Verdict::Never => Outcome::Never(std::mem::take(&mut self.grounds)),
            Verdict::Unknown(cause) => Outcome::Unknown(cause.at(test), None),
        }
    }

    fn count(
        &mut self,
        Number { wrapped, integer }: Number,
        exit: &Exit,
        attempt: Attempt,
    ) -> Option<Count> {
        let mut premises = Premises::default();
        premises
            .absorb(Premises { grounds: std::mem::take(&mut self.grounds), ..attempt.premises });
        let extra = i128::from(exit.is_at_bottom);
        let trips = match *self.algebra.node(integer) {
            // max(n, 1) reads better than max(n − 1, 0) + 1.
            Node::Binary(Operator::SMax, a, b) => {
                let [a, b] = [a, b].map(|arm| self.algebra.offset(arm, extra));
                self.algebra.binary(Operator::SMax, a, b)
            }
            _ => self.algebra.offset(integer, extra),
        };
        (self.algebra.is_small(wrapped) && self.algebra.is_small(integer)).then_some(Count {
            wrapped,
            integer,
            trips,
            premises,
        })
    }
}
