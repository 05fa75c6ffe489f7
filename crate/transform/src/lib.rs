//! Rewrites of a function, and the printers that write them back as text.

pub mod close_loops;
pub mod leave;
pub mod llvm;
mod promote;
pub mod spell;
pub mod ssa;

pub use promote::promote_slots;
pub use ssa::{Flavor, into_ssa};
