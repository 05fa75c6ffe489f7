//! Runs the part of a loop that hangs on constants alone.

use phiscope_ir::{Op, Value};
use phiscope_run::{Datum, compute};
use smallvec::SmallVec;

use super::choices::agreed;
use super::orbit::until_repeat;
use super::solver::Solver;
use crate::Loop;
use crate::algebra::Expr;
use crate::guards::{Claim, Test};

const MAX_VALUES: usize = 48;
const MAX_TRIPS: u128 = 1024;

/// Each value has a place in the state.
#[derive(Default)]
struct Slice {
    values: Vec<Value>,
    state: Vec<Datum>,
    /// The places of the phis, each with that of its update.
    phis: Vec<(usize, usize)>,
    /// The places of the instructions and of their operands, in an order in which they can run.
    steps: Vec<(usize, SmallVec<[usize; 2]>)>,
}

pub(super) enum Simulated {
    FailsAfter(u128),
    PassesForever,
}

impl Solver<'_> {
    pub(super) fn simulated_orbit(&mut self, phi: Value, id: Loop) -> Option<Expr> {
        let (mut slice, _) = self.slice(&[phi], id)?;
        let (states, lead_in) = until_repeat(slice.carried(), |_| {
            self.run_body(&mut slice);
            slice.take_back_edge();
            Some(slice.carried())
        })?;
        let width = self.f[phi].ty.width()?;
        let numbers =
            states.iter().map(|state| Some(self.algebra.constant(state[0].int().ok()?, width)));
        let numbers = numbers.collect::<Option<Vec<Expr>>>()?;
        Some(self.algebra.lasso(id, &numbers, lead_in))
    }

    pub(super) fn simulate_test(&mut self, test: Test, id: Loop) -> Option<Simulated> {
        let (mut slice, places) = match test.claim {
            Claim::Compare(_, a, b) => self.slice(&[a, b], id)?,
            Claim::Is(_) | Claim::Fits(_) => self.slice(&[test.source], id)?,
        };
        let start = slice.carried();
        for trips in 0..=MAX_TRIPS {
            self.run_body(&mut slice);
            let number = |side: usize| slice.state[places[side]].int().ok();
            let passes = match test.claim {
                Claim::Compare(predicate, a, _) => {
                    predicate.holds(number(0)?, number(1)?, self.f[a].ty.width()?)
                }
                Claim::Is(wanted) => (number(0)? != 0) == wanted,
                Claim::Fits(_) => number(0)? == 0,
            };
            if !passes {
                return Some(Simulated::FailsAfter(trips));
            }
            let before = slice.carried();
            slice.take_back_edge();
            // Floats that compare equal may still differ, as 0 and −0 do.
            if [&start, &before].contains(&&slice.carried())
                && start.iter().all(|datum| datum.int().is_ok())
            {
                return Some(Simulated::PassesForever);
            }
        }
        None
    }

    /// All that `roots` hang on, and the place of each root.
    fn slice(&mut self, roots: &[Value], id: Loop) -> Option<(Slice, Vec<usize>)> {
        let mut slice = Slice::default();
        let places =
            roots.iter().map(|&root| self.include(&mut slice, root, id)).collect::<Option<_>>()?;
        for index in 0.. {
            let Some(&(place, _)) = slice.phis.get(index) else { break };
            let update = agreed(&self.arrivals(slice.values[place], id, true), Some)?;
            slice.phis[index].1 = self.include(&mut slice, update, id)?;
        }
        Some((slice, places))
    }

    fn include(&mut self, slice: &mut Slice, value: Value, id: Loop) -> Option<usize> {
        let value = self.origins.of(value);
        if let Some(place) = slice.values.iter().position(|&known| known == value) {
            return Some(place);
        }
        let place = Some(slice.values.len()).filter(|&place| place < MAX_VALUES)?;
        slice.values.push(value);
        slice.state.push(Datum::Undefined);
        let is_inside = self.loops.defines(self.f, id, value);
        match self.f[value].op {
            _ if !is_inside => slice.state[place] = self.constant_datum(value, id)?,
            _ if self.carrier(value) == Some(id) => {
                slice.state[place] = agreed(&self.arrivals(value, id, false), |start| {
                    self.constant_datum(start, id)
                })?;
                slice.phis.push((place, place));
            }
            Op::Phi(_) | Op::Load | Op::Call | Op::Other | Op::Freeze | Op::Unread => return None,
            _ => {
                let operands =
                    self.f.operands(value).iter().map(|&operand| self.include(slice, operand, id));
                let operands = operands.collect::<Option<_>>()?;
                slice.steps.push((place, operands));
            }
        }
        Some(place)
    }

    fn constant_datum(&mut self, value: Value, id: Loop) -> Option<Datum> {
        if let Op::Float(number) = self.f[value].op {
            return Some(Datum::Float(number));
        }
        let e = self.operand(value, self.loops[id].header)?;
        self.algebra.as_const(e).map(Datum::Int)
    }

    fn run_body(&self, slice: &mut Slice) {
        for (place, operands) in &slice.steps {
            let operands: SmallVec<[Datum; 3]> =
                operands.iter().map(|&operand| slice.state[operand]).collect();
            slice.state[*place] =
                compute(self.f, slice.values[*place], &operands).unwrap_or(Datum::Poison);
        }
    }
}

impl Slice {
    fn carried(&self) -> SmallVec<[Datum; 2]> {
        self.phis.iter().map(|&(place, _)| self.state[place]).collect()
    }

    fn take_back_edge(&mut self) {
        let next: SmallVec<[Datum; 2]> =
            self.phis.iter().map(|&(_, update)| self.state[update]).collect();
        for (&(place, _), datum) in self.phis.iter().zip(next) {
            self.state[place] = datum;
        }
    }
}
