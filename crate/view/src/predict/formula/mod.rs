//! A student's formula, in the notation of mathematics, of C or of chains.

mod evaluate;
mod parse;

pub use evaluate::{Division, Fault, Outcome, Signs};
use phiscope_ir::Predicate;

/// The name of the trips that the question's own loop has done. Another loop's are `t_L1`.
pub use crate::evolution::naming::TRIPS;
pub use crate::ratio::Ratio;

pub struct Formula {
    term: Term,
    /// Each name in it, once.
    pub names: Vec<String>,
    pub numbers: Vec<i128>,

    pub has_division: bool,
    pub has_logarithm: bool,
}

enum Term {
    Number(Ratio),
    /// An index into the names.
    Name(usize),
    Apply(Operator, Vec<Term>),
    /// The name of its trips, its parts, and the operators between them.
    Chain(usize, Vec<Term>, Vec<Operator>),
    Periodic(usize, Vec<Term>),
    Peeled(usize, Vec<Term>),
}

impl Term {
    fn mentions(&self, name: usize) -> bool {
        let (own, terms) = match self {
            Term::Number(_) => return false,
            Term::Name(own) => return *own == name,
            Term::Apply(_, terms) => (None, terms),
            Term::Chain(own, terms, _) | Term::Periodic(own, terms) | Term::Peeled(own, terms) => {
                (Some(*own), terms)
            }
        };
        own == Some(name) || terms.iter().any(|term| term.mentions(name))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Rounds towards zero.
    Quotient,
    UnsignedQuotient,
    Remainder,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    Compare(Predicate),
    /// A condition, and what it is if that holds and if not.
    Choose,
    /// A place, and the entries to take one from.
    Entry,
    Max,
    Min,
    Floor,
    Ceiling,
    Truncate,
    Absolute,
    Factorial,
    Bits,
    Logarithm(u32),
    /// To a signed type of so many bits.
    Wrap(u32),
}
