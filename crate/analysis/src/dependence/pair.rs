//! Takes the accesses two by two, and turns what is found of each pair into dependences.

use phiscope_ir::{Flags, Function, Op, Reading, Value};
use rustc_hash::FxHashSet;

use super::equation::equations;
use super::solve::{Answer, Distances, Question};
use super::{Dependence, Dependences, Doubt, Kind, Pair, Test, Through};
use crate::affine::{Affine, Extent, System};
use crate::nest::{Access, Detail, Effect, Monomial, Nest, Reader, is_too_large};
use crate::{Dominators, Evolutions, Loop, Loops};

/// A nest with more pairs of accesses that include a write has one dependence for them all.
const MAX_PAIRS: usize = 10_000;
/// So has a nest with more accesses.
const MAX_ACCESSES: usize = 2_000;
/// In one nest. Any further pair that needs one is in doubt.
const MAX_ELIMINATIONS: u32 = 3_000;

/// The function's accesses, and the dependences between those that share no loop. It is `None` if
/// it has more than `most` accesses, or was not read whole. The evolutions are as for [`Nest::all`].
pub fn outside_nests(
    f: &Function,
    dominators: &Dominators,
    loops: &Loops,
    evolutions: &Evolutions,
    detail: Detail,
    most: usize,
) -> Option<(Vec<Access>, Dependences)> {
    let is_access = |&value: &Value| matches!(f[value].op, Op::Load | Op::Store | Op::Call);
    (f.reading == Reading::Whole && f.instructions().filter(is_access).nth(most).is_none())
        .then_some(())?;
    (!loops.ids().any(|id| loops[id].parent.is_none() && is_too_large(loops, id))).then_some(())?;
    let mut reader = Reader::new(f, dominators, loops, evolutions, detail);
    let blocks: Vec<_> = f.blocks.keys().filter(|&block| dominators.is_reachable(block)).collect();
    reader.tangle(&blocks).is_none().then_some(())?;
    let mut accesses = reader.accesses(&blocks);
    let found = Search::new(&mut reader, &mut accesses, None).run(true);
    Some((accesses, found))
}

impl Reader<'_> {
    pub(crate) fn dependences(
        &mut self,
        nest: &mut Nest,
        tangle: Option<Value>,
        escapes: &[(Loop, Value)],
    ) -> Dependences {
        let accesses = &mut nest.accesses;
        let active: Vec<Value> =
            accesses.iter().filter(|it| self.is_active(it)).map(|it| it.at).collect();
        let pairs = active.len().saturating_mul(2 * accesses.len() - active.len() + 1) / 2;

        let mut dependences = Dependences::default();
        if pairs <= MAX_PAIRS && accesses.len() <= MAX_ACCESSES {
            dependences =
                Search::new(self, accesses, tangle.map(|_| Doubt::Irreducible)).run(false);
        } else if let Some(&at) = active.first() {
            let carriers = nest.levels.iter().map(|level| Some(level.id)).chain([None]);
            dependences
                .found
                .extend(carriers.map(|it| self.too_many(at, Through::Memory(None), it)));
        }
        self.add_scalars_and_exits(nest, escapes, &mut dependences.found);
        dependences
    }

    pub(crate) fn too_many(
        &self,
        at: Value,
        through: Through,
        carrier: Option<Loop>,
    ) -> Dependence {
        Dependence {
            doubt: Some(Doubt::TooMany),
            ..self.carried([at; 2], Kind::Output, through, carrier)
        }
    }

    /// Whether its order with another access can matter although that one only reads.
    fn is_active(&self, access: &Access) -> bool {
        !matches!(access.effect, Effect::Read | Effect::Call { writes: false, acts: false })
            || self.f[access.at].flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
    }

    /// A dependence between any trip of `carrier` and any later one.
    pub(super) fn carried(
        &self,
        [source, sink]: [Value; 2],
        kind: Kind,
        through: Through,
        carrier: Option<Loop>,
    ) -> Dependence {
        let outer = carrier.map_or(0, |id| self.loops[id].depth as usize - 1);
        let mut distance = vec![Extent::exactly(0); outer];
        distance.extend(carrier.map(|_| Extent::POSITIVE));
        let (relations, doubt) = (System::default(), None);
        Dependence { source, sink, kind, through, carrier, distance, relations, doubt }
    }
}

struct Search<'s, 'a> {
    reader: &'s mut Reader<'a>,
    accesses: &'s mut [Access],
    /// The loops around each access, from the outermost.
    paths: Vec<Vec<Loop>>,
    /// What keeps any subscripts from being compared.
    doubt: Option<Doubt>,
    /// In brief, each doubt is given once for each loop.
    told: FxHashSet<(Doubt, Option<Loop>)>,
    fuel: u32,
    dependences: Dependences,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(reader: &'s mut Reader<'a>, accesses: &'s mut [Access], doubt: Option<Doubt>) -> Self {
        let path = |access: &Access| {
            let mut path: Vec<Loop> = reader.loops.around(reader.block_of(access)).collect();
            path.reverse();
            path
        };
        let paths = accesses.iter().map(path).collect();
        let (told, dependences) = Default::default();
        Search { reader, accesses, paths, doubt, told, fuel: MAX_ELIMINATIONS, dependences }
    }

