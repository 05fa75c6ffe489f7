//! Evolutions and trip counts in words and in mathematics, for the page and the command line alike.

mod formula;
pub mod maths;
pub mod reasons;
pub mod scev;
pub mod trips;
pub mod values;

pub use formula::Formula;
