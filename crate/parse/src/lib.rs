//! Source text to IR. A parse always yields a module, and a diagnostic for each fault in it.

mod bril;
mod c;
mod drafts;
mod faults;
mod llvm;
mod recognize;
mod written_ssa;

use phiscope_ir::{Diagnostic, Language, Module, Span};

pub use llvm::Functions as LlvmFunctions;
pub use recognize::recognize;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// The longest source that is read, in units of 2²⁰ bytes.
pub const MOST_MEGABYTES: usize = 128;

/// How deep syntax of each kind may nest. It leaves room for a body in the deepest nest of loops.
///
/// A browser's worker has 500 kB of stack for calls, which no build can raise. So what follows a
/// nest keeps a stack of its own, or else takes only a call or two a level.
pub const DEEPEST: usize = 1024;

pub fn parse(source: &str, language: Language) -> Parsed {
    if source.len() > MOST_MEGABYTES << 20 {
        let message = format!("the source is over the limit of {MOST_MEGABYTES} MB");
        let diagnostics = vec![Diagnostic { span: Span::default(), message }];
        return Parsed { module: Module { language, ..Module::default() }, diagnostics };
    }
    match language {
        Language::Llvm => llvm::parse(source),
        Language::Bril => bril::parse(source),
        Language::C | Language::Tac => c::parse(source, language),
    }
}
