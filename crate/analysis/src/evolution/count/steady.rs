//! Bounds that are loaded on every trip, such as `s->width`, or computed there, such as `n & m`.

use phiscope_ir::{Flags, Op, Value};

use super::Steady;
use super::attempt::Attempt;
use super::comparison::Comparison;
use crate::Loop;
use crate::evolution::solver::Solver;
use crate::memory::Writer;

/// A steady value may be computed by this many instructions of the loop.
const MAX_SOURCES: usize = 32;

impl Solver<'_> {
    /// The comparison, were each of its loads to yield the same on every trip.
    pub(super) fn with_steady_loads(
        &mut self,
        mut comparison: Comparison,
        attempt: &mut Attempt,
    ) -> Option<Comparison> {
        for form in comparison.sides.iter_mut().flat_map(|side| side.forms()) {
            for unknown in self.algebra.unknowns(*form, attempt.id) {
                let load = self.algebra.as_symbol(unknown)?;
                if attempt.premises.steady.iter().all(|steady| steady.load != load) {
                    attempt.premises.steady.push(self.steadiness(load, attempt.id)?);
                }
                let steady = self.algebra.steady(load, attempt.id, self.algebra.width(unknown));
                *form = self.algebra.substitute(*form, unknown, steady);
            }
        }
        Some(comparison)
    }

    /// It is `None` where the load evidently changes.
    fn steadiness(&mut self, load: Value, id: Loop) -> Option<Steady> {
        let mut writer = None;
        for load in self.loads_behind(load, id)? {
            match self.memory.writer(load, id) {
                Some(Writer::Evident(_)) => return None,
                Some(Writer::Possible(possible)) => writer = writer.or(Some(possible)),
                None => {}
            }
        }
        Some(Steady { load, writer })
    }

    pub(in crate::evolution) fn has_fixed_address(&mut self, load: Value, id: Loop) -> bool {
        self.loads_behind(load, id).is_some()
    }

    /// The loads that `value` is computed from, if nothing else in the loop can change it.
    fn loads_behind(&mut self, value: Value, id: Loop) -> Option<Vec<Value>> {
        let (f, header, mut sources) = (self.f, self.loops[id].header, vec![value]);
        for place in 0..MAX_SOURCES {
            let Some(&source) = sources.get(place) else {
                sources.retain(|&source| f[source].op == Op::Load);
                return Some(sources);
            };
            let is_repeatable = match f[source].op {
                Op::Load => !f[source].flags.intersects(Flags::VOLATILE | Flags::ATOMIC),
                Op::Binary(_)
                | Op::Compare(_)
                | Op::Cast(_)
                | Op::Select
                | Op::Address
                | Op::Intrinsic(_) => true,
                op => matches!(op, Op::FloatArithmetic(_) | Op::FloatCompare(_)),
            };
            is_repeatable.then_some(())?;
            for operand in f.operands(source).iter().map(|&operand| self.origins.of(operand)) {
                (f[operand].op != Op::Undef).then_some(())?;
                let is_inside = self.loops.defines(f, id, operand);
                let is_invariant = !is_inside
                    || self
                        .operand(operand, header)
                        .is_some_and(|e| self.algebra.is_invariant(e, id));
                sources.extend((!is_invariant && !sources.contains(&operand)).then_some(operand));
            }
        }
        None
    }
}
