//! Facts about one function: dominators, loops, evolutions, trip counts and dependences.
//!
//! Each analysis is an immutable value, computed from the ones before it. Those that a lesson
//! shows have a `traced` constructor, which reports what it does as typed events; `new` is the same
//! code with no one listening.

pub mod affine;
pub mod algebra;
pub mod dependence;
pub mod depth_first;
pub mod dominators;
pub mod evolution;
pub mod frontiers;
pub mod guards;
pub mod interval;
pub mod irreducible;
pub mod liveness;
pub mod loops;
pub mod memory;
pub mod nest;
pub mod origins;
pub mod paths;
pub mod pis;
pub mod post_dominators;
pub mod ranges;
pub mod uses;
pub mod verify;

pub use depth_first::DepthFirst;
pub use dominators::Dominators;
pub use evolution::Evolutions;
pub use frontiers::Frontiers;
pub use interval::{Interval, Sign};
pub use irreducible::{IrreducibleCycle, irreducible_cycles};
pub use liveness::Liveness;
pub use loops::{Loop, LoopData, Loops};
pub use nest::Nest;
pub use origins::Origins;
pub use pis::Pis;
pub use post_dominators::Reversed;
pub use ranges::{Range, Ranges};
pub use uses::Uses;
