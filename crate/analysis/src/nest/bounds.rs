//! The range of each loop's index, from the start of its chain and from its counts.
//!
//! A trip that has passed a test has taken fewer back edges than that test allows. Such a row,
//! `count − 1 − k ≥ 0`, is freed of minima, maxima and quotients, and `k` becomes the index.

use phiscope_ir::{Block, Op, Value};

use super::{Atom, Bound, Bounds, Effect, Flaw, MAX_EXITS, Monomial, Polynomial, Reader};
use crate::Loop;
use crate::affine::Limit;
use crate::algebra::{EXACT, Node, Operator};
use crate::evolution::{Exit, Outcome};

/// One count or start may give this many bounds.
const MAX_BOUNDS: usize = 16;
/// With greater numbers in it, a count does not tell how large a value is.
const MAX_SCALE: i64 = 1 << 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Range {
    pub index: Option<Value>,
    pub step: i64,
    /// The index less its start, which is the step times the trips.
    pub advance: Polynomial,
    /// A value that cannot be huge, as the loop has about so many trips.
    pub size: Option<Atom>,
}

/// An atom that is an operation on integers.
pub(super) enum Shape {
    Choice {
        is_max: bool,
        arms: [Polynomial; 2],
    },
    /// It is rounded down, or else towards zero.
    Quotient {
        dividend: Polynomial,
        divisor: i64,
        is_floor: bool,
    },
}

