//! Phis that gather other values with one operation.

use phiscope_ir::{BinaryOp, FloatOp, FloatPredicate, Intrinsic, Op, Predicate, Value};
use rustc_hash::FxHashSet;

use super::choices::agreed;
use super::cycle;
use super::solver::Solver;
use crate::Loop;

/// Two expressions are compared this deep.
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Product,
    And,
    Or,
    Xor,
    Maximum,
    Minimum,
}

impl Solver<'_> {
    pub(super) fn fold(&self, phi: Value, id: Loop) -> Option<Fold> {
        self.extreme_so_far(phi, id).or_else(|| self.fold_of_cycle(phi, id))
    }

    /// `if (a[i] > m) m = a[i]`, as a branch or as a select.
    fn extreme_so_far(&self, phi: Value, id: Loop) -> Option<Fold> {
        use Predicate::{Uge, Ugt, Ule, Ult};
        let (f, update) = (self.f, agreed(&self.arrivals(phi, id, true), Some)?);
        let (condition, yes, no) = match (f[update].op, f.operands(update)) {
            (Op::Select, &[condition, yes, no]) => (condition, yes, no),
            (Op::Phi(_), _) => self.as_select(update, f[update].block.expand()?)?,
            _ => return None,
        };
        let [condition, yes, no] = [condition, yes, no].map(|value| self.origins.of(value));
        let is_greater = match f[condition].op {
            Op::Compare(predicate) if matches!(predicate.with_sign(false), Ugt | Uge) => true,
            Op::Compare(predicate) if matches!(predicate.with_sign(false), Ult | Ule) => false,
            Op::FloatCompare(outcomes) => {
                let is_greater = outcomes.contains(FloatPredicate::GREATER);
                (is_greater != outcomes.contains(FloatPredicate::LESS)).then_some(is_greater)?
            }
            _ => return None,
        };
        let [left, right] = [0, 1].map(|side| self.origins.of(f.operands(condition)[side]));
        let (tested, taken) =
            (if left == phi { right } else { left }, if yes == phi { no } else { yes });
        let is_apart = !cycle(f, self.loops, id, phi).contains(&taken);
        let is_choice = (left == phi) != (right == phi)
            && (yes == phi) != (no == phi)
            && is_apart
            && self.are_alike(tested, taken, id, MAX_DEPTH);
        is_choice.then_some(if is_greater == ((left == phi) == (yes == phi)) {
            Fold::Maximum
        } else {
            Fold::Minimum
        })
    }

    /// Whether two values of one trip are computed in the same way, from memory that stays as it is.
    fn are_alike(&self, a: Value, b: Value, id: Loop, depth: u32) -> bool {
        let (f, a, b) = (self.f, self.origins.of(a), self.origins.of(b));
        let is_repeatable = || match f[a].op {
            Op::Load => self.memory.writer(a, id).is_none(),
            op => matches!(op, Op::Int(_) | Op::Binary(_) | Op::Cast(_) | Op::Address),
        };
        let have_like_operands = || {
            f.operands(a).len() == f.operands(b).len()
                && f.operands(a)
                    .iter()
                    .zip(f.operands(b))
                    .all(|(&a, &b)| self.are_alike(a, b, id, depth - 1))
        };
        a == b
            || depth > 0
                && (f[a].op, f[a].ty) == (f[b].op, f[b].ty)
                && is_repeatable()
                && have_like_operands()
    }

    fn fold_of_cycle(&self, phi: Value, id: Loop) -> Option<Fold> {
        let (f, members) = (self.f, cycle(self.f, self.loops, id, phi));
        let on_cycle: FxHashSet<Value> = members.iter().copied().chain([phi]).collect();
        let passes_on = |value: Value| match f[value].op {
            Op::Phi(_) => {
                self.carrier(value) != Some(id)
                    && f.operands(value).iter().all(|arm| on_cycle.contains(arm))
            }
            Op::Select => {
                matches!(f.operands(value), [c, a, b] if !on_cycle.contains(c) && on_cycle.contains(a) && on_cycle.contains(b))
            }
            Op::Cast(_) => f[value].ty.width() >= f[phi].ty.width(),
            op => matches!(op, Op::Copy | Op::Set(_)),
        };
        let operations: Vec<Value> =
            members.iter().copied().filter(|&value| !passes_on(value)).collect();
        let gathers_data = |&value: &Value| {
            f.operands(value).iter().any(|&operand| {
                !on_cycle.contains(&operand) && f[self.origins.of(operand)].block.is_some()
            })
        };
        let fold = agreed(&operations, |value| {
            let mut carried = f
                .operands(value)
                .iter()
                .enumerate()
                .filter(|(_, operand)| on_cycle.contains(operand));
            let (place, _) = carried.next().filter(|_| carried.next().is_none())?;
            Some(match (f[value].op, place) {
                (Op::Binary(BinaryOp::Add) | Op::FloatArithmetic(FloatOp::Add), _) => Fold::Sum,
                (Op::Binary(BinaryOp::Sub) | Op::FloatArithmetic(FloatOp::Sub), 0) => Fold::Sum,
                (Op::Call, 3) if f.name_of(f.operands(value)[0]).starts_with("llvm.fmuladd.") => {
                    Fold::Sum
                }
                (Op::Binary(BinaryOp::Mul) | Op::FloatArithmetic(FloatOp::Mul), _) => Fold::Product,
                (Op::Binary(BinaryOp::And), _) => Fold::And,
                (Op::Binary(BinaryOp::Or), _) => Fold::Or,
                (Op::Binary(BinaryOp::Xor), _) => Fold::Xor,
                (Op::Intrinsic(Intrinsic::SMax | Intrinsic::UMax), _) => Fold::Maximum,
                (Op::Intrinsic(Intrinsic::SMin | Intrinsic::UMin), _) => Fold::Minimum,
                _ => return None,
            })
        });
        // A sum is the same with either sign and in more bits, but what is greatest is not.
        let has_one_order = agreed(&operations, |value| Some(f[value].op)).is_some()
            && members.iter().all(|&value| !matches!(f[value].op, Op::Cast(_)));
        let fold = fold.filter(|it| has_one_order || !matches!(it, Fold::Maximum | Fold::Minimum));
        // Nothing else in the loop may see a partial result, or the order would matter.
        let peeks = |&value: &Value| {
            !on_cycle.contains(&value)
                && !f.is_marker(value)
                && f.operands(value).iter().any(|operand| on_cycle.contains(operand))
        };
        let mut instructions =
            self.loops.blocks(id).iter().flat_map(|&block| &f[block].instructions);
        fold.filter(|_| operations.iter().any(gathers_data) && !instructions.any(peeks))
    }
}
