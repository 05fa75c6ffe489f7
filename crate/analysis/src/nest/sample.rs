//! A nest for given parameters: its iterations, and the pairs of them that a dependence ties.

use std::cell::Cell;

use phiscope_ir::Value;
use rustc_hash::FxHashMap;

use super::{Access, Atom, Bound, Nest, Polynomial};
use crate::algebra::{Algebra, Moment, Node};
use crate::dependence::{Dependence, Through};

/// The most iterations that are listed, those of outer loops included.
pub const MAX_ITERATIONS: usize = 20_000;
/// Of a wider access, only this many bytes are looked at.
const MAX_BYTES: i64 = 64;

/// Two iterations, each with the indices of the loops around its instruction, from the outermost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub source: Vec<i64>,
    pub sink: Vec<i64>,
}

pub struct Sample<'a> {
    nest: &'a Nest,
    algebra: &'a Algebra,
    inputs: &'a dyn Fn(Value) -> i64,
    /// Each loop is cut short after so many trips.
    most_trips: usize,
    is_cut: Cell<bool>,
    /// Beside the nest's.
    pub parameters: Vec<i64>,
}

impl Nest {
    /// The values that its bounds and subscripts are computed from, and that it does not change.
    pub fn inputs(&self, algebra: &Algebra) -> Vec<Value> {
        let places = self.accesses.iter().filter_map(|access| access.place.as_ref().ok());
        let atoms = self.parameters.iter().flat_map(|parameter| parameter.atoms());
        let (mut pending, mut inputs) = (Vec::new(), Vec::new());
        for atom in atoms.chain(places.flat_map(|place| place.offset.atoms())) {
            pending.extend(if let Atom::Value(e, _) = atom { Some(e) } else { None });
            while let Some(e) = pending.pop() {
                match *algebra.node(e) {
                    Node::Symbol(value) | Node::Steady(value, _) => {
                        let is_new =
                            algebra.is_invariant(e, self.levels[0].id) && !inputs.contains(&value);
                        inputs.extend(is_new.then_some(value));
                    }
                    ref node => pending.extend(node.operands()),
                }
            }
        }
        inputs.sort_unstable();
        inputs
    }
}

