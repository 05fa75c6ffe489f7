//! Changes of width.

use phiscope_ir::Width;

use super::{Algebra, ChainOp, EXACT, Expr, Node, Operator, Terms};
use crate::{Loop, Sign};

impl Algebra {
    /// Truncates, or extends by `sign`.
    pub fn resize(&mut self, e: Expr, sign: Sign, width: Width) -> Expr {
        let own_width = self.width(e);
        if own_width >= width {
            return self.trunc(e, width);
        }
        match *self.node(e) {
            Node::Const(number) => self.integer(sign.read(number, own_width), width),
            Node::Extend(inner_sign, inner)
                if inner_sign == sign || inner_sign == Sign::Unsigned =>
            {
                self.resize(inner, inner_sign, width)
            }
            Node::Trunc(inner) if self.fits(inner, own_width, sign) => {
                self.resize(inner, sign, width)
            }
            _ if self.range(e, Sign::Signed).low >= 0 => {
                self.intern(Node::Extend(Sign::Unsigned, e), width)
            }
            _ => self.intern(Node::Extend(sign, e), width),
        }
    }

    /// The integer that `e` is when it is read with `sign`.
    pub fn read(&mut self, e: Expr, sign: Sign) -> Expr {
        self.resize(e, sign, EXACT)
    }

    /// Whether some of the arithmetic in `e` is still done on integers.
    pub fn has_exact_part(&self, e: Expr) -> bool {
        self.has_part(e, &|part| self.width(part) == EXACT)
    }

    pub fn trunc(&mut self, e: Expr, width: Width) -> Expr {
        if self.width(e) == width {
            return e;
        }
        if self.trailing_zeros(e) >= width.bits() {
            return self.constant(0, width);
        }
        let distributes = match self.node(e).clone() {
            Node::Const(number) => return self.constant(number, width),
            Node::Extend(sign, inner) => return self.resize(inner, sign, width),
            Node::Trunc(inner) => return self.trunc(inner, width),
            Node::Choose(top, count) => return self.choose(top, count, width),
            Node::Sum(constant, terms) => {
                let terms: Terms =
                    terms.iter().map(|&(term, by)| (self.trunc(term, width), by)).collect();
                return self.sum(width, constant, &terms);
            }
            Node::Binary(op, a, b) if op.is_choice() || op.divides() => {
                let fit = |sign| self.fits(a, width, sign) && self.fits(b, width, sign);
                // The narrow signed division could overflow where the wide one does not.
                let may_overflow = op.divides()
                    && op.sign() == Sign::Signed
                    && self.range(b, Sign::Signed).low < 0;
                let narrow_op = if fit(op.sign()) && !may_overflow {
                    Some(op)
                } else {
                    Some(op.unsigned()).filter(|_| fit(Sign::Unsigned) && op != Operator::UMinSeq)
                };
                if let Some(op) = narrow_op {
                    let (a, b) = (self.trunc(a, width), self.trunc(b, width));
                    return self.binary(op, a, b);
                }
                false
            }
            Node::Chain(chain) => {
                matches!(chain.op, ChainOp::Add | ChainOp::Mul)
                    && self.wraps_alike(chain.step, chain.id)
            }
            Node::Product(_) | Node::Peeled { .. } | Node::Periodic(..) => true,
            _ => false,
        };
        if !distributes {
            return self.intern(Node::Trunc(e), width);
        }
        let mut operands = self.node(e).operands();
        operands.iter_mut().for_each(|operand| *operand = self.trunc(*operand, width));
        self.rebuild(e, &operands)
    }

    /// Whether the low bits of a chain's step are a chain again.
    fn wraps_alike(&self, step: Expr, id: Loop) -> bool {
        self.links(step, id).all(|link| matches!(link.op, ChainOp::Add | ChainOp::Mul))
    }

    pub fn ctlz(&mut self, e: Expr) -> Expr {
        let width = self.width(e);
        match self.as_const(e) {
            Some(number) => self.constant(width.leading_zeros(number).into(), width),
            None => self.intern(Node::Ctlz(e), width),
        }
    }
}
