//! Rewrites a nest in the C source itself, so that its statements, macros and comments survive.

mod arithmetic;
mod distribute;
mod heads;
mod layout;
mod names;
mod plan;
mod rewrite;
mod scopes;
mod written;

use phiscope_ir::{Span, Value, Variable};

pub use distribute::{Distribution, MAX_STATEMENTS, Piece, distribute};
pub use heads::Plain;
pub use rewrite::{Rewritten, rewrite};
pub use written::{Item, Source, WrittenLoop};

/// Why the text cannot be rewritten, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: Cause,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    NotC,
    /// A `do`, a loop of `goto`s, or one whose test reads no index.
    NoHead,
    /// A macro makes more than one statement or head.
    Macro,
    Directive,
    /// A loop stands inside an `if` or another statement.
    Hidden,
    /// The statement stands between two loops.
    InTheWay,
    Jump,
    /// It declares something that cannot be moved or repeated.
    Declaration,
    /// A loop's head does more than run its index.
    BusyHead,
    /// A loop's head would not run the same trips a second time.
    Unrepeatable,
    /// Two things have this variable's name, and would change places.
    Shadowed(Variable),
    /// What this assignment gives is read at the span, which would be in another loop.
    Flows(Value),
    /// What this assignment gives is read after the nest.
    Outlives(Value),
    /// The body assigns the index, or reads it on both sides of its step.
    IndexChanged(Variable),
    /// A new bound needs a value that no C expression gives before the nest.
    Unnamed,
    /// A new bound would not fit in a `long`.
    Overflow,
    /// The nest has more than [`MAX_STATEMENTS`] to distribute.
    TooLong,
}

type Result<T> = std::result::Result<T, Refusal>;

fn refuse<T>(cause: Cause, span: Span) -> Result<T> {
    Err(Refusal { cause, span })
}
