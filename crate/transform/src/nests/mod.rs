//! Unimodular transformations of loop nests, after Wolf and Lam (1991), and loop distribution.

mod band;
pub mod c;
mod legality;
mod matrix;
pub mod schedule;

pub use band::Band;
pub use legality::{Judge, Objection, Verdict, verdict_of};
pub use matrix::{Elementary, MAX_DEPTH, MAX_ENTRY, Matrix, MatrixFault};
pub use schedule::Schedule;
