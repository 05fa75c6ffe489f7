//! Source text to IR. A parse always yields a module, and a diagnostic for each fault in it.

mod llvm;

use phiscope_ir::{Diagnostic, Language, Module, Span};

pub use llvm::Functions as LlvmFunctions;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(source: &str, language: Language) -> Parsed {
    if language == Language::Llvm {
        return llvm::parse(source);
    }
    let message = format!("{language:?} cannot be read");
    Parsed {
        module: Module { language, ..Module::default() },
        diagnostics: vec![Diagnostic { span: Span::default(), message }],
    }
}