impl Reader<'_> {
    /// Those of the loops around it must have been read.
    pub(super) fn read_range(&mut self, id: Loop) {
        let (index, header) = (Polynomial::from(Atom::Index(id)), self.loops[id].header);
        let own = self.integers.counters[id].index.and_then(|(phi, start, step)| {
            let advance = index.clone().plus(&self.polynomial(start, header).ok()?, -1).ok()?;
            Some(Range { index: Some(phi), step, advance, size: None })
        });
        self.ranges[id] = own.unwrap_or(Range { index: None, step: 1, advance: index, size: None });
        self.ranges[id].size = self.size(id);
    }

    fn size(&self, id: Loop) -> Option<Atom> {
        let [Exit { outcome: Outcome::Leaves(count, _), .. }] =
            &self.evolutions.trips(id).exits[..]
        else {
            return None;
        };
        count.premises.conditions.is_empty().then_some(())?;
        let [row] = &self.trip_rows(id, 0, true, &Polynomial::default())?.ok()?[..] else {
            return None;
        };
        let numbers = row.terms().iter().map(|term| term.1).chain([row.constant]);
        (numbers.map(i64::abs).max() < Some(MAX_SCALE)).then_some(())?;
        let mut values = row.terms().iter().filter(|term| !term.0.counts());
        values.next().filter(|term| term.1 > 0 && values.next().is_none())?.0.as_atom()
    }

    /// What an exit's count says of the trips. The atoms of `kept` stay whole.
    fn trip_rows(
        &self,
        id: Loop,
        exit: usize,
        has_passed: bool,
        kept: &Polynomial,
    ) -> Option<Result<Vec<Polynomial>, Limit>> {
        let count =
            self.in_trips((*self.integers.counters[id].limits.get(exit)?)?, self.loops[id].header);
        Some(count.and_then(|count| {
            let row = count.plus(&Atom::Trips(id).into(), -1)?.offset(-i64::from(has_passed))?;
            self.unfolded(row, id, kept)
        }))
    }

    /// Rows that hold on a trip which has passed the exit's test, or on any trip.
    pub(super) fn limit_rows(
        &self,
        id: Loop,
        exit: usize,
        has_passed: bool,
    ) -> Option<Result<Vec<Polynomial>, Limit>> {
        // The start cancels out once the trips are replaced, so it must not be taken apart before.
        let rows = self.trip_rows(id, exit, has_passed, &self.ranges[id].advance)?;
        Some(rows.and_then(|rows| self.index_rows(rows, id)))
    }

    pub(super) fn start_rows(&self, id: Loop) -> Result<Vec<Polynomial>, Limit> {
        self.index_rows(vec![Atom::Trips(id).into()], id)
    }

    fn index_rows(&self, rows: Vec<Polynomial>, id: Loop) -> Result<Vec<Polynomial>, Limit> {
        let mut found = Vec::new();
        for row in rows {
            for row in self.unfolded(self.without_trips(row)?, id, &Polynomial::default())? {
                found.push(self.without_trips(row)?);
            }
        }
        Ok(found)
    }

    /// A row may be scaled, so that every step divides.
    fn without_trips(&self, row: Polynomial) -> Result<Polynomial, Limit> {
        let mut row = self.in_indices(row)?;
        loop {
            let Some(Atom::Trips(id)) = row.atoms().find(|atom| matches!(atom, Atom::Trips(_)))
            else {
                return Ok(row);
            };
            row = self.in_indices(row.scaled(self.step(id).abs())?)?;
        }
    }

    pub(super) fn shape(&self, atom: Atom, block: Block) -> Option<Shape> {
        let Atom::Value(e, _) = atom else { return None };
        let &Node::Binary(op, a, b) = self.algebra.node(e) else { return None };
        (self.algebra.width(e) == EXACT).then_some(())?;
        let (a, b) = (self.in_trips(a, block).ok()?, self.in_trips(b, block).ok()?);
        if let Operator::SMax | Operator::SMin = op {
            return Some(Shape::Choice { is_max: op.is_max(), arms: [a, b] });
        }
        let (dividend, divisor) = match (op, b.as_number()?) {
            (Operator::UDiv | Operator::SDiv, divisor @ 1..) => (a, divisor),
            (Operator::CeilDiv, divisor @ 1..) => (a.offset(divisor - 1).ok()?, divisor),
            (Operator::AShr | Operator::LShr, shift @ 0..62) => (a, 1 << shift),
            _ => return None,
        };
        Some(Shape::Quotient { dividend, divisor, is_floor: op != Operator::SDiv })
    }

    /// Rows that all hold exactly when `row ≥ 0` does, with as few operations as there can be.
    fn unfolded(
        &self,
        row: Polynomial,
        id: Loop,
        kept: &Polynomial,
    ) -> Result<Vec<Polynomial>, Limit> {
        let (mut pending, mut rows) = (vec![row], Vec::new());
        'rows: while let Some(row) = pending.pop() {
            if pending.len() + rows.len() >= MAX_BOUNDS {
                return Err(Limit::TooLarge);
            }
            for &(term, by) in row.terms() {
                let atom = term.as_atom().filter(|&atom| kept.coefficient(atom) == 0);
                if let Some(atom) = atom
                    && let Some(shape) = self.shape(atom, self.loops[id].header)
                    && let rest = row.clone().plus(&atom.into(), -by)?
                    && let parts @ [_, ..] = &self.unfold(rest, by, atom, shape, id)?[..]
                {
                    pending.extend(parts.iter().rev().cloned());
                    continue 'rows;
                }
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// Takes `atom` out of `rest + by·atom ≥ 0`. It gives no row where that cannot be done.
    fn unfold(
        &self,
        rest: Polynomial,
        by: i64,
        atom: Atom,
        shape: Shape,
        id: Loop,
    ) -> Result<Vec<Polynomial>, Limit> {
        let never_holds = |row: &Polynomial| {
            let is_loss = |&(term, by): &(Monomial, i64)| term == Atom::Trips(id).into() && by < 0;
            row.constant < 0 && row.terms().iter().all(is_loss)
        };
        Ok(match shape {
            Shape::Choice { is_max, arms: [a, b] } => {
                let mut rows = vec![rest.clone().plus(&a, by)?, rest.plus(&b, by)?];
                if is_max == (by > 0) {
                    // Either will do, so it takes one that cannot hold to leave a single row.
                    let Some(vain) = rows.iter().position(never_holds) else {
                        return Ok(Vec::new());
                    };
                    rows.remove(vain);
                }
                rows
            }
            Shape::Quotient { dividend, divisor, is_floor } => {
                let root = self.loops.around(self.loops[id].header).last().unwrap_or(id);
                let reads_well = self.step(id).abs() == 1 && self.is_invariant(atom, root);
                match by {
                    _ if reads_well => Vec::new(),
                    1 if is_floor || never_holds(&rest) => vec![dividend.plus(&rest, divisor)?],
                    -1 if is_floor => {
                        vec![rest.scaled(divisor)?.plus(&dividend, -1)?.offset(divisor - 1)?]
                    }
                    _ => Vec::new(),
                }
            }
        })
    }

    /// Each new parameter joins `variables`.
    pub(super) fn bounds(
        &self,
        id: Loop,
        root: Loop,
        tangle: Option<Value>,
        variables: &mut Vec<Monomial>,
    ) -> Result<Bounds, Flaw> {
        let (trips, header) = (self.evolutions.trips(id), self.loops[id].header);
        let last = self.f.terminator(header).expect("a header has an edge");
        if let Some(at) = tangle {
            return Err(Flaw::Irreducible(at));
        }
        if let Some(exit) = trips.exits.get(MAX_EXITS) {
            return Err(Flaw::EarlyExit(self.branch(exit)));
        }
        let exits = trips.exits.iter().enumerate();
        let exits: Vec<_> = exits.filter(|it| !matches!(it.1.outcome, Outcome::Never(_))).collect();
        let &(_, first) = exits.first().ok_or(Flaw::Endless(last))?;
        let (mut limits, mut conditions) = (Vec::new(), Vec::new());
        for &(place, exit) in &exits {
            let test = exit.test.map_or(last, |test| test.source);
            let count = match &exit.outcome {
                Outcome::Leaves(count, _) => count,
                Outcome::Unknown(obstacle, _) if place == exits[0].0 => {
                    return Err(Flaw::Uncounted(*obstacle));
                }
                _ => return Err(Flaw::EarlyExit(self.branch(exit))),
            };
            let has_passed =
                self.comes_first(exit, id).filter(|_| self.goal(exit) == self.goal(first));
            let has_passed = has_passed.ok_or(Flaw::EarlyExit(self.branch(exit)))?;
            let mut steady = count.premises.steady.iter();
            let unsteady = steady.find(|it| it.writer.is_some() && self.steady(it.load).is_none());
            let rows = self.limit_rows(id, place, has_passed);
            limits.push((rows.ok_or(Flaw::Unsteady(unsteady.map_or(test, |it| it.load)))?, test));
            conditions.extend(&count.premises.conditions);
        }
        if let Some(phi) = self.integers.counters[id].uneven {
            return Err(Flaw::Step(phi));
        }
        limits.insert(0, (self.start_rows(id), self.ranges[id].index.unwrap_or(last)));
        let mut bounds = Bounds { lower: Vec::new(), upper: Vec::new(), conditions };
        let own = (id.as_u32() - root.as_u32()) as usize;
        let is_affine = |&(term, _): &(Monomial, i64)| {
            matches!(term.as_atom(), Some(Atom::Index(_)))
                || term.atoms().all(|atom| self.is_invariant(atom, root))
        };
        for (rows, at) in limits {
            for row in rows.map_err(|limit| Flaw::Limit(limit, at))? {
                if !row.terms().iter().all(is_affine) {
                    return Err(Flaw::NotAffine(at));
                }
                let row = row.linear(variables, None).tightened();
                let by = row.coefficient(own);
                let numerator = row.with(own, 0).times(-by.signum());
                let numerator = numerator.map_err(|limit| Flaw::Limit(limit, at))?;
                let side = if by > 0 { &mut bounds.lower } else { &mut bounds.upper };
                let bound = Bound { numerator, divisor: by.abs() };
                side.extend((!side.contains(&bound)).then_some(bound));
            }
        }
        Ok(bounds)
    }

    fn branch(&self, exit: &Exit) -> Value {
        self.f.terminator(self.f[exit.edge].from).expect("an edge has a branch")
    }

    /// Where an exit leads, past a block that only jumps.
    fn goal(&self, exit: &Exit) -> Block {
        let (f, to) = (self.f, self.f[exit.edge].to);
        match f[to].instructions[..] {
            [only] if f[only].op == Op::Jump && self.loops.headed_by(to).is_none() => {
                f.successors(to).next().unwrap_or(to)
            }
            _ => to,
        }
    }

    /// Whether the test comes before all of a trip's work, or after it. It is `None` if it is in
    /// the middle, or leaves more than this loop.
    pub(crate) fn comes_first(&self, exit: &Exit, id: Loop) -> Option<bool> {
        let (f, loops, from) = (self.f, self.loops, self.f[exit.edge].from);
        let stays_in_parent = loops[id].parent.is_none_or(|it| loops.contains(it, f[exit.edge].to));
        (loops.innermost(from) == Some(id) && stays_in_parent).then_some(())?;
        let is_work = |&value: &Value| !matches!(self.effect(value), None | Some(Effect::Read));
        let (mut before, mut after) = (false, false);
        for &block in loops.blocks(id) {
            let is_inner = loops.innermost(block) != Some(id);
            let is_below = block != from && self.dominators.dominates(from, block);
            let seen = if is_below { &mut after } else { &mut before };
            *seen = *seen || is_inner || f[block].instructions.iter().any(is_work);
        }
        (!before || !after).then_some(after || !before && !exit.is_at_bottom)
    }
}
