//! Rewrites of a function, and the printers that write them back as text.

mod promote;
pub mod ssa;

pub use promote::promote_slots;
pub use ssa::{Flavor, into_ssa};
