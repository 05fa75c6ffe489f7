//! Solves the phis of a loop's header: from "it starts as a, and becomes f(itself)" to a function
//! of the trips.
//!
//! ```text
//! start --> x = phi(start, update) <--+
//!           |                         | back edge
//!           v                         |
//!      update = f(x, ...) ------------+
//! ```

use phiscope_ir::Value;
use smallvec::SmallVec;

use super::choices::agreed;
use super::solver::Solver;
use super::{Class, Exact, Growth, Obstacle};
use crate::algebra::{Algebra, ChainOp, EXACT, Expr, Node, Operator};
use crate::{Loop, Sign};

/// The longest period that is looked for, and the most phis that may take part in it.
pub(super) const MAX_PERIOD: usize = 16;
/// The most trips that may come before a period sets in.
const MAX_LEAD_IN: usize = 2;

#[derive(Clone, Debug)]
pub struct Recurrence {
    pub id: Loop,
    /// What enters the loop, if every entry agrees.
    pub start: Option<Expr>,
    /// What comes back, if every back edge agrees. It names the phi by its symbol.
    pub update: Option<Expr>,
    /// How it was solved. Otherwise the phi is its own symbol, and has an `obstacle`.
    pub rule: Option<Rule>,
    /// The solution over the integers, where flags promise that it does not wrap.
    pub exact: Option<(Sign, Exact)>,
    pub obstacle: Option<Obstacle>,
    pub class: Option<Class>,
    pub growth: Option<Growth>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// `x + step`
    Adds(Expr),
    /// `factor · x + rest`
    Scales { factor: Expr, rest: Expr },
    /// `x op by`, for a shift or a division.
    Divides(ChainOp, Expr),
    /// The update does not depend on `x`, which so lags one trip behind it.
    Lags,
    /// The update depends on so many low bits of `x` only.
    Narrows(u32),
    /// `x + step`, but no further than `limit`.
    Clamps { step: Expr, limit: Expr },
    /// Stepping from the start leads back to an earlier state.
    Repeats,
}

/// `x ← update`, over the integers.
pub(super) struct Equation {
    pub x: Expr,
    pub start: Expr,
    pub update: Expr,
    pub flag: Option<Value>,
}

