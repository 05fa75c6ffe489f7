//! Puts phis at the iterated dominance frontier of each variable's assignments.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Dominators, Frontiers};
use phiscope_ir::{Block, Flags, Function, Op, Span, Value, Variable};
use smallvec::SmallVec;

use super::live::Reaching;
use super::{Event, Flavor};

#[derive(Clone, Default)]
struct Accesses {
    assigned_in: SmallVec<[Block; 4]>,
    /// The blocks that read it before they write it.
    read_in: SmallVec<[Block; 4]>,
    /// How the source reads it, for its phis to be shown alike.
    sign: Flags,
}

/// A block on a variable's worklist.
#[derive(Clone, Copy)]
pub struct Visit {
    pub block: Block,
    /// The place on the worklist of the block whose frontier it was first found in.
    found_by: Option<usize>,
    /// An earlier visit has it as a block that assigns the variable, so this one is not taken.
    is_repeat: bool,
    pub has_phi: bool,
}

/// Finds the phis of one variable after another.
pub struct Sites<'a> {
    dominators: &'a Dominators,
    frontiers: Frontiers,
    accesses: SecondaryMap<Variable, Accesses>,
    flavor: Flavor,
    /// It also visits the blocks in which the variable is plainly dead.
    is_full: bool,
    /// The last variable for which a block was listed or reached, so that nothing needs clearing.
    listed: SecondaryMap<Block, Option<Variable>>,
    reached: SecondaryMap<Block, Option<Variable>>,
    visits: Vec<Visit>,
    reaching: Reaching,
}

impl<'a> Sites<'a> {
    pub fn new(f: &Function, dominators: &'a Dominators, flavor: Flavor) -> Sites<'a> {
        let (frontiers, accesses) = (Frontiers::new(f, dominators), accesses(f, dominators));
        let (is_full, listed, reached, visits, reaching) = Default::default();
        Sites {
            dominators,
            frontiers,
            accesses,
            flavor,
            is_full,
            listed,
            reached,
            visits,
            reaching,
        }
    }

    pub fn in_full(self) -> Self {
        Sites { is_full: true, ..self }
    }

    fn skips(&self, variable: Variable) -> bool {
        self.flavor != Flavor::Minimal && self.accesses[variable].read_in.is_empty()
    }

    /// A block that assigns `variable` before all its reads. It is live only strictly below that.
    fn scope(&self, variable: Variable) -> Option<Block> {
        let Accesses { assigned_in, read_in, .. } = &self.accesses[variable];
        let first =
            *assigned_in.first().filter(|_| self.flavor == Flavor::Pruned && !self.is_full)?;
        let is_below = |&block: &Block| block != first && self.dominators.dominates(first, block);
        read_in.iter().all(is_below).then_some(first)
    }

    /// The blocks that assign `variable`, and then its iterated frontier in the order of finding.
    pub fn of(&mut self, f: &Function, variable: Variable) -> &[Visit] {
        let (scope, dominators) = (self.scope(variable), self.dominators);
        let matters =
            |block| scope.is_none_or(|top| top != block && dominators.dominates(top, block));
        self.visits.clear();
        for &block in &self.accesses[variable].assigned_in {
            self.listed[block] = Some(variable);
            self.visits.push(Visit { block, found_by: None, is_repeat: false, has_phi: false });
        }
        let (assigned, mut next) = (self.visits.len(), 0);
        while let Some(&taken) = self.visits.get(next).filter(|_| !self.skips(variable)) {
            if !taken.is_repeat && matters(taken.block) {
                for &block in self.frontiers.take(taken.block).iter().filter(|&&it| matters(it)) {
                    if self.reached[block].replace(variable) != Some(variable) {
                        let is_repeat = self.listed[block].replace(variable) == Some(variable);
                        let has_phi = self.flavor != Flavor::Pruned;
                        self.visits.push(Visit { block, found_by: Some(next), is_repeat, has_phi });
                    }
                }
            }
            next += 1;
        }
        self.frontiers.restore();
        if self.flavor == Flavor::Pruned && self.visits.len() > assigned {
            let reads = &self.accesses[variable].read_in;
            self.reaching.keep_live(f, dominators, &mut self.visits, assigned, reads);
        }
        &self.visits
    }
}

pub fn place_phis(f: &mut Function, mut sites: Sites, report: &mut impl FnMut(Event)) {
    let mut phis = SecondaryMap::<Block, Vec<Value>>::new();
    for variable in f.variables.keys() {
        let (sign, is_skipped) = (sites.accesses[variable].sign, sites.skips(variable));
        let visits = sites.of(f, variable);
        let (listed, mut found) =
            visits.split_at(visits.partition_point(|it| it.found_by.is_none()));
        listed.iter().for_each(|visit| report(Event::Listed { variable, block: visit.block }));
        if is_skipped {
            report(Event::Skipped(variable));
            continue;
        }
        for (place, taken) in visits.iter().enumerate().filter(|(_, visit)| !visit.is_repeat) {
            report(Event::Taken { variable, block: taken.block });
            while let [Visit { block, found_by, has_phi, .. }, ref rest @ ..] = *found
                && found_by == Some(place)
            {
                let phi = has_phi
                    .then(|| f.add_value(Op::Phi(Some(variable)), f[variable].ty, Span::default()));
                phi.iter().for_each(|&phi| f[phi].flags = sign);
                phis[block].extend(phi);
                report(Event::Reached { variable, block, phi });
                found = rest;
            }
        }
    }
    for (block, phis) in phis.iter().filter(|(_, phis)| !phis.is_empty()) {
        phis.iter().for_each(|&phi| f[phi].block = block.into());
        f[block].instructions.splice(0..0, phis.iter().copied());
    }
}

fn accesses(f: &Function, dominators: &Dominators) -> SecondaryMap<Variable, Accesses> {
    let mut accesses = SecondaryMap::<Variable, Accesses>::with_capacity(f.variables.len());
    for block in f.blocks.keys().filter(|&block| dominators.is_reachable(block)) {
        for &instruction in &f[block].instructions {
            let (Op::Get(variable) | Op::Set(variable)) = f[instruction].op else { continue };
            let so_far = &mut accesses[variable];
            so_far.sign = f[instruction].flags & Flags::UNSIGNED;
            match f[instruction].op {
                _ if so_far.assigned_in.ends_with(&[block]) => {}
                Op::Get(_) if so_far.read_in.ends_with(&[block]) => {}
                Op::Get(_) => so_far.read_in.push(block),
                _ => so_far.assigned_in.push(block),
            }
        }
    }
    accesses
}
