//! Bounds that are loaded on every trip, such as `s->width`.

use phiscope_ir::{Flags, Op, Value};

use super::Steady;
use super::attempt::Attempt;
use super::comparison::Comparison;
use crate::Loop;
use crate::evolution::solver::Solver;
use crate::memory::Writer;

/// An address may hang on this many loads.
const MAX_LOADS: usize = 8;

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

    /// `load` and the loads that its address comes from, if nothing else changes that address.
    fn loads_behind(&mut self, load: Value, id: Loop) -> Option<Vec<Value>> {
        let mut loads = vec![load];
        for place in 0..MAX_LOADS {
            let Some(&load) = loads.get(place) else { return Some(loads) };
            (self.f[load].op == Op::Load
                && !self.f[load].flags.intersects(Flags::VOLATILE | Flags::ATOMIC))
            .then_some(())?;
            let address = self.operand(self.f.operands(load)[0], self.loops[id].header)?;
            (!self
                .algebra
                .has_part(address, &|part| self.algebra.node(part).own_loop() == Some(id)))
            .then_some(())?;
            for unknown in self.algebra.unknowns(address, id) {
                loads.push(self.algebra.as_symbol(unknown)?);
            }
        }
        None
    }
}
