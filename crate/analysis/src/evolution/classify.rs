//! What can still be said of a phi that has no chain.

use phiscope_ir::{Op, Type, Value};

use super::solver::Solver;
use super::{Cause, Fold, Obstacle};
use crate::algebra::Expr;
use crate::{Loop, Sign};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// It gathers other values with one operation.
    Reduction(Fold),
    /// On each trip, `phis ← matrix · phis + rest`.
    Coupled { phis: Vec<Value>, matrix: Vec<Vec<i128>>, rest: Vec<Expr> },
}

impl Solver<'_> {
    pub(super) fn classify_phis(&mut self, id: Loop) {
        for phi in self.f.phis(self.loops[id].header) {
            if self.recurrences[&phi].rule.is_none() {
                let obstacle = Some(self.obstacle_of(phi, id));
                let class =
                    self.coupling(phi, id).or_else(|| self.fold(phi, id).map(Class::Reduction));
                let signs = [Some(Sign::Signed), Some(Sign::Unsigned), None];
                let has_start = self.recurrences[&phi].start.is_some();
                let growth = signs
                    .into_iter()
                    .filter(|_| has_start)
                    .find_map(|sign| self.growth(phi, id, sign));
                let recurrence = self.recurrence_mut(phi);
                (recurrence.obstacle, recurrence.class, recurrence.growth) =
                    (obstacle, class, growth);
            }
        }
    }

    fn obstacle_of(&mut self, phi: Value, id: Loop) -> Obstacle {
        let is_undefined = |on_back_edges| {
            self.arrivals(phi, id, on_back_edges).iter().any(|&value| self.f[value].op == Op::Undef)
        };
        let cause = match self.f[phi].ty {
            Type::Float | Type::Double => Cause::Float,
            Type::Int(bits) if bits > 128 => Cause::TooWide,
            Type::Other(_) => Cause::Operation,
            _ if is_undefined(false) || is_undefined(true) => Cause::Undefined,
            _ if self.recurrences[&phi].start.is_none() => Cause::StartsDiffer,
            _ => match self.settled_update(phi) {
                Some(update) => {
                    return self.blame(update, id, phi).unwrap_or(Cause::NoChain.at(phi));
                }
                None => Cause::UpdatesDiffer,
            },
        };
        cause.at(phi)
    }

    fn coupling(&mut self, phi: Value, id: Loop) -> Option<Class> {
        let mut system = self.system(phi, id).filter(|system| system.len() > 1)?;
        system.sort_by_cached_key(|&(phi, _)| phi);
        let symbols =
            system.iter().map(|&(phi, _)| self.own_symbol(phi)).collect::<Option<Vec<Expr>>>()?;
        let (mut matrix, mut rest) = (Vec::new(), Vec::new());
        for &(_, update) in &system {
            let (width, (constant, mut terms)) =
                (self.algebra.width(update), self.algebra.terms(update));
            let coefficient = |symbol: &Expr| {
                terms.iter().find(|term| term.0 == *symbol).map_or(0, |term| width.signed(term.1))
            };
            matrix.push(symbols.iter().map(coefficient).collect());
            terms.retain(|term| !symbols.contains(&term.0));
            let added = self.algebra.sum(width, constant, &terms);
            rest.push(Some(added).filter(|&added| self.algebra.unknowns(added, id).is_empty())?);
        }
        Some(Class::Coupled {
            phis: system.into_iter().map(|(phi, _)| phi).collect(),
            matrix,
            rest,
        })
    }
}
