//! Watches a run, and keeps what happens in the function that is shown.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Edge, Op, Value, Variable};
use phiscope_run::{Datum, Observer};

use crate::lesson::History;
use crate::listing::Listing;

/// The run goes on past this many steps, but they are not kept.
pub const MAX_STEPS: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Start,
    Row(Value),
    /// With the block that it leads to.
    Edge(Edge, Block),
}

#[derive(Default)]
pub struct Trace {
    /// Each with how many bytes have been printed once it is done.
    pub steps: Vec<(Step, usize)>,
    pub is_cut: bool,
    /// What happens after the last step that is kept counts as one more step.
    pub data: History<Value, Datum>,
    /// The version of each variable that was defined last.
    pub versions: History<Variable, Value>,
    pub last_block: Option<Block>,
    /// The last call whose result was wanted, and was undefined.
    pub fruitless_call: Option<Value>,
}

pub struct Recording<'a> {
    listing: &'a Listing,
    pub trace: Trace,

    printed: usize,
    choices: SecondaryMap<Block, usize>,
}

impl<'a> Recording<'a> {
    pub fn new(listing: &'a Listing) -> Recording<'a> {
        let trace = Trace { steps: vec![(Step::Start, 0)], ..Trace::default() };
        Recording { listing, trace, printed: 0, choices: SecondaryMap::new() }
    }

    fn add(&mut self, step: Step) {
        self.trace.is_cut |= self.trace.steps.len() == MAX_STEPS;
        if !self.trace.is_cut {
            self.trace.steps.push((step, self.printed));
        }
    }
}

impl Observer for Recording<'_> {
    fn printed(&mut self, total: usize) {
        self.printed = total;
    }

    fn edge(&mut self, edge: Edge) {
        let to = self.listing.function[edge].to;
        self.trace.last_block = Some(to);
        self.add(Step::Edge(edge, to));
    }

    fn value(&mut self, value: Value, datum: Datum) {
        let (listing, f) = (self.listing, &self.listing.function);
        let has_row = listing.line(value).is_some_and(|line| line.instruction == value);
        if has_row && !matches!(f[value].op, Op::Phi(_)) {
            self.add(Step::Row(value));
        }
        let trace = &mut self.trace;
        if f[value].op == Op::Call
            && datum == Datum::Undefined
            && !listing.uses.of(value).is_empty()
        {
            trace.fruitless_call = Some(value);
        }
        let step = trace.steps.len() - usize::from(!trace.is_cut);
        trace.data.replace(value, step, datum);
        if let Some((variable, _)) = f.versions[value] {
            trace.versions.replace(variable, step, value);
        }
    }

    /// Each edge in turn, so that the run sees them all and leaves its loops.
    fn choose(&mut self, block: Block) -> Option<usize> {
        let turn = &mut self.choices[block];
        *turn += 1;
        Some((*turn - 1) % self.listing.function[block].succs.len())
    }
}
