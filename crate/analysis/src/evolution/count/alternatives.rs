//! Counts an exit that is taken only once several tests all fail, as in `while (a || b)`.

use phiscope_ir::{Block, Width};

use super::Method;
use super::attempt::{Attempt, Number, Verdict};
use super::comparison::Comparison;
use crate::algebra::Expr;
use crate::evolution::solver::Solver;
use crate::guards::{Claim, Test};
use crate::{Loop, Sign};

const MAX_ALTERNATIVES: usize = 6;

impl Solver<'_> {
    pub(super) fn count_alternatives(
        &mut self,
        test: Test,
        block: Block,
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        attempt.is_sole_exit = false;
        let (mut numbers, mut wrapping) = (Vec::new(), Vec::new());
        for alternative in self.alternatives(test, block, attempt.id)? {
            let comparison = self.comparison(alternative, block, attempt)?;
            comparison
                .sides
                .iter()
                .all(|side| self.algebra.unknowns(side.wrapped, attempt.id).is_empty())
                .then_some(())?;
            let Verdict::Exactly(number, method) = self.verdict(comparison, attempt) else {
                return None;
            };
            numbers.push(number);
            let closes = matches!(method, Method::Closes { .. })
                && comparison.as_order().is_some()
                && self.has_plain_direction(comparison, attempt.id);
            wrapping.push(closes.then(|| self.counters_that_may_wrap(comparison)));
        }
        // A gap that has closed stays closed, unless a counter wraps while another test keeps the
        // loop going. That test's own proof rules this out if it watches the same counters.
        let stay_failed =
            wrapping.iter().all(|counters| counters.is_some() && *counters == wrapping[0]);
        (stay_failed || numbers.iter().all(|number| number.integer == numbers[0].integer))
            .then_some(())?;
        let integer = numbers
            .iter()
            .map(|number| number.integer)
            .reduce(|a, b| self.extreme(a, b, true, attempt.scope))?;
        let own = numbers.iter().map(|number| self.algebra.width(number.wrapped)).max();
        let mut narrowed = own.into_iter().chain(Width::new(64)).filter_map(|width| {
            let wrapped = self.algebra.trunc(integer, width);
            (self.algebra.fits(integer, width, Sign::Unsigned)
                && !self.algebra.has_exact_part(wrapped))
            .then_some(wrapped)
        });
        Some(Verdict::Exactly(
            Number { wrapped: narrowed.next().unwrap_or(integer), integer },
            Method::Latest,
        ))
    }

    /// The tests of which any one keeps a trip from leaving by `test`, if there are several.
    fn alternatives(&self, test: Test, mut block: Block, id: Loop) -> Option<Vec<Test>> {
        let mut leaving = match test.claim {
            Claim::Is(wanted) => self.guards.of_condition(test.source, !wanted, test.block),
            _ => [test.negated()?].into_iter().collect(),
        };
        for _ in 0..2 * MAX_ALTERNATIVES {
            if self.is_on_every_trip(block, id) {
                return (2..=MAX_ALTERNATIVES)
                    .contains(&leaving.len())
                    .then(|| leaving.iter().map(|test| test.negated()).collect())?;
            }
            let [edge] = self.f[block].preds[..] else { return None };
            leaving.insert_many(0, self.guards.of_edge(edge)?);
            block = self.f[edge].from;
        }
        None
    }

    /// A counter that may wrap, and whose step is not known, can be taken to rise or to fall.
    fn has_plain_direction(&self, comparison: Comparison, id: Loop) -> bool {
        let has_unknown_step = |part| {
            self.algebra
                .as_chain(part, id)
                .is_some_and(|chain| self.algebra.as_const(chain.step).is_none())
        };
        !self
            .counters_that_may_wrap(comparison)
            .into_iter()
            .any(|side| self.algebra.has_part(side, &has_unknown_step))
    }

    fn counters_that_may_wrap(&self, comparison: Comparison) -> Vec<Expr> {
        let sign = Sign::signed_if(comparison.predicate.is_signed());
        comparison
            .sides
            .iter()
            .map(|side| side.read(sign).expr)
            .filter(|&e| self.is_wrapping_chain(e))
            .collect()
    }
}
