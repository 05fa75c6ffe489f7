//! Interned expressions over wrapping integers, with chains of recurrences.
//!
//! Every constructor simplifies, by rules that hold wherever the expression is used. Nothing here
//! knows of guards or no-wrap flags, so sharing an expression never shares an assumption.

mod binary;
mod cast;
mod chain;
mod evaluate;
mod polynomial;
mod traits;

use std::rc::Rc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexMap;
use indexmap::map::Entry;
use phiscope_ir::{Value, Width};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

pub use binary::Operator;
pub use chain::{Chain, ChainOp, factorial_parts};
pub use evaluate::Moment;
pub use polynomial::{Terms, gcd, odd_inverse};
use traits::Traits;

use crate::{Interval, Loop, Sign};

/// Equal ids mean equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Expr(u32);
entity_impl!(Expr, "expr");

/// Arithmetic on numbers of up to 64 bits does not wrap at this width, so an expression of this
/// width can stand for an ordinary integer.
pub const EXACT: Width = Width::MAX;

/// The most nodes that a kept expression has when written out. It bounds all recursion and printing.
const MAX_SIZE: u32 = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(u128),
    /// What the value's definition yielded when it last ran.
    Symbol(Value),
    /// What an instruction of the loop yields, given that it is the same on every trip of the loop.
    Steady(Value, Loop),
    /// A constant, plus terms with their coefficients.
    Sum(u128, Rc<[(Expr, u128)]>),
    Product(Rc<[Expr]>),
    Binary(Operator, Expr, Expr),
    Extend(Sign, Expr),
    Trunc(Expr),
    Ctlz(Expr),
    /// A binomial coefficient. Its operand has the extra bits that the division needs.
    Choose(Expr, u32),
    Chain(Chain),
    /// `first` on the first trip, and then what `rest` was one trip earlier.
    Peeled {
        id: Loop,
        first: Expr,
        rest: Expr,
    },
    Periodic(Loop, Rc<[Expr]>),
}

impl Node {
    pub fn operands(&self) -> SmallVec<[Expr; 4]> {
        match *self {
            Node::Const(_) | Node::Symbol(_) | Node::Steady(..) => SmallVec::new(),
            Node::Sum(_, ref terms) => terms.iter().map(|&(term, _)| term).collect(),
            Node::Product(ref list) | Node::Periodic(_, ref list) => SmallVec::from_slice(list),
            Node::Extend(_, a) | Node::Trunc(a) | Node::Ctlz(a) | Node::Choose(a, _) => {
                smallvec![a]
            }
            Node::Binary(_, a, b)
            | Node::Chain(Chain { start: a, step: b, .. })
            | Node::Peeled { first: a, rest: b, .. } => smallvec![a, b],
        }
    }

