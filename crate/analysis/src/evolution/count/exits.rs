//! Finds the tests that keep a loop going, and what else could stop it.

use phiscope_ir::{Block, Edge, EdgeKind, Flags, Language, Op, Value};

use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::{Exit, Outcome};
use crate::Loop;
use crate::evolution::Cause;
use crate::evolution::solver::Solver;
use crate::guards::Tests;

/// A test is at the bottom only if at most this many blocks lie between it and the header.
const MAX_BELOW: usize = 16;

impl Solver<'_> {
    /// None is counted yet.
    pub(super) fn find_exits(&self, id: Loop) -> Vec<Exit> {
        let (f, mut exits) = (self.f, Vec::new());
        let mut edges = self.loops[id].exits.to_vec();
        // An exit into undefined behaviour is never taken, unless there is no other.
        if edges.iter().any(|&edge| !f.is_undefined(f[edge].to)) {
            edges.retain(|&edge| !f.is_undefined(f[edge].to));
        }
        let updates =
            f.phis(self.loops[id].header).flat_map(|phi| self.arrivals(phi, id, true)).collect();
        for leaving in edges.chunk_by(|&a, &b| f[a].from == f[b].from) {
            let block = f[leaving[0]].from;
            let Some(branch) = f.terminator(block) else { continue };
            let staying: Vec<Edge> = f[block]
                .succs
                .iter()
                .copied()
                .filter(|&edge| self.loops.contains(id, f[edge].to))
                .collect();
            // Unoptimised IR never tests in the header at the bottom of a loop.
            let is_at_top = f[branch].flags.contains(Flags::TOP_TEST)
                || f.language == Language::Llvm
                    && !f.variables.is_empty()
                    && block == self.loops[id].header
                    && !staying.iter().all(|&edge| f[edge].to == block);
            let is_at_bottom = f[branch].flags.contains(Flags::BOTTOM_TEST)
                && self.loops.innermost(block) == Some(id)
                || !is_at_top && self.only_tests_follow(&staying, id, &updates);
            let cause = if f[leaving[0]].kind == EdgeKind::Unwind {
                Cause::Throws
            } else {
                Cause::Condition
            };
            let exit = |edge, test| Exit {
                edge,
                test,
                compared: None,
                is_at_bottom,
                outcome: Outcome::Unknown(cause.at(branch), None),
            };
            if leaving.iter().all(|&edge| matches!(f[edge].kind, EdgeKind::Case(_))) {
                let tests = self.guards.avoiding_cases(leaving);
                exits.extend(leaving.iter().zip(tests).map(|(&edge, test)| exit(edge, Some(test))));
            } else if let Some(tests) = self.tests_to_stay(&staying) {
                exits.extend(tests.into_iter().map(|test| exit(leaving[0], Some(test))));
            } else {
                exits.push(exit(leaving[0], None));
            }
        }
        exits
    }

    fn tests_to_stay(&self, staying: &[Edge]) -> Option<Tests> {
        let &[edge] = staying else { return None };
        self.guards.of_edge(edge)
    }

    /// Whether the trip's work is done before these edges, as in `do … while (a && b)`.
    fn only_tests_follow(&self, edges: &[Edge], id: Loop, updates: &FxHashSet<Value>) -> bool {
        let (f, header) = (self.f, self.loops[id].header);
        let is_work = |&value: &Value| match f[value].op {
            Op::Set(_) | Op::Load | Op::Store | Op::Call => true,
            Op::Phi(_) => false,
            _ => updates.contains(&value),
        };
        let mut below: Vec<Block> =
            edges.iter().map(|&edge| f[edge].to).filter(|&block| block != header).collect();
        for place in 0..MAX_BELOW {
            let Some(&block) = below.get(place) else { return true };
            if self.loops.innermost(block) != Some(id) || f[block].instructions.iter().any(is_work)
            {
                break;
            }
            for next in
                f.successors(block).filter(|&next| next != header && self.loops.contains(id, next))
            {
                below.extend((!below.contains(&next)).then_some(next));
            }
        }
        false
    }

    pub(in crate::evolution) fn is_on_every_trip(&self, block: Block, id: Loop) -> bool {
        self.loops[id]
            .back_edges
            .iter()
            .all(|&edge| self.dominators.dominates(block, self.f[edge].from))
    }

    fn has_effect(&self, id: Loop, effects: Flags) -> bool {
        let mut instructions =
            self.loops.blocks(id).iter().flat_map(|&block| &self.f[block].instructions);
        instructions
            .any(|&value| self.f[value].flags.intersects(effects) || self.f[value].op == Op::Unread)
    }

    /// Whether it would be undefined behaviour for the loop to go on forever.
    fn must_end(&self, id: Loop) -> bool {
        let is_marked = |&edge: &Edge| {
            self.f
                .terminator(self.f[edge].from)
                .is_some_and(|last| self.f[last].flags.contains(Flags::MUST_PROGRESS))
        };
        (self.f.must_progress || self.loops[id].back_edges.iter().all(is_marked))
            && !self
                .has_effect(id, Flags::WRITES | Flags::MAY_STOP | Flags::VOLATILE | Flags::ATOMIC)
    }

    /// Whether a count may rest on the loop's having to end. IR says so in as many words. A reader
    /// of C is better served by the condition, as the program does hang without it.
    pub(super) fn may_assume_end(&self, attempt: &Attempt) -> bool {
        attempt.is_sole_exit && self.f.language == Language::Llvm && self.must_end(attempt.id)
    }

    /// Whether each trip is sure to reach an exit or a back edge.
    pub(super) fn trips_always_end(&self, id: Loop) -> bool {
        let edges = self.loops.blocks(id).iter().flat_map(|&block| &self.f[block].succs);
        let mut cycles = edges
            .filter(|&&edge| self.dominators.search().is_retreating(self.f, edge))
            .map(|&edge| self.f[edge].to);
        let is_finite = |block| {
            self.loops
                .headed_by(block)
                .is_some_and(|inner| self.trips[inner].most.is_some() || self.must_end(inner))
        };
        self.must_end(id)
            || !self.has_effect(id, Flags::MAY_STOP)
                && cycles.all(|block| {
                    block == self.loops[id].header
                        || !self.loops.contains(id, block)
                        || is_finite(block)
                })
    }
}
