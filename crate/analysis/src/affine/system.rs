//! Fourier-Motzkin elimination, with the rounding and the treatment of equations of Pugh's Omega
//! test. A result holds every integer solution and may hold more, so "empty" is always right.

use super::{Affine, Extent, Limit};

/// The most inequalities that a system may have.
pub const MAX_ROWS: usize = 128;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The rows that bound `variable` from below and from above are taken out.
    Split { variable: usize, lower: &'a [Affine], upper: &'a [Affine] },
    /// `sum` is the combination of two of them in which the variable cancels, tightened.
    Paired { lower: &'a Affine, upper: &'a Affine, sum: &'a Affine, fate: Fate },
}

/// What became of a new row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It joined the system, perhaps in place of a weaker row.
    Kept,
    /// It has no variable, and holds.
    Trivial,
    /// A row that differs only in its constant says as much.
    Redundant,
    /// It has no variable, and fails.
    Contradiction,
}

/// Forms that are all at least zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct System {
    rows: Vec<Affine>,
    is_contradictory: bool,
    /// An elimination may have let in points that no integer solution lies over.
    is_relaxed: bool,
}

impl System {
    pub fn new(rows: impl IntoIterator<Item = Affine>) -> System {
        let mut system = System::default();
        for row in rows {
            system.add(row);
        }
        system
    }

    pub fn rows(&self) -> &[Affine] {
        &self.rows
    }

    /// Whether a row such as `−1 ≥ 0` has come up. Such a row is not among the [`rows`](Self::rows).
    pub fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    pub fn is_relaxed(&self) -> bool {
        self.is_relaxed
    }

    /// Requires `row ≥ 0`.
    pub fn add(&mut self, row: Affine) -> Fate {
        let row = row.tightened();
        let fate = self.fate_of(&row);
        self.admit(row, fate);
        fate
    }

    fn fate_of(&self, row: &Affine) -> Fate {
        let says_as_much = |known: &Affine| {
            known.constant <= row.constant && known.coefficients == row.coefficients
        };
        match row.as_number() {
            Some(0..) => Fate::Trivial,
            Some(_) => Fate::Contradiction,
            None if self.rows.iter().any(says_as_much) => Fate::Redundant,
            None => Fate::Kept,
        }
    }

    fn admit(&mut self, row: Affine, fate: Fate) {
        self.is_contradictory |= fate == Fate::Contradiction;
        if fate == Fate::Kept {
            match self.rows.iter_mut().find(|known| known.coefficients == row.coefficients) {
                Some(weaker) => *weaker = row,
                None => self.rows.push(row),
            }
        }
    }

    /// Leaves what the rows say of the other variables.
    pub fn eliminate(&mut self, variable: usize) -> Result<(), Limit> {
        self.eliminate_traced(variable, &mut |_| {})
    }

    pub fn eliminate_traced(
        &mut self,
        variable: usize,
        report: &mut dyn FnMut(Event),
    ) -> Result<(), Limit> {
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for row in self.rows.extract_if(.., |row| row.coefficient(variable) != 0) {
            if row.coefficient(variable) > 0 { &mut lower } else { &mut upper }.push(row);
        }
        report(Event::Split { variable, lower: &lower, upper: &upper });
        for lower in &lower {
            for upper in &upper {
                let (a, b) = (lower.coefficient(variable), -upper.coefficient(variable));
                self.is_relaxed |= a > 1 && b > 1;
                let sum = lower.times(b)?.plus(upper, a)?.tightened();
                let fate = self.fate_of(&sum);
                report(Event::Paired { lower, upper, sum: &sum, fate });
                self.admit(sum, fate);
                if self.rows.len() > MAX_ROWS {
                    return Err(Limit::TooLarge);
                }
            }
        }
        Ok(())
    }

    /// What the rows say of the first `kept` variables, given that each of `zeros` is zero.
    pub fn project(mut self, mut zeros: Vec<Affine>, kept: usize) -> Result<System, Limit> {
        self.move_equations(&mut zeros);
        while let Some(zero) = zeros.pop() {
            self.solve(zero, &mut zeros, kept)?;
        }
        for row in std::mem::take(&mut self.rows) {
            self.add(row);
        }
        while let Some(variable) = self.cheapest(kept).filter(|_| !self.is_contradictory) {
            self.eliminate(variable)?;
        }
        Ok(self)
    }

