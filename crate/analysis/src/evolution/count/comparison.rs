//! Reads one exit's test as a comparison of evolutions, and picks the way to count it.

use phiscope_ir::{BinaryOp, Block, Intrinsic, Op, Predicate, Value, Width};

use super::{Count, Exit, Ground, Method, Outcome, Premises};
use crate::algebra::{EXACT, Expr};
use crate::evolution::prover::Scope;
use crate::evolution::simulate::Simulated;
use crate::evolution::solver::Solver;
use crate::evolution::{Cause, Exact, Obstacle};
use crate::guards::{Claim, Test};
use crate::{Interval, Loop, Sign};

/// Differences of wider numbers could wrap even at [`EXACT`].
const MAX_BITS: u32 = 120;

#[derive(Clone, Copy)]
pub(super) struct Side {
    pub wrapped: Expr,
    signed: Exact,
    unsigned: Exact,
}

impl Side {
    pub fn read(&self, sign: Sign) -> Exact {
        if sign == Sign::Signed { self.signed } else { self.unsigned }
    }

    pub fn forms(&mut self) -> [&mut Expr; 3] {
        [&mut self.wrapped, &mut self.signed.expr, &mut self.unsigned.expr]
    }
}

/// The loop goes on while it holds.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub predicate: Predicate,
    pub sides: [Side; 2],
}

/// `low < high` or `low ≤ high`.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub low: Side,
    pub high: Side,
    pub sign: Sign,
    pub is_strict: bool,
}

