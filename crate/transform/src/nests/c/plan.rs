//! Chooses the counters' types and the tests around the nest, so that no new bound can overflow.

use phiscope_analysis::Interval;
use phiscope_analysis::affine::{Affine, System};
use phiscope_ir::{Op, Span, Value};

use super::arithmetic::{Binding, INT, Integer, LONG, Term};
use super::heads::Scope;
use super::written::{Source, WrittenLoop};
use super::{Cause, Refusal, Result};
use crate::nests::schedule::Counter;
use crate::nests::{Band, Schedule};

/// Below this size, 64-bit parameters leave a `long` room for any bound that is likely.
const LIMIT: i64 = 1 << 40;

/// An old loop's index.
pub struct Index<'a> {
    pub written: &'a WrittenLoop,
    pub name: &'a str,
    /// A pointer has none.
    pub ty: Option<Integer>,
    /// Its type and a space, if it must be declared again.
    pub declaration: String,
    /// What the test adds to it before the body sees it, as in `i-- > 0`.
    pub offset: i64,
}

/// All but the body.
#[derive(Default)]
pub struct Plan {
    pub limits: Vec<String>,
    pub guards: Vec<String>,
    pub heads: Vec<String>,
    pub assignments: Vec<String>,
}

pub struct Planner<'a> {
    pub source: Source<'a>,
    pub band: Band<'a>,
    pub schedule: &'a Schedule,
    /// Those of the loops that change.
    pub indices: Vec<Index<'a>>,
    /// For each of those, a name for a counter that is not an old index.
    pub counters: Vec<String>,
    pub scope: Scope<'a>,
}

/// Whether the head starts its index itself, and reads nothing else that `nest` assigns.
pub fn is_repeatable(source: Source, it: &WrittenLoop, nest: Span) -> bool {
    let is_assigned =
        |variable| source.instructions(nest).any(|it| source.assigned(it) == Some(variable));
    let is_steady = |read: Value| {
        let is_own =
            |set: Value| source.assigned(set).is_some() && it.head_holds(source.f[set].span);
        !source.f.variable_read(read).is_some_and(is_assigned)
            || source.reaching(read, it.id).0.into_iter().all(is_own)
    };
    source.only_assigns(it.start, it.index)
        && source.loaded_at_start(it).is_none()
        && it.parts().into_iter().flat_map(|part| source.instructions(part)).all(is_steady)
}