    /// Two opposite rows are an equation, and as one they keep what is a multiple of what.
    fn move_equations(&mut self, zeros: &mut Vec<Affine>) {
        let are_opposite = |a: &Affine, b: &Affine| {
            a.constant == -b.constant
                && a.coefficients.iter().copied().eq(b.coefficients.iter().map(|by| -by))
        };
        let mut place = 0;
        while let Some((row, later)) = self.rows[place..].split_first() {
            match later.iter().position(|other| are_opposite(row, other)) {
                Some(other) => {
                    self.rows.remove(place + 1 + other);
                    zeros.push(self.rows.remove(place));
                }
                None => place += 1,
            }
        }
    }

    /// Uses an equation to remove one variable. As in Euclid's algorithm, changes of variable
    /// shrink its coefficients until one divides the others.
    fn solve(&mut self, mut zero: Affine, others: &mut [Affine], kept: usize) -> Result<(), Limit> {
        let common = zero.common_factor();
        if zero.constant.checked_rem(common).unwrap_or(zero.constant) != 0 {
            self.is_contradictory = true;
            return Ok(());
        }
        zero = zero.tightened();
        loop {
            let free = || zero.terms().filter(|&(variable, _)| variable >= kept);
            let Some((pivot, by)) = free().min_by_key(|&(_, by)| by.abs()) else {
                self.rows.extend([zero.times(-1)?, zero]);
                return Ok(());
            };
            let rows = self.rows.iter_mut().chain(others.iter_mut());
            let rows = rows.filter(|row| row.coefficient(pivot) != 0);
            if by.abs() == 1 || free().count() == 1 {
                self.is_relaxed |= by.abs() != 1;
                for row in rows {
                    let own = row.coefficient(pivot) * by.signum();
                    let scaled =
                        if by.abs() == 1 { std::mem::take(row) } else { row.times(by.abs())? };
                    *row = scaled.plus(&zero, -own)?;
                }
                return Ok(());
            }
            let quotients = zero.coefficients.iter().map(|other| other / by).collect();
            let shift = Affine::new(quotients, 0).with(pivot, 0);
            for row in rows.chain([&mut zero]) {
                let own = row.coefficient(pivot);
                *row = std::mem::take(row).plus(&shift, -own)?;
            }
        }
    }

    /// The variable to eliminate next: one that loses nothing, and then one that adds few rows.
    fn cheapest(&self, kept: usize) -> Option<usize> {
        let cost = |variable: usize| {
            let (mut count, mut is_steep) = ([0usize; 2], [false; 2]);
            for by in self.rows.iter().map(|row| row.coefficient(variable)).filter(|&by| by != 0) {
                count[usize::from(by > 0)] += 1;
                is_steep[usize::from(by > 0)] |= by.abs() > 1;
            }
            (count != [0; 2]).then_some((is_steep == [true; 2], count[0] * count[1], variable))
        };
        let variables = self.rows.iter().map(|row| row.coefficients.len()).max()?;
        (kept..variables).filter_map(cost).min().map(|(.., variable)| variable)
    }

    /// Whether it is proved to have no solution in integers.
    pub fn is_empty(&self) -> Result<bool, Limit> {
        Ok(self.clone().project(Vec::new(), 0)?.is_contradictory)
    }

    /// Whether every integer solution is proved to have `row ≥ 0`.
    pub fn implies(&self, row: &Affine) -> Result<bool, Limit> {
        if matches!(self.fate_of(row), Fate::Trivial | Fate::Redundant) {
            return Ok(true);
        }
        let mut opposite = self.clone();
        opposite.add(row.times(-1)?.offset(-1)?);
        Ok(opposite.project(Vec::new(), 0)?.is_contradictory)
    }

    /// Holds each value that `form` takes. It is `None` if the system is found to be empty.
    pub fn extent(&self, form: &Affine) -> Result<Option<Extent>, Limit> {
        let after = |first: i64, row: &Affine| {
            Affine::new([&[first], &row.coefficients[..]].concat(), row.constant)
        };
        let rows = self.rows.iter().map(|row| after(0, row)).collect();
        let mut line = System { rows, ..*self }.project(vec![after(-1, form)], 1)?;
        let end = |side: i64| {
            line.rows.iter().find(|row| row.coefficient(0) == side).map(|row| -side * row.constant)
        };
        let extent = Extent { least: end(1), most: end(-1) };
        line.eliminate(0)?;
        Ok((!line.is_contradictory).then_some(extent))
    }
}
