//! Looks for the rare numbers on which a formula and the analysis part. A formula can only change
//! its course where some part of it changes sign, so the search closes in on each such place.

use std::iter::successors;

use phiscope_analysis::algebra::{ChainOp, Expr, Moment, Node};
use phiscope_analysis::guards::{Claim, Guards};
use phiscope_analysis::{Interval, Loop};
use phiscope_ir::Value;

use super::dominance::arrivals;
use super::formula::{Fault, Signs};
use super::readings::Reading;
use super::runs::{NUMBERS, State};
use super::trial::Answer;
use crate::evolution::naming::{self, declared_sign};
use crate::listing::Listing;

/// In terms of the formula that are visited.
const FUEL: u32 = 600_000;
const MAX_STARTS: usize = 32;
const MAX_DISPUTES: usize = 8;
const MAX_LOOPS: usize = 4;
const MAX_TRIPS: i128 = 1 << 30;
/// A chain that is no polynomial is stepped, for so many trips at most.
const MAX_STEPPED: u128 = 200;
/// From the first start every number up to this is tried, as a remainder can be anything.
const DENSE: i128 = 1100;
/// How many changes of one sign are followed up along one line.
const MAX_TURNS: usize = 3;

/// A number for each symbol, and then the trips done of each loop.
pub type Point = Vec<i128>;

pub struct Search<'a> {
    answer: &'a Answer<'a>,
    reading: &'a Reading,
    /// The printed solution. It ignores overflow that is undefined, and so may an answer.
    solution: &'a (Answer<'a>, Reading),
    /// First those that the two formulas name, and then those that only limit where they apply.
    pub symbols: Vec<Value>,
    pub named: usize,
    pub loops: Vec<Loop>,
    /// What holds wherever the quantity is seen.
    guards: Vec<Claim>,
    state: State<'a>,
    seen: Signs,
    /// Each is where some sign was first seen.
    starts: Vec<Point>,
    /// The smallest for each way through the formula.
    disputes: Vec<(Signs, Point)>,
    pub agreements: usize,
    fuel: u32,
}