    /// It takes the pairs that share no loop, or else the others.
    fn run(mut self, is_outside: bool) -> Dependences {
        let is_whole = self.reader.detail == Detail::Whole;
        let base = |access: &Access| access.place.as_ref().ok().map(|place| place.base);
        for first in 0..self.accesses.len() {
            let access = &self.accesses[first];
            if access.subscripts.is_none()
                && base(access).is_some()
                && (is_whole || access.writes())
            {
                let group: Vec<usize> = (0..self.accesses.len())
                    .filter(|&it| base(&self.accesses[it]) == base(access))
                    .collect();
                self.reader.find_subscripts(self.accesses, &group);
            }
            if is_whole {
                self.reader.facts_of(&mut self.accesses[first]);
            }
        }
        let active: Vec<bool> = self.accesses.iter().map(|it| self.reader.is_active(it)).collect();
        for a in 0..active.len() {
            for b in (a..active.len()).filter(|&b| active[a] || active[b]) {
                let common =
                    self.paths[a].iter().zip(&self.paths[b]).take_while(|(a, b)| a == b).count();
                if is_outside == (common == 0) {
                    self.compare(
                        if self.runs_first(a, b, common) { [a, b] } else { [b, a] },
                        common,
                    );
                }
            }
        }
        self.dependences
    }

    /// Within one iteration of the loops around both. `a` is not later in the source.
    fn runs_first(&self, a: usize, b: usize, common: usize) -> bool {
        let Reader { loops, dominators, .. } = &*self.reader;
        let rank = |side: usize| {
            let own = || self.reader.block_of(&self.accesses[side]);
            dominators
                .search()
                .rank(self.paths[side].get(common).map_or_else(own, |&id| loops[id].header))
        };
        rank(a) <= rank(b)
    }

    fn compare(&mut self, pair: [usize; 2], common: usize) {
        let (reader, [a, b]) = (&*self.reader, pair.map(|side| &self.accesses[side]));
        let flags = [a, b].map(|access| reader.f[access.at].flags);
        let is_call = |access: &Access| matches!(access.effect, Effect::Call { .. });
        let marked =
            |flag| [a, b].into_iter().zip(flags).find(|it| it.1.contains(flag)).map(|it| it.0.at);
        let doubt = if pair[0] == pair[1] && common == 0 {
            return self.tell_apart(pair, Test::Once);
        } else if is_call(a) || is_call(b) {
            let (call, other) =
                if is_call(a) && (reader.is_active(a) || !is_call(b)) { (a, b) } else { (b, a) };
            let acts = matches!(call.effect, Effect::Call { acts: true, .. });
            let can_reach = is_call(other) || !reader.memory.are_private(&other.objects);
            if !(reader.is_active(other) && (acts || can_reach) || call.writes() && can_reach) {
                return;
            }
            Doubt::Call(call.at)
        } else if let Some(at) = marked(Flags::ATOMIC) {
            Doubt::Volatile(at)
        } else if (flags[0] & flags[1]).contains(Flags::VOLATILE) {
            Doubt::Volatile(a.at)
        } else if !a.writes() && !b.writes() {
            return;
        } else if reader.memory.are_apart(&a.objects, &b.objects) {
            return self.tell_apart(pair, Test::Objects);
        } else if let Some(doubt) = self.obstacle(pair) {
            doubt
        } else {
            return self.compare_subscripts(pair, common);
        };
        let innermost = common.checked_sub(1).map(|depth| self.paths[pair[0]][depth]);
        if self.reader.detail == Detail::Whole || self.told.insert((doubt, innermost)) {
            for level in 0..=common {
                self.record(pair, common, level, Answer::Any(Some(doubt)), None);
            }
        }
    }

    fn tell_apart(&mut self, pair: [usize; 2], test: Test) {
        let accesses = pair.map(|side| self.accesses[side].at);
        self.dependences.pairs.push(Pair {
            accesses,
            equations: Vec::new(),
            test,
            is_independent: true,
        });
    }

