//! Source text to IR. A parse always yields a module, and a diagnostic for each fault in it.

mod bril;
mod c;
mod drafts;
mod faults;
mod llvm;
mod recognize;
mod written_ssa;

use phiscope_ir::{Diagnostic, Language, Module};

pub use llvm::Functions as LlvmFunctions;
pub use recognize::recognize;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(source: &str, language: Language) -> Parsed {
    match language {
        Language::Llvm => llvm::parse(source),
        Language::Bril => bril::parse(source),
        Language::C | Language::Tac => c::parse(source, language),
    }
}
