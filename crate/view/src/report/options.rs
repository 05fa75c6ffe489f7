//! What a caller may ask of a report, on the command line or through the package's `analyze()`.

use phiscope_ir::Function;

use crate::Subject;

/// Unless they are asked for, nests are reported only for a source of at most so many bytes, or for
/// one function. They take about twice as long as all else.
const MAX_NESTS_SOURCE: usize = 200_000;
const MAX_NEAR_NAMES: usize = 8;

pub struct Options<'a> {
    /// Without it, stack slots stay in memory.
    pub promote: bool,
    /// Tests of the inputs that are taken to hold.
    pub assume: Option<&'a str>,
    pub has_nests: bool,
}

impl Options<'_> {
    /// `function` must have been through [`check`](crate::check()).
    pub fn subject(&self, function: Function) -> Result<Subject, String> {
        let subject = Subject::new(function, self.promote).with_nests(self.has_nests);
        let Some(tests) = self.assume else { return Ok(subject) };
        let name = subject.function.name.clone();
        subject.assuming(tests).map_err(|why| format!("cannot assume that in `{name}`: {why}"))
    }
}

pub fn has_nests_by_default(source: &str, function: Option<&str>) -> bool {
    function.is_some() || source.len() <= MAX_NESTS_SOURCE
}

/// Keeps the functions called `name`, of which a dump may have several.
pub fn keep_function(
    functions: &mut Vec<Function>,
    name: &str,
    source: &str,
) -> Result<(), String> {
    let name = functions[find_function(functions, name, source)?].name.clone();
    functions.retain(|function| function.name == name);
    Ok(())
}

/// The index of the first function called `name`. `source` is what the refusal calls the text.
pub fn find_function(functions: &[Function], name: &str, source: &str) -> Result<usize, String> {
    let name = name.strip_prefix('@').unwrap_or(name).trim_matches('"');
    if let Some(index) = functions.iter().position(|function| function.name == name) {
        return Ok(index);
    }
    // A name that holds the wanted one comes first, as a mangled name does.
    let distance = |other: &str| (!other.contains(name), strsim::levenshtein(name, other));
    let mut names = Vec::from_iter(functions.iter().map(|it| (distance(&it.name), &it.name)));
    names.sort_unstable();
    names.dedup();
    let near = names.iter().take(MAX_NEAR_NAMES).map(|(_, near)| format!("\n  {near}"));
    let heading = if names.is_empty() { "" } else { "; the nearest names are" };
    Err(format!("{source} defines no function `{name}`{heading}{}", String::from_iter(near)))
}
