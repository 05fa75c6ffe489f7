//! Holds the evolutions, counts, ranges and dependences of a function against runs, with the
//! witnesses of the analyses' own tests.

#![allow(dead_code, reason = "those tests also count what they have checked")]

#[path = "../../analysis/tests/dependences/witness.rs"]
mod dependences;
#[path = "../../analysis/tests/evolutions/witness.rs"]
mod evolutions;
#[path = "../../analysis/tests/ranges/witness.rs"]
mod ranges;

use fastrand::Rng;
use phiscope_ir::Module;
use phiscope_run::Reason;
use phiscope_view::Subject;

use crate::runs::{Run, STEPS};

const RUNS: usize = 3;

pub fn hold(module: &Module, subject: &Subject, rng: &mut Rng) {
    let Subject { function: f, dominators, loops, .. } = subject;
    let (solved, (pis, ranges)) = (subject.evolutions(), subject.ranges());
    for _ in 0..RUNS {
        let seed = rng.u64(..);
        let run = || Run::new(module, f, seed, STEPS);
        let mut witness = evolutions::Witness::new(f, loops, solved);
        let stop = run().watch(&mut witness);
        // Nothing is claimed of a run with undefined behaviour.
        if stop.as_ref().is_some_and(|stop| stop.reason != Reason::OutOfSteps) {
            continue;
        }
        let has_ended = stop.is_none();
        assert_eq!(witness.verdict(stop).err(), None, "a run contradicts an evolution");

        // Undefined behaviour may be still to come.
        if has_ended {
            let mut witness = ranges::Witness::new(f, dominators, pis, ranges);
            run().watch(&mut witness);
            assert_eq!(witness.fault, None, "a run contradicts a range");

            let (nests, evolutions) = (subject.nests(), solved);
            let claims = dependences::Claims { f, loops, evolutions, nests, outside: None };
            let mut witness = dependences::Witness::new(&claims);
            run().watch(&mut witness);
            assert_eq!(witness.fault, None, "a run contradicts the dependences");
        }
    }
}
