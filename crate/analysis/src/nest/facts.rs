//! What holds wherever a block runs: the bounds of the loops around it, and its guards.

use std::rc::Rc;

use phiscope_ir::Block;

use super::bounds::Shape;
use super::{Atom, MAX_EXITS, Monomial, Polynomial, Reader};
use crate::Interval;
use crate::affine::{Limit, System};
use crate::evolution::Outcome;

/// To leave a fact out is always safe.
const MAX_FACTS: usize = 48;
const MAX_WAITING: usize = 8;
/// A value's own range is a fact only within this, as the ends of a type decide little and overflow.
const MAX_END: i128 = 1 << 24;

/// Polynomials that are all at least zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    pub rows: Vec<Polynomial>,
    /// Whether one comes from a branch in the nest that is no loop's test.
    pub has_guards: bool,
    /// The atoms whose ranges and shapes are among the rows.
    described: Vec<Atom>,
    /// The rows that are only the ends of a value's range.
    ends: Vec<Polynomial>,
    /// Rows that hold wherever another does, which is not known yet.
    waiting: Vec<[Polynomial; 2]>,
}

impl Facts {
    pub fn add(&mut self, row: Result<Polynomial, Limit>) {
        if let Ok(row) = row
            && self.rows.len() < MAX_FACTS
            && !self.rows.contains(&row)
        {
            self.rows.push(row);
        }
    }

    fn equate(&mut self, zero: Result<Polynomial, Limit>) {
        self.add(zero.clone().and_then(|zero| zero.scaled(-1)));
        self.add(zero);
    }

    pub fn system(&self, variables: &mut Vec<Monomial>) -> System {
        System::new(self.rows.iter().map(|row| row.linear(variables, None)))
    }

    /// What the source says. That a `short` may reach 32,767 is no sign that it does.
    pub fn written(&self, variables: &mut Vec<Monomial>) -> System {
        let rows = self.rows.iter().filter(|row| !self.ends.contains(row));
        System::new(rows.map(|row| row.linear(variables, None)))
    }

    pub fn imply(&self, row: &Polynomial) -> bool {
        let variables = &mut Vec::new();
        let is_bounded = |&(term, by): &(Monomial, i64)| {
            self.rows
                .iter()
                .flat_map(|row| row.terms())
                .any(|own| own.0 == term && own.1.signum() == by.signum())
        };
        self.rows.contains(row)
            || row.terms().iter().all(is_bounded)
                && self.system(variables).implies(&row.linear(variables, None)) == Ok(true)
    }

    /// Where `number` lies, going by the rows that bound one monomial with a constant.
    pub fn interval(&self, number: &Polynomial) -> Interval {
        number.terms().iter().fold(Interval::point(number.constant.into()), |sum, &(term, by)| {
            let mut range = Interval::ALL;
            for row in &self.rows {
                match *row.terms() {
                    [(only, 1)] if only == term => {
                        range.low = range.low.max((-row.constant).into())
                    }
                    [(only, -1)] if only == term => {
                        range.high = range.high.min(row.constant.into())
                    }
                    _ => {}
                }
            }
            range.high = range.high.max(range.low);
            sum.plus(range.times(Interval::point(by.into())))
        })
    }
}

