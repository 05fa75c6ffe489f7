//! Counts tests of a value that is multiplied, divided or shifted on each trip.

use phiscope_ir::Width;

use super::Method;
use super::attempt::{Attempt, Number, Verdict};
use super::comparison::{Order, Side};
use crate::algebra::{Chain, ChainOp, EXACT, Expr, Node, Operator};
use crate::evolution::Cause;
use crate::evolution::solver::Solver;
use crate::{Interval, Loop, Sign};

impl Solver<'_> {
    pub(super) fn count_geometric(
        &mut self,
        order: Order,
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        let [low, high] = [order.low, order.high]
            .map(|side| self.with_shift_as_chain(side.read(order.sign).expr, attempt.id));
        let mut trial = attempt.clone();
        let verdict = if self.algebra.is_invariant(high, attempt.id) {
            let last = self.algebra.offset(high, -i128::from(order.is_strict));
            self.count_rising(low, last, self.algebra.width(order.low.wrapped), &mut trial)
        } else {
            let least = self.algebra.offset(low, order.is_strict.into());
            let falling = self.with_shift_as_chain(order.high.wrapped, attempt.id);
            let falling = self.algebra.read(falling, order.sign);
            let Node::Extend(sign, chain) = *self.algebra.node(falling) else { return None };
            let chain = self
                .algebra
                .as_chain(chain, attempt.id)
                .filter(|_| self.algebra.is_invariant(least, attempt.id))?;
            self.count_falling(chain, sign, least, &mut trial)
        };
        verdict.inspect(|_| *attempt = trial)
    }

    /// `x != 0`
    pub(super) fn count_until_shifted_out(
        &mut self,
        sides: [Side; 2],
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        let (chain, zero) = match self
            .without_extension(sides)
            .map(|side| self.with_shift_as_chain(side, attempt.id))
        {
            [zero, chain] | [chain, zero] if self.algebra.as_const(zero) == Some(0) => {
                (self.algebra.as_chain(chain, attempt.id)?, zero)
            }
            _ => return None,
        };
        let (width, one) = (self.algebra.width(zero), self.algebra.constant(1, EXACT));
        match chain.op {
            ChainOp::Mul => {
                let twos = Some(self.algebra.as_const(chain.step)?.trailing_zeros())
                    .filter(|&twos| twos > 0)?;
                Some(Verdict::AtMost(
                    self.number(width.bits().div_ceil(twos).into(), width),
                    Cause::Uneven,
                ))
            }
            // It rounds towards zero, so its magnitude is divided too.
            ChainOp::SDiv if self.algebra.as_integer(chain.step) > Some(1) => {
                let start = self.algebra.abs(chain.start);
                self.count_falling(
                    Chain { start, op: ChainOp::UDiv, ..chain },
                    Sign::Unsigned,
                    one,
                    attempt,
                )
            }
            _ => self.count_falling(chain, Sign::Unsigned, one, attempt),
        }
    }

    /// `1 << i` as `{1,*,2}`, and `n >> i` as `{n,lshr,1}`. They part only after `i` has passed the
    /// width, and a test of such a shift is undefined.
    fn with_shift_as_chain(&mut self, e: Expr, id: Loop) -> Expr {
        self.algebra.rewrite(e, &mut |algebra, part| {
            let Node::Binary(op, whole, amount) = *algebra.node(part) else { return None };
            let (Chain { start, step, .. }, bits) =
                (algebra.as_affine(amount, id)?, algebra.width(part).bits());
            let by = algebra
                .as_const(step)
                .filter(|&by| by < bits.into() && bits > 2 && algebra.is_invariant(whole, id))?;
            let (chain_op, step) = match op {
                Operator::Shl => (ChainOp::Mul, algebra.constant(1 << by, algebra.width(part))),
                Operator::LShr => (ChainOp::LShr, step),
                Operator::AShr => (ChainOp::AShr, step),
                _ => return None,
            };
            let start = algebra.binary(op, whole, start);
            Some(algebra.chain(id, start, chain_op, step))
        })
    }

    /// The trips for which `rising ≤ last`.
    fn count_rising(
        &mut self,
        rising: Expr,
        last: Expr,
        width: Width,
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        let (chain, sign, room) = match *self.algebra.node(rising) {
            Node::Extend(sign, inner) => {
                (inner, sign, Some(Interval::of_type(self.algebra.width(inner), sign).high))
            }
            _ => (rising, Sign::Signed, None),
        };
        let chain = self.algebra.as_step(chain, attempt.id)?;
        let chain =
            self.algebra.as_chain(chain, attempt.id).filter(|chain| chain.op == ChainOp::Mul)?;
        let factor = self.algebra.as_integer(chain.step).filter(|&factor| factor > 1)?;
        let start = self.algebra.read(chain.start, sign);
        self.require(attempt, start, 1)?;
        if let Some(room) = room {
            let next = |&value: &i128| value.checked_mul(factor).filter(|&next| next <= room);
            let top = std::iter::successors(self.algebra.as_integer(start), next).last();
            let spare = self.algebra.taken_from(top.map_or(room / factor, |top| top - 1), last);
            self.require(attempt, spare, 0)?;
        }
        let span = self.span(last, start, attempt);
        Some(self.digits(span, factor, width, attempt))
    }

    /// The trips for which the chain, read with `sign`, is at least `least`.
    fn count_falling(
        &mut self,
        chain: Chain,
        sign: Sign,
        least: Expr,
        attempt: &mut Attempt,
    ) -> Option<Verdict> {
        let (width, by) = (self.algebra.width(chain.start), self.algebra.as_integer(chain.step)?);
        let (divisor, own_sign) = match chain.op {
            ChainOp::LShr | ChainOp::AShr if (1..width.bits().into()).contains(&by) => {
                (1 << by, Sign::signed_if(chain.op == ChainOp::AShr))
            }
            ChainOp::UDiv | ChainOp::SDiv if by > 1 => {
                (by, Sign::signed_if(chain.op == ChainOp::SDiv))
            }
            _ => return None,
        };
        self.require(attempt, least, 1)?;
        if own_sign != sign {
            let signed = self.integer(chain.start, Sign::Signed, attempt.scope);
            self.require(attempt, signed, 0)?;
        }
        let start = self.algebra.read(chain.start, sign);
        let span = self.span(start, least, attempt);
        Some(self.digits(span, divisor, width, attempt))
    }

    /// `⌊max(large, 0) / small⌋`
    fn span(&mut self, large: Expr, small: Expr, attempt: &Attempt) -> Expr {
        let natural = match self.proves_at_least(large, 0, attempt.scope) {
            true => large,
            // Written so that the maximum is of a value that fits its type.
            false => {
                let constant = self.algebra.constant_part(large).clamp(-1, 0);
                let shifted = self.algebra.offset(large, -constant);
                let raised = self.algebra.binary_with(Operator::SMax, shifted, -constant as u128);
                self.algebra.offset(raised, constant)
            }
        };
        self.algebra.binary(Operator::UDiv, natural, small)
    }

    /// The digits of `span` in `base`. Only a power of two has an expression for them.
    fn digits(&mut self, span: Expr, base: i128, width: Width, attempt: &Attempt) -> Verdict {
        if !(base as u128).is_power_of_two() {
            let most =
                self.algebra.range(span, Sign::Signed).high.min(width.unsigned_max() as i128);
            let mut digits = most.checked_ilog(base).map_or(0, |log| log + 1);
            while digits > 0 && self.proves_at_most(span, base.pow(digits - 1) - 1, attempt.scope) {
                digits -= 1;
            }
            let digits = self.number(digits.into(), width);
            return match self.algebra.as_const(span) {
                Some(_) => Verdict::Exactly(digits, Method::Simulated),
                None => Verdict::AtMost(digits, Cause::Uneven),
            };
        }
        let (shift, narrow) = (base.trailing_zeros(), self.algebra.trunc(span, width));
        let [wrapped, integer] = [narrow, span].map(|span| {
            let (zeros, width) = (self.algebra.ctlz(span), self.algebra.width(span));
            let bits = self.algebra.taken_from(width.bits().into(), zeros);
            self.algebra.binary_with(Operator::CeilDiv, bits, shift.into())
        });
        Verdict::Exactly(Number { wrapped, integer }, Method::Shifts { span, shift })
    }
}
