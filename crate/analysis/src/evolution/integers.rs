//! The addresses, indices and guards of each nest as ordinary integers, which is what its bounds
//! and dependences are read from. Only the solver has the flags and the prover that this takes.

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Flags, Language, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::prover::Scope;
use super::solver::Solver;
use super::{Exit, Method, Outcome, Steady};
use crate::algebra::{Expr, Node};
use crate::guards::Claim;
use crate::memory::Stability;
use crate::nest::{MAX_EXITS, is_too_large};
use crate::{Loop, Sign};

/// A steady load may be reached through this many others.
const MAX_INDIRECTIONS: u32 = 4;
/// Outside loops, so many accesses get an address.
const MAX_OUTSIDE: usize = 100;
/// The index is looked for among this many values that a loop's tests are computed from.
const MAX_TESTED: usize = 24;

/// A load that gives the same number throughout its nest is a [`Node::Steady`] in all of these.
#[derive(Clone, Debug, Default)]
pub(crate) struct Integers {
    /// By load or store.
    pub addresses: FxHashMap<Value, Address>,
    pub counters: SecondaryMap<Loop, Counter>,
    /// For headers and blocks with accesses: what holds there, and not at the next header out.
    pub guards: FxHashMap<Block, Vec<Known>>,
    /// Each steady load, with the first that reads the same place.
    pub steady: FxHashMap<Value, Option<Steady>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// It has the width of integers unless its arithmetic may wrap.
    pub expr: Expr,
    /// In C, the index of each operand pair of an address that has several.
    pub subscripts: Vec<Option<Expr>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Counter {
    /// The induction variable, its start and its step.
    pub index: Option<(Value, Expr, i64)>,
    /// A phi that the loop tests in place of an index, and whose step is no constant.
    pub uneven: Option<Value>,
    /// For each of the first exits, the back edges that it allows, unless that needs a load which may change.
    pub limits: Vec<Option<Expr>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Known {
    /// The test that it follows from.
    pub source: Value,
    pub expr: Expr,
    /// It is known not to be zero, rather than to be at least zero.
    pub is_nonzero: bool,
}

struct Reading<'r, 'a> {
    solver: &'r mut Solver<'a>,
    integers: &'r mut Integers,
    root: Loop,
    /// The address and type of each steady load.
    places: Vec<(Expr, Type, Steady)>,
    /// The [leaves](crate::algebra::Algebra::leaves) of the bounds and the addresses.
    leaves: u64,
}

impl Solver<'_> {
    /// The sweep must be over.
    pub(super) fn integers(&mut self) -> Integers {
        let (mut integers, loops) = (Integers::default(), self.loops);
        let f = self.f;
        if f.reading != phiscope_ir::Reading::Whole {
            return integers;
        }
        let outside =
            self.dominators.order().iter().filter(|&&block| loops.innermost(block).is_none());
        let instructions =
            outside.flat_map(|&block| f[block].instructions.iter().map(move |&it| (it, block)));
        for (access, block) in
            instructions.filter(|it| matches!(f[it.0].op, Op::Load | Op::Store)).take(MAX_OUTSIDE)
        {
            let expr = f
                .operands(access)
                .last()
                .and_then(|&pointer| self.address_as_integer(pointer, block));
            integers
                .addresses
                .extend(expr.map(|expr| (access, Address { expr, subscripts: Vec::new() })));
        }
        for root in loops.ids().filter(|&id| loops[id].parent.is_none() && !is_too_large(loops, id))
        {
            Reading { solver: self, integers: &mut integers, root, places: Vec::new(), leaves: 0 }
                .nest();
        }
        integers
    }

    fn address_as_integer(&mut self, pointer: Value, block: Block) -> Option<Expr> {
        let wrapped = self.operand(pointer, block)?;
        let (wrapped, exact) =
            (self.settle(wrapped, block), self.exact(pointer, Sign::Unsigned, block)?.expr);
        // The wrapped form still has the parts of a sum that is as wide as a pointer.
        let (algebra, width) = (&self.algebra, self.algebra.width(wrapped));
        let hides_sum = algebra.has_part(exact, &|part| {
            matches!(*algebra.node(part), Node::Extend(_, inner) if algebra.width(inner) >= width
            && matches!(algebra.node(inner), Node::Sum(..) | Node::Chain(_) | Node::Product(_)))
        });
        Some(if hides_sum { wrapped } else { exact })
    }
}

impl Reading<'_, '_> {
    fn nest(&mut self) {
        let (f, loops, mut guarded) = (self.solver.f, self.solver.loops, Vec::new());
        for &block in loops.blocks(self.root) {
            if let Some(id) = loops.headed_by(block) {
                self.integers.counters[id] = self.counter(id);
                guarded.push(block);
            }
            for &access in &f[block].instructions {
                if let (Op::Load | Op::Store, &[.., pointer]) = (f[access].op, f.operands(access))
                    && let Some(address) = self.address(pointer, block)
                {
                    self.integers.addresses.insert(access, address);
                    guarded.push(block);
                }
            }
        }
        guarded.dedup();
        for block in guarded {
            let outer = loops.around(block).find(|&id| loops[id].header != block);
            let outer = outer.map_or(Scope::default(), |id| self.solver.scope(loops[id].header));
            let mut known = self.solver.known_since(self.solver.scope(block), outer, self.leaves);
            known.iter_mut().for_each(|known| known.expr = self.canonical(known.expr, block));
            self.integers.guards.insert(block, known);
        }
    }

