//! Rewrites of a function, and the printers that write them back as text.

pub mod bril;
pub mod close_loops;
pub mod leave;
pub mod llvm;
pub mod nests;
pub mod notation;
mod promote;
pub mod spell;
pub mod ssa;

pub use promote::promote_slots;
pub use ssa::{Flavor, into_ssa};
