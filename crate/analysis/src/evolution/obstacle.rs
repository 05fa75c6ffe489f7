//! Why something is unknown, and the instruction that is in the way.

use phiscope_ir::{Flags, Op, Type, Value};

use super::solver::Solver;
use crate::Loop;
use crate::algebra::Expr;
use crate::memory::Writer;

/// Blame is passed from an operation to its operands this many times at most.
const MAX_PASSES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub cause: Cause,
    pub at: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It uses a value that nothing has set.
    Undefined,
    Unread,
    /// A load, from an address that changes.
    ReadsData,
    /// A load from one address, with the instruction that changes or may change what is there.
    Reloads(Option<Writer>),
    Volatile,
    CallResult,
    Float,
    /// A phi or a select whose arms differ.
    Branches,
    /// It is left by an inner loop whose net effect is unknown.
    InnerLoop,
    /// A phi of this loop that has no closed form.
    Unsolved,
    /// An operation that the algebra does not have.
    Operation,
    /// A phi whose entries bring different values.
    StartsDiffer,
    /// A phi whose back edges bring different values.
    UpdatesDiffer,
    /// A phi whose update is known, but is not of a kind that has a chain.
    NoChain,
    /// An exit that not every trip comes to.
    Skippable,
    /// A call that may leave the loop by unwinding.
    Throws,
    /// An exit whose condition is not a row of comparisons that must all hold.
    Condition,
    /// A test that gives the same answer on every trip.
    Unchanging,
    /// A test whose sides move apart.
    Diverges,
    /// A test whose sides do not move at a steady pace.
    Uneven,
    /// A test of a counter that can wrap before it gets there.
    Wraps,
    /// A test whose condition contradicts that of an earlier one.
    Conflicting,
    /// A test that cannot fail before its counter overflows, which is undefined.
    Overflows,
    TooWide,
}

impl Cause {
    pub(super) fn at(self, at: Value) -> Obstacle {
        Obstacle { cause: self, at }
    }
}

impl Solver<'_> {
    /// The first part of `e` that is not a function of the loop's trips. `user` is what needs it.
    pub(super) fn blame(&mut self, e: Expr, id: Loop, user: Value) -> Option<Obstacle> {
        let mut unknowns = self.algebra.unknowns(e, id);
        unknowns.retain(|unknown| self.algebra.as_symbol(*unknown) != Some(user));
        self.blame_worst(&unknowns, id, user)
    }

    /// A load that might be steady is blamed last.
    pub(super) fn blame_worst(
        &mut self,
        unknowns: &[Expr],
        id: Loop,
        user: Value,
    ) -> Option<Obstacle> {
        let mut mildest = None;
        for &unknown in unknowns.iter().take(MAX_PASSES) {
            let obstacle = self
                .algebra
                .as_symbol(unknown)
                .map_or(Cause::InnerLoop.at(user), |value| self.blame_value(value, id));
            match obstacle.cause {
                Cause::Reloads(None) => mildest = mildest.or(Some(obstacle)),
                Cause::Reloads(Some(Writer::Possible(_))) => mildest = Some(obstacle),
                _ => return Some(obstacle),
            }
        }
        mildest
    }

    /// Why `value`, which is in the loop, is only a symbol there.
    pub(super) fn blame_value(&mut self, mut value: Value, id: Loop) -> Obstacle {
        let (f, header) = (self.f, self.loops[id].header);
        for _ in 0..MAX_PASSES {
            let operands = f.operands(value).iter().map(|&operand| self.origins.of(operand));
            let cause = match f[value].op {
                Op::Unread => Cause::Unread,
                Op::Load if f[value].flags.intersects(Flags::VOLATILE | Flags::ATOMIC) => {
                    Cause::Volatile
                }
                Op::Load if self.has_fixed_address(value, id) => {
                    Cause::Reloads(self.memory.writer(value, id))
                }
                Op::Load => Cause::ReadsData,
                Op::Call => Cause::CallResult,
                _ if self.carrier(value) == Some(id) => Cause::Unsolved,
                _ if f[value].block.expand().and_then(|block| self.loops.innermost(block))
                    != Some(id) =>
                {
                    Cause::InnerLoop
                }
                _ if operands.clone().any(|operand| f[operand].op == Op::Undef) => Cause::Undefined,
                _ if operands
                    .clone()
                    .any(|operand| matches!(f[operand].ty, Type::Float | Type::Double)) =>
                {
                    Cause::Float
                }
                Op::Phi(_) | Op::Select if self.arms(value).is_none_or(|arms| arms.len() > 1) => {
                    Cause::Branches
                }
                _ => {
                    let mut unknowns = Vec::new();
                    for operand in operands {
                        match self.operand(operand, header) {
                            Some(e) => unknowns.extend(
                                self.algebra
                                    .unknowns(e, id)
                                    .iter()
                                    .filter_map(|&unknown| self.algebra.as_symbol(unknown)),
                            ),
                            None => unknowns
                                .extend(Some(operand).filter(|&whole| f[whole].op == Op::Call)),
                        }
                    }
                    // A phi may be unsolved only because this operation is in its way.
                    let Some(deeper) =
                        unknowns.into_iter().find(|&deeper| self.carrier(deeper) != Some(id))
                    else {
                        break;
                    };
                    value = deeper;
                    continue;
                }
            };
            return cause.at(value);
        }
        Cause::Operation.at(value)
    }
}
