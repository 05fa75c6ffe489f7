//! Values as ordinary integers. A sum equals the sum of its parts only if it does not wrap, which
//! a flag can promise or the prover can show.

use phiscope_ir::{BinaryOp, Block, CastOp, Flags, Op, Value, Width};

use super::choices::agreed;
use super::prover::Scope;
use super::solver::Solver;
use crate::algebra::{ChainOp, EXACT, Expr, Node, Operator, Terms};
use crate::{Interval, Sign};

/// Products of wider numbers could wrap even at [`EXACT`].
const MAX_PROMISED_BITS: u32 = 64;

/// The integer that a value is, read with some sign.
#[derive(Clone, Copy, Debug)]
pub struct Exact {
    pub expr: Expr,
    /// An instruction whose promise not to wrap it rests on.
    pub flag: Option<Value>,
}

impl Solver<'_> {
    /// `value` as used in `block`, simplified with what is known there.
    pub(super) fn exact(&mut self, value: Value, sign: Sign, block: Block) -> Option<Exact> {
        self.exact_in(value, sign, block, self.scope(block))
    }

    pub(super) fn exact_in(
        &mut self,
        value: Value,
        sign: Sign,
        block: Block,
        scope: Scope,
    ) -> Option<Exact> {
        let read = |solver: &mut Self, sign| {
            let promised = solver.promised(value, sign, block)?;
            let settled = solver.settle(promised.expr, block);
            Some(Exact { expr: solver.unwrapped(settled, scope), ..promised })
        };
        let own = read(self, sign)?;
        if !self.is_wrapping_chain(own.expr) {
            return Some(own);
        }
        // The other reading is as good where it is in range.
        let (other, width) = (read(self, sign.other())?, self.f[value].ty.width()?);
        let serves = !self.is_wrapping_chain(other.expr)
            && self.proves_same_sign(other.expr, width, sign.other(), scope);
        Some(if serves { other } else { own })
    }

    /// Whether `e` extends a polynomial chain that may have wrapped.
    pub(super) fn is_wrapping_chain(&self, e: Expr) -> bool {
        let algebra = &self.algebra;
        let is_polynomial =
            |e| algebra.terms(e).1.iter().any(|&(term, _)| algebra.as_polynomial(term).is_some());
        algebra.evolves(e) && algebra.has_part(e, &|part| matches!(*algebra.node(part), Node::Extend(_, inner) if is_polynomial(inner)))
    }

    /// `value` as used in `block`, going by flags alone.
    pub(super) fn promised(&mut self, value: Value, sign: Sign, block: Block) -> Option<Exact> {
        let value = self.origins.of(value);
        let promised = self.promise(value, sign)?;
        Some(match self.carry_out(promised.expr, value, block) {
            Some(expr) => Exact { expr, ..promised },
            None => {
                let wrapped = self.operand(value, block)?;
                Exact { expr: self.algebra.read(wrapped, sign), flag: None }
            }
        })
    }

    pub(super) fn promise(&mut self, value: Value, sign: Sign) -> Option<Exact> {
        if let Some(&known) = self.promises.get(&(value, sign)) {
            return Some(known);
        }
        let wrapped = self.expr(value)?;
        let block = self.f[value]
            .block
            .expand()
            .filter(|&block| self.can_look_into(block) && self.carrier(value).is_none());
        let is_plain = self.algebra.as_const(wrapped).is_some()
            || self.algebra.width(wrapped).bits() > MAX_PROMISED_BITS;
        let Some(block) = block.filter(|_| !is_plain) else {
            return Some(Exact { expr: self.algebra.read(wrapped, sign), flag: None });
        };
        self.depth += 1;
        let found = self
            .follow_promise(value, sign, block)
            .filter(|found| self.algebra.is_small(found.expr));
        self.depth -= 1;
        let found =
            found.unwrap_or_else(|| Exact { expr: self.algebra.read(wrapped, sign), flag: None });
        self.promises.insert((value, sign), found);
        self.note_draft(value);
        Some(found)
    }

    fn follow_promise(&mut self, value: Value, sign: Sign, block: Block) -> Option<Exact> {
        let flags = self.flags(value);
        let is_promised =
            flags.contains(if sign == Sign::Signed { Flags::NSW } else { Flags::NUW });
        match (self.f[value].op, self.f.operands(value)) {
            (Op::Binary(op), &[a, b]) => {
                let is_sum = op == BinaryOp::Or
                    && (flags.contains(Flags::DISJOINT) || self.are_disjoint(a, b, block));
                let divides = Operator::of(op)
                    .filter(|operator| operator.divides() && operator.sign() == sign);
                (is_promised || is_sum || divides.is_some()).then_some(())?;
                let (a, b) = (self.promised(a, sign, block)?, self.promised(b, sign, block)?);
                let expr = match op {
                    BinaryOp::Add | BinaryOp::Or => self.algebra.add(a.expr, b.expr),
                    BinaryOp::Sub => self.algebra.sub(a.expr, b.expr),
                    BinaryOp::Mul => self.algebra.mul(a.expr, b.expr),
                    BinaryOp::Shl => {
                        let by = self
                            .algebra
                            .as_const(b.expr)
                            .filter(|&by| by < MAX_PROMISED_BITS.into())?;
                        self.algebra.scale(a.expr, 1 << by)
                    }
                    _ => self.algebra.binary(divides?, a.expr, b.expr),
                };
                // A flag that the source does not show is the one to name.
                let mut flags =
                    [a.flag, b.flag, is_promised.then_some(value)].into_iter().flatten();
                let hinted = flags.clone().find(|flag| self.hints.flags.contains_key(flag));
                Some(Exact { expr, flag: hinted.or(flags.next()) })
            }
            (Op::Cast(op), &[a]) => {
                let (from, to) = (self.f[a].ty.width()?, self.f[value].ty.width()?);
                let inner_sign = match op {
                    CastOp::SExt if sign == Sign::Signed => sign,
                    CastOp::ZExt
                        if flags.contains(Flags::NNEG) && self.prefers_signed(a, block) =>
                    {
                        Sign::Signed
                    }
                    CastOp::ZExt => Sign::Unsigned,
                    CastOp::Trunc if is_promised => sign,
                    CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Bitcast if from == to => sign,
                    _ => return None,
                };
                self.promised(a, inner_sign, block)
            }
            (Op::Address, &[base, ref pairs @ ..]) if sign == Sign::Unsigned => {
                self.promised_address(value, base, pairs, block)
            }
            _ if let Some((op, [a, b])) =
                self.chosen_between(value, block).filter(|(op, _)| op.sign() == sign) =>
            {
                let (a, b) = (self.promised(a, sign, block)?, self.promised(b, sign, block)?);
                let op = if op.is_max() { Operator::SMax } else { Operator::SMin };
                Some(Exact {
                    expr: self.algebra.binary(op, a.expr, b.expr),
                    flag: a.flag.or(b.flag),
                })
            }
            (Op::Phi(_), _) => {
                let mut flag = None;
                let expr = agreed(&self.arms(value)?, |arm| {
                    let arm = self.promised(arm, sign, block)?;
                    flag = flag.or(arm.flag);
                    Some(arm.expr)
                })?;
                Some(Exact { expr, flag })
            }
            _ => None,
        }
    }

    fn are_disjoint(&mut self, a: Value, b: Value, block: Block) -> bool {
        self.operand(a, block)
            .zip(self.operand(b, block))
            .is_some_and(|(a, b)| self.share_no_bit(a, b))
    }

    fn prefers_signed(&mut self, value: Value, block: Block) -> bool {
        self.promised(value, Sign::Unsigned, block).is_some_and(|unsigned| unsigned.flag.is_none())
    }

    fn promised_address(
        &mut self,
        address: Value,
        base: Value,
        pairs: &[Value],
        block: Block,
    ) -> Option<Exact> {
        let (flags, width) = (self.f[address].flags, self.f[address].ty.width()?);
        let is_signed = flags.intersects(Flags::IN_BOUNDS | Flags::NUSW);
        (is_signed || flags.contains(Flags::NUW)).then_some(())?;
        let mut sum = self.promised(base, Sign::Unsigned, block)?;
        for pair in pairs.chunks_exact(2) {
            self.f[pair[0]].ty.width().filter(|&own| own == width || own < width && is_signed)?;
            let index = self.promised(pair[0], Sign::signed_if(is_signed), block)?;
            let stride = self.promised(pair[1], Sign::Signed, block)?;
            let offset = self.algebra.mul(index.expr, stride.expr);
            sum.expr = self.algebra.add(sum.expr, offset);
        }
        Some(Exact { flag: sum.flag.or(Some(address)), ..sum })
    }

    /// Takes each extension in `e` inwards, as far as what it extends provably does not wrap.
    pub(super) fn unwrapped(&mut self, e: Expr, scope: Scope) -> Expr {
        let found = match *self.algebra.node(e) {
            Node::Const(_)
            | Node::Symbol(_)
            | Node::Steady(..)
            | Node::Trunc(_)
            | Node::Choose(..) => None,
            Node::Extend(sign, inner) => self.extended_inwards(inner, sign, scope),
            ref node => {
                let mut operands = node.operands();
                operands.iter_mut().for_each(|operand| *operand = self.unwrapped(*operand, scope));
                Some(self.algebra.rebuild(e, &operands))
            }
        };
        found.filter(|&found| self.algebra.is_small(found)).unwrap_or(e)
    }

    pub(super) fn integer(&mut self, e: Expr, sign: Sign, scope: Scope) -> Expr {
        let read = self.algebra.read(e, sign);
        self.unwrapped(read, scope)
    }

    fn extended_inwards(&mut self, e: Expr, sign: Sign, scope: Scope) -> Option<Expr> {
        let width =
            Some(self.algebra.width(e)).filter(|width| width.bits() <= MAX_PROMISED_BITS)?;
        match *self.algebra.node(e) {
            Node::Trunc(whole) => {
                let is_exact = self.algebra.width(whole) == EXACT;
                let whole = if is_exact { whole } else { self.integer(whole, sign, scope) };
                self.proves_within(whole, Interval::of_type(width, sign), scope).then_some(whole)
            }
            Node::Binary(op, a, b) if op.is_choice() && op != Operator::UMinSeq => {
                (op.sign() == sign || self.algebra.range(e, Sign::Signed).low >= 0).then_some(())?;
                let (a, b) = (self.integer(a, op.sign(), scope), self.integer(b, op.sign(), scope));
                Some(self.algebra.binary(
                    if op.is_max() { Operator::SMax } else { Operator::SMin },
                    a,
                    b,
                ))
            }
            Node::Sum(..) | Node::Chain(_) | Node::Product(_) => {
                [sign, sign.other()].into_iter().find_map(|leaf_sign| {
                    let ideal = self.without_wrapping(e, leaf_sign, scope)?;
                    self.proves_within(ideal, Interval::of_type(width, sign), scope)
                        .then_some(ideal)
                })
            }
            _ => None,
        }
    }

    /// An integer that wraps to `e`: the same polynomial, with its leaves read with `sign`.
    fn without_wrapping(&mut self, e: Expr, sign: Sign, scope: Scope) -> Option<Expr> {
        let width = self.algebra.width(e);
        let part = |solver: &mut Self, part, sign| match solver.algebra.node(part) {
            Node::Sum(..) | Node::Chain(_) | Node::Product(_) => solver
                .without_wrapping(part, sign, scope)
                .unwrap_or_else(|| solver.algebra.read(part, sign)),
            _ => solver.integer(part, sign, scope),
        };
        match self.algebra.node(e).clone() {
            Node::Sum(constant, terms) => {
                let signed = |number| width.signed(number) as u128;
                let terms: Terms =
                    terms.iter().map(|&(term, by)| (part(self, term, sign), signed(by))).collect();
                Some(self.algebra.sum(EXACT, signed(constant), &terms))
            }
            Node::Product(factors) => {
                let factors: Vec<Expr> =
                    factors.iter().map(|&factor| part(self, factor, sign)).collect();
                factors.into_iter().reduce(|a, b| self.algebra.mul(a, b))
            }
            Node::Chain(chain) if self.algebra.as_polynomial(e).is_some() => {
                let step_sign =
                    if self.algebra.as_const(chain.step).is_some() { Sign::Signed } else { sign };
                let (start, step) =
                    (self.integer(chain.start, sign, scope), part(self, chain.step, step_sign));
                Some(self.algebra.chain(chain.id, start, ChainOp::Add, step))
            }
            _ => None,
        }
    }

    /// Whether `e`, a number of `width` read with `sign`, reads the same with the other sign.
    pub(super) fn proves_same_sign(
        &mut self,
        e: Expr,
        width: Width,
        sign: Sign,
        scope: Scope,
    ) -> bool {
        match sign {
            Sign::Signed => self.proves_at_least(e, 0, scope),
            Sign::Unsigned => self.proves_at_most(e, width.signed_max(), scope),
        }
    }
}
