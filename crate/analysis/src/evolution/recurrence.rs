//! Solves the phis of a loop's header: from "it starts as a, and becomes f(itself)" to a function
//! of the trips.
//!
//! ```text
//! start --> x = phi(start, update) <--+
//!           |                         | back edge
//!           v                         |
//!      update = f(x, ...) ------------+
//! ```

use phiscope_ir::{Block, Op, Value, Width};
use smallvec::SmallVec;

use super::choices::agreed;
use super::solver::Solver;
use super::update::solve;
use super::{Class, Exact, Growth, Obstacle};
use crate::algebra::{ChainOp, EXACT, Expr, Node, Operator};
use crate::guards::Claim;
use crate::{Loop, Sign};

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
            let start = start.or_else(|| {
                let (condition, if_true, if_false) = self.as_select(phi, header)?;
                self.f[phi]
                    .ty
                    .width()
                    .and_then(|_| self.selection(condition, if_true, if_false, header))
            });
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
        let open: Vec<Value> =
            self.f.phis(header).filter(|phi| self.recurrences[phi].rule.is_none()).collect();
        for &phi in &open {
            let update = agreed(&self.arrivals(phi, id, true), |value| self.operand(value, header));
            self.recurrence_mut(phi).update = update.map(|update| self.on_back_edge(update, id));
        }
        let at_first = open.len();
        let mut open = Vec::from_iter(open.into_iter().map(|phi| (phi, None)));
        loop {
            let before = open.len();
            // A phi gets another try only once its update names a phi that has been solved since.
            open.retain_mut(|(phi, tried)| {
                let Some(update) = self.settled_update(*phi) else { return true };
                tried.replace(update) == Some(update) || self.solve_phi(*phi, id, update).is_none()
            });
            if open.len() == before {
                break;
            }
        }
        self.discard_drafts();
        open.len() < at_first
    }

    /// `e`, given that the trip has passed its tests. So `i + (i < n)` is `i + 1`.
    fn on_back_edge(&mut self, mut e: Expr, id: Loop) -> Expr {
        for unknown in self.algebra.unknowns(e, id) {
            let Some(value) = self.algebra.as_symbol(unknown) else { continue };
            let known = match (self.f[value].op, self.f.operands(value)) {
                (Op::Select, &[condition, yes, no]) => {
                    let arm = self
                        .truth_on_back_edge(condition, id)
                        .map(|truth| if truth { yes } else { no });
                    arm.and_then(|arm| self.operand(arm, self.loops[id].header))
                }
                (Op::Compare(_), _) => self
                    .truth_on_back_edge(value, id)
                    .map(|truth| self.algebra.constant(truth.into(), Width::BOOL)),
                _ => None,
            };
            e = known
                .map(|known| self.algebra.substitute(e, unknown, known))
                .filter(|&new| self.algebra.is_small(new))
                .unwrap_or(e);
        }
        e
    }

    fn truth_on_back_edge(&self, condition: Value, id: Loop) -> Option<bool> {
        let source = self.origins.of(condition);
        let passed = self.trips[id]
            .exits
            .iter()
            .find(|exit| exit.test.is_some_and(|test| test.source == source))?;
        self.is_on_every_trip(self.f[passed.edge].from, id).then_some(())?;
        match passed.test?.claim {
            Claim::Compare(predicate, ..) => Some(self.f[source].op == Op::Compare(predicate)),
            Claim::Is(truth) => Some(truth),
            Claim::Fits(_) => Some(false),
        }
    }

    pub(super) fn recurrence_mut(&mut self, phi: Value) -> &mut Recurrence {
        self.recurrences.get_mut(&phi).expect("a phi of a header that the sweep has reached")
    }

    /// The phi's update, with the phis that are solved replaced by their solutions.
    pub(super) fn settled_update(&mut self, phi: Value) -> Option<Expr> {
        let Recurrence { id, update, .. } = *self.recurrences.get(&phi)?;
        Some(self.settle(update?, self.loops[id].header))
    }

    fn solve_phi(&mut self, phi: Value, id: Loop, update: Expr) -> Option<()> {
        let (x, start) = (self.own_symbol(phi)?, self.recurrences[&phi].start?);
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
        self.solved_leaves |= self.algebra.leaves(x);
        self.recurrence_mut(phi).rule = Some(rule);
        Some(())
    }

    /// Solves the same recurrence over the integers, which works if every step on it has a flag.
    fn solve_exactly(&mut self, phi: Value, id: Loop, sign: Sign) -> Option<Exact> {
        let (update, header) = (*self.arrivals(phi, id, true).first()?, self.loops[id].header);
        (update == phi || self.promised(update, sign, header)?.flag.is_some()).then_some(())?;
        let Equation { x, start, update, flag } = self.equation(phi, id, sign)?;
        let (expr, rule) = solve(&mut self.algebra, id, x, start, update)?;
        matches!(rule, Rule::Adds(_) | Rule::Scales { .. } | Rule::Lags)
            .then_some(Exact { expr, flag })
    }

    /// The start of `for (j = a > b ? a : b; …)`, whose arms lead straight to the header.
    fn chosen_start(&mut self, phi: Value, sign: Sign, header: Block) -> Option<Expr> {
        let start = self.recurrences.get(&phi)?.start?;
        let Some((op, [a, b])) =
            self.choice_in(start, phi, header).filter(|it| it.0.sign() == sign)
        else {
            return Some(self.integer(start, sign, self.scope(header)));
        };
        let (a, b) = (self.exact(a, sign, header)?, self.exact(b, sign, header)?);
        let op = if op.is_max() { Operator::SMax } else { Operator::SMin };
        Some(self.algebra.binary(op, a.expr, b.expr))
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
        });
        let start = start.or_else(|| self.chosen_start(phi, sign, header))?;
        Some(Equation { x: self.algebra.read(symbol, sign), start, update, flag })
    }
}
