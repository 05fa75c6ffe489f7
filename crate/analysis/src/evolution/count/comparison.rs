//! Reads one exit's test as a comparison of evolutions.

use phiscope_ir::{BinaryOp, Block, Intrinsic, Op, Predicate, Value, Width};

use super::attempt::Attempt;
use crate::algebra::{EXACT, Expr};
use crate::evolution::prover::Scope;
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

impl Solver<'_> {
    pub(super) fn blame_test(&mut self, test: Test, id: Loop) -> Obstacle {
        let operands = test.operands(self.f);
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

    pub(super) fn comparison(
        &mut self,
        test: Test,
        block: Block,
        attempt: &Attempt,
    ) -> Option<Comparison> {
        let (predicate, sides) = match test.claim {
            Claim::Compare(predicate, a, b) => {
                let sign = (!matches!(predicate, Predicate::Eq | Predicate::Ne))
                    .then(|| Sign::signed_if(predicate.is_signed()));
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
                        self.side(test.source, None, block, attempt)?,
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
                    [self.side(a, Some(sign), block, attempt)?, self.constant_side(limit, width)],
                )
            }
        };
        Some(Comparison { predicate, sides })
    }

    /// Only the reading with `sign` is worth a proof. A test for equality has none.
    fn side(
        &mut self,
        value: Value,
        sign: Option<Sign>,
        block: Block,
        attempt: &Attempt,
    ) -> Option<Side> {
        let wrapped =
            self.operand(value, block).filter(|&e| self.algebra.width(e).bits() <= MAX_BITS)?;
        let [signed, unsigned] = Sign::BOTH.map(|own| match sign {
            Some(sign) if sign == own => self.exact_in(value, own, block, attempt.scope),
            Some(_) => Some(Exact { expr: self.algebra.read(wrapped, own), flag: None }),
            None => self.promised(value, own, block),
        });
        let mut side = Side { wrapped, signed: signed?, unsigned: unsigned? };
        for form in side.forms() {
            let settled = self.settle(*form, block);
            *form = self.pinned(settled, attempt.scope);
        }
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
        for flag in sides.iter().filter_map(|side| side.read(sign).flag) {
            self.grounds.push(self.no_wrap(flag));
        }
    }

    pub(super) fn always_holds(&mut self, comparison: Comparison, scope: Scope) -> bool {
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
}