impl<'a> Search<'a> {
    pub fn new(
        listing: &'a Listing,
        answer: &'a Answer,
        reading: &'a Reading,
        solution: &'a (Answer, Reading),
    ) -> Search<'a> {
        let (quantity, evolutions) = (answer.quantity, listing.evolutions());
        let around = successors(Some(quantity.id()), |&id| listing.loops[id].parent);
        let loops = Vec::from_iter(around.skip(usize::from(!quantity.has_trips())).take(MAX_LOOPS));
        let mut symbols = Vec::new();
        let mut add = |formulas| {
            for symbol in naming::symbols(&evolutions.algebra, formulas) {
                symbols.extend((!symbols.contains(&symbol)).then_some(symbol));
            }
            symbols.len()
        };
        add(vec![quantity.formula(listing).0]);
        let named = add(reading.values().iter().filter_map(|&it| evolutions.of(it)).collect());
        add(quantity.premises());
        add(loops.iter().filter_map(|&id| most_trips(listing, id)).collect());
        let (seen, starts, disputes) = Default::default();
        Search {
            answer,
            reading,
            solution,
            symbols,
            named,
            loops,
            guards: guards(listing, quantity.block(listing)),
            state: State::new(listing),
            seen,
            starts,
            disputes,
            agreements: 0,
            fuel: FUEL,
        }
    }

    /// The plainest first. Nothing known rules them out, but no run need come to them.
    pub fn disputes(&mut self) -> Vec<Point> {
        for (number, trips) in [(None, 0), (Some(1), 1), (Some(1 << 20), 2), (Some(i128::MAX), 3)] {
            let symbols = (0..self.symbols.len()).map(|axis| {
                let all = self.extent(axis);
                number.unwrap_or(NUMBERS[axis % 3]).clamp(all.low, all.high)
            });
            self.starts.push(symbols.chain(self.loops.iter().map(|_| trips)).collect());
        }
        let mut next = 0;
        while let Some(start) = self.starts.get(next).cloned() {
            self.probe(&start);
            (0..start.len())
                .for_each(|axis| self.sweep(&start, axis, if next == 0 { DENSE } else { 12 }));
            next += 1;
        }
        let mut points = Vec::<Point>::new();
        for (_, point) in std::mem::take(&mut self.disputes) {
            points.insert(points.partition_point(|it| size(it) <= size(&point)), point);
        }
        points.truncate(MAX_DISPUTES);
        points
    }

    fn extent(&self, axis: usize) -> Interval {
        let listing = self.state.listing;
        let of_symbol = |&symbol: &Value| {
            let width = listing.function[symbol].ty.width()?;
            let all = Interval::of_type(width, declared_sign(listing, symbol));
            Some(Interval { low: all.low.max(-1 << 64), high: all.high.min(1 << 64) })
        };
        self.symbols.get(axis).and_then(of_symbol).unwrap_or(Interval { low: 0, high: MAX_TRIPS })
    }

    /// Outwards from zero, by ones up to `dense` and then by halves of what has been covered.
    fn sweep(&mut self, start: &Point, axis: usize, dense: i128) {
        let (Interval { low, high }, mut point) = (self.extent(axis), start.clone());
        let mut probe = |search: &mut Search, number: i128| {
            point[axis] = number.clamp(low, high);
            search.probe(&point)
        };
        let mut followed = Vec::new();
        for (end, dense) in [(high, dense), (low, 12)] {
            let (mut last, mut before) = (0, probe(self, 0));
            while last != end && self.fuel > 0 {
                let stride = if last.abs() < dense { 1 } else { last.abs() / 2 };
                let number = (last + end.signum() * stride).clamp(low, high);
                let signs = probe(self, number);
                for &(part, sign) in &before {
                    let has_turned = signs.iter().any(|it| it.0 == part && it.1 != sign);
                    let turns = || followed.iter().filter(|&&it| it == part).count();
                    if stride == 1 || !has_turned || turns() == MAX_TURNS {
                        continue;
                    }
                    followed.push(part);
                    let (mut near, mut far) = (last, number);
                    while (far - near).abs() > 1 {
                        let middle = near + (far - near) / 2;
                        let is_as_before = probe(self, middle).contains(&(part, sign));
                        *if is_as_before { &mut near } else { &mut far } = middle;
                    }
                    (-2..=2).for_each(|offset| _ = probe(self, far + offset));
                }
                (last, before) = (number, signs);
            }
        }
    }

    fn probe(&mut self, point: &Point) -> Signs {
        if self.fuel == 0 {
            return Signs::new();
        }
        self.go_to(point);
        let outcome = self.answer.evaluate(self.reading, &self.state);
        self.fuel = self.fuel.saturating_sub(outcome.cost + 1);
        let known = self.seen.len();
        for sign in &outcome.signs {
            self.seen.extend((!self.seen.contains(sign)).then_some(*sign));
        }
        let is_new = self.seen.len() > known;
        if is_new && self.starts.len() < MAX_STARTS && !self.starts.contains(point) {
            self.starts.push(point.clone());
        }
        let Some(expected) = self.expected() else { return outcome.signs };
        let stands = match outcome.number {
            // Only where the formula takes a new turn may that hide something.
            Err(Fault::TooLarge) => !is_new,
            Err(Fault::Unknown) => true,
            given => self.answer.agrees(given, expected),
        };
        self.agreements += usize::from(stands && outcome.number.is_ok());
        let place = self.disputes.iter().position(|it| it.0 == outcome.signs);
        let is_plainer = place.is_none_or(|place| size(point) < size(&self.disputes[place].1));
        if !stands && is_plainer && self.is_possible() && self.is_solved(expected) {
            place.into_iter().for_each(|place| _ = self.disputes.remove(place));
            self.disputes.push((outcome.signs.clone(), point.clone()));
        }
        outcome.signs
    }

    pub fn go_to(&mut self, point: &Point) -> &State<'a> {
        let (listing, (numbers, trips)) = (self.state.listing, point.split_at(self.symbols.len()));
        for (&symbol, &number) in self.symbols.iter().zip(numbers) {
            let width = listing.function[symbol].ty.width();
            self.state.values[symbol] = width.map(|width| width.wrap(number as u128));
        }
        self.loops.iter().zip(trips).for_each(|(&id, &it)| self.state.back_edges[id] = it as u128);
        for value in [self.reading, &self.solution.1].into_iter().flat_map(Reading::values) {
            if !self.symbols.contains(&value) {
                self.state.values[value] = self.number_of(value);
            }
        }
        &self.state
    }

    pub fn expected(&self) -> Option<i128> {
        let quantity = self.answer.quantity;
        self.evaluate(quantity.formula(self.state.listing).0)?;
        quantity.predicted(&self.state)
    }

    fn is_solved(&mut self, expected: i128) -> bool {
        let (solution, reading) = self.solution;
        let outcome = solution.evaluate(reading, &self.state);
        self.fuel = self.fuel.saturating_sub(outcome.cost);
        match outcome.number {
            Ok(given) if !solution.quantity.has_trips() => given.integer() == Ok(expected),
            given => solution.agrees(given, expected),
        }
    }

    fn number_of(&self, value: Value) -> Option<u128> {
        // Past its own loop, what `value` copies is a symbol, whatever formula it has within.
        let origin = self.state.listing.origins().of(value);
        if self.symbols.contains(&origin) {
            return self.state.values[origin];
        }
        self.evaluate(self.state.listing.evolutions().of(value)?)
    }

    /// `None` if it needs what the point does not say, or takes too long.
    fn evaluate(&self, e: Expr) -> Option<u128> {
        let (state, algebra) = (&self.state, &self.state.listing.evolutions().algebra);
        let is_slow = |part| match *algebra.node(part) {
            Node::Chain(it) => it.op != ChainOp::Add && state.back_edges[it.id] > MAX_STEPPED,
            _ => false,
        };
        let trips = &|id| self.loops.contains(&id).then(|| state.back_edges[id]);
        let moment = Moment { values: &|it| state.values[it], trips };
        (!algebra.has_part(e, &is_slow)).then(|| algebra.evaluate(e, moment))?
    }

    fn is_possible(&self) -> bool {
        let (state, listing) = (&self.state, self.state.listing);
        let is_in_range = |&symbol: &Value| {
            let known = listing.ranges().1.of(symbol).zip(state.values[symbol]);
            known.is_none_or(|(range, bits)| range.contains(bits))
        };
        let lasts = |&id: &Loop| {
            let count = most_trips(listing, id).and_then(|e| self.evaluate(e));
            let mut bounds = count.into_iter().chain(listing.evolutions().trips(id).most);
            bounds.all(|most| state.back_edges[id] <= most)
        };
        let fails = |claim: &Claim| {
            let &Claim::Compare(predicate, a, b) = claim else { return None };
            let width = listing.function[a].ty.width()?;
            (!predicate.holds(self.number_of(a)?, self.number_of(b)?, width)).then_some(())
        };
        self.symbols.iter().all(is_in_range)
            && self.loops.iter().all(lasts)
            && self.guards.iter().find_map(fails).is_none()
    }
}

fn size(point: &Point) -> i128 {
    point.iter().map(|number| number.abs()).sum()
}

fn most_trips(listing: &Listing, id: Loop) -> Option<Expr> {
    let trips = listing.evolutions().trips(id);
    Some(trips.exact.as_ref().or(trips.bound.as_ref())?.integer)
}

/// The tests on the edges that every way to `block` takes.
fn guards(listing: &Listing, block: phiscope_ir::Block) -> Vec<Claim> {
    let (f, dominators) = (&listing.function, &listing.dominators);
    let (guards, mut claims) = (Guards { f, dominators, origins: listing.origins() }, Vec::new());
    for block in dominators.ancestors(block) {
        let mut entries = arrivals(listing, block);
        entries.retain(|&edge| !dominators.is_back_edge(f, edge));
        if let [edge] = entries[..] {
            claims.extend(guards.of_edge(edge).into_iter().flatten().map(|test| test.claim));
        }
    }
    claims
}
