//! What is known of each expression from its shape alone.

use phiscope_ir::Width;

use super::{Algebra, ChainOp, Expr, Node};
use crate::{Interval, Sign};

#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    /// The value is one of these numbers, wrapped to its width.
    pub range: Interval,
    /// So many low bits are zero.
    pub zeros: u32,
    /// The latest block that it depends on, in reverse postorder; 0 for none.
    pub rank: u32,
    pub size: u32,
    pub evolves: bool,
    pub leaves: u64,
}

impl Traits {
    pub fn leaf(rank: u32, range: Interval, zeros: u32) -> Traits {
        Traits { range, zeros, rank, size: 1, evolves: false, leaves: 0 }
    }

    pub fn sharpen(&mut self, other: Traits) {
        self.zeros = self.zeros.max(other.zeros);
        if other.range.spread() < self.range.spread() {
            self.range = other.range;
        }
    }
}

impl Algebra {
    pub(super) fn derive_traits(&self, node: &Node, width: Width) -> Traits {
        let rank = match *node {
            Node::Steady(_, id) => self.header_ranks[id] - 1,
            _ => node.own_loop().map_or(0, |id| self.header_ranks[id]),
        };
        let zeros = self.derive_zeros(node).min(width.bits());
        let mut traits =
            Traits::leaf(rank, self.derive_range(node, width, |e| self.entry(e).1.range), zeros);
        traits.evolves = node.own_loop().is_some();
        traits.leaves = node.own_loop().map_or(0, |id| 1 << (63 - id.as_u32() % 64));
        for operand in node.operands() {
            let operand = self.entry(operand).1;
            traits.rank = traits.rank.max(operand.rank);
            traits.size = traits.size.saturating_add(operand.size);
            traits.evolves |= operand.evolves;
            traits.leaves |= operand.leaves;
        }
        traits
    }

    /// Numbers that hold `e` once wrapped to its width, where `known` has such numbers for some parts.
    pub fn range_given(&self, e: Expr, known: &dyn Fn(Expr) -> Option<Interval>) -> Interval {
        let of_part = |part| self.range_given(part, known);
        let derived =
            known(e).unwrap_or_else(|| self.derive_range(self.node(e), self.width(e), of_part));
        std::cmp::min_by_key(derived, self.entry(e).1.range, |range| range.spread())
    }

    fn derive_range(
        &self,
        node: &Node,
        width: Width,
        range: impl Fn(Expr) -> Interval,
    ) -> Interval {
        let read = |e: Expr, sign| range(e).wrapped(self.width(e), sign);
        let signed = |e: Expr| read(e, Sign::Signed);
        match *node {
            Node::Const(number) => Interval::point(width.signed(number)),
            Node::Sum(constant, ref terms) => {
                let point = |number| Interval::point(width.signed(number));
                let scaled = terms.iter().map(|&(term, by)| range(term).times(point(by)));
                scaled.fold(point(constant), Interval::plus)
            }
            Node::Product(ref factors) => {
                factors.iter().map(|&e| range(e)).fold(Interval::point(1), Interval::times)
            }
            Node::Binary(op, a, b) => op.range(read(a, op.sign()), read(b, op.sign()), width),
            Node::Extend(sign, e) => read(e, sign),
            Node::Trunc(e) => range(e),
            Node::Ctlz(e) => read(e, Sign::Unsigned).leading_zeros(width),
            Node::Chain(chain) => match chain.op {
                ChainOp::LShr | ChainOp::UDiv => {
                    read(chain.start, Sign::Unsigned).hull(Interval::point(0))
                }
                ChainOp::AShr => signed(chain.start).hull(Interval::point(0)),
                ChainOp::SDiv if signed(chain.step).low > 0 => {
                    signed(chain.start).hull(Interval::point(0))
                }
                _ => Interval::ALL,
            },
            Node::Peeled { first, rest, .. } => signed(first).hull(signed(rest)),
            Node::Periodic(_, ref entries) => {
                entries.iter().map(|&e| signed(e)).fold(signed(entries[0]), Interval::hull)
            }
            Node::Symbol(_) | Node::Steady(..) | Node::Choose(..) => Interval::ALL,
        }
    }

    fn derive_zeros(&self, node: &Node) -> u32 {
        let zeros = |e: Expr| self.trailing_zeros(e);
        let least = || node.operands().into_iter().map(zeros).min().unwrap_or(0);
        match *node {
            Node::Const(number) => number.trailing_zeros(),
            Node::Sum(constant, ref terms) => {
                let terms = terms.iter().map(|&(term, by)| zeros(term) + by.trailing_zeros());
                terms.fold(constant.trailing_zeros(), u32::min)
            }
            Node::Product(ref factors) => {
                factors.iter().map(|&e| zeros(e)).fold(0, u32::saturating_add)
            }
            Node::Binary(op, ..) if op.is_choice() => least(),
            Node::Chain(chain) if chain.op == ChainOp::Add => least(),
            Node::Chain(chain) if chain.op == ChainOp::Mul => zeros(chain.start),
            Node::Extend(..) | Node::Trunc(_) | Node::Peeled { .. } | Node::Periodic(..) => least(),
            _ => 0,
        }
    }
}
