//! Watches one run, and holds each meeting of two accesses against the dependences.

use std::collections::{HashMap, HashSet};

use cranelift_entity::SecondaryMap;
use phiscope_analysis::dependence::{Dependence, Dependences, Through};
use phiscope_analysis::memory::size;
use phiscope_analysis::nest::{Nest, Sample};
use phiscope_analysis::{Evolutions, Loop, Loops};
use phiscope_ir::{Edge, Flags, Function, Op, Value};
use phiscope_run::{Datum, Observer};

/// A run of an access is held against this many earlier ones at each byte.
const MAX_EARLIER: usize = 60;

pub struct Claims<'a> {
    pub f: &'a Function,
    pub loops: &'a Loops,
    pub evolutions: &'a Evolutions,
    pub nests: &'a [Nest],
    pub outside: Option<&'a Dependences>,
}

/// One trip of one loop.
#[derive(Clone, Copy, PartialEq)]
struct Trip {
    id: Loop,
    trips: i128,
    /// What the index was on the first trip.
    start: u128,
}

struct Touch {
    at: Value,
    address: u128,
    iteration: Vec<Trip>,
}

pub struct Witness<'a> {
    claims: &'a Claims<'a>,
    /// The frames that are open.
    values: SecondaryMap<Value, Option<u128>>,
    trips: SecondaryMap<Loop, i128>,
    starts: SecondaryMap<Value, Option<u128>>,
    touches: Vec<Touch>,
    by_byte: HashMap<u128, Vec<usize>>,
    /// A load that is assumed steady has been written to, or a subscript has left its dimension, so nothing is claimed.
    pub is_void: bool,
    pub fault: Option<String>,
    pub meetings: usize,
    /// Each dependence that the run has shown, as its source, its sink and its carrier.
    pub shown: HashSet<(Value, Value, Option<Loop>)>,
}

