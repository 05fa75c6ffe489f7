//! Why a run ended without returning.

use std::fmt;

use phiscope_ir::{Span, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub reason: Reason,
    /// The name of the function that holds `instruction`.
    pub function: String,
    /// `None` in a block whose text is missing.
    pub instruction: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Overflow,
    DivisionByZero,
    ShiftTooFar,
    ConversionOutOfRange,
    UsedPoison,
    UsedUndefined,
    NullPointer,
    OutOfBounds,
    Dangling,
    ReadOnly,
    InvalidFree,
    Unreachable,
    AssumptionFailed,
    WrongArguments,

    /// The program called `exit` with this status.
    Exit(i32),
    Abort,
    OutOfSteps,
    OutOfMemory,
    TooDeep,
    NoInput,
    UnknownFunction(String),
    UnknownGlobal(String),
    /// An unknown value, or a choice of edges with no condition.
    Undetermined,
    /// The text could not be read, or is missing.
    Unread,
    Unsupported,
}

impl Reason {
    /// Whether the program is at fault. Claims about it need not hold for such a run.
    pub fn is_undefined_behaviour(&self) -> bool {
        use Reason::*;
        !matches!(
            self,
            Exit(_)
                | Abort
                | OutOfSteps
                | OutOfMemory
                | TooDeep
                | NoInput
                | UnknownFunction(_)
                | UnknownGlobal(_)
                | Undetermined
                | Unread
                | Unsupported
        )
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Reason::Overflow => "this arithmetic overflows, which is undefined behaviour",
            Reason::DivisionByZero => "this divides by zero",
            Reason::ShiftTooFar => "this shifts by a negative amount, or by the width or more",
            Reason::ConversionOutOfRange => "the value does not fit the type it is converted to",
            Reason::UsedPoison => "this depends on poison: an earlier operation broke its promise",
            Reason::UsedUndefined => "this depends on a value that was never set",
            Reason::NullPointer => "this goes through a null pointer",
            Reason::OutOfBounds => "this address is outside its object",
            Reason::Dangling => "this points to no object, or to one whose life has ended",
            Reason::ReadOnly => "this writes to a constant",
            Reason::InvalidFree => "this frees a pointer that no allocation returned",
            Reason::Unreachable => "the run reached a point that is marked unreachable",
            Reason::AssumptionFailed => "this assertion or assumption is false",
            Reason::WrongArguments => "the arguments do not match what the function takes",
            Reason::Exit(status) => return write!(out, "the program exits with status {status}"),
            Reason::Abort => "the program aborts",
            Reason::OutOfSteps => "the run used up its steps, and may never end",
            Reason::OutOfMemory => "the run used up its memory",
            Reason::TooDeep => "the calls are nested too deeply, and may never end",
            Reason::NoInput => "the input has no number left to read",
            Reason::UnknownFunction(name) => return write!(out, "`{name}` is not defined here"),
            Reason::UnknownGlobal(name) => {
                return write!(out, "the contents of `{name}` are not known");
            }
            Reason::Undetermined => "the program does not say what happens here",
            Reason::Unread => "this part of the function is missing, or could not be read",
            Reason::Unsupported => "the interpreter cannot run this instruction",
        })
    }
}
