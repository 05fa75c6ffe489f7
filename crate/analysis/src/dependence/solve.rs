//! Decides in which iterations two accesses with one base may meet.
//!
//! Each loop around both is taken in turn as the first in which the iterations differ. They then
//! share the indices of the loops outside it, and every value that it does not change.

use super::equation::{Equation, Meeting, common_factor, difference};
use super::{Doubt, Test};
use crate::affine::{Affine, Extent, Limit, System};
use crate::nest::{Access, Atom, Facts, Monomial, Place, Polynomial, Reader};
use crate::{Interval, Loop};

/// No product of trip counts is taken to reach this, where 64-bit addresses have no flags.
const MAX_TRIPS: u128 = 1 << 40;
/// A loop with at most so many back edges may have no trip, or one, in some iterations.
const MAX_SHORT: u128 = 64;

pub(super) struct Question<'q> {
    pub accesses: &'q mut [Access],
    /// The two of them that it is about.
    pub pair: [usize; 2],
    /// The loops around each, from the outermost.
    pub paths: [&'q [Loop]; 2],
    /// How many of them are around both.
    pub common: usize,
    pub equations: &'q [Equation],
    /// The strongest that was needed so far.
    pub test: Test,
    /// How many more eliminations the nest may have.
    pub fuel: &'q mut u32,
}

/// The distances from the level that is asked about on, in one direction.
#[derive(Clone, Default)]
pub(super) struct Distances {
    pub entries: Vec<Extent>,
    pub relations: System,
}

pub(super) enum Answer {
    /// They meet in no iterations that share the outer loops.
    Never,
    /// Nothing is known of the distances.
    Any(Option<Doubt>),
    /// From the first access to the second, and back.
    Within([Option<Distances>; 2], Option<Doubt>),
}