    fn address(&mut self, pointer: Value, block: Block) -> Option<Address> {
        let (f, pointer) = (self.solver.f, self.solver.origins.of(pointer));
        let expr = self.solver.address_as_integer(pointer, block)?;
        let expr = self.canonical(expr, block);
        self.leaves |= self.solver.algebra.leaves(expr);
        let mut subscripts = Vec::new();
        if let (Op::Address, [_, pairs @ ..]) = (f[pointer].op, f.operands(pointer))
            && f[pointer].flags.contains(Flags::STRICT)
            && pairs.len() > 2
        {
            for pair in pairs.chunks_exact(2) {
                let index = self.solver.exact(pair[0], Sign::Signed, block);
                subscripts.push(index.map(|index| self.canonical(index.expr, block)));
            }
        }
        Some(Address { expr, subscripts })
    }

    fn counter(&mut self, id: Loop) -> Counter {
        let (f, header) = (self.solver.f, self.solver.loops[id].header);
        let exits = std::mem::take(&mut self.solver.trips[id].exits);
        let limits = exits.iter().take(MAX_EXITS).map(|exit| self.limit(exit, header)).collect();
        let (tested, algebra) = (self.tested_phis(&exits, header), &self.solver.algebra);
        let step = |phi: Value| {
            let chain = algebra.as_affine(self.solver.exprs[phi].expand()?, id)?;
            i32::try_from(algebra.as_integer(chain.step)?).ok().map(i64::from)
        };
        let is_even = tested.iter().any(|&phi| step(phi).is_some());
        let uneven = tested.first().copied().filter(|_| !is_even);
        let integers =
            tested.into_iter().chain(f.phis(header)).filter(|&phi| !f[phi].ty.is_pointer());
        let candidates: Vec<(Value, i64)> =
            integers.filter_map(|it| Some((it, step(it)?))).collect();
        let index = candidates.into_iter().find_map(|(phi, step)| {
            let start = self.start(phi, id, &exits)?;
            Some((phi, self.canonical(start, header), step))
        });
        self.solver.trips[id].exits = exits;
        let trips = self.solver.algebra.trips_of(id);
        self.leaves |= self.solver.algebra.leaves(index.map_or(trips, |index| index.1));
        self.leaves |= self.solver.algebra.leaves(trips);
        Counter { index, uneven, limits }
    }

    fn limit(&mut self, exit: &Exit, header: Block) -> Option<Expr> {
        let count = exit.limit()?;
        for steady in count.premises.steady.iter().filter(|steady| steady.writer.is_some()) {
            self.steady(steady.load, 0)?;
        }
        self.leaves |= self.solver.algebra.leaves(count.integer);
        Some(self.canonical(count.integer, header))
    }

    /// The phis of `header` that the tests of its loop are computed from.
    fn tested_phis(&self, exits: &[Exit], header: Block) -> Vec<Value> {
        let (f, origins) = (self.solver.f, self.solver.origins);
        let tests = exits.iter().filter_map(|exit| exit.test);
        let mut values: Vec<Value> = tests.flat_map(|test| test.operands(f)).collect();
        for place in 0..MAX_TESTED {
            let Some(value) = values.get_mut(place) else { break };
            *value = origins.of(*value);
            if let Op::Binary(_) | Op::Cast(_) | Op::Address = f[*value].op {
                let operands = f.operands(*value);
                values.extend(operands);
            }
        }
        values.retain(|&it| matches!(f[it].op, Op::Phi(_)) && f[it].block == header.into());
        values
    }

