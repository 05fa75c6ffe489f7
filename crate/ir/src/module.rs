//! One source file.

use crate::Function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Llvm,
    C,
    Bril,
    /// Three-address code and bare graphs, as textbooks print them.
    Tac,
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub language: Language,
    /// The defined functions, in source order. A dump can hold one name several times.
    pub functions: Vec<Function>,
}
