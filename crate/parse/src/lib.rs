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