impl Question<'_> {
    pub fn ask(&mut self, reader: &mut Reader, level: usize) -> Answer {
        self.try_to_answer(reader, level).unwrap_or_else(|it| Answer::Any(Some(Doubt::Limit(it))))
    }

    fn places(&self) -> [&Place; 2] {
        self.pair.map(|side| self.accesses[side].place.as_ref().expect("only places are compared"))
    }

    fn decided_by(&mut self, test: Test) -> Result<Answer, Limit> {
        self.test = self.test.max(test);
        Ok(Answer::Never)
    }

    fn try_to_answer(&mut self, reader: &mut Reader, level: usize) -> Result<Answer, Limit> {
        let (paths, (algebra, loops)) = (self.paths, (reader.algebra, reader.loops));
        let is_shared = &move |atom: Atom| match atom {
            Atom::Index(id) | Atom::Trips(id) => loops[id].depth as usize <= level,
            Atom::Value(e, _) => paths
                .iter()
                .filter_map(|path| path.get(level))
                .all(|&id| algebra.is_invariant(e, id)),
        };
        let places = self.places();
        if !is_shared(places[0].base) {
            let pointer = Monomial::from(places[0].base).as_value(algebra);
            return Ok(Answer::Any(pointer.map(Doubt::Pointer)));
        }
        if let Some(bits) = places[0].wraps_at.or(places[1].wraps_at) {
            let apart = difference(&places[0].in_trips, &places[1].in_trips, is_shared)?;
            if self.magnitude(&apart, reader) >> (bits.clamp(2, 64) - 2) != 0 {
                // Only a power of two still divides what has wrapped.
                let factor = 1 << common_factor(&apart).trailing_zeros().min(bits.min(62));
                let slack = (1 - places[0].size.unwrap_or(1), places[1].size.unwrap_or(1) - 1);
                let culprit =
                    self.accesses[self.pair[usize::from(places[0].wraps_at.is_none())]].at;
                let doubt = self.doubt(apart.terms().iter().map(|it| it.0), reader);
                return match Meeting::new(apart, factor, slack)? {
                    Some(_) => Ok(Answer::Any(doubt.or(Some(Doubt::Wraps(culprit))))),
                    None => self.decided_by(Test::Gcd),
                };
            }
        }
        let (mut meetings, mut doubt, mut is_elsewhere) = (Vec::new(), None, false);
        for Equation { sides, slack, form } in self.equations {
            let apart = difference(&sides[0], &sides[1], is_shared)?;
            let factor = common_factor(&apart);
            let Some(meeting) = Meeting::new(apart, factor, *slack)? else {
                return self.decided_by(if factor == 0 {
                    Test::Ziv
                } else {
                    form.test().0.min(Test::Gcd)
                });
            };
            let own = paths[0].get(level).filter(|_| level < self.common);
            is_elsewhere |= meeting
                .distance()
                .is_some_and(|(id, it)| Some(&id) == own && it.as_number() == Some(0));
            meetings.extend((factor != 0).then_some(meeting));
        }
        if is_elsewhere {
            self.test = self.test.max(Test::StrongSiv);
            return Ok(Answer::Within([None, None], None));
        }
        let [a, b] = self.pair.map(|side| &self.accesses[side]);
        if meetings.is_empty() && level == self.common && reader.block_of(a) == reader.block_of(b) {
            return Ok(Answer::Any(None));
        }
        let facts = self.pair.map(|side| reader.facts_of(&mut self.accesses[side]));
        let facts = [&*facts[0], &*facts[1]];
        let has_guards = facts.iter().any(|facts| facts.has_guards);
        let by_form = if has_guards { Test::Elimination } else { self.test_by_form() };
        // One fixed place is met in any two iterations, unless the loops have hardly any.
        let is_long =
            |&id: &Loop| reader.evolutions.trips(id).most.is_none_or(|most| most > MAX_SHORT);
        if meetings.is_empty() && !has_guards && paths.iter().all(|path| path.iter().all(is_long)) {
            self.test = self.test.max(by_form);
            return Ok(Answer::Any(None));
        }
        if self.are_out_of_reach(facts) {
            return self.decided_by(by_form.min(Test::Banerjee));
        }
        meetings.retain(|meeting| {
            let own = self.doubt(meeting.monomials(), reader);
            doubt = doubt.or(own);
            own.is_none()
                || meeting
                    .monomials()
                    .all(|it| it.as_atom().is_some_and(|atom| is_shared(atom) || it.counts()))
        });
        if meetings.is_empty() && doubt.is_some() {
            return Ok(Answer::Any(doubt));
        }
        self.test = self.test.max(by_form);
        let Some(fuel) = self.fuel.checked_sub(1) else {
            return Ok(Answer::Any(Some(Doubt::TooMany)));
        };
        *self.fuel = fuel;
        let steps: Vec<(Loop, i64)> =
            paths[0][level..self.common].iter().map(|&id| (id, reader.step(id))).collect();
        let Some(distances) = eliminate(&steps, facts, &meetings, is_shared)? else {
            return Ok(Answer::Never);
        };
        Ok(if steps.is_empty() { Answer::Any(doubt) } else { Answer::Within(distances, doubt) })
    }

    /// The SIV tests are what elimination comes to for subscripts that share no index.
    fn test_by_form(&self) -> Test {
        let tests = || self.equations.iter().map(|equation| equation.form.test());
        let mut ids = tests().filter_map(|test| test.1).enumerate();
        let is_coupled =
            ids.any(|(place, id)| tests().filter_map(|it| it.1).take(place).any(|it| it == id));
        let strongest = tests().map(|test| test.0).max();
        strongest.filter(|_| !is_coupled).unwrap_or(Test::Elimination)
    }

    /// Banerjee's test, with the bounds that are constants.
    fn are_out_of_reach(&self, facts: [&Facts; 2]) -> bool {
        self.equations.iter().any(|Equation { sides, slack, .. }| {
            let apart = facts[0].interval(&sides[0]).plus(facts[1].interval(&sides[1]).negated());
            apart.meet(Interval::new(slack.0.into(), slack.1.into())).is_none()
        })
    }

    /// What among `terms` is not affine in indices and in what the nests leave alone.
    fn doubt(&self, mut terms: impl Iterator<Item = Monomial>, reader: &Reader) -> Option<Doubt> {
        terms.find_map(|term| {
            let mut roots = self.paths.iter().filter_map(|path| path.first());
            let changing = roots.find_map(|&root| {
                term.atoms().find_map(|atom| match atom {
                    Atom::Value(e, _) if !reader.is_invariant(atom, root) => {
                        Some(Doubt::Subscript(e))
                    }
                    _ => None,
                })
            });
            changing.or((term.counts() && term.as_atom().is_none()).then_some(Doubt::Product))
        })
    }

    /// A number that `number`, which is in trips, cannot exceed either way.
    fn magnitude(&self, number: &Polynomial, reader: &Reader) -> u128 {
        let of_term = |&(term, by): &(Monomial, i64)| {
            let (mut trips, mut others) = (1u128, u128::from(by.unsigned_abs()));
            for atom in term.atoms() {
                let (most, is_trips) = match atom {
                    Atom::Index(id) | Atom::Trips(id) => (reader.evolutions.trips(id).most, true),
                    Atom::Value(e, sign) => {
                        let Interval { low, high } = reader.algebra.range(e, sign);
                        let mut around = self.paths.iter().flat_map(|path| path.iter());
                        (
                            Some(low.unsigned_abs().max(high.unsigned_abs())),
                            around.any(|&id| reader.is_size(e, id)),
                        )
                    }
                };
                let product = if is_trips { &mut trips } else { &mut others };
                *product = product.saturating_mul(most.unwrap_or(u128::MAX));
            }
            others.saturating_mul(trips.min(MAX_TRIPS))
        };
        number
            .terms()
            .iter()
            .map(of_term)
            .fold(number.constant.unsigned_abs().into(), u128::saturating_add)
    }
}

