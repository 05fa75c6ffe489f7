//! What `phiscope analyze` says of one function, for a program or for a person.

mod extended;
mod json;
mod nests;
mod text;

pub use extended::extended_ssa;
pub use json::json;
pub use text::text;

/// Unless they are asked for, nests are reported only for a source of at most so many bytes, or for
/// one function. They take about twice as long as all else.
const MAX_NESTS_SOURCE: usize = 200_000;

pub fn has_nests_by_default(source: &str, function: Option<&str>) -> bool {
    function.is_some() || source.len() <= MAX_NESTS_SOURCE
}
