//! Value ranges, solved over extended SSA one strongly connected component at a time (Rodrigues,
//! Campos and Pereira, 2013), and optimistic about edges (Wegman and Zadeck, 1991).
//!
//! A range holds whenever its value is defined and is not poison. They start from evolutions that
//! were found without ranges, and give hints for a second sweep, so no proof is circular.

mod equations;
mod findings;
mod hints;
mod range;
mod solver;
mod transfer;
mod trips;

use cranelift_entity::EntityRef;
use phiscope_ir::{Block, Edge, Function, Op, Reading, Value, Width};
use rustc_hash::FxHashMap;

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
    /// For a phi that only its trips bound: its range in the blocks that a passed test dominates.
    passed: FxHashMap<Value, Passed>,
    first_block: usize,
    first_edge: usize,
}

/// A phi past a test that its loop passes so many `times` at most. It has yet to take its last step.
#[derive(Clone, Copy, Debug)]
pub struct Passed {
    /// The first block after the test.
    block: Block,
    pub range: Range,
    pub times: u128,
}

impl Ranges {
    pub fn new(program: Program) -> Ranges {
        Ranges::traced(program, |_| {})
    }

    /// It claims nothing about a function that was not read whole.
    pub fn traced(program: Program, report: impl FnMut(Event)) -> Ranges {
        let first_block = program.pis.ids();
        let first_edge = first_block + program.f.blocks.len();
        let ranges =
            Ranges { ranges: Vec::new(), passed: FxHashMap::default(), first_block, first_edge };
        match program.f.reading {
            Reading::Whole => solver::solve(program, ranges, report),
            _ => ranges,
        }
    }

    /// It is empty for a value that is never computed, or is always poison.
    pub fn of(&self, value: Value) -> Option<Range> {
        *self.ranges.get(value.index())?
    }

    /// The range of `value` where `user` reads it. A loop's body never sees the last value of a phi.
    pub fn seen_by(
        &self,
        f: &Function,
        tree: &Dominators,
        user: Value,
        value: Value,
    ) -> Option<Range> {
        self.passed_by(f, tree, user, value).map(|it| it.range).or(self.of(value))
    }

    pub fn passed_by(
        &self,
        f: &Function,
        tree: &Dominators,
        user: Value,
        phi: Value,
    ) -> Option<Passed> {
        let passed = *self.passed.get(&phi)?;
        let user = f.values.get(user).filter(|user| !matches!(user.op, Op::Phi(_)))?;
        tree.dominates(passed.block, user.block.expand()?).then_some(passed)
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