impl<'a> Sample<'a> {
    /// `inputs` gives a number for each of the nest's. It fails if a parameter then has no value.
    pub fn new(
        nest: &'a Nest,
        algebra: &'a Algebra,
        inputs: &'a dyn Fn(Value) -> i64,
        most_trips: usize,
    ) -> Option<Sample<'a>> {
        let mut sample = Sample {
            nest,
            algebra,
            inputs,
            most_trips,
            is_cut: false.into(),
            parameters: Vec::new(),
        };
        for parameter in &nest.parameters {
            let product = |product: i64, atom| product.checked_mul(sample.atom(atom, &[], &[])?);
            let value = parameter.atoms().try_fold(1, product)?;
            sample.parameters.push(value);
        }
        Some(sample)
    }

    /// The indices of the loops down to `level` each time that its body runs, in order. It is
    /// `None` if one has no bounds, or past [`MAX_ITERATIONS`].
    pub fn iterations(&self, level: usize) -> Option<Vec<Vec<i64>>> {
        let (path, mut iterations, mut budget) =
            (self.nest.path(level), vec![Vec::new()], MAX_ITERATIONS);
        for depth in 0..path.len() {
            let step = self.nest.levels[path[depth]].step;
            for outer in std::mem::take(&mut iterations) {
                let (low, high) = self.range(&path[..=depth], &outer)?;
                let mut index = if step > 0 { low } else { high };
                for trips in 0.. {
                    let goes_on = (low..=high).contains(&index);
                    if !goes_on || trips == self.most_trips {
                        self.is_cut.set(self.is_cut.get() || goes_on);
                        break;
                    }
                    budget = budget.checked_sub(1)?;
                    iterations.push([&outer[..], &[index]].concat());
                    index = index.checked_add(step)?;
                }
            }
        }
        Some(iterations)
    }

    /// Whether a list of iterations has left out some trips.
    pub fn is_cut(&self) -> bool {
        self.is_cut.get()
    }

    /// The bounds of the last level of `path`, in one iteration of the others.
    fn range(&self, path: &[usize], outer: &[i64]) -> Option<(i64, i64)> {
        let bounds = self.nest.levels[*path.last()?].bounds.as_ref().ok()?;
        let mut values = [&vec![0; self.nest.levels.len()][..], &self.parameters].concat();
        path.iter().zip(outer).for_each(|(&level, &index)| values[level] = index);
        let nearest = |bounds: &[Bound], side: i64| {
            bounds.iter().try_fold(i64::MAX, |least, bound| {
                let numerator = side * bound.numerator.evaluate(&values).ok()?;
                Some(least.min(numerator.div_euclid(bound.divisor)))
            })
        };
        Some((-nearest(&bounds.lower, -1)?, nearest(&bounds.upper, 1)?))
    }

    fn atom(&self, atom: Atom, path: &[usize], iteration: &[i64]) -> Option<i64> {
        let depth = |id| path.iter().position(|&level| self.nest.levels[level].id == id);
        let trips = |id| {
            let (depth, level) = depth(id).map(|depth| (depth, &self.nest.levels[path[depth]]))?;
            let (low, high) = self.range(&path[..=depth], &iteration[..depth])?;
            Some(
                iteration[depth].checked_sub(if level.step > 0 { low } else { high })? / level.step,
            )
        };
        match atom {
            Atom::Index(id) => iteration.get(depth(id)?).copied(),
            Atom::Trips(id) => trips(id),
            Atom::Value(e, sign) => {
                let algebra = self.algebra;
                let is_data = |part| {
                    algebra.as_symbol(part).is_some()
                        && !algebra.is_invariant(part, self.nest.levels[0].id)
                };
                (!algebra.has_part(e, &is_data)).then_some(())?;
                let values = &|value| Some((self.inputs)(value) as u128);
                let moment = Moment { values, trips: &|id| trips(id)?.try_into().ok() };
                sign.read(algebra.evaluate(e, moment)?, algebra.width(e)).try_into().ok()
            }
        }
    }

    fn evaluate(&self, number: &Polynomial, access: &Access, iteration: &[i64]) -> Option<i64> {
        let path = self.nest.path(self.nest.level_of(access.id?));
        number.evaluate(&|atom| self.atom(atom, &path, iteration))
    }

    /// The subscripts of `access` in one iteration.
    pub fn element(&self, access: &Access, iteration: &[i64]) -> Option<Vec<i64>> {
        let indices = access.subscripts.as_ref()?.indices.iter();
        indices.map(|index| self.evaluate(index, access, iteration)).collect()
    }

    /// The iterations that no affine guard keeps `access` from, each with the bytes that it touches.
    fn runs(&self, access: &Access) -> Option<Vec<(Vec<i64>, std::ops::Range<i64>)>> {
        let (place, mut runs) = (access.place.as_ref().ok()?, Vec::new());
        let facts = access.facts.iter().flat_map(|facts| &facts.rows);
        let guards: Vec<&Polynomial> =
            facts.filter(|row| row.terms().iter().any(|it| it.0.counts())).collect();
        for iteration in self.iterations(self.nest.level_of(access.id?))? {
            let fails =
                |row: &&Polynomial| self.evaluate(row, access, &iteration).is_some_and(|it| it < 0);
            if !guards.iter().any(fails) {
                let first = self.evaluate(&place.offset, access, &iteration)?;
                runs.push((iteration, first..first.checked_add(place.size?.min(MAX_BYTES))?));
            }
        }
        Some(runs)
    }

    /// For each run of the sink that the dependence reaches, the nearest run of the source. There
    /// are none where the addresses are not known.
    pub fn instances(&self, dependence: &Dependence) -> Vec<Instance> {
        match dependence.through {
            Through::Memory(Some(_)) => self.meetings(dependence),
            Through::Memory(None) => None,
            Through::Scalar(_) | Through::Exit => self.successions(dependence),
        }
        .unwrap_or_default()
    }

    fn meetings(&self, dependence: &Dependence) -> Option<Vec<Instance>> {
        let (source, sink) =
            (self.nest.access(dependence.source)?, self.nest.access(dependence.sink)?);
        let (base, path) =
            (source.place.as_ref().ok()?.base, self.nest.path(self.nest.level_of(source.id?)));
        let shared = match dependence.carrier {
            Some(id) => self.nest.path(self.nest.level_of(id)).len() - 1,
            None => dependence.distance.len(),
        };
        // The same pointer is another address once a loop has changed it.
        let Atom::Value(base, _) = base else { return None };
        dependence.carrier.is_none_or(|id| self.algebra.is_invariant(base, id)).then_some(())?;
        let sources = self.runs(source)?;
        let mut touching = FxHashMap::<(&[i64], i64), Vec<usize>>::default();
        for (place, (iteration, bytes)) in sources.iter().enumerate() {
            bytes.clone().for_each(|byte| {
                touching.entry((&iteration[..shared], byte)).or_default().push(place)
            });
        }
        let time =
            |iteration: &[i64]| iteration[shared] * self.nest.levels[path[shared]].step.signum();
        let mut instances = Vec::new();
        for (sink, bytes) in self.runs(sink)? {
            let is_earlier = |&place: &usize| {
                dependence.carrier.is_none() || time(&sources[place].0) < time(&sink)
            };
            let nearest = bytes.filter_map(|byte| {
                let runs = touching.get(&(&sink[..shared], byte))?;
                runs[..runs.partition_point(is_earlier)].last().copied()
            });
            if let Some(place) = nearest.max() {
                instances.push(Instance { source: sources[place].0.clone(), sink });
            }
        }
        Some(instances)
    }

    /// A scalar passes from the last iteration of one trip of its loop to the first of the next.
    fn successions(&self, dependence: &Dependence) -> Option<Vec<Instance>> {
        let (nest, level) = (self.nest, self.nest.level_of(dependence.carrier?));
        let (depth, innermost) = (nest.path(level).len() - 1, nest.levels.len() - 1);
        let iterations = self.iterations(if nest.is_perfect() { innermost } else { level })?;
        let steps = iterations.windows(2).filter(|pair| {
            pair[0][..depth] == pair[1][..depth] && pair[0][depth] != pair[1][depth]
        });
        Some(
            steps.map(|pair| Instance { source: pair[0].clone(), sink: pair[1].clone() }).collect(),
        )
    }
}
