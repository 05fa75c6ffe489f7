//! Places the pis and renames their uses, in one walk down the dominator tree.
//!
//! A pi only narrows its source. So a join needs a phi only if every way into it has a newer name
//! than its immediate dominator has, and a back edge never calls for one.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use phiscope_ir::{Block, Edge, Function, Intrinsic, Op, Reading, Value};
use smallvec::SmallVec;

use super::{Constraint, Name, Pis, Site, Skip, inner, is_read, unread};
use crate::Range;
use crate::guards::{Claim, Guards, Test};

/// A test of `(int) c - 48` tells about so many values: the difference, the cast and `c`.
const MAX_LAYERS: usize = 3;
/// A join looks at so many of the latest names on each edge.
const MAX_JOINED: usize = 24;

struct Builder<'a> {
    f: &'a Function,
    guards: Guards<'a>,
    pis: Pis,
    /// What each of the function's values is called here.
    current: Vec<Value>,
    /// The new names that hold here, each with the one that it hides.
    scope: Vec<(Value, Value)>,
    /// The size of the scope at the end of each block.
    depths: SecondaryMap<Block, usize>,
    /// Each edge's place among those into its block.
    places: SecondaryMap<Edge, usize>,
    is_used: Vec<bool>,
}

pub fn build(guards: Guards) -> Pis {
    let Guards { f, dominators, .. } = guards;
    let pis = Pis {
        first: f.values.len(),
        names: Vec::new(),
        operands: f.all_operands().to_vec(),
        at_start: SecondaryMap::with_capacity(f.blocks.len()),
        on_edge: SecondaryMap::with_capacity(f.edges.len()),
    };
    if f.reading != Reading::Whole {
        return pis;
    }
    let mut builder = Builder {
        f,
        guards,
        pis,
        current: f.values.keys().collect(),
        scope: Vec::new(),
        depths: SecondaryMap::with_capacity(f.blocks.len()),
        places: SecondaryMap::with_capacity(f.edges.len()),
        is_used: vec![false; f.values.len()],
    };
    for (place, &edge) in f.blocks.values().flat_map(|block| block.preds.iter().enumerate()) {
        builder.places[edge] = place;
    }
    // Siblings go in reverse postorder, so that a join comes after the blocks that lead to it.
    let mut pending = vec![Block::ENTRY];
    while let Some(block) = pending.pop() {
        builder.visit(block);
        let others = pending.len();
        pending.extend(dominators.children(block));
        pending[others..].sort_unstable_by_key(|&child| !dominators.search().rank(child));
    }
    builder.prune()
}

