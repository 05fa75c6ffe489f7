//! Watches one run, and notes the first claim that it contradicts.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::algebra::{Expr, Moment};
use phiscope_analysis::evolution::{Class, Count, Ground, Outcome, Recurrence};
use phiscope_analysis::{Evolutions, Loop, Loops, Sign};
use phiscope_ir::{Edge, Function, Op, Value};
use phiscope_run::{Datum, Observer, Reason, Stop};

/// How many checks of each kind a claim came through.
#[derive(Debug, Default)]
pub struct Tally {
    pub chains: u64,
    pub counts: u64,
    pub conditional: u64,
    pub bounds: u64,
    pub growths: u64,
    /// Programs in which the ranges settled something.
    pub sharpened: u64,
}

impl Tally {
    pub fn add(&mut self, other: Tally) {
        self.chains += other.chains;
        self.counts += other.counts;
        self.conditional += other.conditional;
        self.bounds += other.bounds;
        self.growths += other.growths;
        self.sharpened += other.sharpened;
    }
}

pub struct Witness<'a> {
    f: &'a Function,
    loops: &'a Loops,
    evolutions: &'a Evolutions,
    values: SecondaryMap<Value, Option<u128>>,
    trips: SecondaryMap<Loop, u128>,
    /// What each symbol first gave since its loop was entered, and whether it has given anything else.
    loads: SecondaryMap<Loop, Vec<(Value, Option<u128>, bool)>>,
    /// What a coupled phi is to be next.
    expected: SecondaryMap<Value, Option<u128>>,
    fault: Option<String>,
    /// It is a fault only if the run has no undefined behaviour.
    overrun: Option<String>,
    tally: Tally,
}

