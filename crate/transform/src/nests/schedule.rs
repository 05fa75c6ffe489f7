//! The loops that a matrix makes of a band.
//!
//! The old bounds are inequalities. Each old index is replaced by its form in the new counters, and
//! Fourier-Motzkin elimination then takes the counters out from the innermost: the inequalities
//! that name one are its bounds. Steps other than 1 leave a lattice, whose Hermite form gives the
//! new steps (Li and Pingali, 1994).
//!
//! Counter k has the variable that the band's index k had.

use phiscope_analysis::affine::{self, Affine, Limit, System, gcd};
use phiscope_analysis::nest::Bound;

use super::{Band, Matrix};

#[derive(Clone, Debug)]
pub struct Schedule {
    /// From the outside in.
    pub loops: Vec<Counter>,
    /// How many of the outer loops the matrix leaves as they are.
    pub kept: usize,
    /// Each old index, in the counters.
    pub indices: Vec<Affine>,
    /// What holds of the parameters and the kept loops if the body ever runs.
    pub guards: Vec<Affine>,
}

#[derive(Clone, Debug)]
pub struct Counter {
    pub variable: usize,
    /// The counter in the old indices.
    pub form: Affine,
    /// The place of the old loop whose index it is.
    pub copy: Option<usize>,
    pub step: i64,
    /// Its bounds, as forms that are at least zero.
    pub rows: Vec<Affine>,
    /// A value that it would come to by its steps, if its first bound may not be one.
    pub phase: Option<Bound>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Limit(Limit),
    /// This level has a long step, and starts at the greater or the lesser of several bounds.
    RaggedStart(usize),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Failure::Limit(limit)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Substituted {
        old: &'a Affine,
        new: &'a Affine,
    },
    /// This bound of a counter follows from the other inequalities.
    Dropped {
        variable: usize,
        row: &'a Affine,
    },
    Elimination(affine::Event<'a>),
}

impl Counter {
    /// The old loop at `place`.
    pub fn old(band: Band, place: usize) -> Result<Counter, Limit> {
        let (variable, step) = (band.first + place, band.levels()[place].step);
        let (form, rows) = (Affine::variable(variable), band.rows(place)?);
        Ok(Counter { variable, form, copy: Some(place), step, rows, phase: None })
    }

    /// Those below it if `side` is 1, and those above it if `side` is −1.
    pub fn bounds(&self, side: i64) -> Result<Vec<Bound>, Limit> {
        let rows = self.rows.iter().filter(|row| row.coefficient(self.variable) * side > 0);
        rows.map(|row| solved(row, self.variable)).collect()
    }
}

/// The bound that `row ≥ 0` puts on `variable`.
pub fn solved(row: &Affine, variable: usize) -> Result<Bound, Limit> {
    let own = row.coefficient(variable);
    Ok(Bound { numerator: row.clone().with(variable, 0).times(-own.signum())?, divisor: own.abs() })
}

impl Schedule {
    pub fn new(band: Band, matrix: &Matrix) -> Result<Schedule, Failure> {
        Schedule::traced(band, matrix, &mut |_| {})
    }

    pub fn traced(
        band: Band,
        matrix: &Matrix,
        report: &mut dyn FnMut(Event),
    ) -> Result<Schedule, Failure> {
        let mut schedule = Schedule::unbounded(band, matrix)?;
        let mut system = System::default();
        let forms = padded(band, &schedule.indices);
        for place in 0..band.depth {
            for old in band.rows(place)? {
                let new = old.substitute(&forms)?.tightened();
                if place >= schedule.kept {
                    report(Event::Substituted { old: &old, new: &new });
                }
                system.add(new);
            }
        }
        let known =
            Vec::from_iter(schedule.loops[..schedule.kept].iter().flat_map(|it| it.rows.clone()));
        let changed = band.first + schedule.kept..band.first + band.depth;
        let never_runs = system.is_empty() == Ok(true);
        for counter in schedule.loops[schedule.kept..].iter_mut().rev() {
            let variable = counter.variable;
            // Only what some loop will enforce can make a bound needless.
            let is_enforced = |row: &&Affine| row.terms().any(|(it, _)| changed.contains(&it));
            let mut rows = system.rows().to_vec();
            for row in system.rows().iter().rev().filter(|row| row.coefficient(variable) != 0) {
                let others = rows.iter().filter(is_enforced).filter(|&other| other != row);
                let has_rival = others.clone().any(|other| {
                    other.coefficient(variable).signum() == row.coefficient(variable).signum()
                });
                let premises = || System::new(others.clone().chain(&known).cloned());
                if has_rival && !never_runs && premises().implies(row) == Ok(true) {
                    report(Event::Dropped { variable, row });
                    rows.retain(|other| other != row);
                }
            }
            counter.rows =
                rows.iter().filter(|row| row.coefficient(variable) != 0).cloned().collect();
            system = System::new(rows);
            system.eliminate_traced(variable, &mut |event| report(Event::Elimination(event)))?;
        }
        schedule.guards =
            system.rows().iter().filter(|row| !known.contains(row)).cloned().collect();
        schedule.find_steps(band)?;
        Ok(schedule)
    }