impl<'a> Witness<'a> {
    pub fn new(claims: &'a Claims<'a>) -> Witness<'a> {
        let (values, trips, starts, touches, by_byte, is_void, fault, meetings, shown) =
            Default::default();
        Witness { claims, values, trips, starts, touches, by_byte, is_void, fault, meetings, shown }
    }

    fn nest(&self, id: Loop) -> &'a Nest {
        let loops = self.claims.loops;
        self.claims.nests.iter().find(|nest| loops.encloses(nest.levels[0].id, id)).unwrap()
    }

    fn number(&self, value: Value) -> Option<u128> {
        let f = self.claims.f;
        match (f[value].op, f.operands(value)) {
            // The machine does not report a global, so each gets an address of its own here.
            (Op::Global, _) => Some(u128::from(value.as_u32() + 1) << 64),
            _ => f.int(value).or(self.values[value]),
        }
    }

    /// That is undefined in C, but the machine looks only at the whole object.
    fn leaves_its_row(&self, address: Value) -> bool {
        let f = self.claims.f;
        let signed =
            |value: Value| f[value].ty.width().unwrap().signed(self.number(value).unwrap_or(0));
        let &[_, _, row, index, stride] = f.operands(address) else { return false };
        !(0..signed(row)).contains(&(signed(index) * signed(stride)))
    }

    fn touch(&mut self, at: Value) -> Option<()> {
        let Claims { f, loops, .. } = *self.claims;
        let trip = |id| {
            let (nest, trips) = (self.nest(id), self.trips[id]);
            let index = nest.levels[nest.level_of(id)].index;
            Some(Trip { id, trips, start: index.map_or(Some(0), |phi| self.starts[phi])? })
        };
        let mut iteration: Vec<Trip> =
            loops.around(f[at].block.unwrap()).map(trip).collect::<Option<_>>()?;
        iteration.reverse();
        let (operands, place) = (f.operands(at), self.touches.len());
        let (first, moved) =
            (self.number(*operands.last()?)?, if f[at].op == Op::Store { operands[0] } else { at });
        self.touches.push(Touch { at, address: first, iteration });
        let mut met = Vec::new();
        for byte in first..first + size(f, moved)? as u128 {
            let earlier = self.by_byte.entry(byte).or_default();
            met.extend(
                earlier
                    .iter()
                    .rev()
                    .take(MAX_EARLIER / 2)
                    .chain(earlier.iter().take(MAX_EARLIER / 2)),
            );
            earlier.push(place);
        }
        met.sort();
        met.dedup();
        met.into_iter().for_each(|earlier: usize| self.meet(earlier, place));
        Some(())
    }

    fn meet(&mut self, earlier: usize, later: usize) {
        let (f, [source, sink]) = (self.claims.f, [earlier, later].map(|it| &self.touches[it]));
        if f[source.at].op == Op::Load && f[sink.at].op == Op::Load {
            return;
        }
        let common = source.iteration.iter().zip(&sink.iteration).take_while(|(a, b)| a.id == b.id);
        let carrier = common.clone().find(|(a, b)| a.trips != b.trips).map(|(a, _)| a.id);
        let entry = |(a, b): (&Trip, &Trip)| {
            let nest = self.nest(a.id);
            let level = &nest.levels[nest.level_of(a.id)];
            let lead = level
                .index
                .map_or(0, |phi| f[phi].ty.width().unwrap().signed(b.start.wrapping_sub(a.start)));
            (lead as i64 + (b.trips - a.trips) as i64 * level.step) * level.step.signum()
        };
        let distance: Vec<i64> = common.map(entry).collect();
        let nest =
            source.iteration.first().filter(|_| !distance.is_empty()).map(|it| self.nest(it.id));
        let is_assumed =
            |at| self.claims.nests.iter().flat_map(|it| &it.assumed).any(|it| it.load == at);
        let Some(claimed) = nest.map(|nest| &nest.dependences).or(self.claims.outside) else {
            return;
        };
        let covers = |it: &Dependence| {
            (it.source, it.sink, it.carrier) == (source.at, sink.at, carrier)
                && matches!(it.through, Through::Memory(_))
                && it.distance.len() == distance.len()
                && it.distance.iter().zip(&distance).all(|(entry, &number)| entry.contains(number))
                && it.relations.rows().iter().all(|row| row.evaluate(&distance).unwrap() >= 0)
        };
        if !self.is_void && !claimed.found.iter().any(covers) {
            let [a, b] = [source, sink].map(|it| f[it.at].span);
            self.fault.get_or_insert(format!("no dependence from {a:?} to {b:?} has {distance:?}"));
        }
        self.is_void |= is_assumed(source.at) || is_assumed(sink.at);
        self.meetings += 1;
        self.shown.insert((source.at, sink.at, carrier));
    }

    /// For a run that has ended, of nests without branches: a dependence has instances just if the run
    /// has shown it, and their two runs touch one address.
    pub fn check_instances(&self) -> usize {
        let (inputs, mut checked) = (|value| self.number(value).unwrap_or(0) as i64, 0);
        for nest in self.claims.nests.iter().filter(|_| !self.is_void) {
            let sample =
                Sample::new(nest, &self.claims.evolutions.algebra, &inputs, usize::MAX).unwrap();
            let index = |it: &Trip| {
                i64::from(it.start as i32)
                    + it.trips as i64 * nest.levels[nest.level_of(it.id)].step
            };
            let address = |at, indices: &[i64]| {
                let is_it = |touch: &&Touch| {
                    touch.at == at && touch.iteration.iter().map(index).eq(indices.iter().copied())
                };
                self.touches.iter().find(is_it).unwrap().address
            };
            for it in nest.dependences.found.iter().filter(|it| it.doubt.is_none()) {
                let instances = sample.instances(it);
                assert!(
                    !instances.is_empty()
                        || !self.shown.contains(&(it.source, it.sink, it.carrier))
                );
                for instance in instances.first().into_iter().chain(instances.last()) {
                    assert_eq!(
                        address(it.source, &instance.source),
                        address(it.sink, &instance.sink)
                    );
                    checked += 1;
                }
            }
        }
        checked
    }

    /// For a run that has ended: each store that every trip makes ran in just the iterations that
    /// the bounds give. Returns how many were compared.
    pub fn check_bounds(&mut self, is_on_every_trip: &dyn Fn(Value) -> bool) -> usize {
        let (f, algebra, mut compared) = (self.claims.f, &self.claims.evolutions.algebra, 0);
        for nest in self.claims.nests {
            let inputs = |value| self.number(value).unwrap_or(0) as i64;
            let Some(sample) = Sample::new(nest, algebra, &inputs, usize::MAX) else { continue };
            let is_firm = nest
                .levels
                .iter()
                .all(|it| it.bounds.as_ref().is_ok_and(|it| it.conditions.is_empty()));
            let stores = nest
                .accesses
                .iter()
                .filter(|it| f[it.at].op == Op::Store && is_on_every_trip(it.at));
            let mut fault = None;
            for store in stores.filter(|_| is_firm && !self.is_void) {
                let Some(expected) = sample.iterations(nest.level_of(store.id.unwrap())) else {
                    continue;
                };
                let runs = self.touches.iter().filter(|touch| touch.at == store.at);
                let low_bits = |it: &Trip| {
                    (it.start as i128
                        + it.trips * i128::from(nest.levels[nest.level_of(it.id)].step))
                        as i8
                };
                let seen: Vec<Vec<i8>> =
                    runs.map(|run| run.iteration.iter().map(low_bits).collect()).collect();
                let expected: Vec<Vec<i8>> =
                    expected.iter().map(|it| it.iter().map(|&it| it as i8).collect()).collect();
                compared += 1;
                if seen != expected {
                    fault = Some(format!(
                        "{:?} ran in {seen:?}, and not in {expected:?}",
                        f[store.at].span
                    ));
                }
            }
            self.fault = self.fault.take().or(fault);
        }
        compared
    }
}

impl Observer for Witness<'_> {
    fn edge(&mut self, edge: Edge) {
        let Claims { f, loops, .. } = *self.claims;
        if let Some(id) = loops.headed_by(f[edge].to) {
            self.trips[id] = if loops.contains(id, f[edge].from) { self.trips[id] + 1 } else { 0 };
        }
    }

    fn value(&mut self, value: Value, datum: Datum) {
        self.values[value] = datum.int().ok();
        let Claims { f, loops, .. } = *self.claims;
        match f[value].op {
            Op::Load | Op::Store => drop(self.touch(value)),
            Op::Address if f[value].flags.contains(Flags::STRICT) => {
                self.is_void |= self.leaves_its_row(value)
            }
            Op::Phi(_)
                if loops
                    .headed_by(f[value].block.unwrap())
                    .is_some_and(|id| self.trips[id] == 0) =>
            {
                self.starts[value] = self.values[value];
            }
            _ => {}
        }
    }
}
