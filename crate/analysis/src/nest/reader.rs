//! Reads expressions as polynomials, and puts a nest together.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_ir::{Block, Function, Value};
use rustc_hash::FxHashMap;

use super::bounds::Range;
use super::{Atom, Detail, Facts, Flaw, Level, Monomial, Nest, Polynomial, family, is_too_large};
use crate::affine::Limit;
use crate::algebra::{Algebra, Expr, Node};
use crate::dependence::{Dependences, Through, escapes};
use crate::evolution::{Integers, Steady};
use crate::memory::Memory;
use crate::{Dominators, Evolutions, Loop, Loops, Sign};

pub(crate) struct Reader<'a> {
    pub f: &'a Function,
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub evolutions: &'a Evolutions,
    pub algebra: &'a Algebra,
    pub integers: &'a Integers,
    pub memory: Memory<'a>,
    pub detail: Detail,
    pub(super) ranges: SecondaryMap<Loop, Range>,
    pub(super) facts: FxHashMap<Block, Rc<Facts>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        f: &'a Function,
        dominators: &'a Dominators,
        loops: &'a Loops,
        evolutions: &'a Evolutions,
        detail: Detail,
    ) -> Reader<'a> {
        let Evolutions { algebra, origins, integers, .. } = evolutions;
        let integers = integers.as_ref().expect("the evolutions were swept for nests");
        let (memory, ranges, facts) =
            (Memory::new(f, dominators, loops, origins), SecondaryMap::new(), FxHashMap::default());
        let mut reader = Reader {
            f,
            dominators,
            loops,
            evolutions,
            algebra,
            integers,
            memory,
            detail,
            ranges,
            facts,
        };
        for root in loops.ids().filter(|&id| loops[id].parent.is_none() && !is_too_large(loops, id))
        {
            family(loops, root).for_each(|id| reader.read_range(id));
        }
        reader
    }

    pub fn nests(&mut self) -> Vec<Nest> {
        let (loops, escapes) = (self.loops, escapes(self.f, self.loops));
        let roots = loops.ids().filter(|&id| loops[id].parent.is_none());
        roots.map(|root| self.nest(root, &escapes)).collect()
    }

    fn nest(&mut self, root: Loop, escapes: &[(Loop, Value)]) -> Nest {
        let (loops, first) = (self.loops, root.as_u32());
        if is_too_large(loops, root) {
            return self.unread(root);
        }
        let family: Vec<Loop> = family(loops, root).collect();
        let mut variables: Vec<Monomial> =
            family.iter().map(|&id| Atom::Index(id).into()).collect();
        let tangle = self.tangle(loops.blocks(root));
        let level = |&id: &Loop| Level {
            id,
            parent: loops[id].parent.map(|parent| (parent.as_u32() - first) as usize),
            index: self.ranges[id].index,
            step: self.step(id),
            bounds: self.bounds(id, root, tangle, &mut variables),
        };
        let levels: Vec<Level> = family.iter().map(level).collect();
        let mut blocks = loops.blocks(root).to_vec();
        blocks.sort_unstable();
        let mut nest = Nest {
            in_the_way: self.intruders(&levels),
            parameters: variables.split_off(levels.len()),
            levels,
            accesses: self.accesses(&blocks),
            assumed: Vec::new(),
            dependences: Dependences::default(),
        };
        let steady = nest.accesses.iter().filter_map(|access| self.steady(access.at));
        for steady in steady.filter(|steady| steady.writer.is_some()) {
            if nest.assumed.iter().all(|known| known.load != steady.load) {
                nest.assumed.push(steady);
            }
        }
        nest.dependences = self.dependences(&mut nest, tangle, escapes);
        nest
    }

    fn unread(&self, id: Loop) -> Nest {
        let at = self.f.terminator(self.loops[id].header).expect("a header has an edge");
        let levels =
            vec![Level { id, parent: None, index: None, step: 1, bounds: Err(Flaw::TooLarge(at)) }];
        let dependences = Dependences {
            found: vec![self.too_many(at, Through::Exit, Some(id))],
            pairs: Vec::new(),
        };
        let (parameters, in_the_way, accesses, assumed) = Default::default();
        Nest { levels, parameters, in_the_way, accesses, assumed, dependences }
    }

    /// A branch in `blocks` that closes a cycle which is no loop.
    pub fn tangle(&self, blocks: &[Block]) -> Option<Value> {
        let (f, dominators) = (self.f, self.dominators);
        let mut edges = blocks.iter().flat_map(|&block| &f[block].succs);
        let is_tangled = |&&edge: &&_| {
            dominators.search().is_retreating(f, edge) && !dominators.is_back_edge(f, edge)
        };
        f.terminator(f[*edges.find(is_tangled)?].from)
    }

    pub fn steady(&self, load: Value) -> Option<Steady> {
        *self.integers.steady.get(&load)?
    }

    pub fn step(&self, id: Loop) -> i64 {
        self.ranges[id].step
    }

    /// Whether the loop has about `e` trips.
    pub fn is_size(&self, e: Expr, id: Loop) -> bool {
        matches!(self.ranges[id].size, Some(Atom::Value(size, _)) if size == e)
    }

    /// Whether `atom`, which is valid somewhere in the loop, is the same on all its trips.
    pub fn is_invariant(&self, atom: Atom, id: Loop) -> bool {
        match atom {
            Atom::Index(own) | Atom::Trips(own) => !self.loops.encloses(id, own),
            Atom::Value(e, _) => self.algebra.is_invariant(e, id),
        }
    }

    /// `e` in the trips of the loops around `block`. If it is narrower than an integer, the result
    /// wraps to it.
    pub fn in_trips(&self, e: Expr, block: Block) -> Result<Polynomial, Limit> {
        let mut sum = Polynomial::default();
        self.add_to(&mut sum, e, 1, block)?;
        Ok(sum)
    }

    fn add_to(&self, sum: &mut Polynomial, e: Expr, by: i64, block: Block) -> Result<(), Limit> {
        let (algebra, width) = (self.algebra, self.algebra.width(e));
        let times = |number: u128| {
            let product = width.signed(number).checked_mul(by.into());
            product.and_then(|product| i64::try_from(product).ok()).ok_or(Limit::Overflow)
        };
        match *algebra.node(e) {
            Node::Const(number) => sum.add(Monomial::ONE, times(number)?, 1),
            Node::Sum(constant, ref terms) => {
                sum.add(Monomial::ONE, times(constant)?, 1)?;
                terms.iter().try_for_each(|&(term, own)| self.add_to(sum, term, times(own)?, block))
            }
            Node::Product(ref factors) => {
                let multiply = |product: Polynomial, &it| product.times(&self.in_trips(it, block)?);
                sum.add_product(&factors.iter().try_fold(1.into(), multiply)?, Monomial::ONE, by)
            }
            Node::Chain(chain)
                if algebra.as_affine(e, chain.id).is_some()
                    && self.loops.contains(chain.id, block) =>
            {
                self.add_to(sum, chain.start, by, block)?;
                let step = self.in_trips(chain.step, block)?;
                sum.add_product(&step, Atom::Trips(chain.id).into(), by)
            }
            Node::Extend(sign, inner) => {
                let is_natural = algebra.range(inner, Sign::Signed).low >= 0;
                sum.add(
                    Atom::Value(inner, if is_natural { Sign::Signed } else { sign }).into(),
                    by,
                    1,
                )
            }
            // Either reading wraps to it, and the one that a bound uses has more facts.
            _ => {
                let unsigned = Atom::Value(e, Sign::Unsigned);
                let mut around = self.loops.around(block);
                let is_bound = around.any(|id| self.ranges[id].size == Some(unsigned));
                sum.add(
                    if is_bound { unsigned } else { Atom::Value(e, Sign::Signed) }.into(),
                    by,
                    1,
                )
            }
        }
    }

    /// The same number, with indices in place of trips wherever the step divides the coefficient.
    pub fn in_indices(&self, mut number: Polynomial) -> Result<Polynomial, Limit> {
        let replaceable = |&(term, by): &(Monomial, i64)| {
            term.atoms().find_map(|atom| match atom {
                Atom::Trips(id) if by % self.step(id) == 0 => {
                    Some((id, term, term.over(atom.into())?, by))
                }
                _ => None,
            })
        };
        while let Some((id, term, factor, by)) = number.terms().iter().find_map(replaceable) {
            number.add(term, by, -1)?;
            number.add_product(&self.ranges[id].advance, factor, by / self.step(id))?;
        }
        Ok(number)
    }

    pub fn polynomial(&self, e: Expr, block: Block) -> Result<Polynomial, Limit> {
        self.in_indices(self.in_trips(e, block)?)
    }
}
