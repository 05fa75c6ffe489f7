//! Transformations of loop nests, from C to C.

mod cases;
mod generator;
mod random;

use phiscope_ir::{Language, Module};
use phiscope_transform::nests::Matrix;
use phiscope_view::{Source, Subject, Wish};

#[track_caller]
fn read(text: &str) -> Module {
    let parsed = phiscope_parse::parse(text, Language::C);
    if let Some(fault) = parsed.diagnostics.first() {
        panic!("{} at `{}` in\n{text}", fault.message, &text[fault.span.range()]);
    }
    parsed.module
}

/// The text with the first nest of its last function changed, or the messages that refuse that.
fn transformed(text: &str, matrix: Option<Matrix>) -> Result<String, String> {
    let subject = Subject::new(read(text).functions.pop().unwrap(), true);
    let wish = Wish { matrix, outermost: None, assumes_no_overlap: false };
    phiscope_view::transform(&Source::new(text.into()), subject, &wish).map_err(|(fault, notes)| {
        let place = text[fault.span.range()].lines().next().unwrap_or_default();
        format!("{}, at `{place}`\n{}\n", fault.message, notes.join("\n"))
    })
}