impl Builder<'_> {
    fn visit(&mut self, block: Block) {
        let (f, dominators) = (self.f, self.guards.dominators);
        self.unwind(dominators.idom(block).map_or(0, |idom| self.depths[idom]));
        match dominators.sole_way_in(f, block) {
            Some(edge) => self.news(edge).into_iter().rev().for_each(|pi| self.enter(pi)),
            None => self.join(block),
        }
        self.pis.at_start[block] = self.latest();
        for &user in &f[block].instructions {
            if matches!(f[user].op, Op::Phi(_)) || f.is_marker(user) {
                continue;
            }
            f.operand_range(user).for_each(|place| self.rename(place));
            if let (Op::Intrinsic(Intrinsic::Assume), &[condition, ..]) =
                (f[user].op, f.operands(user))
            {
                let tests = self.guards.of_condition(condition, true, block);
                tests.into_iter().for_each(|test| self.learn(test, Site::Assumption(user), block));
            }
        }
        self.depths[block] = self.scope.len();
        for &edge in &f[block].succs {
            self.follow(edge);
            self.unwind(self.depths[block]);
        }
    }

    fn follow(&mut self, edge: Edge) {
        let (f, from, to) = (self.f, self.f[edge].from, self.f[edge].to);
        let (before, depth) = (self.pis.names.len(), self.scope.len());
        if f[from].succs.len() > 1 {
            for &test in self.guards.of_edge(edge).iter().flatten() {
                self.learn(test, Site::Edge(edge), from);
            }
            if f.successors(from).all(|other| other == to) {
                self.unwind(depth);
                self.pis.names[before..].iter_mut().for_each(|it| it.skip = Some(Skip::SameTarget));
            }
        }
        self.pis.on_edge[edge] = self.latest();
        for phi in f.phis(to) {
            if let Some(place) = f.operand_range(phi).nth(self.places[edge]) {
                self.rename(place);
            }
        }
    }

    fn rename(&mut self, place: usize) {
        let operand = self.pis.operands[place];
        let name = match is_read(self.f, operand) {
            true => self.pis.operands(self.f, operand)[0],
            false => self.current[operand.index()],
        };
        self.pis.operands[place] = name;
        self.is_used[name.index()] = true;
    }

    /// Gives a pi to each value that `test` tells about, at the end of `block`.
    fn learn(&mut self, test: Test, site: Site, block: Block) {
        let (f, dominators) = (self.f, self.guards.dominators);
        let Claim::Compare(predicate, a, b) = test.claim else { return };
        let sides = [a, b].map(|side| unread(f, side));
        // The right half of `&&` is computed in a block that not every path takes.
        let exists =
            |value: Value| f[value].block.expand().is_none_or(|it| dominators.dominates(it, block));
        let is_null_test = || sides.iter().any(|&side| f[side].op == Op::Int(0));
        if Range::width_of(f[a].ty).is_none() || f[a].ty.is_pointer() && !is_null_test() {
            return;
        }
        let names = sides.map(|side| self.current[side.index()]);
        for (side, predicate) in [(0, predicate), (1, predicate.swapped())] {
            let constraint = Constraint { compared: sides[side], predicate, test: test.source };
            let layers = std::iter::successors(Some(sides[side]), |&layer| inner(f, layer));
            for original in layers.take(MAX_LAYERS).filter(|_| exists(sides[1 - side])) {
                let varies =
                    f[original].block.is_some() || matches!(f[original].op, Op::Param | Op::Input);
                if varies && exists(original) && Range::width_of(f[original].ty).is_some() {
                    let operands = [self.current[original.index()], names[1 - side]];
                    self.add(original, site, Some(constraint), &operands);
                }
            }
        }
    }

    /// The names that hold on `edge` and not here, the latest first.
    fn news(&self, edge: Edge) -> SmallVec<[Value; 8]> {
        let names = self.pis.outwards(self.pis.on_edge[edge]).map(|(value, _)| value);
        let is_sole = self.guards.dominators.idom(self.f[edge].to) == Some(self.f[edge].from);
        let latest = self.latest().expand();
        let names = names.take_while(|&name| Some(name) != latest);
        names.take(if is_sole { usize::MAX } else { MAX_JOINED }).collect()
    }

    fn join(&mut self, block: Block) {
        let (f, dominators) = (self.f, self.guards.dominators);
        let is_way_in = |&edge: &Edge| {
            dominators.is_reachable(f[edge].from) && !dominators.is_back_edge(f, edge)
        };
        let ways: SmallVec<[Edge; 4]> = f[block].preds.iter().copied().filter(is_way_in).collect();
        // The walk has yet to follow an edge that closes an irreducible cycle, so it brings no news.
        let news: SmallVec<[_; 4]> = ways.iter().map(|&edge| self.news(edge)).collect();
        for &pi in news.iter().flatten() {
            let name = &mut self.pis.names[pi.index() - self.pis.first];
            if matches!(name.site, Site::Edge(edge) if f[edge].to == block) {
                name.skip = Some(Skip::Diluted);
            }
        }
        for &candidate in news.first().into_iter().flatten().rev() {
            let original = self.pis.original(candidate);
            let latest = |names: &SmallVec<[Value; 8]>| {
                names.iter().copied().find(|&name| self.pis.original(name) == original)
            };
            let arriving: Option<SmallVec<[Value; 4]>> = news.iter().map(latest).collect();
            let Some(arriving) = arriving.filter(|names| names[0] == candidate) else { continue };
            let known = self.current[original.index()];
            let cancels = matches!(arriving[..], [a, b] if self.cancel(a, b, known));
            for name in &arriving {
                let skip = if cancels { Skip::Cancels } else { Skip::Dead };
                self.pis.names[name.index() - self.pis.first].skip = Some(skip);
            }
            if !cancels {
                // The other edges can bring only what the phi itself has passed on.
                let own = Value::new(self.pis.ids());
                let mut operands = SmallVec::<[Value; 4]>::from_elem(own, f[block].preds.len());
                ways.iter()
                    .zip(arriving)
                    .for_each(|(&edge, name)| operands[self.places[edge]] = name);
                self.add(original, Site::Join(block), None, &operands);
            }
        }
    }

    /// Whether `a` and `b` are what the two outcomes of one test make of `source`.
    fn cancel(&self, a: Value, b: Value, source: Value) -> bool {
        let constraint = |pi| {
            self.pis.get(pi)?.constraint.filter(|_| self.pis.operands(self.f, pi)[0] == source)
        };
        constraint(a).zip(constraint(b)).is_some_and(|(a, b)| {
            matches!(self.f[a.test].op, Op::Compare(_))
                && a == Constraint { predicate: b.predicate.negated(), ..b }
        })
    }

    fn add(&mut self, original: Value, site: Site, constraint: Option<Constraint>, from: &[Value]) {
        let (start, outer) = (self.pis.operands.len() as u32, self.latest());
        self.pis.operands.extend_from_slice(from);
        let (operands, skip) = (start..self.pis.operands.len() as u32, Some(Skip::Dead));
        self.pis.names.push(Name { original, site, constraint, skip, operands, outer });
        self.is_used.push(false);
        self.enter(Value::new(self.pis.ids() - 1));
    }

    fn enter(&mut self, name: Value) {
        let hidden = std::mem::replace(&mut self.current[self.pis.original(name).index()], name);
        self.scope.push((name, hidden));
    }

    fn unwind(&mut self, depth: usize) {
        for (name, hidden) in self.scope.drain(depth..).rev() {
            self.current[self.pis.original(name).index()] = hidden;
        }
    }

    fn latest(&self) -> PackedOption<Value> {
        self.scope.last().map(|&(name, _)| name).into()
    }

    /// Each name starts as skipped, and is placed only if something uses it.
    fn prune(mut self) -> Pis {
        let Pis { first, names, operands, .. } = &mut self.pis;
        for (index, name) in names.iter_mut().enumerate().rev() {
            if self.is_used[*first + index] {
                name.skip = None;
                for place in name.operands.clone() {
                    self.is_used[operands[place as usize].index()] = true;
                }
            }
        }
        self.pis
    }
}
