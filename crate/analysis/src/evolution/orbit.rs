//! Phis that feed each other, and come back to where they were.

use phiscope_ir::Value;

use super::solver::Solver;
use crate::Loop;
use crate::algebra::Expr;

/// The longest period that is looked for, and the most phis that may take part in it.
const MAX_PERIOD: usize = 16;
/// The most trips that may come before a period sets in.
const MAX_LEAD_IN: usize = 2;

impl Solver<'_> {
    /// `phi` and the unsolved phis that it hangs on, with their updates, if it hangs on nothing else.
    pub(super) fn system(&mut self, phi: Value, id: Loop) -> Option<Vec<(Value, Expr)>> {
        let mut system = vec![(phi, self.settled_update(phi)?)];
        for place in 0..MAX_PERIOD {
            let Some(&(_, update)) = system.get(place) else { return Some(system) };
            for unknown in self.algebra.unknowns(update, id) {
                let other = self
                    .algebra
                    .as_symbol(unknown)
                    .filter(|&other| self.carrier(other) == Some(id))?;
                if system.iter().all(|&(known, _)| known != other) {
                    system.push((other, self.settled_update(other)?));
                }
            }
        }
        None
    }

    /// Steps the phi's system from its start, in symbols, until a state comes again.
    pub(super) fn orbit(&mut self, phi: Value, id: Loop) -> Option<Expr> {
        let system = self.system(phi, id)?;
        let start = system
            .iter()
            .map(|(phi, _)| self.recurrences[phi].start)
            .collect::<Option<Vec<Expr>>>()?;
        let algebra = &mut self.algebra;
        let (states, lead_in) = until_repeat(start, |state| {
            let next = system.iter().map(|&(_, update)| {
                let next = algebra.rewrite(update, &mut |algebra, part| {
                    let symbol = algebra.as_symbol(part)?;
                    Some(state[system.iter().position(|&(phi, _)| phi == symbol)?])
                });
                (algebra.is_invariant(next, id) && algebra.is_small(next)).then_some(next)
            });
            next.collect()
        })?;
        Some(algebra.lasso(id, &states.iter().map(|state| state[0]).collect::<Vec<_>>(), lead_in))
    }
}

/// The states up to the first that repeats, and how many of them come before the period.
pub(super) fn until_repeat<T: PartialEq>(
    start: T,
    mut step: impl FnMut(&T) -> Option<T>,
) -> Option<(Vec<T>, usize)> {
    let mut states = vec![start];
    while states.len() <= MAX_PERIOD {
        let next = step(states.last()?)?;
        match states.iter().position(|state| *state == next) {
            Some(lead_in) => return (lead_in <= MAX_LEAD_IN).then_some((states, lead_in)),
            None => states.push(next),
        }
    }
    None
}
