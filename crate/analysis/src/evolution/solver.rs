//! The state of the analysis, and its sweep over the function.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use phiscope_ir::{Block, Function, Language, Reading, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::prover::Prover;
use super::{Exact, Ground, Hints, Recurrence, Trips};
use crate::algebra::{Algebra, Expr};
use crate::guards::Guards;
use crate::memory::Memory;
use crate::{Dominators, Loop, Loops, Origins, Sign};

pub(super) struct Solver<'a> {
    pub f: &'a Function,
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub origins: &'a Origins,
    pub hints: &'a Hints,
    pub guards: Guards<'a>,
    pub memory: Memory<'a>,
    pub algebra: Algebra,
    pub exprs: SecondaryMap<Value, PackedOption<Expr>>,
    pub promises: FxHashMap<(Value, Sign), Exact>,
    pub recurrences: FxHashMap<Value, Recurrence>,
    /// The [`leaves`](Algebra::leaves) of the solved phis whose symbols may still be in use.
    pub solved_leaves: u64,
    pub trips: SecondaryMap<Loop, Trips>,
    /// Integers that a loop's back edges never outnumber.
    pub limits: SecondaryMap<Loop, SmallVec<[Expr; 2]>>,
    pub prover: Prover,
    /// What the answer being worked out rests on.
    pub grounds: Vec<Ground>,
    /// The loop whose body is being looked at ahead of the sweep.
    pub previewed: Option<Loop>,
    /// The values of that loop that were evaluated too early to keep.
    pub drafts: Vec<Value>,
    /// How deep the evaluation of operands has recursed.
    pub depth: u32,
}

#[derive(Clone, Copy)]
enum Stop {
    Block(Block),
    EndOf(Loop),
}

impl<'a> Solver<'a> {
    pub fn new(
        f: &'a Function,
        dominators: &'a Dominators,
        loops: &'a Loops,
        origins: &'a Origins,
        hints: &'a Hints,
    ) -> Solver<'a> {
        let header_ranks = loops.ids().map(|id| dominators.search().rank(loops[id].header));
        Solver {
            f,
            dominators,
            loops,
            origins,
            hints,
            guards: Guards { f, dominators, origins },
            memory: Memory::new(f, dominators, loops, origins),
            algebra: Algebra::new(header_ranks.collect(), f.values.len()),
            exprs: f.value_map(),
            promises: FxHashMap::default(),
            recurrences: FxHashMap::default(),
            solved_leaves: 0,
            trips: SecondaryMap::new(),
            limits: SecondaryMap::new(),
            prover: Prover::default(),
            grounds: Vec::new(),
            previewed: None,
            drafts: Vec::new(),
            depth: 0,
        }
    }

    pub fn sweep(&mut self) {
        // Outside LLVM IR, a line that was not read may have set any variable.
        let most_missing = match self.f.language {
            Language::Llvm => Reading::InstructionsMissing,
            _ => Reading::Whole,
        };
        if self.f.reading > most_missing {
            return;
        }
        let stops = self.itinerary();
        let mut solved_late = false;
        for &stop in &stops {
            match stop {
                Stop::Block(block) => self.visit(block),
                Stop::EndOf(id) => solved_late |= self.finish(id),
            }
        }
        for stop in stops.into_iter().filter(|_| solved_late) {
            let Stop::Block(block) = stop else { continue };
            for &value in &self.f[block].instructions {
                self.exprs[value] = self.exprs[value].map(|e| self.settle(e, block)).into();
            }
        }
    }

    /// Reverse postorder, but with each loop's blocks together.
    fn itinerary(&self) -> Vec<Stop> {
        let mut pending = Vec::new();
        let mut inside = SecondaryMap::<Loop, Vec<Stop>>::new();
        for &block in self.dominators.order().iter().rev() {
            let around = match self.loops.headed_by(block) {
                Some(id) => self.loops[id].parent,
                None => self.loops.innermost(block),
            };
            around.map_or(&mut pending, |id| &mut inside[id]).push(Stop::Block(block));
        }
        let mut stops = Vec::with_capacity(self.dominators.order().len());
        while let Some(stop) = pending.pop() {
            stops.push(stop);
            if let Stop::Block(block) = stop
                && let Some(id) = self.loops.headed_by(block)
            {
                pending.push(Stop::EndOf(id));
                pending.append(&mut inside[id]);
            }
        }
        stops
    }

    fn visit(&mut self, block: Block) {
        if self.loops.ids().len() > 0 {
            self.note_guards(block);
        }
        if let Some(id) = self.loops.headed_by(block) {
            self.previewed = Some(id);
            self.open_phis(id);
            self.solve_phis(id);
            self.count_trips(id);
            self.discard_drafts();
            self.previewed = None;
        }
        for &value in &self.f[block].instructions {
            self.exprs[value] = self.expr(self.origins.of(value)).into();
        }
        self.grounds.clear();
    }

    /// Returns whether it solved a phi that the body has already used as a symbol.
    fn finish(&mut self, id: Loop) -> bool {
        let solved_any = self.solve_phis(id);
        self.classify_phis(id);
        self.count_trips(id);
        solved_any
    }

    pub fn discard_drafts(&mut self) {
        for value in self.drafts.drain(..) {
            self.exprs[value] = None.into();
            for sign in Sign::BOTH {
                self.promises.remove(&(value, sign));
            }
        }
    }

    /// Whether the sweep has yet to reach `block`.
    pub fn is_ahead(&self, block: Block) -> bool {
        self.previewed.is_some_and(|id| self.loops.contains(id, block))
    }

    /// Notes that what was just found for `value` must not outlive a preview.
    pub fn note_draft(&mut self, value: Value) {
        if self.f[value].block.expand().is_some_and(|block| self.is_ahead(block))
            && !self.recurrences.contains_key(&value)
        {
            self.drafts.push(value);
        }
    }
}