    /// Why the subscripts of two loads or stores cannot be compared.
    fn obstacle(&self, pair: [usize; 2]) -> Option<Doubt> {
        let (reader, both) = (&*self.reader, pair.map(|side| &self.accesses[side]));
        // What a load is assumed not to meet must not be ruled out on that assumption.
        let is_assumed = |it: &&Access| reader.steady(it.at).is_some_and(|it| it.writer.is_some());
        if let [Ok(a), Ok(b)] = both.map(|access| &access.place)
            && a.base == b.base
            && !both.iter().any(is_assumed)
        {
            let unsized_access = both.iter().zip([a, b]).find(|(_, place)| place.size.is_none());
            return self.doubt.or(unsized_access.map(|(access, _)| Doubt::Size(access.at)));
        }
        let is_fixed = |side: usize| {
            let (array, root) = (self.accesses[side].array?, self.paths[side].first());
            let is_outside = root.is_none_or(|&root| !reader.loops.defines(reader.f, root, array));
            (is_outside || reader.steady(array).is_some()).then_some(array)
        };
        let arrays = pair.map(is_fixed);
        if let [Some(a), Some(b)] = arrays
            && !reader.memory.are_related(&[a], &[b])
        {
            return Some(Doubt::Overlap(a.min(b), a.max(b)));
        }
        let limit = both.iter().find_map(|access| *access.place.as_ref().err()?);
        let pointer = |access: &Access| {
            let base = access.place.as_ref().ok().map(|place| Monomial::from(place.base));
            base.and_then(|base| base.as_value(reader.algebra)).unwrap_or(access.objects[0])
        };
        let is_plain = |side: usize| arrays[side] == Some(pointer(both[side]));
        Some(
            limit.map_or_else(
                || Doubt::Pointer(pointer(both[usize::from(is_plain(0))])),
                Doubt::Limit,
            ),
        )
    }

    fn compare_subscripts(&mut self, pair: [usize; 2], common: usize) {
        let both = pair.map(|side| &self.accesses[side]);
        let places =
            both.map(|it| it.place.as_ref().expect("an access without a place is an obstacle"));
        let subscripts =
            both.map(|it| it.subscripts.as_ref().expect("a written base has subscripts"));
        let (accesses, sizes) = (both.map(|it| it.at), places.map(|it| it.size.unwrap_or(1)));
        let equations = equations(subscripts, places.map(|place| &place.offset), sizes);
        let (before, place) = (self.dependences.found.len(), self.dependences.pairs.len());
        let mut test = Test::Ziv;
        for level in 0..=common - usize::from(pair[0] == pair[1]) {
            let answer = match &equations {
                Ok(equations) => {
                    let paths = pair.map(|side| &self.paths[side][..]);
                    let mut question = Question {
                        accesses: self.accesses,
                        pair,
                        paths,
                        common,
                        equations,
                        test,
                        fuel: &mut self.fuel,
                    };
                    let answer = question.ask(self.reader, level);
                    test = question.test;
                    answer
                }
                Err(limit) => Answer::Any(Some(Doubt::Limit(*limit))),
            };
            if let Answer::Never = answer {
                break;
            }
            self.record(pair, common, level, answer, Some(place));
        }
        let (equations, is_independent) =
            (equations.unwrap_or_default(), self.dependences.found.len() == before);
        self.dependences.pairs.push(Pair { accesses, equations, test, is_independent });
    }

    /// For iterations that first differ in the loop at `level`, or in none if that is `common`.
    fn record(
        &mut self,
        pair: [usize; 2],
        common: usize,
        level: usize,
        answer: Answer,
        place: Option<usize>,
    ) {
        let carrier = self.paths[pair[0]].get(level).copied().filter(|_| level < common);
        let (found, doubt) = match answer {
            Answer::Never => return,
            Answer::Within(found, doubt) => (found, doubt),
            Answer::Any(doubt) => {
                let entries = (level..common)
                    .map(|it| if it == level { Extent::POSITIVE } else { Extent::ANY });
                let any = Distances { entries: entries.collect(), relations: System::default() };
                ([Some(any.clone()), carrier.map(|_| any)], doubt)
            }
        };
        let directions = if pair[0] != pair[1] { 2 } else { usize::from(carrier.is_some()) };
        for (side, distances) in found.into_iter().enumerate().take(directions) {
            let Some(Distances { entries, relations }) = distances else { continue };
            let [source, sink] = [side, 1 - side].map(|side| &self.accesses[pair[side]]);
            let kind = match (source.effect, sink.effect) {
                (Effect::Read, _) => Kind::Anti,
                (_, Effect::Read) => Kind::Flow,
                _ if source.writes() == sink.writes() => Kind::Output,
                _ => {
                    if source.writes() {
                        Kind::Flow
                    } else {
                        Kind::Anti
                    }
                }
            };
            let ties = relations.rows().iter().filter(|row| row.terms().nth(1).is_some());
            let shifted = |row: &Affine| {
                row.terms().fold(Affine::number(row.constant), |sum, (entry, by)| {
                    sum.with(level + entry, by)
                })
            };
            self.dependences.found.push(Dependence {
                source: source.at,
                sink: sink.at,
                kind,
                through: Through::Memory(place),
                carrier,
                distance: [vec![Extent::exactly(0); level], entries].concat(),
                relations: System::new(ties.map(shifted)),
                doubt,
            });
        }
    }
}
