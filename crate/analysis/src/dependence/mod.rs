//! Which runs of a nest's instructions must stay in order.
//!
//! A distance is the sink's index less the source's, negated in a loop that counts down. So it is
//! lexicographically positive or zero, and its entries are in units of the index and not of trips.

mod equation;
mod pair;
mod scalars;
mod solve;

use phiscope_ir::Value;

pub use equation::{Equation, Form};
pub use pair::outside_nests;
pub(crate) use scalars::escapes;

use crate::Loop;
use crate::affine::{Extent, Limit, System};
use crate::algebra::Expr;
use crate::evolution::Fold;

#[derive(Clone, Debug, Default)]
pub struct Dependences {
    /// All that may exist. A pair has one for each loop that carries it, in each direction.
    pub found: Vec<Dependence>,
    /// The pairs of accesses, one of them a write, that were tested or told apart.
    pub pairs: Vec<Pair>,
}

#[derive(Clone, Debug)]
pub struct Dependence {
    /// The instruction that runs first. For a scalar it is the value that a trip passes on.
    pub source: Value,
    /// For a scalar it is the phi, or the same value if that is only used after the loop.
    pub sink: Value,
    pub kind: Kind,
    pub through: Through,
    /// The loop in which the two runs first differ. It is `None` if they are in the same iteration.
    pub carrier: Option<Loop>,
    /// One entry for each loop around both, from the outside in. For a scalar or an exit these are
    /// the loops down to the carrier, and any distance is possible in deeper ones.
    pub distance: Vec<Extent>,
    /// What else is known of the entries, where variable `v` is entry `v`, as in `(d, −d)`.
    pub relations: System,
    /// Why it could be neither ruled out nor pinned down. `distance` holds all the same.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A read after a write.
    Flow,
    /// A write after a read.
    Anti,
    /// A write after a write.
    Output,
    /// A trip decides whether there is another.
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Through {
    /// With the place of its [`Pair`], if the subscripts were compared.
    Memory(Option<usize>),
    Scalar(Scalar),
    /// The loop has no bounds. Its level says why.
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// A function of the trips, other than the index. To compute it afresh removes the dependence.
    Induction,
    /// It gathers integers, so any order gives the same result, in wrapping arithmetic.
    Reduction(Fold),
    /// It gathers floating-point numbers, so another order gives another result.
    FloatReduction(Fold),
    /// Only its value from the last trip is used.
    Last,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// It exists only if the memory behind these two pointers overlaps. They are in id order.
    Overlap(Value, Value),
    /// This pointer changes, or may be one of several, as with `int **A`.
    Pointer(Value),
    /// This part of a subscript is not affine: it is data, or may wrap.
    Subscript(Expr),
    /// A subscript multiplies an index by something, and the bounds do not split it into rows.
    Product,
    /// The address that this access uses may wrap around.
    Wraps(Value),
    /// How many bytes this access touches is not known.
    Size(Value),
    /// This call, or instruction that is not understood, may touch any memory or have other effects.
    Call(Value),
    /// This access is volatile or atomic.
    Volatile(Value),
    /// The nest has a cycle with several entries.
    Irreducible,
    /// The nest is too large to test every pair. The dependence may stand for all of them.
    TooMany,
    Limit(Limit),
}

/// Two accesses, or a write and itself, and how they were compared.
#[derive(Clone, Debug)]
pub struct Pair {
    /// In the order of one iteration.
    pub accesses: [Value; 2],
    /// What must hold for them to meet, one for each subscript.
    pub equations: Vec<Equation>,
    /// The strongest test that it took.
    pub test: Test,
    pub is_independent: bool,
}

/// From the cheapest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    /// They are in different objects.
    Objects,
    /// A write outside every loop runs once.
    Once,
    /// No index occurs in the subscripts.
    Ziv,
    /// One index occurs, with the same coefficient on both sides, which gives the distance.
    StrongSiv,
    /// One index occurs, on one side only.
    WeakZeroSiv,
    /// One index occurs, with opposite coefficients.
    WeakCrossingSiv,
    /// The coefficients' greatest common divisor does not divide the constant.
    Gcd,
    /// The constant bounds of the indices keep the two sides apart.
    Banerjee,
    /// Fourier-Motzkin elimination over the equations, the bounds and the guards.
    Elimination,
}

/// Whether a loop's trips can run in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parallel {
    Yes,
    /// Once each trip has its own part of a reduction over integers.
    AsReduction,
    /// Only if some pointers do not overlap. It may need reductions too.
    UnlessOverlap,
    /// It carries dependences, all of them in doubt.
    Unknown,
    No,
}

impl Dependence {
    /// `<`, `=`, `>`, `<=`, `>=` or `*` for each entry of the distance.
    pub fn directions(&self) -> impl Iterator<Item = &'static str> {
        self.distance.iter().map(|entry| match (entry.least, entry.most) {
            (Some(1..), _) => "<",
            (_, Some(..0)) => ">",
            (Some(0), Some(0)) => "=",
            (Some(0), _) => "<=",
            (_, Some(0)) => ">=",
            _ => "*",
        })
    }

    /// What it leaves of its carrier's freedom.
    pub fn allows(&self) -> Parallel {
        match (self.through, self.doubt) {
            (Through::Scalar(Scalar::Induction), _) => Parallel::Yes,
            (Through::Scalar(Scalar::Reduction(_)), _) => Parallel::AsReduction,
            (_, Some(Doubt::Overlap(..))) => Parallel::UnlessOverlap,
            (Through::Exit, _) | (_, Some(_)) => Parallel::Unknown,
            (_, None) => Parallel::No,
        }
    }
}

impl Dependences {
    pub fn carried_by(&self, id: Loop) -> impl Iterator<Item = &Dependence> {
        self.found.iter().filter(move |dependence| dependence.carrier == Some(id))
    }

    pub fn parallel(&self, id: Loop) -> Parallel {
        self.carried_by(id).map(Dependence::allows).max().unwrap_or(Parallel::Yes)
    }
}
