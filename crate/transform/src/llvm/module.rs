//! Mends what refers into a function from anywhere in the module.

use phiscope_ir::Span;
use rustc_hash::FxHashMap;

use super::edits::Edits;
use super::numbers::Numbers;

/// The functions that were changed, by name.
pub type Renumbered<'a> = FxHashMap<&'a str, Numbers>;

/// Renumbers each `blockaddress(@f, %5)`, and drops the `uselistorder` directives, which count
/// uses that may have come or gone.
pub fn mend(text: String, functions: &Renumbered) -> String {
    if functions.is_empty() || !(text.contains("blockaddress") || text.contains("uselistorder")) {
        return text;
    }
    let mut edits = Edits::new(&text);
    let mut start = 0;
    for line in text.split(['\n', '\r']) {
        let statement = line.trim_start();
        let is_label =
            || statement.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
        if statement.starts_with("uselistorder") && !is_label() {
            edits.remove(Span::from(start..start + line.len()));
        } else {
            renumber_addresses(line, start, functions, &mut edits);
        }
        start += line.len() + 1;
    }
    edits.apply()
}

fn renumber_addresses(line: &str, start: usize, functions: &Renumbered, edits: &mut Edits) {
    let (mut seen, mut quotes) = (0, 0);
    for (at, word) in line.match_indices("blockaddress") {
        quotes += line[seen..at].matches('"').count();
        seen = at;
        if quotes % 2 == 0
            && let Some((function, label)) = arguments(&line[at + word.len()..])
            && let Some(numbers) = functions.get(function)
        {
            numbers.edit((start + line.len() - label.len()) as u32, edits);
        }
    }
}

/// Splits `(@f, %5)...` into `f` and `%5)...`.
fn arguments(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('(')?.trim_start().strip_prefix('@')?;
    let (name, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => text.split_at(text.find([',', '@'])?),
    };
    Some((name.trim_end(), rest.trim_start().strip_prefix(',')?.trim_start()))
}