impl<'a> Witness<'a> {
    pub fn new(f: &'a Function, loops: &'a Loops, evolutions: &'a Evolutions) -> Witness<'a> {
        let (values, trips, loads, expected, fault, overrun, tally) = Default::default();
        Witness { f, loops, evolutions, values, trips, loads, expected, fault, overrun, tally }
    }

    pub fn verdict(self, stop: Option<Stop>) -> Result<Tally, String> {
        let unexpected = stop
            .as_ref()
            .filter(|stop| matches!(stop.reason, Reason::Unsupported | Reason::WrongArguments));
        assert_eq!(unexpected, None);
        self.fault.or(self.overrun.filter(|_| stop.is_none())).map_or(Ok(self.tally), Err)
    }

    fn evaluate(&self, e: Expr) -> Option<u128> {
        self.evolutions.algebra.evaluate(
            e,
            Moment { values: &|value| self.values[value], trips: &|id| Some(self.trips[id]) },
        )
    }

    fn expect(&mut self, holds: bool, fault: impl FnOnce(&Self) -> String) {
        if !holds && self.fault.is_none() {
            self.fault = Some(fault(self));
        }
    }

    /// The count's number, if its premises have held so far.
    fn number(&mut self, id: Loop, count: &Count) -> Option<u128> {
        for steady in &count.premises.steady {
            let &(_, _, has_changed) = self.loads[id].iter().find(|load| load.0 == steady.load)?;
            self.expect(!has_changed || steady.writer.is_some(), |_| {
                format!("a steady load of {id:?} changed")
            });
            (!has_changed).then_some(())?;
        }
        for condition in &count.premises.conditions {
            let width = self.evolutions.algebra.width(condition.left);
            condition
                .predicate
                .holds(self.evaluate(condition.left)?, self.evaluate(condition.right)?, width)
                .then_some(())?;
        }
        self.evaluate(count.wrapped)
    }

    fn take_back_edge(&mut self, id: Loop) {
        let (found, taken) = (self.evolutions.trips(id), self.trips[id]);
        let limits = found.exits.iter().filter_map(|exit| exit.limit());
        for count in limits.chain(&found.exact).chain(&found.bound) {
            let Some(number) = self.number(id, count) else { continue };
            self.tally.bounds += 1;
            let fault = || format!("{id:?} takes more than {number} back edges");
            if count
                .premises
                .grounds
                .iter()
                .any(|ground| matches!(ground, Ground::MustProgress(_) | Ground::SoleExit))
            {
                self.overrun = self.overrun.take().or_else(|| (taken >= number).then(fault));
            } else {
                let is_within = taken < number
                    && self.evaluate(count.integer).is_none_or(|integer| taken < integer);
                self.expect(is_within, |_| fault());
            }
        }
        if found.most.is_some_and(|most| taken >= most) {
            self.overrun = Some(format!("{id:?} takes more than its most back edges"));
        }
        for phi in self.f.phis(self.loops[id].header) {
            self.expected[phi] = self.next_by_matrix(phi);
        }
        self.trips[id] += 1;
    }

    fn next_by_matrix(&self, phi: Value) -> Option<u128> {
        let Some(Class::Coupled { phis, matrix, rest }) = &self.evolutions.recurrence(phi)?.class
        else {
            return None;
        };
        let row = phis.iter().position(|&other| other == phi)?;
        let mut terms = phis
            .iter()
            .zip(&matrix[row])
            .map(|(&phi, &by)| Some(self.values[phi]?.wrapping_mul(by as u128)));
        let sum =
            terms.try_fold(self.evaluate(rest[row])?, |sum, term| Some(sum.wrapping_add(term?)))?;
        Some(self.f[phi].ty.width()?.wrap(sum))
    }

    fn leave_loop(&mut self, id: Loop, edge: Edge) {
        let (found, taken) = (self.evolutions.trips(id), self.trips[id]);
        let exits: Vec<_> = found.exits.iter().filter(|exit| exit.edge == edge).collect();
        let is_barred =
            !exits.is_empty() && exits.iter().all(|exit| matches!(exit.outcome, Outcome::Never(_)));
        self.expect(!is_barred && !found.is_endless, |_| {
            format!("{id:?} is left by an exit that is never taken")
        });
        let own = match exits[..] {
            [only] if matches!(only.outcome, Outcome::Leaves(..)) => only.limit(),
            _ => None,
        };
        for count in found.exact.iter().chain(own) {
            let is_needed = matches!(count.premises.conditions[..], [only] if only.is_needed_to_end)
                && count.premises.steady.is_empty();
            let Some(number) = self.number(id, count) else {
                let is_known = self.evaluate(count.wrapped).is_some();
                self.expect(!(is_needed && is_known), |_| {
                    format!("{id:?} ends without its condition")
                });
                continue;
            };
            *if count.premises.always_hold() {
                &mut self.tally.counts
            } else {
                &mut self.tally.conditional
            } += 1;
            let integer = self.evaluate(count.integer);
            let holds = number == taken && integer.is_none_or(|integer| integer == taken);
            self.expect(holds, |_| {
                format!("{id:?} takes {taken} back edges, not {number} or {integer:?}")
            });
        }
    }

    fn check_phi(&mut self, phi: Value, recurrence: &Recurrence, before: Option<u128>, now: u128) {
        let width = self.f[phi].ty.width().unwrap();
        if let Some((sign, exact)) = recurrence.exact {
            let holds = self
                .evaluate(exact.expr)
                .is_none_or(|integer| integer as i128 == sign.read(now, width));
            self.expect(holds, |it| format!("the integer form of {} is wrong", it.f.name_of(phi)));
        }
        let Some(before) = before.filter(|_| self.trips[recurrence.id] > 0) else { return };
        self.expect(self.expected[phi].is_none_or(|next| next == now), |it| {
            format!("the matrix of {} is wrong", it.f.name_of(phi))
        });
        let Some(growth) = recurrence.growth else { return };
        let (least, most) = (growth.least.unwrap_or(-1 << 90), growth.most.unwrap_or(1 << 90));
        let holds = match growth.sign {
            Some(sign) => {
                (least..=most).contains(&(sign.read(now, width) - sign.read(before, width)))
            }
            None => {
                Sign::Unsigned.read(now.wrapping_sub(before).wrapping_sub(least as u128), width)
                    <= most - least
            }
        };
        self.tally.growths += 1;
        self.expect(holds, |it| {
            format!("{} goes from {before} to {now}, against {growth:?}", it.f.name_of(phi))
        });
    }
}

impl Observer for Witness<'_> {
    fn edge(&mut self, edge: Edge) {
        let (loops, from, to) = (self.loops, self.f[edge].from, self.f[edge].to);
        let is_undefined =
            self.f.terminator(to).is_some_and(|last| self.f[last].op == Op::Unreachable);
        for id in loops.around(from).take_while(|&id| !loops.contains(id, to) && !is_undefined) {
            self.leave_loop(id, edge);
        }
        match loops.headed_by(to) {
            Some(id) if loops.contains(id, from) => self.take_back_edge(id),
            Some(id) => (self.trips[id], self.loads[id]) = Default::default(),
            None => {}
        }
    }

    fn value(&mut self, value: Value, datum: Datum) {
        let now = datum.int().ok();
        let before = std::mem::replace(&mut self.values[value], now);
        let is_symbol =
            self.evolutions.of(value).and_then(|e| self.evolutions.algebra.as_symbol(e))
                == Some(value);
        for id in self.f[value]
            .block
            .expand()
            .filter(|_| is_symbol)
            .into_iter()
            .flat_map(|block| self.loops.around(block))
        {
            match self.loads[id].iter_mut().find(|load| load.0 == value) {
                Some((_, first, has_changed)) => *has_changed |= *first != now,
                None => self.loads[id].push((value, now, false)),
            }
        }
        let (Some(now), Some(e)) = (now, self.evolutions.of(value)) else { return };
        if let Some(recurrence) = self.evolutions.recurrence(value) {
            self.check_phi(value, recurrence, before, now);
        }
        let (algebra, predicted) = (&self.evolutions.algebra, self.evaluate(e));
        self.tally.chains += u64::from(algebra.evolves(e) && predicted.is_some());
        let is_in_range = Sign::BOTH.into_iter().all(|sign| {
            let range = algebra.range(e, sign);
            (range.low..=range.high).contains(&sign.read(now, algebra.width(e)))
        });
        let holds = predicted.is_none_or(|predicted| predicted == now && is_in_range);
        self.expect(holds, |it| {
            format!(
                "{value} `{}` is {now}, not {predicted:?}, or out of range",
                it.f.name_of(value)
            )
        });
    }
}
