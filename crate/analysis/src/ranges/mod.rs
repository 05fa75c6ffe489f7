//! Value ranges, solved over extended SSA one strongly connected component at a time (Rodrigues,
//! Campos and Pereira, 2013), and optimistic about edges (Wegman and Zadeck, 1991).
//!
//! A range holds whenever its value is defined and is not poison. Evolutions are found first and
//! without ranges, so no proof is circular.

mod equations;
mod findings;
mod range;
mod solver;
mod transfer;
mod trips;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Function, Reading, Value, Width};

pub use findings::{Finding, Verdict};
pub use range::Range;

use crate::{Dominators, Evolutions, Loop, Loops, Pis};

/// A function in SSA form, and what its ranges start from.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub f: &'a Function,
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub evolutions: &'a Evolutions,
    pub pis: &'a Pis,
}

/// An unknown of the equations. The range of a block or an edge is empty if it cannot run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// One of the function's values, or of the names that [`Pis`] adds.
    Value(Value),
    Block(Block),
    Edge(Edge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// These depend on each other, and all else that they depend on is solved.
    Cycle(&'a [Node]),
    Set(Node, Range, Phase),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It is on no cycle, so one evaluation is enough.
    Once,
    Growth,
    Widening,
    Narrowing,
    /// The loop takes at most so many back edges, which limits how far its phi gets.
    Trips(Loop, u128),
    /// The phi's evolution limits it on any number of trips.
    Evolution,
}

#[derive(Clone, Debug)]
pub struct Ranges {
    /// Those of the values, then of the blocks, then of the edges. A value of another type than
    /// [`Range::width_of`] takes has none.
    ranges: Vec<Option<Range>>,
    first_block: usize,
    first_edge: usize,
}

impl Ranges {
    pub fn new(program: Program) -> Ranges {
        Ranges::traced(program, |_| {})
    }

    /// It claims nothing about a function that was not read whole.
    pub fn traced(program: Program, report: impl FnMut(Event)) -> Ranges {
        let first_block = program.pis.ids();
        let first_edge = first_block + program.f.blocks.len();
        let ranges = Ranges { ranges: Vec::new(), first_block, first_edge };
        match program.f.reading {
            Reading::Whole => solver::solve(program, ranges, report),
            _ => ranges,
        }
    }

    /// It is empty for a value that is never computed, or is always poison.
    pub fn of(&self, value: Value) -> Option<Range> {
        *self.ranges.get(value.index())?
    }

    pub fn can_run(&self, block: Block) -> bool {
        self.is_possible(Node::Block(block))
    }

    pub fn can_take(&self, edge: Edge) -> bool {
        self.is_possible(Node::Edge(edge))
    }

    fn is_possible(&self, node: Node) -> bool {
        !matches!(self.ranges.get(self.index(node)), Some(Some(range)) if range.is_empty())
    }

    /// The range of `value`, which a well-typed function has at `width`.
    fn at(&self, value: Value, width: Width) -> Range {
        match self.of(value) {
            Some(range) if range.width() == width => range,
            _ => Range::full(width),
        }
    }

    fn index(&self, node: Node) -> usize {
        match node {
            Node::Value(value) => value.index(),
            Node::Block(block) => self.first_block + block.index(),
            Node::Edge(edge) => self.first_edge + edge.index(),
        }
    }
}
