//! What a count needs, and what it rests on.

use phiscope_ir::{Predicate, Value, Width};

use super::Exit;
use super::attempt::Attempt;
use crate::algebra::{EXACT, Expr, Node, Terms};
use crate::evolution::prover::Scope;
use crate::evolution::solver::Solver;
use crate::evolution::{Cause, Obstacle};
use crate::{Interval, Range, Sign};

/// A condition is held against this many earlier ones.
const MAX_KNOWN: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// The count holds if these do on entry.
    pub conditions: Vec<Condition>,
    /// The count holds if each of these loads yields the same on every trip.
    pub steady: Vec<Steady>,
    /// Facts about the program, which need no checking.
    pub grounds: Vec<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    pub left: Expr,
    pub predicate: Predicate,
    pub right: Expr,
    /// How its sides are best read.
    pub sign: Sign,
    /// Where it fails, the loop never ends.
    pub is_needed_to_end: bool,
    /// An integer that is at least zero exactly when it holds.
    pub(super) natural: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steady {
    /// A load, or an operation that the algebra lacks.
    pub load: Value,
    /// An instruction that may change it. Without one, it is proved steady.
    pub writer: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// This instruction promises not to wrap.
    NoWrap(Value),
    /// This test, or assumption, has come out one way before.
    Guard(Value),
    /// This value stays in this range.
    Within(Value, Range),
    /// This operation cannot wrap, as its operands have these ranges.
    Fits(Value, [Range; 2]),
    /// The loop has no side effects, so the language lets us assume that it ends.
    /// It would not unless the condition held.
    MustProgress(Option<Condition>),
    /// Nothing else ends the loop, so to miss this exit would be to overflow.
    SoleExit,
}

impl Premises {
    pub fn always_hold(&self) -> bool {
        self.conditions.is_empty() && self.steady.is_empty()
    }

    /// Whether the count holds without an appeal to undefined behaviour that is still to come.
    pub fn is_past_fact(&self) -> bool {
        self.always_hold()
            && !self
                .grounds
                .iter()
                .any(|ground| matches!(ground, Ground::MustProgress(_) | Ground::SoleExit))
    }

    fn naturals(&self) -> Vec<Expr> {
        self.conditions.iter().map(|condition| condition.natural).collect()
    }

    pub(super) fn absorb(&mut self, other: Premises) {
        add_new(&mut self.conditions, other.conditions);
        add_new(&mut self.steady, other.steady);
        add_new(&mut self.grounds, other.grounds);
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: Vec<T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Solver<'_> {
    /// Notes that the test never fails unless the attempt's one condition holds.
    pub(super) fn else_never(&mut self, attempt: &mut Attempt) {
        match &mut attempt.premises.conditions[..] {
            [only] => only.is_needed_to_end = attempt.is_sole_exit,
            _ => return,
        }
        if self.may_assume_end(attempt) {
            self.grounds.push(Ground::MustProgress(attempt.premises.conditions.pop()));
        }
    }
    /// Proves `e ≥ least`, or makes that a condition. It fails if the condition can never hold, or
    /// would leave only one case.
    pub(super) fn require(&mut self, attempt: &mut Attempt, e: Expr, least: i128) -> Option<()> {
        let (known, scope) = (attempt.premises.naturals(), attempt.scope);
        if !self.supposing(&known, |solver| solver.proves_at_least(e, least, scope)) {
            (!self.supposing(&known, |solver| solver.proves_at_most(e, least, scope)))
                .then_some(())?;
            let natural = self.algebra.offset(e, -least);
            attempt.premises.conditions.push(self.as_condition(natural));
        }
        Some(())
    }

    /// The first exit whose conditions cannot hold along with those of the exits before it.
    pub(super) fn conflict(&mut self, exits: &[Exit], scope: Scope) -> Option<Obstacle> {
        let mut known = Vec::new();
        exits.iter().find_map(|exit| {
            let own = exit.limit()?.premises.naturals();
            let clashes = !known.is_empty()
                && self.supposing(&known, |solver| {
                    own.iter().any(|&natural| solver.proves_at_most(natural, -1, scope))
                });
            known.extend(own.into_iter().take(MAX_KNOWN.saturating_sub(known.len())));
            clashes.then_some(Cause::Conflicting.at(exit.test?.source))
        })
    }

    /// `natural ≥ 0` as a person would write it: no negative term, and in the inputs' own width.
    fn as_condition(&mut self, natural: Expr) -> Condition {
        let (constant, terms) = self.algebra.terms(natural);
        let (plus, minus): (Terms, Terms) = terms.into_iter().partition(|&(_, by)| by as i128 > 0);
        let (above, below) =
            (self.algebra.sum(EXACT, 0, &plus), self.algebra.sum(EXACT, 0, &minus));
        let below = self.algebra.scale(below, -1);
        let (left, predicate, right) = match constant as i128 {
            constant if plus.is_empty() => {
                (below, Predicate::Sle, self.algebra.integer(constant, EXACT))
            }
            -1 => (above, Predicate::Sgt, below),
            constant => {
                (above, Predicate::Sge, self.algebra.offset(below, constant.wrapping_neg()))
            }
        };
        let whole = Condition {
            left,
            predicate,
            right,
            sign: Sign::Signed,
            is_needed_to_end: false,
            natural,
        };
        let leaf = self
            .algebra
            .find_part(natural, &|part| matches!(self.algebra.node(part), Node::Extend(..)));
        let Some(&Node::Extend(sign, inner)) = leaf.map(|leaf| self.algebra.node(leaf)) else {
            return whole;
        };
        let widths = [self.algebra.width(inner)].into_iter().chain(Width::new(64));
        let mut readings = widths.flat_map(|width| [(width, sign), (width, sign.other())]);
        readings.find_map(|(width, sign)| self.narrowed(whole, width, sign)).unwrap_or(whole)
    }

    fn narrowed(&mut self, condition: Condition, width: Width, sign: Sign) -> Option<Condition> {
        let all = Interval::of_type(width, sign);
        let [left, right] = [condition.left, condition.right].map(|side| {
            let narrow = self.algebra.trunc(side, width);
            (all.contains(self.algebra.range(side, Sign::Signed))
                && !self.algebra.has_exact_part(narrow))
            .then_some(narrow)
        });
        let (left, mut right) = (left?, right?);
        let predicate = match (condition.predicate, self.algebra.as_integer(condition.right)) {
            (Predicate::Sle, Some(bound)) if bound == all.high - 1 => {
                right = self.algebra.integer(all.high, width);
                Predicate::Ne
            }
            (predicate, _) => predicate.with_sign(sign == Sign::Signed),
        };
        Some(Condition { left, predicate, right, sign, ..condition })
    }
}
