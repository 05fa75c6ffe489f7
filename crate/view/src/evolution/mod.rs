//! Evolutions and trip counts in words and in mathematics, for the page and the command line alike.

mod closed;
mod formula;
pub mod maths;
pub mod naming;
pub mod reasons;
pub mod scev;
pub(crate) mod supposition;
pub(crate) mod terms;
pub mod trips;
pub mod unsolved;
pub mod values;

pub use formula::{Formula, upright};
