//! Scalar evolutions and trip counts.
//!
//! One sweep visits the blocks, each loop's together. At a header it previews the loop: it follows
//! the back edges to solve the phis, and counts the trips. The body is then evaluated with those
//! answers. At the loop's end, what hung on an inner loop gets a second try.
//!
//! A claim holds whenever its value is defined and is not poison.

mod bits;
mod choices;
mod clamps;
mod classify;
mod count;
mod cycle;
mod exact;
mod growth;
mod integers;
mod obstacle;
mod orbit;
mod prover;
mod recurrence;
mod reduction;
mod simulate;
mod solver;
mod update;
mod values;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Function, Value};
use rustc_hash::FxHashMap;

pub use classify::Class;
pub use count::{Condition, Count, Exit, Ground, Method, Outcome, Premises, Steady, Trips};
pub use cycle::cycle;
pub use exact::Exact;
pub use growth::Growth;
pub(crate) use integers::Integers;
pub use obstacle::{Cause, Obstacle};
pub use recurrence::{Recurrence, Rule};
pub use reduction::Fold;

use crate::algebra::{Algebra, Expr};
use crate::{Dominators, Loop, Loops, Origins};

#[derive(Clone, Debug)]
pub struct Evolutions {
    pub algebra: Algebra,
    pub origins: Origins,
    pub(crate) integers: Integers,
    exprs: SecondaryMap<Value, PackedOption<Expr>>,
    recurrences: FxHashMap<Value, Recurrence>,
    trips: SecondaryMap<Loop, Trips>,
}

impl Evolutions {
    /// `f` must be in SSA form.
    pub fn new(f: &Function, dominators: &Dominators, loops: &Loops) -> Evolutions {
        let origins = Origins::new(f, dominators);
        let mut solver = solver::Solver::new(f, dominators, loops, &origins);
        solver.sweep();
        let integers = solver.integers();
        let solver::Solver { algebra, exprs, recurrences, trips, .. } = solver;
        Evolutions { algebra, origins, integers, exprs, recurrences, trips }
    }

    /// Why `value`, which is in the loop, is no function of its trips. Such a reason is kept for
    /// the header's phis only, so this analyses the function again.
    pub fn obstacle(
        f: &Function,
        dominators: &Dominators,
        loops: &Loops,
        value: Value,
        id: Loop,
    ) -> Obstacle {
        let origins = Origins::new(f, dominators);
        let (mut solver, value) =
            (solver::Solver::new(f, dominators, loops, &origins), origins.of(value));
        solver.sweep();
        let part = solver.operand(value, loops[id].header).and_then(|e| solver.blame(e, id, value));
        part.unwrap_or_else(|| solver.blame_value(value, id))
    }

    /// What `value` is where it is defined. A value that nothing explains is its own symbol.
    pub fn of(&self, value: Value) -> Option<Expr> {
        self.exprs[value].expand()
    }

    /// Every phi of a loop's header has one.
    pub fn recurrence(&self, phi: Value) -> Option<&Recurrence> {
        self.recurrences.get(&phi)
    }

    pub fn trips(&self, id: Loop) -> &Trips {
        &self.trips[id]
    }
}
