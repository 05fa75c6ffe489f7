//! Shows faults on standard error, each under the line that has it.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use phiscope_ir::Diagnostic;

use crate::Failure;
use crate::input::Source;

const MOST_SHOWN: usize = 20;
/// A longer line is only named, by its number.
const LONGEST_LINE: usize = 10_000;

/// Fails if there is any fault.
pub fn show(source: &Source, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
        render(describe(source, diagnostic));
    }
    if diagnostics.len() > MOST_SHOWN {
        show_message(&format!("only the first {MOST_SHOWN} faults are shown"));
    }
    if diagnostics.is_empty() { Ok(()) } else { Err(Failure::Faulty) }
}

pub fn show_message(message: &str) {
    render(Group::with_title(Level::ERROR.secondary_title(message)));
}

pub fn show_note(message: &str) {
    render(Group::with_title(Level::NOTE.secondary_title(message)));
}

fn describe<'a>(source: &'a Source, diagnostic: &'a Diagnostic) -> Group<'a> {
    let (before, after) = source.text.split_at(diagnostic.span.start as usize);
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let line_end = before.len() + after.find(['\n', '\r']).unwrap_or(after.len());
    let number = 1 + phiscope_ir::line_ends(before).count();

    let title = Level::ERROR.primary_title(&diagnostic.message);
    if line_end - line_start > LONGEST_LINE {
        let column = 1 + before[line_start..].chars().count();
        return title.element(Origin::path(&source.name).line(number).char_column(column));
    }
    let marked = before.len() - line_start..line_end.min(diagnostic.span.end as usize) - line_start;
    let snippet = Snippet::source(&source.text[line_start..line_end]).line_start(number);
    title.element(snippet.path(&source.name).annotation(AnnotationKind::Primary.span(marked)))
}

fn render(group: Group) {
    // With standard error closed there is nowhere left to complain.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
