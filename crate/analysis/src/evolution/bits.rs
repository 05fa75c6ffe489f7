//! Bitwise operations that are arithmetic in disguise, and what is known of the others.

use phiscope_ir::{BinaryOp, Flags, Intrinsic, Op, Value, Width};

use super::solver::Solver;
use crate::algebra::{Expr, Operator};
use crate::{Interval, Sign};

impl Solver<'_> {
    pub(super) fn bitwise(&mut self, op: BinaryOp, a: Expr, b: Expr, flags: Flags) -> Option<Expr> {
        let (a, b) = if self.algebra.as_const(a).is_some() { (b, a) } else { (a, b) };
        let (width, mask) = (self.algebra.width(a), self.algebra.as_const(b));
        if let Some((a, b)) = self.algebra.as_const(a).zip(mask) {
            return Some(self.algebra.constant(op.apply(a, b, width)?, width));
        }
        if op != BinaryOp::And && (flags.contains(Flags::DISJOINT) || self.share_no_bit(a, b)) {
            return Some(self.algebra.add(a, b));
        }
        match (op, mask) {
            (BinaryOp::And, Some(mask)) => self.masked(a, mask),
            (BinaryOp::And, _) if width == Width::BOOL => {
                Some(self.algebra.binary(Operator::UMin, a, b))
            }
            (BinaryOp::Or, _) if width == Width::BOOL => {
                Some(self.algebra.binary(Operator::UMax, a, b))
            }
            (BinaryOp::Xor, _) if width == Width::BOOL || mask == Some(1 << (width.bits() - 1)) => {
                Some(self.algebra.add(a, b))
            }
            (BinaryOp::Xor, Some(mask)) if self.possible_bits(a) & !mask == 0 => {
                Some(self.algebra.sub(b, a))
            }
            _ => None,
        }
    }

    pub(super) fn share_no_bit(&self, a: Expr, b: Expr) -> bool {
        self.possible_bits(a) & self.possible_bits(b) == 0
    }

    fn possible_bits(&self, e: Expr) -> u128 {
        let up_to_top = match self.algebra.range(e, Sign::Unsigned) {
            Interval { low: 0.., high } => u128::MAX.unbounded_shr(high.leading_zeros()),
            _ => u128::MAX,
        };
        let by_shape = up_to_top & u128::MAX.unbounded_shl(self.algebra.trailing_zeros(e));
        self.algebra.as_const(e).unwrap_or(by_shape)
    }

    /// A mask of adjacent bits is a division, a remainder and a product.
    fn masked(&mut self, e: Expr, mask: u128) -> Option<Expr> {
        let (width, possible) = (self.algebra.width(e), self.possible_bits(e));
        if possible & mask == 0 || possible & !mask == 0 {
            return Some(if possible & mask == 0 { self.algebra.constant(0, width) } else { e });
        }
        let top = 128 - mask.leading_zeros();
        let run = mask | (!possible & (u128::MAX >> (128 - top)));
        let bottom = top - (run << (128 - top)).leading_ones();
        if mask.trailing_zeros() < bottom {
            return None;
        }
        let shifted = self.algebra.binary_with(Operator::LShr, e, bottom.into());
        let kept = self.algebra.trunc(shifted, Width::new(top - bottom)?);
        let kept = self.algebra.resize(kept, Sign::Unsigned, width);
        Some(self.algebra.scale(kept, 1 << bottom))
    }

    /// The range and the trailing zeros of a value that has no expression but its symbol.
    pub(super) fn outline(&self, value: Value, width: Width) -> Option<(Interval, u32)> {
        let known = |operand: &Value| self.exprs[self.origins.of(*operand)].expand();
        let bits = |operand| known(operand).map(|e| self.possible_bits(e));
        let within = |bits: u128| {
            Some((Interval::new(0, bits.try_into().ok()?), bits.trailing_zeros().min(width.bits())))
        };
        match (self.f[value].op, self.f.operands(value)) {
            (Op::Binary(BinaryOp::And), [a, b]) => within(bits(a)? & bits(b)?),
            (Op::Binary(BinaryOp::Or | BinaryOp::Xor), [a, b]) => within(bits(a)? | bits(b)?),
            (Op::Intrinsic(Intrinsic::Cttz | Intrinsic::Ctpop), _) => {
                Some((Interval::new(0, width.bits().into()), 0))
            }
            (Op::Select, [_, arms @ ..]) | (Op::Phi(_), arms) if self.carrier(value).is_none() => {
                let mut arms = arms.iter().map(|arm| {
                    known(arm).map(|e| {
                        (self.algebra.range(e, Sign::Signed), self.algebra.trailing_zeros(e))
                    })
                });
                let first = arms.next()??;
                arms.try_fold(first, |(range, zeros), arm| {
                    arm.map(|arm| (range.hull(arm.0), zeros.min(arm.1)))
                })
            }
            _ => None,
        }
    }
}
