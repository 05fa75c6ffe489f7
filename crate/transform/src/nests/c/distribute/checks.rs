//! Whether a distribution keeps the meaning of each scalar, each name and each access.

use phiscope_analysis::dependence::{Dependence, Doubt, Through};
use phiscope_analysis::nest::Nest;
use phiscope_ir::{Op, Span, Value};

use super::{Distribution, Piece};
use crate::nests::Objection;
use crate::nests::c::written::stem;
use crate::nests::c::{Cause, Result, refuse};

impl Distribution<'_> {
    /// Whether the [`substituted`](Self::substituted) text, which must exist, has `name`.
    fn spells_once_substituted(&self, span: Span, name: &str) -> bool {
        let (source, f) = (self.source, self.source.f);
        let reads = || source.instructions(span).filter(|&it| self.scalar_for(it).is_some());
        let assigned = |read| f[f.operands(f.operands(read)[0])[0]].span;
        source.spellings(span, name).any(|at| reads().all(|read| f[read].span != at))
            || reads().any(|read| self.spells_once_substituted(assigned(read), name))
    }

    /// Every read must see only what its own piece assigns.
    pub(super) fn check_scalars(&self) -> Result<()> {
        let (source, f) = (self.source, self.source.f);
        for piece in &self.pieces {
            let heads = piece.path.iter().flat_map(|it| it.parts());
            for span in heads.chain(piece.statements()) {
                for read in source.instructions(span) {
                    self.check_read(piece, span, read)?;
                }
            }
        }
        for &(set, read) in &self.escapes {
            // The copies of one head all end at the same value.
            let home = |at: Value| {
                let piece = self.pieces.iter().position(|piece| piece.holds(f[at].span))?;
                let head = self.pieces[piece].path.iter().find(|it| it.head_holds(f[at].span));
                Some(head.map_or((piece, None), |it| (0, Some(it.id))))
            };
            if self.sets.iter().any(|&other| f[other].op == f[set].op && home(other) != home(set)) {
                return refuse(Cause::Outlives(set), f[read].span);
            }
        }
        Ok(())
    }

    fn check_read(&self, piece: &Piece, span: Span, read: Value) -> Result<()> {
        let (source, f) = (self.source, self.source.f);
        let Some(variable) = f.variable_read(read) else { return Ok(()) };
        if !self.sets.iter().any(|&set| f[set].op == Op::Set(variable)) {
            return Ok(());
        }
        let in_head = piece.in_head(f[read].span);
        if self.scalar_for(read).is_some() {
            let is_written_out = !in_head || self.substituted(span, 0).is_some();
            return if is_written_out { Ok(()) } else { refuse(Cause::Unrepeatable, f[read].span) };
        }
        for set in source.reaching(read, self.root.id).0 {
            let is_shared = self.pieces.iter().filter(|it| it.holds(f[read].span)).count() > 1;
            let is_set = source.assigned(set).is_some();
            if is_set && piece.in_head(f[set].span) {
                continue;
            } else if self.sets.contains(&set) && (is_shared || !piece.holds(f[set].span)) {
                return refuse(Cause::Flows(set), f[read].span);
            } else if !self.sets.contains(&set) {
                // It reads what came before the nest, which no other piece may have replaced.
                let mut others = self.sets.iter().filter(|&&it| f[it].op == Op::Set(variable));
                match others.find(|&&it| !piece.holds(f[it].span)) {
                    _ if is_shared => return refuse(Cause::Unrepeatable, f[read].span),
                    Some(&other) => return refuse(Cause::Flows(other), f[read].span),
                    None => {}
                }
            }
        }
        Ok(())
    }

    /// Each name must still mean what it did.
    pub(super) fn check_names(&self) -> Result<()> {
        let (source, f) = (self.source, self.source.f);
        let nest = source.span(self.root.statement);
        for variable in source.declared(nest) {
            let (name, declared) = (source.name(variable), f[variable].span);
            let is_namesake = |it: Value| {
                source.mentioned(it).is_some_and(|it| it != variable && source.name(it) == name)
                    || f.operands(it).iter().any(|&it| {
                        matches!(f[it].op, Op::Global | Op::Slot { .. })
                            && stem(f.name_of(it)) == name
                    })
            };
            let is_hoisted = self.hoisted.iter().any(|it| it.holds(declared));
            let twice = |other| other != variable && source.name(other) == name;
            if is_hoisted
                && (source.instructions(nest).any(is_namesake)
                    || source.declared(nest).any(twice)
                    || source.hides_a_name(nest, variable))
            {
                return refuse(Cause::Shadowed(variable), declared);
            }
            for piece in self.pieces.iter().filter(|_| !is_hoisted) {
                let heads = piece.path.iter().flat_map(|it| it.parts());
                let spans = Vec::from_iter(heads.chain(piece.statements()));
                let all = || spans.iter().flat_map(|&span| source.instructions(span));
                let is_written_out =
                    |it: Value| piece.in_head(f[it].span) && self.scalar_for(it).is_some();
                let names_it = |&span: &Span| {
                    span.start >= declared.end
                        && match piece.in_head(span) && self.substituted(span, 0).is_some() {
                            true => self.spells_once_substituted(span, name),
                            false => source.spells(span, name),
                        }
                };
                let is_needed = || {
                    all().any(|it| source.mentioned(it) == Some(variable) && !is_written_out(it))
                        || spans.iter().any(names_it) && !all().any(is_namesake)
                };
                if !piece.holds(declared) && is_needed() {
                    return refuse(Cause::Declaration, declared);
                }
                let mut moved = self.scalars.iter().filter(|it| it.end <= declared.start);
                if piece.holds(declared)
                    && moved.any(|&it| {
                        source.instructions(it).any(is_namesake) || source.spells(it, name)
                    })
                {
                    return refuse(Cause::Shadowed(variable), declared);
                }
            }
        }
        Ok(())
    }

    /// What memory has against it.
    pub fn objections(&self, nest: &Nest) -> Vec<Objection> {
        let is_reversed = |it: &Dependence| match it.through {
            _ if it.doubt == Some(Doubt::TooMany) || it.doubt == Some(Doubt::Irreducible) => true,
            _ if it.carrier.is_some_and(|id| !self.source.loops.encloses(self.root.id, id)) => {
                false
            }
            Through::Memory(_) => self.reverses(it.source, it.sink, it.carrier.is_none()),
            // The scalars have been checked, and a head that leaves early is copied with its test.
            Through::Scalar(_) | Through::Exit => false,
        };
        let found = nest.dependences.found.iter().enumerate();
        let reversed = found.filter(|it| is_reversed(it.1)).map(|it| Objection::Reversed(it.0));
        reversed.chain(Objection::standing(nest)).filter(|_| !self.changes_nothing()).collect()
    }

    /// Whether `sink` could come to run before `source`, on which it depends. `within_a_trip` says
    /// that they may be in the same trip of every loop around both.
    fn reverses(&self, source: Value, sink: Value, within_a_trip: bool) -> bool {
        let [from, to] = [source, sink].map(|it| self.source.f[it].span);
        let last = self.pieces.iter().rposition(|piece| piece.holds(from));
        let first = self.pieces.iter().position(|piece| piece.holds(to));
        // An access that is in no piece is outside the loop, or in a scalar that nothing reads.
        let (Some(last), Some(first)) = (last, first) else {
            return from.is_empty() || to.is_empty();
        };
        // A load that has sunk is repeated, after the store that it came before.
        last > first
            || last == first
                && within_a_trip
                && self.pieces[last].sunk.iter().any(|it| it.holds(from))
    }
}
