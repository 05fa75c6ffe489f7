//! Reads C, and the textbook notation that shares its expressions and declarations.
//!
//! The [`lexer`] and [`preprocess`] make tokens, the [`parser`] makes a tree whose names are
//! resolved, and [`lower`] gives it types and turns it into IR.

mod lexer;
mod literal;
mod lower;
mod parser;
mod preprocess;
mod symbols;
mod syntax;
mod types;

use phiscope_ir::{Function, Language, Span};

use crate::Parsed;
use crate::faults::Faults;
use lexer::{Kind, Token};

/// What the standard headers declare. It is always included.
const PRELUDE: &str = include_str!("prelude.h");

pub fn parse(source: &str, language: Language) -> Parsed {
    let mut faults = Faults::default();
    let unplaced = |token| Token { span: Span::default(), ..token };
    let prelude = lexer::tokens(PRELUDE, Language::C).into_iter().map(unplaced);
    let written: Vec<_> = prelude.chain(lexer::tokens(source, language)).collect();
    let mut tokens = Vec::with_capacity(written.len());
    let expansion = preprocess::expand(&written, &mut tokens, &mut faults);
    drop(written);
    let nodes = syntax::Nodes::default();
    let unit = parser::parse(source, &tokens, &nodes, language, &mut faults);
    let mut module = lower::lower(&unit, language, expansion.is_certain, &mut faults);
    module.declarations.splice(0..0, expansion.definitions);
    if language == Language::C {
        module.functions.iter_mut().for_each(|f| note_words(f, &tokens));
    }
    Parsed { module, diagnostics: faults.sorted() }
}

/// An enumerator, a type and the operand of `sizeof` leave no instruction to tell a rewrite of them.
fn note_words(f: &mut Function, tokens: &[Token]) {
    let [first, end] =
        [f.span.start, f.span.end].map(|at| tokens.partition_point(|it| it.span.start < at));
    let mut before = "";
    for token in tokens.iter().take(end).skip(first) {
        if token.kind == Kind::Name && !matches!(before, "." | "->") {
            let word = f.add_text(token.text);
            f.words.push((token.span, word));
        }
        before = token.text;
    }
}

/// The message for what is good C, or C++, but more than this front end reads.
fn outside(what: &str) -> String {
    format!(
        "{what} is outside the C subset; open the LLVM IR from \
         `clang -S -emit-llvm -g -fno-discard-value-names FILE` instead"
    )
}
