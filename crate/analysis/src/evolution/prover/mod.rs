//! Proves inequalities between integers, from the guards that dominate a place.
//!
//! It is Fourier-Motzkin elimination led by the goal: take one unknown, and try each fact that
//! bounds it on the side that matters. A budget keeps every query short.

mod axioms;
mod facts;
mod greatest;
mod linear;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Value};
use rustc_hash::FxHashSet;

use super::Ground;
use super::solver::Solver;
use crate::algebra::{Expr, Node};
use crate::{Interval, Loop, Range, Sign};
pub(super) use facts::Scope;
use facts::{Fact, Guard, Source};
pub(super) use linear::{Linear, least_multiple};

/// The most facts that one proof chains together.
const MAX_FACTS: u32 = 5;
/// The most goals that one query looks at.
const FUEL: u32 = 48;

#[derive(Default)]
pub(super) struct Prover {
    guards: Vec<Guard>,
    scopes: SecondaryMap<Block, Scope>,
    /// Forms that are taken to be at least zero, for the sake of an argument.
    supposed: Vec<Linear>,
    /// Values whose ranges are taken as known, and forms that are at least zero by each.
    ranges: Vec<(Value, Range)>,
    ranged: Vec<(usize, Linear)>,
    /// Expressions that could not be shown to lie between two numbers, with the limits so far.
    pub unproved: FxHashSet<(Expr, i128, i128, Scope)>,
    fuel: u32,
    /// How many guards are being turned into facts, each for the sake of the one before.
    nesting: u32,
}

