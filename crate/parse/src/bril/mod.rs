//! Reads Bril, as text or as JSON: core, memory, float and char, and SSA in both its spellings.

mod json;
mod lower;
mod operations;
mod ssa;
mod text;

use phiscope_ir::{Language, Module, Span};

use crate::Parsed;
use crate::faults::Faults;

/// A name without its sigil, a literal, or a type as the text form spells it.
#[derive(Clone, Default)]
struct Word {
    text: String,
    span: Span,
}

#[derive(Default)]
struct Definition {
    name: Word,
    /// Each with its type.
    params: Vec<(Word, Word)>,
    result: Option<Word>,
    lines: Vec<Line>,
    span: Span,
}

enum Line {
    Label(Word),
    Instruction(Box<Instruction>),
    Faulty(Span),
}

#[derive(Clone, Default)]
struct Instruction {
    op: Word,
    dest: Option<Word>,
    ty: Option<Word>,
    args: Vec<Word>,
    funcs: Vec<Word>,
    labels: Vec<Word>,
    value: Option<Word>,
    span: Span,
}

pub fn parse(source: &str) -> Parsed {
    let mut faults = Faults::default();
    let text = source.trim_start_matches('\u{feff}').trim_start();
    let definitions = match text.starts_with('{') {
        true => json::read(source, text, &mut faults),
        false => text::read(source, &mut faults),
    };
    let functions = lower::lower(&definitions, &mut faults);
    let module = Module { language: Language::Bril, functions, ..Module::default() };
    Parsed { module, diagnostics: faults.sorted() }
}
