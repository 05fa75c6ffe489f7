//! The intermediate representation that every input language lowers to.
//!
//! A [`Function`] holds mutable [`Variable`]s, read by [`Op::Get`] and written by [`Op::Set`],
//! until renaming leaves only [`Value`]s. Entities are `u32` ids; facts about them belong in side
//! tables.

mod function;
mod module;
mod op;
mod source;
mod types;

pub use function::{
    Block, BlockData, Edge, EdgeData, EdgeKind, Function, Reading, Text, Value, ValueData,
    Variable, VariableData,
};
pub use module::{Content, Global, Language, Module};
pub use op::{BinaryOp, CastOp, Flags, FloatOp, FloatPredicate, Intrinsic, Op, Predicate};
pub use source::{Diagnostic, Span, Statement, StatementKind, line_ends};
pub use types::{Type, Width};
