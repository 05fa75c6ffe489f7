//! What passes from one trip to the next other than through memory: scalars, and whether to go on.

use phiscope_ir::{Function, Op, Type, Value};

use super::{Dependence, Kind, Scalar, Through};
use crate::evolution::{Class, Fold};
use crate::nest::{Flaw, Level, MAX_DEPTH, MAX_EXITS, Nest, Reader};
use crate::{Loop, Loops};

/// Each value that is used after a loop that defines it, by loop.
pub(crate) fn escapes(f: &Function, loops: &Loops) -> Vec<(Loop, Value)> {
    let mut escapes = Vec::new();
    for (block, data) in f.blocks.iter().filter(|_| loops.ids().len() > 0) {
        for &user in data.instructions.iter().filter(|&&user| !f.is_marker(user)) {
            for &value in f.operands(user) {
                let Some(home) = f[value].block.expand().filter(|&home| home != block) else {
                    continue;
                };
                let left = loops
                    .around(home)
                    .take_while(|&id| !loops.contains(id, block))
                    .take(MAX_DEPTH as usize);
                escapes.extend(left.map(|id| (id, value)));
            }
        }
    }
    escapes.sort_unstable();
    escapes.dedup();
    escapes
}

impl Reader<'_> {
    pub(super) fn add_scalars_and_exits(
        &self,
        nest: &Nest,
        escapes: &[(Loop, Value)],
        found: &mut Vec<Dependence>,
    ) {
        let (f, origins) = (self.f, &self.evolutions.origins);
        for level @ &Level { id, .. } in &nest.levels {
            let mut add =
                |ends, kind, through| found.push(self.carried(ends, kind, through, Some(id)));
            let (header, mut passed) = (self.loops[id].header, Vec::new());
            let own = escapes[escapes.partition_point(|it| it.0 < id)..]
                .iter()
                .take_while(|it| it.0 == id);
            let exits = &self.evolutions.trips(id).exits;
            // After a test at the bottom, a phi lacks the last trip's part, so it matters which that is.
            let leaves_unfinished = |phi| {
                own.clone().any(|it| origins.of(it.1) == phi)
                    && exits
                        .iter()
                        .take(MAX_EXITS)
                        .any(|it| self.comes_first(it, id) == Some(false))
            };
            for phi in f.phis(header) {
                let back = f.incoming(phi).filter(|it| self.loops[id].back_edges.contains(&it.0));
                let update = back.map(|(_, value)| value).last().unwrap_or(phi);
                passed.extend([phi, origins.of(update)]);
                if Some(phi) != level.index {
                    let scalar = match self.scalar(phi, level, nest) {
                        Scalar::Reduction(_) if leaves_unfinished(phi) => Scalar::Other,
                        scalar => scalar,
                    };
                    let kind = if scalar == Scalar::Last { Kind::Output } else { Kind::Flow };
                    add([update, phi], kind, Through::Scalar(scalar));
                }
            }
            for &(_, value) in own.filter(|it| !passed.contains(&origins.of(it.1))) {
                add([value; 2], Kind::Output, Through::Scalar(Scalar::Last));
            }
            // With the other flaws, the number of trips is still fixed on entry.
            if let Err(flaw) = level.bounds
                && !matches!(flaw, Flaw::Step(_) | Flaw::NotAffine(_) | Flaw::Limit(..))
            {
                add([flaw.at(); 2], Kind::Control, Through::Exit);
            }
        }
    }

    fn scalar(&self, phi: Value, level: &Level, nest: &Nest) -> Scalar {
        let (f, id) = (self.f, level.id);
        let is_solved = |phi| self.evolutions.recurrence(phi).is_some_and(|it| it.rule.is_some());
        let is_used = || {
            let mut users = self.loops.blocks(id).iter().flat_map(|&block| &f[block].instructions);
            users.any(|&user| f.operands(user).contains(&phi) && !f.is_marker(user))
        };
        // In `if (a[i] > m) { m = a[i]; … }`, anything else that is done may hang on the order.
        let stands_alone = || {
            let is_inside = |own: Option<Loop>| own.is_some_and(|own| self.loops.encloses(id, own));
            f.phis(self.loops[id].header).all(|other| other == phi || is_solved(other))
                && !nest.accesses.iter().any(|it| is_inside(it.id) && f[it.at].op != Op::Load)
        };
        match self.evolutions.recurrence(phi).and_then(|it| it.class.as_ref()) {
            _ if is_solved(phi) => Scalar::Induction,
            Some(&Class::Reduction(fold)) if !matches!(f[phi].ty, Type::Int(_)) => {
                Scalar::FloatReduction(fold)
            }
            Some(Class::Reduction(Fold::Maximum | Fold::Minimum)) if !stands_alone() => {
                Scalar::Other
            }
            Some(&Class::Reduction(fold)) => Scalar::Reduction(fold),
            _ if is_used() => Scalar::Other,
            _ => Scalar::Last,
        }
    }
}
