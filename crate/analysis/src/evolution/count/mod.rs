//! Trip counts. Each test that keeps a loop going is counted as if it stood alone; the loop ends
//! with the first that fails.

mod alternatives;
mod answer;
mod attempt;
mod comparison;
mod equality;
mod exits;
mod geometric;
mod ordered;
mod premises;
mod relax;
mod steady;

use phiscope_ir::Block;

pub use answer::{Count, Exit, Method, Outcome, Trips};
pub use premises::{Condition, Ground, Premises, Steady};

use super::prover::Scope;
use super::solver::Solver;
use crate::algebra::{Expr, Node, Operator};
use crate::{Loop, Sign};

/// The prover is told of this many bounds on one loop.
const MAX_LIMITS: usize = 4;
/// Of more exits, none is searched for as the one that leads to a block.
const MAX_SEARCHED_EXITS: usize = 256;

impl Solver<'_> {
    /// Counts the exits that have no firm answer yet, and sums them all up.
    pub(super) fn count_trips(&mut self, id: Loop) {
        let mut exits = std::mem::take(&mut self.trips[id].exits);
        if self.previewed.is_some() {
            exits = self.find_exits(id);
        }
        let is_sole = exits.len() == 1;
        for (place, exit) in exits.iter_mut().enumerate().filter(|it| !it.1.is_settled()) {
            self.count_exit(id, exit, is_sole);
            self.take_hint(id, place, exit, is_sole);
            let limit = match &exit.outcome {
                // Steps of one get there in any case, if only by wrapping.
                Outcome::Leaves(count, Method::Meets { step, .. })
                    if count.premises.grounds.contains(&Ground::SoleExit) =>
                {
                    let is_sure =
                        self.algebra.as_const(*step) == Some(1) && count.premises.always_hold();
                    is_sure.then(|| self.algebra.read(count.wrapped, Sign::Unsigned))
                }
                _ => exit
                    .limit()
                    .filter(|limit| limit.premises.is_past_fact())
                    .map(|limit| limit.integer),
            };
            let limits = &mut self.limits[id];
            if let Some(limit) =
                limit.filter(|it| limits.len() < MAX_LIMITS && !limits.contains(it))
            {
                limits.push(limit);
                self.prover.unproved.clear();
            }
        }
        let inputs = self.hints.inputs(id, exits.len());
        self.knowing(inputs, id, |solver| solver.trips[id] = solver.summary(id, exits));
    }

    fn summary(&mut self, id: Loop, exits: Vec<Exit>) -> Trips {
        let limits = || exits.iter().filter_map(Exit::limit);
        let firm: Vec<&Count> = limits().filter(|limit| limit.premises.always_hold()).collect();
        let scope = self.scope(self.loops[id].header);
        let ceiling = firm
            .iter()
            .filter_map(|&limit| Some((self.most(limit, scope)?, limit)))
            .min_by_key(|&(most, _)| most);
        let most = ceiling.map(|(most, _)| most);
        let obstacle = exits
            .iter()
            .find_map(Exit::obstacle)
            .or_else(|| self.conflict(&exits, scope))
            .filter(|_| most != Some(0));
        let exact = match ceiling {
            Some((0, limit)) => Some(limit.clone()),
            _ if obstacle.is_none() => self.earliest(id, limits()),
            _ => None,
        };
        // A bound that comes from a type's width alone says less than one that has a condition.
        let telling = |limit: &&Count| {
            self.algebra.as_const(limit.integer).is_none_or(|number| number < 1 << 16)
        };
        let mut choices = [
            firm.iter().copied().filter(telling).collect(),
            limits().filter(telling).take(1).collect(),
            firm,
        ];
        choices.sort_by_cached_key(Vec::is_empty);
        let bound = match &exact {
            Some(exact)
                if exact.premises.always_hold()
                    || choices[0].iter().all(|limit| !limit.premises.always_hold()) =>
            {
                Some(exact.clone())
            }
            _ => self.earliest(id, choices[0].iter().copied()),
        };
        let is_endless = exits.iter().all(|exit| matches!(exit.outcome, Outcome::Never(_)));
        Trips { exact, bound, most, obstacle, is_endless, exits }
    }

    fn most(&mut self, count: &Count, scope: Scope) -> Option<u128> {
        let wrapped =
            Some(self.algebra.range(count.wrapped, Sign::Unsigned)).filter(|range| range.low >= 0);
        let ends =
            wrapped.map(|range| range.high).into_iter().chain(self.greatest(count.integer, scope));
        ends.min().map(|most| most.max(0) as u128)
    }

    /// The least of `counts`, which are in the order of their tests.
    fn earliest<'c>(&mut self, id: Loop, counts: impl Iterator<Item = &'c Count>) -> Option<Count> {
        let scope = self.scope(self.loops[id].header);
        let mut counts = counts.cloned();
        let mut least = counts.next()?;
        for count in counts {
            let integer = self.extreme(least.integer, count.integer, false, scope);
            if integer != least.integer {
                let width =
                    self.algebra.width(least.wrapped).max(self.algebra.width(count.wrapped));
                let [a, b] = [least.wrapped, count.wrapped]
                    .map(|e| self.algebra.resize(e, Sign::Unsigned, width));
                least.wrapped = self.algebra.binary(Operator::UMinSeq, a, b);
            }
            (least.integer, least.trips) =
                (integer, self.extreme(least.trips, count.trips, false, scope));
            least.premises.absorb(count.premises);
            (self.algebra.is_small(least.wrapped) && self.algebra.is_small(least.trips))
                .then_some(())?;
        }
        Some(least)
    }

    /// The greater or the lesser of two integers; `a` itself if that can be proved to be it.
    fn extreme(&mut self, a: Expr, b: Expr, is_greater: bool, scope: Scope) -> Expr {
        let (op, lead) = if is_greater {
            (Operator::SMax, self.algebra.sub(a, b))
        } else {
            (Operator::SMin, self.algebra.sub(b, a))
        };
        if self.proves_at_least(lead, 0, scope) {
            return a;
        }
        match (self.algebra.node(a), self.algebra.node(b)) {
            (&Node::Binary(Operator::SMax, floor, x), &Node::Binary(Operator::SMax, other, y))
                if floor == other =>
            {
                let chosen = self.algebra.binary(op, x, y);
                self.algebra.binary(Operator::SMax, floor, chosen)
            }
            _ => self.algebra.binary(op, a, b),
        }
    }

    /// The back edges that the loop has taken, wrapped and as an integer, once it has been left for
    /// `block`. Only one exit may lead there, and then that one's count is enough.
    pub(super) fn count_seen_from(&self, id: Loop, block: Block) -> Option<(Expr, Expr)> {
        let trips = &self.trips[id];
        let by_exit = || {
            let leads_here = |exit: &&Exit| {
                let target = self.f[exit.edge].to;
                self.dominators.dominates(target, block)
                    && self.dominators.sole_way_in(self.f, target) == Some(exit.edge)
            };
            let exits = Some(&trips.exits).filter(|it| it.len() <= MAX_SEARCHED_EXITS)?;
            let mut taken = exits.iter().filter(leads_here);
            match &taken.next().filter(|_| taken.next().is_none())?.outcome {
                Outcome::Leaves(count, _) => Some(count),
                _ => None,
            }
        };
        let is_firm = |count: &&Count| count.premises.always_hold();
        let count = trips.exact.as_ref().filter(is_firm).or_else(|| by_exit().filter(is_firm))?;
        Some((count.wrapped, count.integer))
    }
}
