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
    /// The global variables and strings whose first contents are known.
    pub globals: Vec<Global>,
    /// What C declares outside its functions, a line each, for a printer to restate.
    pub declarations: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Global {
    pub name: String,
    pub size: u64,
    pub constant: bool,
    /// What it holds at each offset. The rest is zero.
    pub contents: Vec<(u64, Content)>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Bytes(Vec<u8>),
    /// A pointer to so many bytes past the start of the named global.
    Address(String, i64),
}