impl Solver<'_> {
    pub(super) fn open_phis(&mut self, id: Loop) {
        let header = self.loops[id].header;
        for phi in self.f.phis(header) {
            let start = agreed(&self.arrivals(phi, id, false), |value| self.operand(value, header));
            let (update, rule, exact, obstacle, class, growth) = Default::default();
            self.recurrences.insert(
                phi,
                Recurrence { id, start, update, rule, exact, obstacle, class, growth },
            );
            self.exprs[phi] = self.own_symbol(phi).into();
        }
    }

    /// The operands of `phi` on the back edges, or else on the entries.
    pub(super) fn arrivals(
        &self,
        phi: Value,
        id: Loop,
        on_back_edges: bool,
    ) -> SmallVec<[Value; 2]> {
        let is_wanted = |from| {
            self.dominators.is_reachable(from) && self.loops.contains(id, from) == on_back_edges
        };
        let wanted = self.f.incoming(phi).filter(|&(edge, _)| is_wanted(self.f[edge].from));
        wanted.map(|(_, value)| self.origins.of(value)).collect()
    }

    /// Returns whether it solved any.
    pub(super) fn solve_phis(&mut self, id: Loop) -> bool {
        let header = self.loops[id].header;
        let mut open: Vec<Value> =
            self.f.phis(header).filter(|phi| self.recurrences[phi].rule.is_none()).collect();
        for &phi in &open {
            let update = agreed(&self.arrivals(phi, id, true), |value| self.operand(value, header));
            self.recurrence_mut(phi).update = update;
        }
        let at_first = open.len();
        loop {
            let before = open.len();
            open.retain(|&phi| self.solve_phi(phi, id).is_none());
            if open.len() == before {
                break;
            }
        }
        self.discard_drafts();
        open.len() < at_first
    }

    pub(super) fn recurrence_mut(&mut self, phi: Value) -> &mut Recurrence {
        self.recurrences.get_mut(&phi).expect("a phi of a header that the sweep has reached")
    }

    /// The phi's update, with the phis that are solved replaced by their solutions.
    pub(super) fn settled_update(&mut self, phi: Value) -> Option<Expr> {
        let Recurrence { id, update, .. } = *self.recurrences.get(&phi)?;
        Some(self.settle(update?, self.loops[id].header))
    }

    fn solve_phi(&mut self, phi: Value, id: Loop) -> Option<()> {
        let (x, start, update) =
            (self.own_symbol(phi)?, self.recurrences[&phi].start?, self.settled_update(phi)?);
        let mut exact = [None; 2];
        let (solution, rule) = if let Some(solved) = solve(&mut self.algebra, id, x, start, update)
        {
            exact = Sign::BOTH.map(|sign| self.solve_exactly(phi, id, sign));
            solved
        } else if let Some(orbit) = self.orbit(phi, id).or_else(|| self.simulated_orbit(phi, id)) {
            (orbit, Rule::Repeats)
        } else {
            self.algebra.find_part(
                update,
                &|part| matches!(self.algebra.node(part), Node::Binary(op, ..) if op.is_choice()),
            )?;
            let clamped = Sign::BOTH.map(|sign| self.solve_clamped(phi, id, sign));
            exact = clamped.map(|clamped| clamped.map(|(exact, _)| exact));
            let (Exact { expr, .. }, rule) = clamped[0].or(clamped[1])?;
            (self.algebra.trunc(expr, self.algebra.width(x)), rule)
        };
        self.algebra.is_small(solution).then_some(())?;
        for (sign, exact) in Sign::BOTH.into_iter().zip(exact) {
            if let Some(exact) = exact.filter(|exact| self.algebra.is_small(exact.expr)) {
                self.promises.insert((phi, sign), exact);
                self.recurrence_mut(phi).exact.get_or_insert((sign, exact));
            }
        }
        self.exprs[phi] = solution.into();
        self.recurrence_mut(phi).rule = Some(rule);
        Some(())
    }

    /// Solves the same recurrence over the integers, which works if every step on it has a flag.
    fn solve_exactly(&mut self, phi: Value, id: Loop, sign: Sign) -> Option<Exact> {
        let Equation { x, start, update, flag } = self.equation(phi, id, sign)?;
        let (expr, rule) = solve(&mut self.algebra, id, x, start, update)?;
        matches!(rule, Rule::Adds(_) | Rule::Scales { .. } | Rule::Lags)
            .then_some(Exact { expr, flag })
    }

    pub(super) fn equation(&mut self, phi: Value, id: Loop, sign: Sign) -> Option<Equation> {
        let (header, mut flag) = (self.loops[id].header, None);
        let symbol = self.own_symbol(phi).filter(|&symbol| self.algebra.width(symbol) != EXACT)?;
        let update = agreed(&self.arrivals(phi, id, true), |value| {
            let exact = self.exact(value, sign, header)?;
            flag = flag.or(exact.flag);
            Some(exact.expr)
        })?;
        let start = agreed(&self.arrivals(phi, id, false), |value| {
            Some(self.exact(value, sign, header)?.expr)
        })?;
        Some(Equation { x: self.algebra.read(symbol, sign), start, update, flag })
    }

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
    fn orbit(&mut self, phi: Value, id: Loop) -> Option<Expr> {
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

/// Solves `x ← update`, where nothing but `x` may be unknown.
fn solve(
    algebra: &mut Algebra,
    id: Loop,
    x: Expr,
    start: Expr,
    update: Expr,
) -> Option<(Expr, Rule)> {
    let width = algebra.width(x);
    let [rest, once] = [0, 1].map(|number| {
        let number = algebra.constant(number, width);
        algebra.substitute(update, x, number)
    });
    if rest == update {
        return algebra
            .unknowns(update, id)
            .is_empty()
            .then(|| (algebra.peeled(id, start, update), Rule::Lags));
    }
    if let Node::Binary(op, left, by) = *algebra.node(update)
        && left == x
        && algebra.is_step(by, id)
    {
        let op = match op {
            Operator::LShr => ChainOp::LShr,
            Operator::AShr => ChainOp::AShr,
            Operator::UDiv => ChainOp::UDiv,
            Operator::SDiv => ChainOp::SDiv,
            _ => return None,
        };
        return Some((algebra.chain(id, start, op, by), Rule::Divides(op, by)));
    }
    let factor = algebra.sub(once, rest);
    let scaled = algebra.mul(factor, x);
    if algebra.add(scaled, rest) != update {
        return solve_low_bits(algebra, id, x, start, update);
    }
    (algebra.unknowns(factor, id).is_empty() && algebra.unknowns(rest, id).is_empty())
        .then_some(())?;
    let rule = if algebra.as_const(factor) == Some(1) {
        Rule::Adds(rest)
    } else {
        Rule::Scales { factor, rest }
    };
    Some((solve_linear(algebra, id, start, factor, rest)?, rule))
}

/// Solves `x ← factor · x + rest`.
fn solve_linear(
    algebra: &mut Algebra,
    id: Loop,
    start: Expr,
    factor: Expr,
    rest: Expr,
) -> Option<Expr> {
    match (algebra.as_integer(factor), algebra.node(rest).clone()) {
        _ if algebra.as_const(factor) == Some(1)
            && let Some(step) = algebra.as_step(rest, id) =>
        {
            Some(algebra.chain(id, start, ChainOp::Add, step))
        }
        (Some(1), Node::Peeled { id: own, first, rest }) if own == id => {
            let second = algebra.add(start, first);
            let later = solve_linear(algebra, id, second, factor, rest)?;
            Some(algebra.peeled(id, start, later))
        }
        (Some(-1), _) if algebra.is_invariant(rest, id) => {
            let other = algebra.sub(rest, start);
            Some(algebra.periodic(id, &[start, other]))
        }
        (_, Node::Const(0)) => {
            let step = algebra.as_step(factor, id)?;
            Some(algebra.chain(id, start, ChainOp::Mul, step))
        }
        // The differences obey the same rule, with the differences of `rest`.
        _ if algebra.is_invariant(factor, id) => {
            let (first, change) = match algebra.as_chain(rest, id) {
                Some(chain) if chain.op == ChainOp::Add => (chain.start, chain.step),
                _ if algebra.is_invariant(rest, id) => {
                    (rest, algebra.constant(0, algebra.width(rest)))
                }
                _ => return None,
            };
            let scaled = algebra.mul(factor, start);
            let difference = algebra.sum(
                algebra.width(start),
                0,
                &[(scaled, 1), (first, 1), (start, u128::MAX)],
            );
            let step = solve_linear(algebra, id, difference, factor, change)
                .filter(|&step| algebra.is_step(step, id))?;
            Some(algebra.chain(id, start, ChainOp::Add, step))
        }
        _ => None,
    }
}

/// Solves an update such as `(x + 1) & 255`, by solving for the low bits first.
fn solve_low_bits(
    algebra: &mut Algebra,
    id: Loop,
    x: Expr,
    start: Expr,
    update: Expr,
) -> Option<(Expr, Rule)> {
    let low = algebra.find_part(update, &|part| *algebra.node(part) == Node::Trunc(x))?;
    let width = algebra.width(low);
    let (low_start, low_update) = (algebra.trunc(start, width), algebra.trunc(update, width));
    let (solution, _) = solve(algebra, id, low, low_start, low_update)?;
    let later = Some(algebra.substitute(update, low, solution))
        .filter(|&later| algebra.unknowns(later, id).is_empty())?;
    let whole = match algebra.node(update).clone() {
        Node::Extend(sign, inner)
            if inner == low_update
                && algebra.resize(low_start, sign, algebra.width(x)) == start =>
        {
            algebra.resize(solution, sign, algebra.width(x))
        }
        _ => algebra.peeled(id, start, later),
    };
    Some((whole, Rule::Narrows(width.bits())))
}
