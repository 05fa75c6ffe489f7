//! What `phiscope analyze` says of one function, for a program or for a person.

mod json;
mod text;

pub use json::json;
pub use text::text;
