//! What an outer loop holds besides the next loop and the code that steers the two.

use phiscope_ir::{Block, Op, Value};
use rustc_hash::FxHashSet;

use super::{Effect, Facts, Intruder, Level, MAX_EXITS, Reader};
use crate::Loop;
use crate::evolution::Outcome;
use crate::guards::Guards;

impl Reader<'_> {
    pub(super) fn intruders(&self, levels: &[Level]) -> Vec<Intruder> {
        let (f, loops, mut found) = (self.f, self.loops, Vec::new());
        if levels.len() == 1 {
            return found;
        }
        let control = self.control(levels);
        // The assignments that more than the control reads.
        let blocks = loops.blocks(levels[0].id).iter();
        let users = blocks.flat_map(|&block| &f[block].instructions);
        let users = users.filter(|&&user| !control.contains(&user) && !f.is_marker(user));
        let operands = users.flat_map(|&user| f.operands(user)).copied();
        let shared: FxHashSet<Value> =
            operands.filter(|&it| matches!(f[it].op, Op::Set(_) | Op::Phi(_))).collect();
        for (place, level) in levels.iter().enumerate() {
            let is_first = level.parent.is_none_or(|parent| parent + 1 == place);
            found.extend((!is_first).then_some(Intruder::Sibling(place)));
            let Some(inner) = levels.get(place + 1).filter(|it| it.parent == Some(place)) else {
                continue;
            };
            let header = loops[level.id].header;
            let updates: Vec<Value> =
                f.phis(header).flat_map(|phi| self.update(phi, level.id)).collect();
            let is_statement = |value: Value| match (f[value].op, self.effect(value)) {
                (_, Some(Effect::Read)) => {
                    !control.contains(&value) && self.steady(value).is_none()
                }
                (_, Some(_)) => true,
                (Op::Set(_), _) => {
                    !control.contains(&value)
                        || shared.contains(&value) && !self.steps_in_test(value, level)
                }
                // The variable of `c ? a : b`, or one that an `if` assigns.
                (Op::Phi(_), _) => {
                    let block = f[value].block.unwrap();
                    block != header
                        && f.variables.keys().len() > 0
                        && control.contains(&value)
                        && shared.contains(&value)
                }
                _ => updates.contains(&value),
            };
            let rank = |block| self.dominators.search().rank(block);
            let mut own: Vec<Block> = loops.blocks(level.id).to_vec();
            own.retain(|&block| loops.innermost(block) == Some(level.id));
            own.sort_unstable();
            for block in own {
                let is_before = rank(block) < rank(loops[inner.id].header);
                let statements = f[block].instructions.iter().filter(|&&at| is_statement(at));
                found.extend(statements.map(|&at| Intruder::Statement {
                    at,
                    level: place,
                    is_before,
                }));
            }
            let guard = self.guard_of(inner, level.id);
            found.extend(guard.map(|at| Intruder::Guard { at, level: place }));
        }
        found
    }

    /// Whether `set` is the `i--` of `while (i-- > 0)`.
    fn steps_in_test(&self, set: Value, level: &Level) -> bool {
        let (f, data) = (self.f, &self.loops[level.id]);
        level.index.is_some_and(|phi| f.operands(phi).contains(&set))
            && data.exits.iter().any(|&edge| f[set].block == f[edge].from.into())
    }

    /// What a trip makes of `phi`, unless that is a function of the trips.
    fn update(&self, phi: Value, id: Loop) -> Option<Value> {
        self.evolutions.recurrence(phi)?.rule.is_none().then_some(())?;
        let back = self.f.incoming(phi).find(|(edge, _)| self.loops[id].back_edges.contains(edge));
        back.map(|(_, value)| value)
    }

    /// The values in the nest that its indices and its tests are computed from.
    fn control(&self, levels: &[Level]) -> FxHashSet<Value> {
        let (f, loops) = (self.f, self.loops);
        let mut pending: Vec<Value> = levels.iter().filter_map(|level| level.index).collect();
        for level in levels {
            let own =
                loops.blocks(level.id).iter().filter(|&&it| loops.innermost(it) == Some(level.id));
            let is_outer = levels.iter().any(|inner| loops[inner.id].parent == Some(level.id));
            let steering = own.filter(|&&block| {
                is_outer || f.successors(block).any(|to| !loops.contains(level.id, to))
            });
            pending.extend(steering.filter_map(|&block| f.terminator(block)));
        }
        let mut control = FxHashSet::default();
        while let Some(value) = pending.pop() {
            if loops.defines(f, levels[0].id, value) && control.insert(value) {
                pending.extend(f.operands(value));
            }
        }
        control
    }

    /// A branch of `outer` that may skip `inner` although it has trips to make. Rotation leaves
    /// one that skips it only where it has none.
    fn guard_of(&self, inner: &Level, outer: Loop) -> Option<Value> {
        let (f, dominators, header) = (self.f, self.dominators, self.loops[inner.id].header);
        let guards = Guards { f, dominators, origins: &self.evolutions.origins };
        let is_on_every_trip = |block| {
            self.loops[outer].back_edges.iter().all(|&it| dominators.dominates(block, f[it].from))
        };
        let mut skippable = dominators.ancestors(header).take_while(|&it| !is_on_every_trip(it));
        skippable.find_map(|block| {
            let tests = dominators.sole_way_in(f, block).and_then(|edge| guards.of_edge(edge));
            let is_harmless = tests.is_some_and(|tests| {
                tests.iter().all(|test| self.follows_from_a_trip(test.source, inner))
            });
            f.terminator(dominators.idom(block)?).filter(|_| !is_harmless)
        })
    }

    /// Whether the guard `test` holds wherever the bounds give the loop a trip.
    fn follows_from_a_trip(&self, test: Value, inner: &Level) -> bool {
        let (header, mut facts) = (self.loops[inner.id].header, Facts::default());
        if inner.bounds.is_err() {
            return false;
        }
        for id in self.loops.around(header) {
            let exits = self.evolutions.trips(id).exits.iter().take(MAX_EXITS).enumerate();
            let counted = exits.filter(|(_, exit)| matches!(exit.outcome, Outcome::Leaves(..)));
            let limits = counted
                .filter_map(|(it, exit)| self.limit_rows(id, it, self.comes_first(exit, id)?));
            limits
                .chain([self.start_rows(id)])
                .flatten()
                .flatten()
                .for_each(|row| facts.add(Ok(row)));
        }
        let known = self.integers.guards.get(&header).into_iter().flatten();
        let rows = known.filter(|known| known.source == test);
        let mut verdicts = rows.map(|known| {
            let holds = |by, least: i64| {
                let row = self
                    .polynomial(known.expr, header)
                    .and_then(|it| it.scaled(by)?.offset(-least));
                row.is_ok_and(|row| facts.imply(&row))
            };
            (
                known.is_nonzero,
                if known.is_nonzero { holds(1, 1) || holds(-1, 1) } else { holds(1, 0) },
            )
        });
        // `≠` is known in both readings, and one is enough.
        match verdicts.next() {
            Some((true, first)) => first || verdicts.any(|it| it.1),
            Some((false, first)) => first && verdicts.all(|it| it.1),
            None => false,
        }
    }
}
