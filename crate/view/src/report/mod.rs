//! What `phiscope analyze` says of one function, for a program or for a person.

mod extended;
mod json;
mod nests;
mod text;

pub use extended::extended_ssa;
pub use json::json;
pub use text::text;