impl Comparison {
    pub fn as_order(self) -> Option<Order> {
        use Predicate::*;
        let (low, high) = match (self.predicate, self.sides) {
            (Eq | Ne, _) => return None,
            (Slt | Sle | Ult | Ule, [low, high]) | (Sgt | Sge | Ugt | Uge, [high, low]) => {
                (low, high)
            }
        };
        let is_strict = matches!(self.predicate, Slt | Ult | Sgt | Ugt);
        Some(Order { low, high, sign: Sign::signed_if(self.predicate.is_signed()), is_strict })
    }
}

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
    pub(super) fn count_exit(&mut self, id: Loop, exit: &mut Exit, is_sole_exit: bool) {
        let Some(test) = exit.test else { return };
        let (block, scope) = (self.f[exit.edge].from, self.scope(self.loops[id].header));
        let attempt = Attempt { id, scope, is_sole_exit, premises: Premises::default() };
        self.grounds.clear();
        let comparison = self.comparison(test, block, &attempt);
        exit.compared =
            comparison.map(|it| (it.sides[0].wrapped, it.predicate, it.sides[1].wrapped));
        let here = self.scope(block);
        exit.outcome = match comparison {
            Some(comparison) if self.always_holds(comparison, here) => {
                Outcome::Never(std::mem::take(&mut self.grounds))
            }
            _ if !self.is_on_every_trip(block, id) => {
                Outcome::Unknown(Cause::Skippable.at(test.source), None)
            }
            Some(comparison) => self.count_comparison(comparison, test, exit, attempt.clone()),
            None => Outcome::Unknown(self.blame_test(test, id), None),
        };
        if !exit.is_settled() && self.previewed.is_some() && self.is_on_every_trip(block, id) {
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

    fn blame_test(&mut self, test: Test, id: Loop) -> Obstacle {
        let operands = match test.claim {
            Claim::Compare(_, a, b) => vec![a, b],
            Claim::Fits(call) => self.f.operands(call).to_vec(),
            Claim::Is(_) => vec![test.source],
        };
        let causes =
            operands.into_iter().map(|operand| self.origins.of(operand)).find_map(|operand| {
                match self.f[operand].op {
                    Op::Undef => Some(Cause::Undefined.at(test.source)),
                    Op::Unread => Some(Cause::Unread.at(operand)),
                    _ if self.f[operand].ty.width().is_none_or(|width| width.bits() > MAX_BITS) => {
                        Some(Cause::TooWide.at(test.source))
                    }
                    _ => self
                        .operand(operand, self.loops[id].header)
                        .and_then(|e| self.blame(e, id, test.source)),
                }
            });
        causes.unwrap_or(Cause::Operation.at(test.source))
    }

    fn comparison(&mut self, test: Test, block: Block, attempt: &Attempt) -> Option<Comparison> {
        let (predicate, sides) = match test.claim {
            Claim::Compare(predicate, a, b) => {
                let sign = Sign::signed_if(predicate.is_signed());
                (
                    predicate,
                    [self.side(a, sign, block, attempt)?, self.side(b, sign, block, attempt)?],
                )
            }
            Claim::Is(wanted) => {
                let predicate = if wanted { Predicate::Ne } else { Predicate::Eq };
                (
                    predicate,
                    [
                        self.side(test.source, Sign::Unsigned, block, attempt)?,
                        self.constant_side(0, Width::BOOL),
                    ],
                )
            }
            Claim::Fits(call) => {
                let (Op::Intrinsic(Intrinsic::Checked { op, signed }), &[a, b]) =
                    (self.f[call].op, self.f.operands(call))
                else {
                    return None;
                };
                let (sign, width) = (
                    Sign::signed_if(signed),
                    self.f[a].ty.width().filter(|width| width.bits() <= MAX_BITS)?,
                );
                let (all, amount) = (
                    Interval::of_type(width, sign),
                    sign.read(self.f.int(self.origins.of(b))?, width),
                );
                let (predicate, limit) = match (op, amount) {
                    (BinaryOp::Add, 0..) => (Predicate::Sle, all.high - amount),
                    (BinaryOp::Add, _) => (Predicate::Sge, all.low - amount),
                    (BinaryOp::Sub, 0..) => (Predicate::Sge, all.low + amount),
                    (BinaryOp::Sub, _) => (Predicate::Sle, all.high + amount),
                    _ => return None,
                };
                (
                    predicate.with_sign(signed),
                    [self.side(a, sign, block, attempt)?, self.constant_side(limit, width)],
                )
            }
        };
        Some(Comparison { predicate, sides })
    }

    /// Only the grounds of the reading with `sign` are kept.
    fn side(&mut self, value: Value, sign: Sign, block: Block, attempt: &Attempt) -> Option<Side> {
        let wrapped =
            self.operand(value, block).filter(|&e| self.algebra.width(e).bits() <= MAX_BITS)?;
        let [signed, unsigned] = Sign::BOTH.map(|own| {
            let before = self.grounds.len();
            let exact = self.exact_in(value, own, block, attempt.scope);
            if own != sign {
                self.grounds.truncate(before);
            }
            exact
        });
        let mut side =
            Side { wrapped: self.settle(wrapped, block), signed: signed?, unsigned: unsigned? };
        side.forms().into_iter().for_each(|form| *form = self.pinned(*form, attempt.scope));
        Some(side)
    }

    pub(super) fn constant_side(&mut self, number: i128, width: Width) -> Side {
        let wrapped = self.algebra.integer(number, width);
        let [signed, unsigned] =
            Sign::BOTH.map(|sign| Exact { expr: self.algebra.read(wrapped, sign), flag: None });
        Side { wrapped, signed, unsigned }
    }

    /// The integer that is positive exactly when `order` holds.
    pub(super) fn gap(&mut self, order: Order, low: Expr, high: Expr) -> Expr {
        self.algebra.sum(EXACT, (!order.is_strict).into(), &[(high, 1), (low, u128::MAX)])
    }

    pub(super) fn rely_on(&mut self, sides: [Side; 2], sign: Sign) {
        self.grounds
            .extend(sides.iter().filter_map(|side| side.read(sign).flag).map(Ground::NoWrap));
    }

    fn always_holds(&mut self, comparison: Comparison, scope: Scope) -> bool {
        let [a, b] = comparison.sides;
        let sign = match comparison.as_order() {
            Some(order @ Order { low, high, sign, .. }) => {
                let gap = self.gap(order, low.read(sign).expr, high.read(sign).expr);
                self.proves_at_least(gap, 1, scope).then_some(sign)
            }
            None if comparison.predicate == Predicate::Eq => return a.wrapped == b.wrapped,
            None => Sign::BOTH.into_iter().find(|&sign| {
                let difference = self.algebra.sub(a.read(sign).expr, b.read(sign).expr);
                self.proves_nonzero(difference, scope)
            }),
        };
        sign.map(|sign| self.rely_on(comparison.sides, sign)).is_some()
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
    fn verdict(&mut self, comparison: Comparison, attempt: &mut Attempt) -> Verdict {
        let [a, b] = comparison.sides.map(|side| side.wrapped);
        if self.algebra.is_invariant(a, attempt.id) && self.algebra.is_invariant(b, attempt.id) {
            let opposite = Comparison { predicate: comparison.predicate.negated(), ..comparison };
            return match self.always_holds(opposite, attempt.scope) {
                true => Verdict::Exactly(self.number(0, self.algebra.width(a)), Method::AtOnce),
                false => Verdict::Unknown(Cause::Unchanging),
            };
        }
        match comparison.as_order() {
            Some(order) => self.count_ordered(order, attempt),
            None if comparison.predicate == Predicate::Ne => {
                self.count_until_equal(comparison.sides, attempt)
            }
            None => self.count_while_equal(comparison.sides, attempt),
        }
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
        let trips = self.algebra.offset(integer, exit.is_at_bottom.into());
        (self.algebra.is_small(wrapped) && self.algebra.is_small(integer)).then_some(Count {
            wrapped,
            integer,
            trips,
            premises,
        })
    }
}
