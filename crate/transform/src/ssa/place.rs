//! Puts phis at the iterated dominance frontier of each variable's assignments.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Dominators, Frontiers, Liveness};
use phiscope_ir::{Block, Flags, Function, Op, Span, Value, Variable};
use smallvec::SmallVec;

use super::{Event, Flavor};

#[derive(Clone, Default)]
struct Accesses {
    assigned_in: SmallVec<[Block; 4]>,
    /// Some block reads it before it writes it.
    crosses_blocks: bool,
    /// How the source reads it, for its phis to be shown alike.
    sign: Flags,
}

pub fn place_phis(
    f: &mut Function,
    dominators: &Dominators,
    frontiers: &Frontiers,
    flavor: Flavor,
    report: &mut impl FnMut(Event),
) {
    let accesses = accesses(f, dominators);
    let mut liveness = None;
    let mut phis = SecondaryMap::<Block, Vec<Value>>::new();
    // The last variable for which a block was listed or reached, so that nothing needs clearing.
    let mut listed = SecondaryMap::<Block, Option<Variable>>::new();
    let mut reached = listed.clone();
    let mut worklist = std::collections::VecDeque::new();
    for variable in f.variables.keys() {
        for &block in &accesses[variable].assigned_in {
            listed[block] = Some(variable);
            worklist.push_back(block);
            report(Event::Listed { variable, block });
        }
        if flavor != Flavor::Minimal && !accesses[variable].crosses_blocks {
            report(Event::Skipped(variable));
            worklist.clear();
        }
        while let Some(taken) = worklist.pop_front() {
            report(Event::Taken { variable, block: taken });
            for &block in frontiers.of(taken) {
                if reached[block].replace(variable) == Some(variable) {
                    continue;
                }
                let is_wanted = flavor != Flavor::Pruned
                    || (liveness.get_or_insert_with(|| Liveness::new(f, dominators.search())))
                        .is_live_in(block, variable);
                let phi = is_wanted
                    .then(|| f.add_value(Op::Phi(Some(variable)), f[variable].ty, Span::default()));
                phi.iter().for_each(|&phi| f[phi].flags = accesses[variable].sign);
                phis[block].extend(phi);
                report(Event::Reached { variable, block, phi });
                if listed[block].replace(variable) != Some(variable) {
                    worklist.push_back(block);
                }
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
                Op::Get(_) => so_far.crosses_blocks = true,
                _ => so_far.assigned_in.push(block),
            }
        }
    }
    accesses
}