/// The distances in the loops of `steps`, where the first is positive and where it is negative. It
/// is `None` if there is no solution at all.
fn eliminate(
    steps: &[(Loop, i64)],
    facts: [&Facts; 2],
    meetings: &[Meeting],
    is_shared: &dyn Fn(Atom) -> bool,
) -> Result<Option<[Option<Distances>; 2]>, Limit> {
    let variables = &mut vec![Monomial::ONE; steps.len()];
    let (mut system, mut zeros) = (facts[0].system(variables), Vec::new());
    for row in &facts[1].rows {
        system.add(row.linear(variables, Some(is_shared)));
    }
    for (entry, &(id, step)) in steps.iter().enumerate() {
        let index = Polynomial::from(Atom::Index(id));
        let back = difference(&index, &index, is_shared)?.linear(variables, None);
        zeros.push(back.with(entry, step.signum()));
    }
    for &Meeting { ref sum, low, high } in meetings {
        let sum = sum.linear(variables, None);
        if low == high {
            zeros.push(sum.offset(-low)?);
        } else {
            system.add(sum.times(-1)?.offset(high)?);
            system.add(sum.offset(-low)?);
        }
    }
    let shadow = system.clone().project(zeros.clone(), steps.len())?;
    if shadow.is_empty()? {
        return Ok(None);
    }
    let mut found = [None, None];
    for (side, sign) in [1, -1].into_iter().enumerate().filter(|_| !steps.is_empty()) {
        // The shadow of a lattice has points over which none of the lattice lies.
        if shadow.is_relaxed() {
            let mut whole = system.clone();
            whole.add(Affine::new(vec![sign], -1));
            if whole.project(zeros.clone(), 0)?.is_contradictory() {
                continue;
            }
        }
        found[side] = forwards(&shadow, sign * steps[0].1.abs(), steps.len())?;
    }
    Ok(Some(found))
}

/// The part of `shadow` whose first entry is one `step` or more, turned so that the entry is positive.
fn forwards(shadow: &System, step: i64, length: usize) -> Result<Option<Distances>, Limit> {
    let mut relations = System::new([Affine::new(vec![1], -step.abs())]);
    for row in shadow.rows() {
        let mut turned = row.times(step.signum())?;
        turned.constant = row.constant;
        relations.add(turned);
    }
    let entries = (0..length).map(|entry| relations.extent(&Affine::variable(entry)));
    let entries: Option<Vec<Extent>> = entries.collect::<Result<_, Limit>>()?;
    let Some(mut entries) = entries else { return Ok(None) };
    entries[0].most = entries[0].most.map(|most| most - most % step);
    Ok(Some(Distances { entries, relations }))
}
