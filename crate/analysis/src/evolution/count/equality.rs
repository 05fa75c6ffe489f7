//! Counts `a != b` and `a == b`.

use phiscope_ir::{Op, Predicate};

use super::attempt::{Attempt, Number, Verdict};
use super::comparison::{Order, Side};
use super::{Condition, Ground, Method};
use crate::Sign;
use crate::algebra::{Chain, EXACT, Expr, Node, Operator, odd_inverse};
use crate::evolution::Cause;
use crate::evolution::solver::Solver;

impl Solver<'_> {
    pub(super) fn count_while_equal(&mut self, sides: [Side; 2], attempt: &mut Attempt) -> Verdict {
        let Some(Chain { start, step, .. }) = self.moving_difference(sides, attempt) else {
            return Verdict::Unknown(Cause::Uneven);
        };
        let stride = self.algebra.read(step, Sign::Unsigned);
        if self.require(attempt, stride, 1).is_none() {
            return Verdict::Unknown(Cause::Unchanging);
        }
        let differs = self.algebra.binary_with(Operator::UMin, start, 1);
        let wrapped = self.algebra.taken_from(1, differs);
        Verdict::Exactly(
            Number { wrapped, integer: self.integer(wrapped, Sign::Unsigned, attempt.scope) },
            Method::Parts,
        )
    }

    pub(super) fn count_until_equal(
        &mut self,
        mut sides: [Side; 2],
        attempt: &mut Attempt,
    ) -> Verdict {
        if let Some(difference) = self.moving_difference(sides, attempt) {
            return self.count_to_zero(difference, sides, attempt);
        }
        self.count_until_shifted_out(sides, attempt).unwrap_or_else(|| {
            for [_, readings @ ..] in sides.iter_mut().map(Side::forms) {
                readings.into_iter().for_each(|form| *form = self.unwrapped(*form, attempt.scope));
            }
            let ordered = self
                .count_as_ordered(sides, attempt)
                .or_else(|| self.count_never_passing(sides, attempt));
            ordered.unwrap_or(Verdict::Unknown(Cause::Uneven))
        })
    }

    /// The wrapped sides, without an extension that both have.
    pub(super) fn without_extension(&mut self, [a, b]: [Side; 2]) -> [Expr; 2] {
        for (extended, other) in [(a.wrapped, b.wrapped), (b.wrapped, a.wrapped)] {
            if let Node::Extend(sign, inner) = *self.algebra.node(extended)
                && self.algebra.fits(other, self.algebra.width(inner), sign)
            {
                return [a, b]
                    .map(|side| self.algebra.trunc(side.wrapped, self.algebra.width(inner)));
            }
        }
        [a.wrapped, b.wrapped]
    }

    /// An affine chain that is zero exactly when the sides are equal.
    fn moving_difference(&mut self, sides: [Side; 2], attempt: &Attempt) -> Option<Chain> {
        let [a, b] = self.without_extension(sides);
        let mut difference = self.algebra.sub(a, b);
        if let Node::Extend(_, inner) = *self.algebra.node(difference) {
            difference = inner;
        }
        self.algebra.as_affine(difference, attempt.id)
    }

    /// The least `k` for which `start + k·step` wraps to zero.
    fn count_to_zero(
        &mut self,
        Chain { id, start, step, .. }: Chain,
        sides: [Side; 2],
        attempt: &mut Attempt,
    ) -> Verdict {
        let (width, scope) = (self.algebra.width(start), attempt.scope);
        let signed_step = self.integer(step, Sign::Signed, scope);
        let falls =
            self.algebra.is_subtraction(step) || self.proves_at_most(signed_step, -1, scope);
        let direction = if falls { -1 } else { 1 };
        let (distance, stride) =
            (self.algebra.scale(start, -direction), self.algebra.scale(step, direction));
        let meets = |distance, step, may_wrap| Method::Meets { distance, step, may_wrap };
        let pace = self.algebra.scale(signed_step, direction);
        let mut unwrapped_gap = None;
        for sign in Sign::BOTH {
            let difference = self.algebra.sum(
                EXACT,
                0,
                &[
                    (sides[1].read(sign).expr, direction as u128),
                    (sides[0].read(sign).expr, -direction as u128),
                ],
            );
            let Some(gap) = self
                .algebra
                .after_constant(difference, id, 0)
                .filter(|&gap| self.algebra.is_invariant(gap, id))
            else {
                continue;
            };
            let gap = self.unwrapped(gap, scope);
            // `i != n` on signed numbers takes n trips, and not n read as unsigned.
            if unwrapped_gap.is_some()
                && attempt.is_sole_exit
                && self.algebra.as_const(pace) == Some(1)
            {
                break;
            }
            if let Some(integer) = self
                .algebra
                .as_integer(pace)
                .and_then(|pace| self.algebra.divide_coefficients(gap, pace))
                && self.algebra.width(sides[0].wrapped) == width
                && self.proves_at_least(gap, 0, scope)
            {
                self.rely_on(sides, sign);
                let wrapped = self.algebra.trunc(integer, width);
                return Verdict::Exactly(Number { wrapped, integer }, meets(gap, pace, false));
            }
            let closing = self
                .algebra
                .as_affine(difference, id)
                .map(|chain| self.algebra.scale(chain.step, -1));
            let is_the_stride = |solver: &mut Self, pace| {
                solver.algebra.width(sides[0].wrapped) == width
                    && solver.proves_at_least(pace, 1, scope)
            };
            unwrapped_gap = unwrapped_gap.or_else(|| {
                closing.filter(|&pace| is_the_stride(self, pace)).map(|pace| (sign, gap, pace))
            });
        }
        // Without wrapping the sides meet head on, or never.
        if let Some((sign, gap, pace)) = unwrapped_gap.filter(|_| attempt.is_sole_exit)
            && (self.algebra.as_const(pace) == Some(1) || self.trips_always_end(id))
        {
            let remainder = self.algebra.binary(Operator::URem, gap, pace);
            if self.proves_at_most(gap, -1, scope) || self.algebra.as_const(remainder) > Some(0) {
                return Verdict::Unknown(Cause::Overflows);
            }
            self.rely_on(sides, sign);
            self.grounds.push(Ground::SoleExit);
            let wrapped = self.algebra.binary(Operator::UDiv, distance, stride);
            let quotient = self
                .algebra
                .as_integer(pace)
                .and_then(|pace| self.algebra.divide_coefficients(gap, pace));
            let integer =
                quotient.unwrap_or_else(|| self.algebra.binary(Operator::UDiv, gap, pace));
            return Verdict::Exactly(Number { wrapped, integer }, meets(gap, pace, false));
        }
        let Some((wrapped, may_wrap)) =
            self.steps_to_cover(distance, stride, unwrapped_gap.is_none(), attempt)
        else {
            return if self.algebra.as_const(stride).is_some() {
                Verdict::Never
            } else {
                Verdict::Unknown(Cause::Unchanging)
            };
        };
        let [integer, distance, stride] =
            [wrapped, distance, stride].map(|e| self.integer(e, Sign::Unsigned, scope));
        Verdict::Exactly(Number { wrapped, integer }, meets(distance, stride, may_wrap))
    }

    /// Solves `k·stride = distance` in wrapping arithmetic, and says whether the product may wrap.
    /// It is `None` where there can be no solution.
    fn steps_to_cover(
        &mut self,
        distance: Expr,
        stride: Expr,
        may_wrap: bool,
        attempt: &mut Attempt,
    ) -> Option<(Expr, bool)> {
        if self.is_unit(stride) {
            return Some((self.algebra.mul(distance, stride), false));
        }
        let Some(number) = self.algebra.as_const(stride) else {
            let unsigned = self.algebra.read(stride, Sign::Unsigned);
            self.require(attempt, unsigned, 1)?;
            self.require_multiple(distance, stride, attempt)?;
            return Some((self.algebra.binary(Operator::UDiv, distance, stride), false));
        };
        let (twos, odd) = (number.trailing_zeros(), number >> number.trailing_zeros());
        let is_even_enough = self.algebra.trailing_zeros(distance) >= twos;
        if !may_wrap && !is_even_enough {
            self.require_multiple(distance, stride, attempt)?;
            return Some((self.algebra.binary(Operator::UDiv, distance, stride), false));
        }
        let power = self.algebra.constant(1 << twos, self.algebra.width(stride));
        if !is_even_enough {
            self.require_multiple(distance, power, attempt)?;
            self.else_never(attempt);
        }
        // An odd number has an inverse, and a power of two only drops low bits.
        let scaled = self.algebra.scale(distance, odd_inverse(odd) as i128);
        Some((self.algebra.binary(Operator::UDiv, scaled, power), odd != 1))
    }

    fn require_multiple(&mut self, e: Expr, of: Expr, attempt: &mut Attempt) -> Option<()> {
        let left = self.algebra.binary(Operator::URem, e, of);
        let remainder = self.algebra.read(left, Sign::Unsigned);
        if !self.proves_at_most(remainder, 0, attempt.scope) {
            (!self.proves_at_least(remainder, 1, attempt.scope)).then_some(())?;
            let right = self.algebra.constant(0, self.algebra.width(e));
            attempt.premises.conditions.push(Condition {
                left,
                predicate: Predicate::Eq,
                right,
                sign: Sign::Unsigned,
                is_needed_to_end: false,
                natural: self.algebra.scale(remainder, -1),
            });
        }
        Some(())
    }

    /// Where one side is never above the other, they differ as long as it is below.
    fn count_never_passing(&mut self, sides: [Side; 2], attempt: &mut Attempt) -> Option<Verdict> {
        let order = orders(sides).find(|&order| {
            let gap =
                self.gap(order, order.low.read(order.sign).expr, order.high.read(order.sign).expr);
            self.proves_at_least(gap, 0, attempt.scope)
        })?;
        Some(self.count_ordered(order, attempt))
    }

    /// A narrow counter that moves by one meets a wider bound just when it stops being below it.
    fn count_as_ordered(&mut self, sides: [Side; 2], attempt: &mut Attempt) -> Option<Verdict> {
        let (order, gap) = orders(sides).find_map(|order| {
            let race = self.race(order, attempt);
            let gap = self.gap(order, race.low, race.high);
            let chain = self.algebra.as_affine(gap, attempt.id)?;
            (self.algebra.as_integer(chain.step) == Some(-1)).then_some((order, chain.start))
        })?;
        // An appeal to progress would be about the ordered test, which is another loop than this.
        let mut trial = Attempt { is_sole_exit: false, ..attempt.clone() };
        self.require(&mut trial, gap, 0)?;
        let verdict = self.supposing(&[gap], |solver| solver.count_ordered(order, &mut trial));
        matches!(verdict, Verdict::Exactly(..)).then(|| {
            attempt.premises = trial.premises;
            verdict
        })
    }

    /// Whether `step` is a choice between 1 and −1, as where a loop runs in either direction.
    fn is_unit(&self, step: Expr) -> bool {
        let width = self.algebra.width(step);
        let is_unit = |number: u128| width.signed(number).unsigned_abs() == 1;
        let (0, &[(term, by)]) = (self.algebra.terms(step).0, &self.algebra.terms(step).1[..])
        else {
            return false;
        };
        is_unit(by)
            && self.algebra.as_symbol(term).is_some_and(|choice| {
                match (self.f[choice].op, self.f.operands(choice)) {
                    (Op::Select, [_, arms @ ..]) | (Op::Phi(_), arms) => arms
                        .iter()
                        .all(|&arm| self.f.int(self.origins.of(arm)).is_some_and(is_unit)),
                    _ => false,
                }
            })
    }
}

/// `a < b` and `b < a`, with either sign.
fn orders([a, b]: [Side; 2]) -> impl Iterator<Item = Order> {
    let readings = Sign::BOTH.into_iter().flat_map(move |sign| [(a, b, sign), (b, a, sign)]);
    readings.map(|(low, high, sign)| Order { low, high, sign, is_strict: true })
}