    /// The counters without their bounds, and with steps of 1 or −1.
    pub fn unbounded(band: Band, matrix: &Matrix) -> Result<Schedule, Limit> {
        let kept =
            (0..band.depth).take_while(|&place| matrix.copied(place) == Some((place, 1))).count();
        // The matrix acts on the indices as they grow with time, and a counter that is an old index
        // keeps that index's sign.
        let way = |place: usize| band.levels()[place].step.signum();
        let turn = |place| matrix.copied(place).map_or(1, |(old, sign)| sign * way(old));
        let form = |row: &[i64], sign: i64, signs: &dyn Fn(usize) -> i64| {
            let terms = row.iter().enumerate().map(|(place, by)| by * sign * signs(place));
            Affine::new(std::iter::repeat_n(0, band.first).chain(terms).collect(), 0)
        };
        let (mut loops, mut indices) = (Vec::new(), Vec::new());
        for (place, (row, inverse)) in matrix.rows().iter().zip(matrix.inverse()).enumerate() {
            indices.push(form(&inverse, way(place), &turn));
            loops.push(match place < kept {
                true => Counter::old(band, place)?,
                false => Counter {
                    variable: band.first + place,
                    form: form(row, turn(place), &way),
                    copy: matrix.copied(place).map(|copy| copy.0),
                    step: turn(place),
                    rows: Vec::new(),
                    phase: None,
                },
            });
        }
        Ok(Schedule { loops, kept, indices, guards: Vec::new() })
    }

    /// An index with a long step is `start + step·trip`. Changes of basis among the trips bring the
    /// counters to the form `stride·u + rest`, where the rest names only the `u`s of outer counters.
    fn find_steps(&mut self, band: Band) -> Result<(), Failure> {
        let mut in_trips = padded(band, &[]);
        for (place, level) in band.levels().iter().enumerate() {
            let trip = Affine::variable(band.first + place);
            in_trips.push(match &level.bounds {
                Ok(bounds) if place >= self.kept && level.step.abs() > 1 => {
                    let starts = if level.step > 0 { &bounds.lower } else { &bounds.upper };
                    let [Bound { numerator, divisor: 1 }] = &starts[..] else {
                        return Err(Failure::RaggedStart(band.first + place));
                    };
                    numerator.substitute(&in_trips)?.plus(&trip, level.step)?
                }
                _ => trip,
            });
        }
        let counters = &mut self.loops[self.kept..];
        let variables = Vec::from_iter(counters.iter().map(|counter| counter.variable));
        let forms = counters.iter().map(|counter| counter.form.substitute(&in_trips));
        let mut forms = forms.collect::<Result<Vec<_>, _>>()?;
        // Each `u` so far in the counters, times `scale`.
        let (mut solutions, mut scale) = (Vec::<Affine>::new(), 1);
        for (place, counter) in counters.iter_mut().enumerate() {
            let own = counter.variable;
            for &other in &variables[place + 1..] {
                while forms[place].coefficient(other) != 0 {
                    let quotient = forms[place].coefficient(own) / forms[place].coefficient(other);
                    for form in &mut forms {
                        let (a, b) = (form.coefficient(own), form.coefficient(other));
                        *form = form
                            .clone()
                            .with(own, b)
                            .with(other, affine::multiply_add(a, b, -quotient)?);
                    }
                }
            }
            let scaled = |rest: &Affine| {
                let fixed = variables.iter().fold(rest.clone(), |rest, &it| rest.with(it, 0));
                let mut terms = variables.iter().zip(&solutions);
                terms.try_fold(fixed.times(scale)?, |sum, (&it, u)| {
                    sum.plus(u, rest.coefficient(it))
                })
            };
            let (by, rest) = (forms[place].coefficient(own), forms[place].clone().with(own, 0));
            let phase = scaled(&mapped(&rest, &|it| it % by))?;
            counter.step *= by.abs();
            counter.phase = needed_phase(counter, phase, scale)?;
            let solution = Affine::variable(own).times(scale)?.plus(&scaled(&rest)?, -1)?;
            for earlier in &mut solutions {
                *earlier = earlier.times(by.abs())?;
            }
            solutions.push(solution.times(by.signum())?);
            scale = affine::multiply_add(0, scale, by.abs())?;
        }
        Ok(())
    }
}

/// The phase `numerator / divisor`, unless the counter's first bound is always in step with it.
fn needed_phase(
    counter: &Counter,
    numerator: Affine,
    divisor: i64,
) -> Result<Option<Bound>, Limit> {
    let content = |form: &Affine| form.terms().fold(form.constant, |common, it| gcd(common, it.1));
    let is_in_step = match &counter.bounds(counter.step.signum())?[..] {
        _ if counter.step.abs() == 1 => true,
        [Bound { numerator: start, divisor: 1 }] => {
            let period = affine::multiply_add(0, divisor, counter.step)?;
            content(&start.times(divisor)?.plus(&numerator, -1)?) % period == 0
        }
        _ => false,
    };
    let common = gcd(content(&numerator), divisor);
    let phase =
        Bound { numerator: mapped(&numerator, &|it| it / common), divisor: divisor / common };
    Ok((!is_in_step).then_some(phase))
}

fn mapped(form: &Affine, change: &dyn Fn(i64) -> i64) -> Affine {
    let constant = Affine::number(change(form.constant));
    form.terms().fold(constant, |sum, (variable, by)| sum.with(variable, change(by)))
}

/// A substitution that leaves the levels before the band alone.
fn padded(band: Band, forms: &[Affine]) -> Vec<Affine> {
    (0..band.first).map(Affine::variable).chain(forms.iter().cloned()).collect()
}
