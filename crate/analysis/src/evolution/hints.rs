//! What the ranges tell a second sweep. They rest on the first sweep alone, so no proof is circular.

use phiscope_ir::{Flags, Value};
use rustc_hash::FxHashMap;

use super::solver::Solver;
use super::{Exit, Ground, Outcome};
use crate::{Loop, Range};

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// For an exit that the first sweep left open, by its place among those of its loop.
    pub(crate) exits: FxHashMap<(Loop, usize), ExitHint>,
    /// The flag that an operation lacks but deserves, and the ranges of its operands that show it.
    pub(crate) flags: FxHashMap<Value, (Flags, [Range; 2])>,
}

#[derive(Clone, Debug)]
pub(crate) enum ExitHint {
    /// The test always holds, as its sides have certain ranges.
    Passes(Vec<Ground>),
    /// These values, which the test hangs on, have these ranges throughout the loop.
    Inputs(Vec<(Value, Range)>),
}

impl Hints {
    pub fn is_empty(&self) -> bool {
        self.exits.is_empty() && self.flags.is_empty()
    }

    /// Those of the first of the loop's `count` exits that has any.
    pub(super) fn inputs(&self, id: Loop, count: usize) -> &[(Value, Range)] {
        let inputs = |place| match self.exits.get(&(id, place))? {
            ExitHint::Inputs(inputs) => Some(&inputs[..]),
            ExitHint::Passes(_) => None,
        };
        (0..count).find_map(inputs).unwrap_or_default()
    }
}

impl Solver<'_> {
    /// Its own, or those that the ranges give it.
    pub(super) fn flags(&self, value: Value) -> Flags {
        self.f[value].flags | self.hints.flags.get(&value).map_or(Flags::empty(), |hint| hint.0)
    }

    /// Why `value` does not wrap.
    pub(super) fn no_wrap(&self, value: Value) -> Ground {
        match self.hints.flags.get(&value) {
            Some(&(_, operands)) => Ground::Fits(value, operands),
            None => Ground::NoWrap(value),
        }
    }

    /// Counts an exit again with its hint. So a range is named only where it was needed.
    pub(super) fn take_hint(&mut self, id: Loop, place: usize, exit: &mut Exit, is_sole: bool) {
        match self.hints.exits.get(&(id, place)).filter(|_| !exit.is_settled()) {
            Some(ExitHint::Passes(grounds)) => {
                exit.outcome = Outcome::Never(grounds.clone());
            }
            Some(ExitHint::Inputs(inputs)) => {
                let mut second = exit.clone();
                self.knowing(inputs, id, |solver| solver.count_exit(id, &mut second, is_sole));
                if second.doubt() < exit.doubt() {
                    *exit = second;
                }
            }
            None => {}
        }
    }
}
