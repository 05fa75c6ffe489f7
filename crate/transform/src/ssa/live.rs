//! Which of a variable's phis are live, without a set of variables for each block.
//!
//! With a phi at each block of the iterated frontier, the variable is live at one just if a read, or
//! a live phi, sees that phi as the nearest definition above it in the dominator tree.

use phiscope_analysis::Dominators;
use phiscope_ir::{Block, Function};

use super::place::Visit;

/// The buffers, which serve one variable after another.
#[derive(Default)]
pub struct Reaching {
    /// Moments in a walk of the dominator tree, each with the visit that defines the variable from
    /// then on. A block takes two: its start and its end.
    changes: Vec<(u32, Option<usize>)>,
    definitions: Vec<(u32, usize)>,
    open: Vec<(u32, usize)>,
    needed: Vec<u32>,
}

impl Reaching {
    /// The first `assigned` of `visits` are assignments, and the rest may have phis.
    pub fn keep_live(
        &mut self,
        f: &Function,
        dominators: &Dominators,
        visits: &mut [Visit],
        assigned: usize,
        read_in: &[Block],
    ) {
        let Reaching { changes, definitions, open, needed } = self;
        let start = |block| 2 * dominators.subtree(block).start;
        let moment =
            |(place, it): (usize, &Visit)| (start(it.block) + u32::from(place < assigned), place);
        definitions.extend(visits.iter().enumerate().map(moment));
        definitions.sort_unstable();
        changes.clear();
        changes.push((0, None));
        for next in definitions.drain(..).map(Some).chain([None]) {
            while let Some((end, _)) = open.pop_if(|it| next.is_none_or(|next| it.0 <= next.0)) {
                changes.push((end, open.last().map(|outer| outer.1)));
            }
            if let Some((moment, place)) = next {
                changes.push((moment, Some(place)));
                open.push((2 * dominators.subtree(visits[place].block).end, place));
            }
        }

        let mut dead = visits.len() - assigned;
        needed.extend(read_in.iter().map(|&block| start(block)));
        while let Some(moment) = needed.pop() {
            if let (_, Some(place)) = changes[changes.partition_point(|it| it.0 <= moment) - 1]
                && place >= assigned
                && !std::mem::replace(&mut visits[place].has_phi, true)
            {
                dead -= 1;
                if dead == 0 {
                    return needed.clear();
                }
                let preds = f.predecessors(visits[place].block);
                needed.extend(
                    preds.filter(|&it| dominators.is_reachable(it)).map(|it| start(it) + 1),
                );
            }
        }
    }
}