    /// The integer that `phi` starts as, if it does not wrap, or not under its loop's conditions.
    fn start(&mut self, phi: Value, id: Loop, exits: &[Exit]) -> Option<Expr> {
        let (header, solver) = (self.solver.loops[id].header, &mut *self.solver);
        let order = exits.iter().find_map(|exit| match (exit.test?.claim, &exit.outcome) {
            (Claim::Compare(predicate, ..), Outcome::Leaves(_, Method::Closes { .. })) => {
                Some(Sign::signed_if(predicate.is_signed()))
            }
            _ => None,
        });
        let first = order.unwrap_or(Sign::Signed);
        let unwrapped = [first, first.other()].into_iter().find_map(|sign| {
            let exact = solver.exact(phi, sign, header)?.expr;
            let chain = solver.algebra.as_affine(exact, id)?;
            i32::try_from(solver.algebra.as_integer(chain.step)?).ok().map(|_| chain.start)
        });
        unwrapped.or_else(|| {
            let start = solver.algebra.as_affine(solver.exprs[phi].expand()?, id)?.start;
            Some(solver.integer(start, order?, solver.scope(header)))
        })
    }

    /// `e` with one spelling for what is the same number in `block`.
    fn canonical(&mut self, e: Expr, block: Block) -> Expr {
        let mut e = self.steadied(e, 0);
        // An optimiser extends a value with zeros in one place and by its sign in another.
        if self.solver.f.language == Language::Llvm {
            for part in self.parts(e, &|node| matches!(node, Node::Extend(Sign::Unsigned, _))) {
                let (scope, solver) = (self.solver.scope(block), &mut *self.solver);
                let Node::Extend(_, inner) = *solver.algebra.node(part) else { continue };
                if solver.algebra.as_symbol(inner).is_some_and(|it| !solver.f[it].ty.is_pointer())
                    && let signed = solver.algebra.read(inner, Sign::Signed)
                    && solver.proves_at_least(signed, 0, scope)
                {
                    let signed = solver.algebra.trunc(signed, solver.algebra.width(part));
                    e = solver.algebra.substitute(e, part, signed);
                }
            }
        }
        e
    }

    fn parts(&self, e: Expr, is_wanted: &dyn Fn(&Node) -> bool) -> Vec<Expr> {
        let (mut pending, mut found) =
            (smallvec::SmallVec::<[Expr; 8]>::from_elem(e, 1), Vec::new());
        while let Some(part) = pending.pop() {
            let node = self.solver.algebra.node(part);
            if is_wanted(node) && !found.contains(&part) {
                found.push(part);
            }
            pending.extend(node.operands());
        }
        found
    }

    fn steadied(&mut self, mut e: Expr, depth: u32) -> Expr {
        let (f, loops, root) = (self.solver.f, self.solver.loops, self.root);
        let load_in = |node: &Node| match *node {
            Node::Symbol(value) | Node::Steady(value, _) => {
                (f[value].op == Op::Load && loops.defines(f, root, value)).then_some(value)
            }
            _ => None,
        };
        for part in self.parts(e, &|node| load_in(node).is_some()) {
            let load = load_in(self.solver.algebra.node(part));
            if let Some(Steady { load, .. }) = load.and_then(|load| self.steady(load, depth)) {
                let algebra = &mut self.solver.algebra;
                let steady = algebra.steady(load, root, algebra.width(part));
                let replaced = algebra.substitute(e, part, steady);
                e = if algebra.is_small(replaced) { replaced } else { e };
            }
        }
        e
    }

    fn steady(&mut self, load: Value, depth: u32) -> Option<Steady> {
        if let Some(&known) = self.integers.steady.get(&load) {
            return known;
        }
        let found = self.find_steady(load, depth);
        self.integers.steady.insert(load, found);
        found
    }

    fn find_steady(&mut self, load: Value, depth: u32) -> Option<Steady> {
        let f = self.solver.f;
        let is_plain = !f[load].flags.intersects(Flags::VOLATILE | Flags::ATOMIC);
        (f[load].op == Op::Load && is_plain && depth < MAX_INDIRECTIONS).then_some(())?;
        let address = self.solver.operand(f.operands(load)[0], f[load].block.expand()?)?;
        let address = self.steadied(address, depth + 1);
        self.solver.algebra.is_invariant(address, self.root).then_some(())?;
        let writer = match self.solver.memory.stability(load, self.root) {
            Stability::Proved => None,
            Stability::UnlessOverlap(store) => Some(store),
            Stability::Changing => return None,
        };
        let same = self.places.iter().find(|place| (place.0, place.1) == (address, f[load].ty));
        let steady = Steady { load: same.map_or(load, |same| same.2.load), writer };
        self.places.push((address, f[load].ty, steady));
        Some(steady)
    }
}
