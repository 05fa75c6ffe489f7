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
pub(crate) mod hints;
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

use std::cmp::Ordering;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Function, Value};
use rustc_hash::FxHashMap;

pub use classify::Class;
pub use count::{Condition, Count, Exit, Ground, Method, Outcome, Premises, Steady, Trips};
pub use cycle::cycle;
pub use exact::Exact;
pub use growth::Growth;
pub use hints::Hints;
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

    exprs: SecondaryMap<Value, PackedOption<Expr>>,
    recurrences: FxHashMap<Value, Recurrence>,
    trips: SecondaryMap<Loop, Trips>,
    /// Only those that were swept for nests pay for these.
    pub(crate) integers: Option<Integers>,
}

impl Evolutions {
    /// `f` must be in SSA form.
    pub fn new(f: &Function, dominators: &Dominators, loops: &Loops) -> Evolutions {
        Evolutions::swept(f, dominators, loops, &Hints::default(), false)
    }

    /// The same answers, and what nests and dependences are read from.
    pub fn for_nests(f: &Function, dominators: &Dominators, loops: &Loops) -> Evolutions {
        Evolutions::swept(f, dominators, loops, &Hints::default(), true)
    }

    /// Whether some exit has no count, or one with a condition.
    pub fn has_doubts(&self) -> bool {
        self.exits().any(|exit| !exit.is_settled())
    }

    /// A second sweep, with what the ranges that follow from this one add, if that settles more.
    pub fn sharpened(
        &self,
        f: &Function,
        dominators: &Dominators,
        loops: &Loops,
        hints: &Hints,
    ) -> Option<Evolutions> {
        let sweep = || Evolutions::swept(f, dominators, loops, hints, self.integers.is_some());
        let second = (!hints.is_empty()).then(sweep)?;
        let changes = || second.exits().zip(self.exits()).map(|(a, b)| a.doubt().cmp(&b.doubt()));
        (changes().any(Ordering::is_lt) && changes().all(Ordering::is_le)).then_some(second)
    }

    fn exits(&self) -> impl Iterator<Item = &Exit> {
        self.trips.values().flat_map(|trips| &trips.exits)
    }

    fn swept(
        f: &Function,
        dominators: &Dominators,
        loops: &Loops,
        hints: &Hints,
        is_for_nests: bool,
    ) -> Evolutions {
        let origins = Origins::new(f, dominators);
        let mut solver = solver::Solver::new(f, dominators, loops, &origins, hints);
        solver.sweep();
        let integers = is_for_nests.then(|| solver.integers());
        let solver::Solver { algebra, exprs, recurrences, trips, .. } = solver;
        Evolutions { algebra, origins, exprs, recurrences, trips, integers }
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
        let (origins, hints) = (Origins::new(f, dominators), Hints::default());
        let (mut solver, value) =
            (solver::Solver::new(f, dominators, loops, &origins, &hints), origins.of(value));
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
