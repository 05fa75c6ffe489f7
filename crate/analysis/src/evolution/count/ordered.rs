//! Counts `low < high` and its kin, where the gap between the sides closes at a steady pace.

use phiscope_ir::Width;

use super::attempt::{Attempt, Number, Verdict};
use super::comparison::Order;
use super::{Ground, Method};
use crate::algebra::{Chain, ChainOp, EXACT, Expr, Node, Operator};
use crate::evolution::Cause;
use crate::evolution::solver::Solver;
use crate::{Interval, Sign};

/// A counter that was taken not to wrap, turned so that it rises.
#[derive(Clone, Copy)]
pub(super) struct Watched {
    chain: Expr,
    /// Where it must stay.
    room: Interval,
}

/// The sides of an [`Order`] as integers.
pub(super) struct Race {
    pub low: Expr,
    pub high: Expr,
    pub watched: Vec<Watched>,
    /// Integers that are at least zero, as each side has a value of its type.
    pub known: [Expr; 2],
}

impl Solver<'_> {
    pub(super) fn count_ordered(&mut self, order: Order, attempt: &mut Attempt) -> Verdict {
        let order = self.as_overflow_check(order).unwrap_or(order);
        self.rely_on([order.low, order.high], order.sign);
        let race = self.race(order, attempt);
        let starts = [order.low, order.high]
            .map(|side| self.algebra.after_constant(side.wrapped, attempt.id, 0));
        match self.count_race(order, &race, starts[0].zip(starts[1]), attempt) {
            Verdict::Unknown(Cause::Uneven) => {
                self.count_geometric(order, attempt).unwrap_or_else(|| {
                    let bound = self.relaxed_bound(order, attempt);
                    bound.map_or(Verdict::Unknown(Cause::Uneven), |bound| {
                        Verdict::AtMost(bound, Cause::Uneven)
                    })
                })
            }
            Verdict::Exactly(number, _)
                if attempt.is_sole_exit && self.overflows_by(order, number.integer, attempt) =>
            {
                Verdict::Unknown(Cause::Overflows)
            }
            verdict => verdict,
        }
    }

    /// `x < x + 3` holds as long as the sum does not wrap.
    fn as_overflow_check(&mut self, order: Order) -> Option<Order> {
        let lead = self.algebra.sub(order.high.wrapped, order.low.wrapped);
        let (width, lead) =
            (self.algebra.width(lead), self.algebra.as_const(lead).filter(|&lead| lead != 0)?);
        [order.low, order.high]
            .iter()
            .find(|side| self.is_wrapping_chain(side.read(order.sign).expr))?;
        let high =
            self.constant_side(Interval::of_type(width, order.sign).high - lead as i128, width);
        Some(Order { high, is_strict: false, ..order })
    }

    /// Whether a side that promises not to wrap has surely done so after so many back edges.
    fn overflows_by(&mut self, order: Order, trips: Expr, attempt: &Attempt) -> bool {
        let all = Interval::of_type(self.algebra.width(order.low.wrapped), order.sign);
        self.algebra.as_const(trips).is_some()
            && [order.low, order.high].iter().any(|side| {
                let last = self.algebra.after(side.read(order.sign).expr, attempt.id, trips, trips);
                last.and_then(|last| self.algebra.as_integer(last))
                    .is_some_and(|last| !all.contains(Interval::point(last)))
            })
    }

    /// Reads the sides as if no counter wrapped. That is still to be shown.
    pub(super) fn race(&mut self, order: Order, attempt: &Attempt) -> Race {
        let mut watched = Vec::new();
        let low = self.idealised(order.low.read(order.sign).expr, 1, attempt, &mut watched);
        let high = self.idealised(order.high.read(order.sign).expr, -1, attempt, &mut watched);
        let all = Interval::of_type(self.algebra.width(order.low.wrapped), order.sign);
        let known = [self.algebra.offset(low, -all.low), self.algebra.taken_from(all.high, high)];
        Race { low, high, watched, known }
    }

    /// `direction` is the way that the side must move for the loop to end.
    fn idealised(
        &mut self,
        e: Expr,
        direction: i128,
        attempt: &Attempt,
        watched: &mut Vec<Watched>,
    ) -> Expr {
        let (constant, mut terms) = self.algebra.terms(e);
        for (term, by) in &mut terms {
            let Node::Extend(sign, inner) = *self.algebra.node(*term) else { continue };
            let Some(Chain { id, start, step, .. }) = self.algebra.as_affine(inner, attempt.id)
            else {
                continue;
            };
            let direction = match self.algebra.as_const(step) {
                _ if self.algebra.is_subtraction(step) => -1,
                Some(_) => 1,
                None => direction * (*by as i128).signum(),
            };
            let stride = match self.algebra.as_integer(step) {
                Some(step) => self.algebra.integer(step.abs(), EXACT),
                None => {
                    let stride = self.algebra.scale(step, direction);
                    self.integer(stride, sign, attempt.scope)
                }
            };
            let start = self.integer(start, sign, attempt.scope);
            let start = self.algebra.scale(start, direction);
            let chain = self.algebra.chain(id, start, ChainOp::Add, stride);
            watched.push(Watched {
                chain,
                room: Interval::of_type(self.algebra.width(inner), sign)
                    .times(Interval::point(direction)),
            });
            *term = self.algebra.scale(chain, direction);
        }
        self.algebra.sum(EXACT, constant, &terms)
    }

    /// `starts` are the wrapped sides on the first trip.
    pub(super) fn count_race(
        &mut self,
        order: Order,
        race: &Race,
        starts: Option<(Expr, Expr)>,
        attempt: &mut Attempt,
    ) -> Verdict {
        let (width, scope) = (self.algebra.width(order.low.wrapped), attempt.scope);
        let moving_gap = self.gap(order, race.low, race.high);
        let moving_gap = self.unclamped(moving_gap, attempt.id, scope);
        let gap = self
            .algebra
            .after_constant(moving_gap, attempt.id, 0)
            .filter(|&gap| self.algebra.is_invariant(gap, attempt.id));
        if gap.is_some_and(|gap| self.proves_at_most(gap, 0, scope)) {
            return Verdict::Exactly(self.number(0, width), Method::AtOnce);
        }
        let Some(Chain { start: gap, step, .. }) = self.algebra.as_affine(moving_gap, attempt.id)
        else {
            return Verdict::Unknown(if gap == Some(moving_gap) && race.watched.is_empty() {
                Cause::Unchanging
            } else {
                Cause::Uneven
            });
        };
        let mut pace = self.algebra.scale(step, -1);
        if self.proves_at_most(pace, 0, scope) {
            return self
                .count_until_wrap(race, gap, pace, starts.filter(|_| order.is_strict), attempt)
                .unwrap_or(Verdict::Unknown(Cause::Diverges));
        }
        if race.watched.is_empty()
            && !self.proves_at_least(pace, 1, scope)
            && self.may_assume_end(attempt)
        {
            // With any other pace it ends at once or never.
            self.grounds.push(Ground::MustProgress(None));
            pace = self.algebra.binary_with(Operator::SMax, pace, 1);
        }
        let outcome = self.require(attempt, pace, 1).and_then(|()| {
            let integer = self.trips_to_close(gap, pace, attempt);
            race.watched.iter().try_for_each(|&counter| {
                self.keep_in_room(counter, race, moving_gap, integer, attempt)
            })?;
            Some(Number {
                wrapped: self.wrapped_count(order, integer, pace, starts, attempt),
                integer,
            })
        });
        outcome.map_or(Verdict::Unknown(Cause::Wraps), |number| {
            Verdict::Exactly(number, Method::Closes { gap, pace })
        })
    }

    /// `⌈max(gap, 0) / pace⌉`
    fn trips_to_close(&mut self, gap: Expr, pace: Expr, attempt: &Attempt) -> Expr {
        let natural = |solver: &mut Self, e| match solver.proves_at_least(e, 0, attempt.scope) {
            true => e,
            false => solver.algebra.binary_with(Operator::SMax, e, 0),
        };
        if let Some(pace) = self.algebra.as_integer(pace)
            && let constant = self.algebra.constant_part(gap)
            && let variable = self.algebra.offset(gap, constant.wrapping_neg())
            && let Some(quotient) = self.algebra.divide_coefficients(variable, pace)
        {
            let quotient = self.algebra.offset(quotient, -(-constant).div_euclid(pace));
            return natural(self, quotient);
        }
        let gap = natural(self, gap);
        self.algebra.binary(Operator::CeilDiv, gap, pace)
    }

    /// Shows, or requires, that the counter does not wrap before the test fails.
    fn keep_in_room(
        &mut self,
        counter: Watched,
        race: &Race,
        gap: Expr,
        trips: Expr,
        attempt: &mut Attempt,
    ) -> Option<()> {
        let Chain { start, step, .. } = self.algebra.as_chain(counter.chain, attempt.id)?;
        self.require(attempt, step, 1)?;
        // By induction: on a trip that passes the test, with every counter in its room, there is room for a step.
        let mut known = vec![self.algebra.offset(gap, -1), self.algebra.offset(step, -1)];
        known.extend(race.known);
        for other in &race.watched {
            known.push(self.algebra.offset(other.chain, -other.room.low));
            known.push(self.algebra.taken_from(other.room.high, other.chain));
        }
        let (next, scope) = (self.algebra.add(counter.chain, step), attempt.scope);
        if self.supposing(&known, |solver| solver.proves_at_most(next, counter.room.high, scope)) {
            return Some(());
        }
        let goal = self.algebra.add(gap, counter.chain);
        let is_fixed = self.algebra.is_invariant(goal, attempt.id);
        let needed = if is_fixed {
            // The counter's last value in its room falls this far short of the end.
            let room = self.algebra.taken_from(counter.room.high, start);
            let short = self.algebra.binary(Operator::URem, room, step);
            self.algebra.add(goal, short)
        } else {
            self.algebra.after(counter.chain, attempt.id, trips, trips)?
        };
        let spare = self.algebra.taken_from(counter.room.high, needed);
        let is_first = attempt.premises.conditions.is_empty();
        self.require(attempt, spare, 0)?;
        // Such a counter comes round to the same values, so without the condition it never gets there.
        if is_first && is_fixed && self.algebra.as_const(step).is_some_and(u128::is_power_of_two) {
            self.else_never(attempt);
        }
        Some(())
    }

    /// `for (unsigned i = n - 1; i < n; i--)` ends when `i` wraps.
    fn count_until_wrap(
        &mut self,
        race: &Race,
        gap: Expr,
        pace: Expr,
        strict_starts: Option<(Expr, Expr)>,
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        let &[Watched { chain, room }] = &race.watched[..] else { return None };
        let Chain { start, step, .. } = self.algebra.as_chain(chain, attempt.id)?;
        (self.algebra.as_integer(pace) == Some(-1) && self.algebra.as_integer(step) == Some(1))
            .then_some(())?;
        let gap_after_wrap =
            self.algebra.sum(EXACT, room.low as u128, &[(gap, 1), (start, u128::MAX)]);
        self.proves_at_most(gap_after_wrap, 0, attempt.scope).then_some(())?;
        let mut integer = self.algebra.taken_from(room.high + 1, start);
        let wrapped = self.algebra.trunc(integer, Width::new(128 - room.spread().leading_zeros())?);
        // Where the sides start one apart, the test fails at once just when the count wraps to zero.
        let lead = strict_starts.map(|(low, high)| self.algebra.sub(high, low));
        let is_a_side = race.high == chain || race.low == self.algebra.scale(chain, -1);
        if is_a_side && lead == Some(self.algebra.constant(1, self.algebra.width(wrapped))) {
            integer = self.integer(wrapped, Sign::Unsigned, attempt.scope);
        } else {
            self.require(attempt, gap, 1)?;
        }
        let step = self.algebra.constant(1, EXACT);
        Some(Verdict::Exactly(
            Number { wrapped, integer },
            Method::Meets { distance: integer, step, may_wrap: false },
        ))
    }

    /// The count in the test's own width, or in a wider one where it may not fit.
    fn wrapped_count(
        &mut self,
        order: Order,
        integer: Expr,
        pace: Expr,
        starts: Option<(Expr, Expr)>,
        attempt: &Attempt,
    ) -> Expr {
        let (width, scope) = (self.algebra.width(order.low.wrapped), attempt.scope);
        let (before, most) = (self.grounds.len(), width.unsigned_max() as i128);
        let fits = starts.is_some() && order.is_strict || self.proves_at_most(integer, most, scope);
        let pace_fits = self.proves_at_most(pace, most, scope);
        self.grounds.truncate(before);
        let direct = self.algebra.trunc(integer, width);
        if fits && !self.algebra.has_exact_part(direct) {
            return direct;
        }
        let Some((mut low, mut high)) = starts else { return integer };
        let (all, mut sign) = (Interval::of_type(width, order.sign), order.sign);
        let can_lower = self.algebra.range(low, sign).low > all.low;
        if !pace_fits
            || !(order.is_strict || can_lower || self.algebra.range(high, sign).high < all.high)
        {
            let wider = Width::new((2 * width.bits()).max(8)).unwrap_or(EXACT);
            (low, high, sign) = (
                self.algebra.resize(low, sign, wider),
                self.algebra.resize(high, sign, wider),
                Sign::Signed,
            );
        }
        match order.is_strict {
            true => {}
            false if can_lower => low = self.algebra.offset(low, -1),
            false => high = self.algebra.offset(high, 1),
        }
        let is_clamped = self.algebra.has_part(integer, &|part| {
            matches!(self.algebra.node(part), Node::Binary(Operator::SMax, ..))
        });
        if is_clamped
            || self.algebra.as_const(pace) != Some(1)
                && !matches!(self.algebra.node(integer), Node::Binary(Operator::CeilDiv, ..))
        {
            high = self.algebra.binary(Operator::max(sign), high, low);
        }
        let (distance, pace) =
            (self.algebra.sub(high, low), self.algebra.trunc(pace, self.algebra.width(low)));
        self.algebra.binary(Operator::CeilDiv, distance, pace)
    }
}