    /// The loop whose trips this node counts.
    pub fn own_loop(&self) -> Option<Loop> {
        match *self {
            Node::Chain(Chain { id, .. }) | Node::Peeled { id, .. } | Node::Periodic(id, _) => {
                Some(id)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Algebra {
    nodes: IndexMap<(Node, Width), Traits, FxBuildHasher>,
    /// Each header's rank in reverse postorder.
    header_ranks: PrimaryMap<Loop, u32>,
}

impl Algebra {
    pub fn new(header_ranks: PrimaryMap<Loop, u32>, capacity: usize) -> Algebra {
        Algebra { nodes: IndexMap::with_capacity_and_hasher(capacity, FxBuildHasher), header_ranks }
    }

    fn intern(&mut self, node: Node, width: Width) -> Expr {
        let key = (node, width);
        Expr::new(self.nodes.get_index_of(&key).unwrap_or_else(|| {
            let traits = self.derive_traits(&key.0, width);
            self.nodes.insert_full(key, traits).0
        }))
    }

    pub fn constant(&mut self, number: u128, width: Width) -> Expr {
        self.intern(Node::Const(width.wrap(number)), width)
    }

    pub fn integer(&mut self, number: i128, width: Width) -> Expr {
        self.constant(number as u128, width)
    }

    /// `rank` is that of the defining block. `range` and `zeros` must hold wherever it is defined.
    pub fn symbol(
        &mut self,
        value: Value,
        width: Width,
        rank: u32,
        range: Interval,
        zeros: u32,
    ) -> Expr {
        let traits =
            Traits { leaves: 1 << (value.index() % 64), ..Traits::leaf(rank, range, zeros) };
        let entry = self.nodes.entry((Node::Symbol(value), width));
        let symbol = Expr::new(entry.index());
        match entry {
            Entry::Occupied(mut known) => known.get_mut().sharpen(traits),
            Entry::Vacant(unknown) => drop(unknown.insert(traits)),
        }
        symbol
    }

    pub fn steady(&mut self, load: Value, id: Loop, width: Width) -> Expr {
        self.intern(Node::Steady(load, id), width)
    }

    fn entry(&self, e: Expr) -> (&(Node, Width), &Traits) {
        self.nodes.get_index(e.index()).expect("an expression of this algebra")
    }

    pub fn node(&self, e: Expr) -> &Node {
        &self.entry(e).0.0
    }

    pub fn width(&self, e: Expr) -> Width {
        self.entry(e).0.1
    }

    pub fn as_const(&self, e: Expr) -> Option<u128> {
        if let Node::Const(number) = *self.node(e) { Some(number) } else { None }
    }

    pub fn as_integer(&self, e: Expr) -> Option<i128> {
        self.as_const(e).map(|number| self.width(e).signed(number))
    }

    pub fn as_symbol(&self, e: Expr) -> Option<Value> {
        if let Node::Symbol(value) = *self.node(e) { Some(value) } else { None }
    }

    pub fn range(&self, e: Expr, sign: Sign) -> Interval {
        self.entry(e).1.range.wrapped(self.width(e), sign)
    }

    /// Whether `e`, read with `sign`, always has a value that `width` can hold.
    pub fn fits(&self, e: Expr, width: Width, sign: Sign) -> bool {
        Interval::of_type(width, sign).contains(self.range(e, sign))
    }

    /// Whether the arithmetic in `e`, done on integers, may give another number than `e` read with `sign`.
    pub fn may_wrap(&self, e: Expr, sign: Sign) -> bool {
        !Interval::of_type(self.width(e), sign).contains(self.entry(e).1.range)
    }

    pub fn trailing_zeros(&self, e: Expr) -> u32 {
        self.entry(e).1.zeros
    }

    pub fn size(&self, e: Expr) -> u32 {
        self.entry(e).1.size
    }

    /// A hash of its symbols and loops: expressions that share one share a bit.
    pub fn leaves(&self, e: Expr) -> u64 {
        self.entry(e).1.leaves
    }

    /// `e`, or the first part of it, that passes `test`.
    pub fn find_part(&self, e: Expr, test: &impl Fn(Expr) -> bool) -> Option<Expr> {
        let inner =
            || self.node(e).operands().into_iter().find_map(|part| self.find_part(part, test));
        if test(e) { Some(e) } else { inner() }
    }

    pub fn has_part(&self, e: Expr, test: &impl Fn(Expr) -> bool) -> bool {
        self.find_part(e, test).is_some()
    }

    pub fn is_small(&self, e: Expr) -> bool {
        self.size(e) <= MAX_SIZE
    }

    /// Whether it counts the trips of any loop.
    pub fn evolves(&self, e: Expr) -> bool {
        self.entry(e).1.evolves
    }

    /// For an expression that is valid somewhere in the loop. Its leaves then dominate that place,
    /// so those that come before the header lie outside the loop.
    pub fn is_invariant(&self, e: Expr, id: Loop) -> bool {
        self.entry(e).1.rank < self.header_ranks[id]
    }

    /// The parts of `e` that change in the loop without being a function of its trips: symbols
    /// defined in it, and what counts the trips of an inner loop.
    pub fn unknowns(&self, e: Expr, id: Loop) -> SmallVec<[Expr; 4]> {
        let mut found = SmallVec::new();
        let mut pending: SmallVec<[Expr; 8]> = smallvec![e];
        while let Some(part) = pending.pop() {
            let node = self.node(part);
            if self.is_invariant(part, id) || found.contains(&part) {
            } else if matches!(node, Node::Symbol(_))
                || node.own_loop().is_some_and(|own| own != id)
            {
                found.push(part);
            } else {
                pending.extend(node.operands());
            }
        }
        found
    }

    /// `e` with other operands.
    pub fn rebuild(&mut self, e: Expr, operands: &[Expr]) -> Expr {
        let (node, width) = self.entry(e).0.clone();
        if node.operands()[..] == *operands {
            return e;
        }
        match node {
            Node::Const(_) | Node::Symbol(_) | Node::Steady(..) => e,
            Node::Sum(constant, terms) => {
                let terms = operands.iter().zip(terms.iter()).map(|(&new, &(_, by))| (new, by));
                self.sum(width, constant, &terms.collect::<Terms>())
            }
            Node::Product(_) => operands[1..].iter().fold(operands[0], |a, &b| self.mul(a, b)),
            Node::Binary(op, ..) => self.binary(op, operands[0], operands[1]),
            Node::Extend(sign, _) => self.resize(operands[0], sign, width),
            Node::Trunc(_) => self.trunc(operands[0], width),
            Node::Ctlz(_) => self.ctlz(operands[0]),
            Node::Choose(_, count) => self.choose(operands[0], count, width),
            Node::Chain(chain) => self.chain(chain.id, operands[0], chain.op, operands[1]),
            Node::Peeled { id, .. } => self.peeled(id, operands[0], operands[1]),
            Node::Periodic(id, _) => self.periodic(id, operands),
        }
    }

    /// Replaces the outermost parts of `e` for which `replacement` has an answer.
    pub fn rewrite(
        &mut self,
        e: Expr,
        replacement: &mut dyn FnMut(&mut Algebra, Expr) -> Option<Expr>,
    ) -> Expr {
        replacement(self, e).unwrap_or_else(|| {
            let mut operands = self.node(e).operands();
            operands.iter_mut().for_each(|operand| *operand = self.rewrite(*operand, replacement));
            self.rebuild(e, &operands)
        })
    }

    pub fn substitute(&mut self, e: Expr, old: Expr, new: Expr) -> Expr {
        self.rewrite(e, &mut |_, part| (part == old).then_some(new))
    }
}
