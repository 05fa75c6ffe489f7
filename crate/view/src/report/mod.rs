//! What `phiscope analyze` says of one function, for a program or for a person.

mod extended;
mod json;
mod nests;
mod options;
mod text;

pub use extended::extended_ssa;
pub use json::json;
pub use options::{Options, find_function, has_nests_by_default, keep_function};
pub use text::text;