impl Planner<'_> {
    /// The plan with the fewest new variables, and then with the fewest tests.
    pub fn best(&self) -> Result<Plan> {
        let nest = self.source.span(self.indices[0].written.statement);
        for has_limits in [false, true] {
            let is_named = |row: &&Affine| row.terms().all(|it| self.scope.names[it.0].is_some());
            let mut guards = Vec::from_iter(self.schedule.guards.iter().filter(is_named).take(8));
            let mut best = self.plan(has_limits, &guards);
            for place in (0..guards.len()).rev() {
                let fewer = [&guards[..place], &guards[place + 1..]].concat();
                let cost = |plan: &Option<Plan>| {
                    plan.as_ref().map_or(usize::MAX, |it| it.assignments.len())
                };
                let plan = self.plan(has_limits, &fewer);
                if cost(&plan) <= cost(&best) {
                    (best, guards) = (plan, fewer);
                }
            }
            if let Some(plan) = best {
                return Ok(plan);
            }
        }
        let is_named = self.inputs().all(|variable| self.scope.names[variable].is_some())
            && self.indices.iter().all(|index| index.ty.is_some());
        Err(Refusal { cause: if is_named { Cause::Overflow } else { Cause::Unnamed }, span: nest })
    }

    /// The variables from outside that the new loops name.
    fn inputs(&self) -> impl Iterator<Item = usize> {
        let changed = &self.schedule.loops[self.schedule.kept..];
        let phases = changed.iter().filter_map(|it| Some(&it.phase.as_ref()?.numerator));
        let forms = changed
            .iter()
            .flat_map(|it| &it.rows)
            .chain(&self.schedule.indices[self.schedule.kept..])
            .chain(phases);
        (0..self.scope.names.len()).filter(move |&variable| {
            changed.iter().all(|it| it.variable != variable)
                && forms.clone().any(|it| it.coefficient(variable) != 0)
        })
    }

    fn plan(&self, has_limits: bool, guards: &[&Affine]) -> Option<Plan> {
        let (mut plan, mut scope, kept) = (Plan::default(), self.scope.clone(), self.schedule.kept);
        let small = Interval::new((-LIMIT).into(), LIMIT.into());
        for variable in self.inputs() {
            let Some(name) = &mut scope.names[variable] else { continue };
            if has_limits && !small.contains(name.range) {
                let text = name.within(Binding::Sum);
                plan.limits
                    .extend((name.range.low < small.low).then(|| format!("{text} >= -(1L << 40)")));
                plan.limits
                    .extend((name.range.high > small.high).then(|| format!("{text} <= 1L << 40")));
                name.range = name.range.meet(small)?;
            }
            if small.contains(name.range) {
                scope.facts.add(Affine::number(-name.range.low as i64).with(variable, 1));
                scope.facts.add(Affine::number(name.range.high as i64).with(variable, -1));
            }
        }
        for &guard in guards {
            plan.guards.push(scope.test(guard)?.text);
            scope.facts.add(guard.clone());
        }
        for variable in self.inputs() {
            scope.names[variable] = scope.term(&Affine::variable(variable));
        }

        let mut is_counter = vec![false; self.indices.len()];
        for (counter, spare) in self.schedule.loops[kept..].iter().zip(&self.counters) {
            let ends = scope.ends(counter);
            let old = counter.copy.map(|old| &self.indices[old - kept]).filter(|it| it.offset == 0);
            let direct = old
                .and_then(|it| ends.as_ref()?.head(&it.declaration, it.name, it.ty?, counter.step));
            let verbatim = old.and_then(|it| self.verbatim(counter, it, &scope, direct.is_some()));
            let (head, name, ty) = match (verbatim.or(direct), old, counter.copy) {
                (Some(head), Some(index), Some(place)) => {
                    is_counter[place - kept] = true;
                    (head, index.name, index.ty)
                }
                _ => [INT, LONG].into_iter().find_map(|ty| {
                    let head =
                        ends.as_ref()?.head(&format!("{} ", ty.name()), spare, ty, counter.step)?;
                    Some((head, &spare[..], Some(ty)))
                })?,
            };
            plan.heads.push(head);
            let inside = ends.map_or(Interval::ALL, |ends| ends.inside);
            let term = |ty: Integer| {
                Term::new(name.into(), Binding::Tight, ty, ty.range()).narrowed(inside)
            };
            scope.names[counter.variable] = ty.map(term);
            counter.rows.iter().for_each(|row| _ = scope.facts.add(row.clone()));
        }
        for ((index, form), _) in self
            .indices
            .iter()
            .zip(&self.schedule.indices[kept..])
            .zip(is_counter)
            .filter(|it| !it.1)
        {
            let value = Term::of(&form.clone().offset(index.offset).ok()?, &scope.names);
            let value = value.filter(|_| index.ty.is_some())?.text;
            plan.assignments.push(format!("{}{} = {value};", index.declaration, index.name));
        }
        Some(plan)
    }

    /// The old head, if it has the counter's bounds and may run here: either it computes nothing that
    /// could go wrong, or the loops that were around it would have reached it.
    fn verbatim(
        &self,
        counter: &Counter,
        index: &Index,
        scope: &Scope,
        is_direct: bool,
    ) -> Option<String> {
        let (source, f, kept) = (self.source, self.source.f, self.schedule.kept);
        let (place, nest) = (counter.copy?, source.span(self.indices[0].written.statement));
        let old = Counter::old(self.band, place).ok()?;
        let changed = self.band.first + kept..self.band.first + self.band.depth;
        let is_fixed = |it: &Counter| {
            it.rows
                .iter()
                .flat_map(Affine::terms)
                .all(|(named, _)| named == it.variable || !changed.contains(&named))
        };
        let moved = |row: &Affine| {
            row.clone().with(old.variable, 0).with(counter.variable, row.coefficient(old.variable))
        };
        let is_same = is_fixed(&old)
            && (old.step, None) == (counter.step, counter.phase.as_ref())
            && counter.rows.iter().all(|row| old.rows.iter().any(|it| moved(it) == *row))
            && is_repeatable(source, index.written, nest);

        let computes = |it: Value| {
            let is_constant =
                || source.instructions(f[it].span).all(|it| matches!(f[it].op, Op::Binary(_)));
            match (f[it].op, f.operands(it)) {
                (Op::Load, &[address]) => f[address].op != Op::Global,
                (op, _) => matches!(op, Op::Binary(_) | Op::Intrinsic(_)) && !is_constant(),
            }
        };
        let mut parts = [index.written.start, index.written.test].into_iter();
        let is_harmless = is_direct && !parts.any(|part| source.instructions(part).any(computes));
        let is_reached = |outer: usize| {
            let outer = Counter::old(self.band, outer).ok().filter(is_fixed)?;
            let mut runs = System::new(outer.rows);
            runs.eliminate(outer.variable).ok()?;
            let is_known = |row| scope.facts.implies(row) == Ok(true);
            Some(!runs.is_contradictory() && !runs.is_relaxed() && runs.rows().iter().all(is_known))
        };
        let may_run = is_harmless || (kept..place).all(|outer| is_reached(outer) == Some(true));
        (is_same && may_run).then(|| source.head(index.written, &|span| source.slice(span).into()))
    }
}
