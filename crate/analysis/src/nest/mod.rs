//! Loop nests: the bounds of each loop, whether the nest is perfect, and its dependences.
//!
//! In an [`Affine`] form of a nest, variable `v` is the index of `levels[v]`, and variable
//! `levels.len() + p` is `parameters[p]`.

mod access;
mod bounds;
mod facts;
mod perfect;
mod polynomial;
mod reader;
mod sample;
mod subscripts;

use phiscope_ir::{Block, Function, Reading, Value};

pub(crate) use access::Place;
pub use access::{Access, Effect};
pub(crate) use facts::Facts;
pub use polynomial::{Atom, Monomial, Polynomial};
pub(crate) use reader::Reader;
pub use sample::{Instance, MAX_ITERATIONS, Sample};
pub use subscripts::Subscripts;

use crate::affine::{Affine, Limit};
use crate::dependence::Dependences;
use crate::evolution::{Condition, Obstacle, Steady};
use crate::{Dominators, Evolutions, Loop, Loops};

/// A nest that is deeper, or has more loops, is not looked into.
pub const MAX_DEPTH: u32 = 12;
pub const MAX_LOOPS: usize = 256;
/// A loop with more tests has no bounds.
pub const MAX_EXITS: usize = 16;

/// `root` and the loops inside it.
fn family(loops: &Loops, root: Loop) -> impl Iterator<Item = Loop> {
    let later = (root.as_u32()..loops.ids().len() as u32).map(Loop::from_u32);
    later.take_while(move |&id| loops.encloses(root, id))
}

pub(crate) fn is_too_large(loops: &Loops, root: Loop) -> bool {
    family(loops, root)
        .enumerate()
        .any(|(place, id)| place == MAX_LOOPS || loops[id].depth > MAX_DEPTH)
}

/// An outermost loop, and the loops inside it.
#[derive(Clone, Debug)]
pub struct Nest {
    /// Outer before inner, and otherwise in source order. In a perfect nest, by depth.
    pub levels: Vec<Level>,
    /// What the bounds name and the nest does not change: mostly one value, but also `n·m` or `n / 2`.
    pub parameters: Vec<Monomial>,
    /// What keeps it from being perfect, by level.
    pub in_the_way: Vec<Intruder>,
    /// Its loads, stores and calls, in source order.
    pub accesses: Vec<Access>,
    /// Loads in bounds and addresses that are taken not to change, though a store through another
    /// pointer may reach them. Each such store has a dependence on the load, with a doubt.
    pub assumed: Vec<Steady>,
    pub dependences: Dependences,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub id: Loop,
    /// The place of the loop around it among the levels.
    pub parent: Option<usize>,
    /// The induction variable, a phi of the header. Without one, the index counts trips from 0.
    pub index: Option<Value>,
    /// What a trip adds to the index. It is not 0.
    pub step: i64,
    pub bounds: Result<Bounds, Flaw>,
}

/// The values of the index for which the body runs, once the loop is reached. It starts at the
/// greatest `lower` bound, or at the least `upper` one if it falls, and steps until it passes one
/// on the other side. Both lists have a member.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub lower: Vec<Bound>,
    pub upper: Vec<Bound>,
    /// The bounds hold only if these do whenever the loop is entered, mostly against wrapping.
    pub conditions: Vec<Condition>,
}

/// `numerator / divisor`, rounded towards the inside of the range. It is inclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// In outer indices and parameters.
    pub numerator: Affine,
    /// At least 1.
    pub divisor: i64,
}

/// Why a loop has no affine bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The evolution analysis has no count for it.
    Uncounted(Obstacle),
    /// No exit is ever taken. This ends its header.
    Endless(Value),
    /// This branch leaves in the middle of a trip, or for another place than the others.
    EarlyExit(Value),
    /// The step of this phi is not a constant.
    Step(Value),
    /// This test, or the start of this phi, is not affine in outer indices and parameters.
    NotAffine(Value),
    /// The test needs this load to stay the same, and the nest may change it.
    Unsteady(Value),
    /// This branch closes a cycle that has several entries.
    Irreducible(Value),
    /// The nest is past its limits, and has only this level. The value ends its header.
    TooLarge(Value),
    Limit(Limit, Value),
}

impl Flaw {
    pub fn at(self) -> Value {
        use Flaw::*;
        match self {
            Uncounted(Obstacle { at, .. }) | Limit(_, at) => at,
            Endless(at) | EarlyExit(at) | Step(at) | NotAffine(at) => at,
            Unsteady(at) | Irreducible(at) | TooLarge(at) => at,
        }
    }
}

/// Something that an outer loop holds besides the next loop and its own control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intruder {
    /// A store, a call, a load or an assignment, with its level. It stands before the level's first
    /// inner loop, or after it.
    Statement { at: Value, level: usize, is_before: bool },
    /// A branch that may skip an inner loop which has trips to make.
    Guard { at: Value, level: usize },
    /// This level is not the first in its parent.
    Sibling(usize),
}

impl Intruder {
    pub fn block(self, f: &Function, loops: &Loops, nest: &Nest) -> Option<Block> {
        match self {
            Intruder::Statement { at, .. } | Intruder::Guard { at, .. } => f[at].block.expand(),
            Intruder::Sibling(level) => Some(loops[nest.levels[level].id].header),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every dependence is listed, as a transformation needs.
    Whole,
    /// Of the pairs whose subscripts cannot be compared, one stands for all that have the same doubt
    /// in the same loops. Arrays that are only read get no subscripts.
    Brief,
}

impl Nest {
    /// The nests of a function in SSA form, in source order. One that was not read whole has none.
    /// The evolutions must come from [`Evolutions::for_nests`].
    pub fn all(
        f: &Function,
        dominators: &Dominators,
        loops: &Loops,
        evolutions: &Evolutions,
        detail: Detail,
    ) -> Vec<Nest> {
        if f.reading != Reading::Whole || loops.ids().len() == 0 {
            return Vec::new();
        }
        Reader::new(f, dominators, loops, evolutions, detail).nests()
    }

    pub fn is_perfect(&self) -> bool {
        self.in_the_way.is_empty()
    }

    /// The levels from the outermost down to `level`.
    pub fn path(&self, level: usize) -> Vec<usize> {
        let outwards = std::iter::successors(Some(level), |&level| self.levels[level].parent);
        let mut path: Vec<usize> = outwards.collect();
        path.reverse();
        path
    }

    pub fn level_of(&self, id: Loop) -> usize {
        (id.as_u32() - self.levels[0].id.as_u32()) as usize
    }

    pub fn access(&self, instruction: Value) -> Option<&Access> {
        self.accesses.iter().find(|access| access.at == instruction)
    }
}