impl Solver<'_> {
    pub(super) fn proves_at_least(&mut self, e: Expr, bound: i128, scope: Scope) -> bool {
        let goal = Linear::of(e, &mut self.algebra).and_then(|e| e.offset(bound.checked_neg()?));
        self.prover.fuel = FUEL;
        self.search(goal, scope, MAX_FACTS)
    }

    pub(super) fn proves_at_most(&mut self, e: Expr, bound: i128, scope: Scope) -> bool {
        let negated = self.algebra.scale(e, -1);
        bound.checked_neg().is_some_and(|bound| self.proves_at_least(negated, bound, scope))
    }

    pub(super) fn proves_within(&mut self, e: Expr, range: Interval, scope: Scope) -> bool {
        let is_bare = self.prover.supposed.is_empty() && self.prover.ranged.is_empty();
        let question = (e, range.low, range.high, scope);
        if is_bare && self.prover.unproved.contains(&question) {
            return false;
        }
        let holds = self.attempt(|solver| {
            solver.proves_at_least(e, range.low, scope)
                && solver.proves_at_most(e, range.high, scope)
        });
        if is_bare && !holds && self.prover.nesting == 0 {
            self.prover.unproved.insert(question);
        }
        holds
    }

    pub(super) fn proves_nonzero(&mut self, e: Expr, scope: Scope) -> bool {
        self.proves_at_least(e, 1, scope) || self.proves_at_most(e, -1, scope)
    }

    /// Runs `argument` with each of `naturals` taken to be at least zero.
    pub(super) fn supposing<T>(
        &mut self,
        naturals: &[Expr],
        argument: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.prover.supposed.len();
        let forms = naturals.iter().filter_map(|&e| Linear::of(e, &mut self.algebra));
        self.prover.supposed.extend(forms.map(Linear::reduced));
        let result = argument(self);
        self.prover.supposed.truncate(before);
        result
    }

    /// Runs `argument`, which is about the loop, with `ranges` as further facts.
    pub(super) fn knowing(
        &mut self,
        ranges: &[(Value, Range)],
        id: Loop,
        argument: impl FnOnce(&mut Self),
    ) {
        let (header, mut forms) = (self.loops[id].header, Vec::new());
        for (place, &(value, range)) in ranges.iter().enumerate() {
            for sign in Sign::BOTH {
                let Some((exact, hull)) = self.exact(value, sign, header).zip(range.hull(sign))
                else {
                    continue;
                };
                let form = Linear::of(exact.expr, &mut self.algebra);
                let ends = [(1, -hull.low), (-1, hull.high)].map(|(by, offset)| {
                    let natural = form.as_ref()?.times(by)?.offset(offset)?.reduced();
                    (natural.least(&self.algebra) < Some(0)).then_some((place, natural))
                });
                forms.extend(ends.into_iter().flatten());
            }
        }
        (self.prover.ranges, self.prover.ranged) = (ranges.to_vec(), forms);
        argument(self);
        (self.prover.ranges, self.prover.ranged) = Default::default();
    }

    /// Forgets the grounds of a proof that fails.
    fn attempt(&mut self, proof: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.grounds.len();
        proof(self) || {
            self.grounds.truncate(before);
            false
        }
    }

    /// Whether `goal ≥ 0` follows from `facts_left` facts or fewer.
    fn search(&mut self, goal: Option<Linear>, scope: Scope, facts_left: u32) -> bool {
        let Some(goal) = goal.map(Linear::reduced) else { return false };
        if goal.least(&self.algebra) >= Some(0) {
            return true;
        }
        // Cases are split first, so that each may go on in its own way.
        let splits = |&&(unknown, by): &&(Expr, i128)| matches!(self.algebra.node(unknown), Node::Binary(op, ..) if op.is_choice() && op.is_max() != (by > 0));
        let next = goal.terms.iter().rfind(splits).or(goal.terms.last());
        let Some(&(unknown, by)) = next.filter(|_| facts_left > 0 && self.prover.fuel > 0) else {
            return false;
        };
        self.prover.fuel -= 1;
        let by_guard = |solver: &mut Self| {
            solver.facts_about(unknown, by.signum(), scope).into_iter().any(|(source, fact)| {
                let holds = match fact {
                    Fact::Natural(fact) => {
                        solver.search_with(&goal, unknown, &fact, scope, facts_left)
                    }
                    Fact::Nonzero(fact) => solver.search_past(&goal, &fact, scope, facts_left),
                };
                match source {
                    Source::Guard(test) if holds => solver.grounds.push(Ground::Guard(test)),
                    Source::Range(place) if holds => {
                        let (value, range) = solver.prover.ranges[place];
                        solver.grounds.push(Ground::Within(value, range));
                    }
                    _ => {}
                }
                holds
            })
        };
        let by_range = |solver: &mut Self| {
            let least = least_multiple(unknown, by, &solver.algebra);
            let relaxed = least.and_then(|least| goal.without(unknown).offset(least));
            solver.search(relaxed, scope, facts_left)
        };
        by_guard(self)
            || self.attempt(|solver| solver.search_by_shape(&goal, unknown, scope, facts_left))
            || by_range(self)
    }

    /// Cancels `unknown` from the goal with `fact ≥ 0`.
    fn search_with(
        &mut self,
        goal: &Linear,
        unknown: Expr,
        fact: &Linear,
        scope: Scope,
        facts_left: u32,
    ) -> bool {
        let (in_goal, in_fact) = (goal.coefficient(unknown), fact.coefficient(unknown));
        let rest = || {
            // The goal is an integer, so to be above −1 is enough.
            let scaled = goal.times(in_fact.checked_abs()?)?.offset(in_fact.abs() - 1)?;
            scaled.plus(fact, -in_goal.checked_abs()?)
        };
        in_goal.signum() == in_fact.signum() && self.search(rest(), scope, facts_left - 1)
    }

    /// What is at least 0, and is not 0, is at least 1.
    fn search_past(
        &mut self,
        goal: &Linear,
        nonzero: &Linear,
        scope: Scope,
        facts_left: u32,
    ) -> bool {
        let Some(weaker) = goal.clone().offset(1) else { return false };
        (weaker == *nonzero || weaker.times(-1).as_ref() == Some(nonzero))
            && self.search(Some(weaker), scope, facts_left - 1)
    }
}