impl Reader<'_> {
    pub(crate) fn facts_at(&mut self, block: Block) -> Rc<Facts> {
        let loops = self.loops;
        let headers = loops.around(block).map(|id| loops[id].header).filter(|&it| it != block);
        let way: Vec<Block> = [block].into_iter().chain(headers).collect();
        let mut facts = Rc::default();
        for block in way.into_iter().rev() {
            if !self.facts.contains_key(&block) {
                let extended = self.extended(Facts::clone(&facts), block);
                self.facts.insert(block, Rc::new(extended));
            }
            facts = self.facts[&block].clone();
        }
        facts
    }

    /// From what holds at the next header out.
    fn extended(&self, mut facts: Facts, block: Block) -> Facts {
        let (f, loops) = (self.f, self.loops);
        let mut tests = Vec::new();
        if let Some(id) = loops.headed_by(block) {
            let range = &self.ranges[id];
            self.start_rows(id).into_iter().flatten().for_each(|row| facts.add(Ok(row)));
            if range.step.abs() > 1 {
                facts.equate(range.advance.clone().plus(&Atom::Trips(id).into(), -range.step));
            }
            if let Some(size @ Atom::Value(e, sign)) = range.size
                && sign == crate::Sign::Unsigned
                && self.algebra.width(e).bits() >= 64
            {
                facts.equate(Polynomial::from(size).plus(&Atom::Value(e, sign.other()).into(), -1));
            }
        }
        for id in loops.around(block).take(if loops.headed_by(block).is_some() { 2 } else { 1 }) {
            let is_header = loops[id].header == block;
            for (place, exit) in self.evolutions.trips(id).exits.iter().take(MAX_EXITS).enumerate()
            {
                let from = f[exit.edge].from;
                let is_counted = matches!(exit.outcome, Outcome::Leaves(..));
                let has_passed =
                    is_counted && from != block && self.dominators.dominates(from, block);
                if (is_header || has_passed)
                    && exit.limit().is_some_and(|count| count.premises.conditions.is_empty())
                    && let Some(Ok(rows)) = self.limit_rows(id, place, has_passed)
                {
                    rows.into_iter().for_each(|row| facts.add(Ok(row)));
                    tests.extend(exit.test.filter(|_| has_passed).map(|test| test.source));
                }
            }
        }
        let guards = self.integers.guards.get(&block).into_iter().flatten();
        let guards = guards.filter(|known| !tests.contains(&known.source));
        for known in guards {
            let Ok(row) = self.polynomial(known.expr, block) else { continue };
            facts.has_guards |= row.terms().iter().any(|term| term.0.counts());
            if known.is_nonzero {
                for row in [row.scaled(1), row.scaled(-1)].into_iter().flatten() {
                    facts.waiting.extend(row.clone().offset(-1).map(|positive| [row, positive]));
                }
            } else {
                facts.add(Ok(row));
            }
        }
        self.describe_all(&mut facts, block);
        for [premise, row] in std::mem::take(&mut facts.waiting).into_iter().take(MAX_WAITING) {
            if facts.imply(&premise) {
                facts.add(Ok(row))
            } else {
                facts.waiting.push([premise, row])
            }
        }
        facts
    }

    fn describe_all(&self, facts: &mut Facts, block: Block) {
        let mut place = 0;
        while let Some(row) = facts.rows.get(place) {
            let is_new =
                |atom: &Atom| matches!(atom, Atom::Value(..)) && !facts.described.contains(atom);
            let next = row.atoms().find(is_new);
            match next {
                Some(atom) => self.describe(atom, facts, block),
                None => place += 1,
            }
        }
    }

    /// Adds what is true of `atom` because of what it is.
    pub(super) fn describe(&self, atom: Atom, facts: &mut Facts, block: Block) {
        let Atom::Value(e, sign) = atom else { return };
        if facts.described.contains(&atom) {
            return;
        }
        facts.described.push(atom);
        let (range, own) = (self.algebra.range(e, sign), Polynomial::from(atom));
        for (end, side) in [(range.low, 1), (range.high, -1)] {
            if (-MAX_END..MAX_END).contains(&end) {
                let row = Polynomial::from(-side * end as i64).plus(&own, side);
                facts.ends.extend(row.clone());
                facts.add(row);
            }
        }
        let indexed = |row: Result<Polynomial, Limit>| self.in_indices(row?);
        match self.shape(atom, block) {
            Some(Shape::Choice { is_max, arms }) => {
                let side = if is_max { 1 } else { -1 };
                arms.iter().for_each(|arm| {
                    facts.add(indexed(arm.scaled(-side).and_then(|row| row.plus(&own, side))));
                });
            }
            Some(Shape::Quotient { dividend, divisor, is_floor }) => {
                let Ok(rest) = indexed(dividend.plus(&own, -divisor)) else { return };
                facts.add(Polynomial::from(divisor - 1).plus(&rest, -1));
                facts.add(rest.clone().offset(divisor - 1));
                if is_floor {
                    facts.add(Ok(rest));
                } else {
                    facts.waiting.extend(own.offset(-1).map(|positive| [positive, rest]));
                }
            }
            None => {}
        }
    }
}
