//! The interpreter: runs the IR of any language, before or after SSA.
//!
//! Make a [`Machine`] for a module, [`call`](Machine::call) a function, and read what it printed
//! from [`output`](Machine::output). An [`Observer`] sees each step on the way.

mod arguments;
mod compute;
mod format;
mod input;
mod library;
mod machine;
mod memory;
mod objects;
mod stop;
mod strings;

pub use compute::compute;
pub use format::show;
pub use machine::Machine;
use phiscope_ir::{Block, Edge, Value};
pub use stop::{Reason, Stop};

/// What a value holds during a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    /// An integer or an address, with the bits above its width clear.
    Int(u128),
    Float(f64),
    /// The result of checked arithmetic, and whether it overflowed.
    Checked(u128, bool),
    /// A struct on its way to a store, which frees the copy at this address.
    Struct(u64),
    /// The result of a broken promise.
    Poison,
    /// What nothing has set, and whatever is computed from it. Also the result of a void call.
    Undefined,
}

impl Datum {
    /// The bits of a datum that something is about to depend on.
    pub fn int(self) -> Result<u128, Reason> {
        match self {
            Datum::Int(bits) => Ok(bits),
            other => Err(other.unusable()),
        }
    }

    pub fn float(self) -> Result<f64, Reason> {
        match self {
            Datum::Float(number) => Ok(number),
            other => Err(other.unusable()),
        }
    }

    fn address(self) -> Result<u64, Reason> {
        self.int().map(|bits| bits as u64)
    }

    fn unusable(self) -> Reason {
        match self {
            Datum::Poison => Reason::UsedPoison,
            Datum::Undefined => Reason::UsedUndefined,
            _ => Reason::Unsupported,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How many instructions one call may run.
    pub steps: u64,
    /// How many bytes the objects may take, and likewise the frames and the output.
    pub memory: usize,
    /// A call to a function that is not defined does nothing, and its result is undefined.
    pub skip_unknown_calls: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { steps: 1_000_000, memory: 16 << 20, skip_unknown_calls: false }
    }
}

/// Watches the call that a run starts with, and not those that it makes. `()` watches nothing.
#[allow(unused_variables)]
pub trait Observer {
    /// An edge is taken. The phis of its target are reported next.
    fn edge(&mut self, edge: Edge) {}

    /// An input, or an instruction other than a terminator, has this result.
    /// A store reports what it stored.
    fn value(&mut self, value: Value, datum: Datum) {}

    /// A library function has returned, and the output has this many bytes.
    fn printed(&mut self, total: usize) {}

    /// Which of its edges a block without a condition takes. `None` stops the run.
    fn choose(&mut self, block: Block) -> Option<usize> {
        None
    }
}

impl Observer for () {}
