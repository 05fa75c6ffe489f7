//! What a link or an attribute can ask of the core, as one text that can be mutated: a line for each
//! part of the request, a blank line, and the source.
//!
//! ```text
//! view=ssa
//! flavor=minimal
//! pick=variable:i\nblock:for.head
//!
//! int f(int n) { …
//! ```

use fastrand::Rng;
use phiscope_view::Workspace;
use phiscope_view::page::Request;

use crate::reader::Reader;

pub fn exercise(text: &str, rng: &mut Rng) {
    let (lines, source) = text.split_once("\n\n").unwrap_or((text, ""));
    let mut reader = Reader::new(Workspace::open(source.into(), None));
    for (name, value) in lines.lines().filter_map(|line| line.split_once('=')) {
        let value = value.replace("\\n", "\n");
        match name {
            "view" => reader.request.view = value,
            "pick" => reader.request.pick = Some(value),
            "as-written" => reader.request.as_written = value == "true",
            _ => _ = reader.request.choices.insert(name.into(), value),
        }
    }
    reader.look(rng);
}

/// Where some clicks lead in `source`.
pub fn reached(source: &str, rng: &mut Rng) -> String {
    let mut reader = Reader::new(Workspace::open(source.into(), None));
    if !reader.outline.functions.is_empty() {
        reader.wander(0, rng);
    }
    let Request { view, as_written, choices, pick, .. } = reader.request;
    let mut parts = vec![("view".into(), view), ("as-written".into(), as_written.to_string())];
    parts.extend(pick.map(|pick| ("pick".into(), pick)).into_iter().chain(choices));
    let line =
        |(name, value): &(String, String)| format!("{name}={}\n", value.replace('\n', "\\n"));
    format!("{}\n{source}", String::from_iter(parts.iter().map(line)))
}
