//! Turns instructions into expressions.

use phiscope_ir::{BinaryOp, Block, CastOp, Flags, Intrinsic, Op, Value, Width};

use super::solver::Solver;
use crate::algebra::{Expr, Node, Operator, Terms};
use crate::{Interval, Loop, Sign};

/// Operands are followed this deep; further ones stay symbols.
pub(super) const MAX_DEPTH: u32 = 48;

impl Solver<'_> {
    /// What `value`, which is its own origin, is where it is defined.
    pub(super) fn expr(&mut self, value: Value) -> Option<Expr> {
        if let Some(known) = self.exprs[value].expand() {
            return Some(known);
        }
        let width = self.f[value].ty.width()?;
        let e = match (self.f.int(value), self.f[value].op) {
            (Some(number), _) => self.algebra.constant(number, width),
            (_, Op::Constant) => {
                let &[global, offset] = self.f.operands(value) else { return None };
                let global =
                    self.expr(global).filter(|&global| self.algebra.width(global) == width)?;
                self.algebra.offset(global, self.f[offset].ty.width()?.signed(self.f.int(offset)?))
            }
            (_, Op::Undef | Op::Unread) => return None,
            _ => {
                self.depth += 1;
                let block = self.f[value].block.expand().filter(|&block| self.can_look_into(block));
                let e = block.and_then(|block| self.evaluate(value, block, width));
                self.depth -= 1;
                e.filter(|&e| self.algebra.is_small(e)).unwrap_or_else(|| self.symbol(value, width))
            }
        };
        self.exprs[value] = e.into();
        self.note_draft(value);
        Some(e)
    }

    /// A preview stays out of inner loops, which are not solved yet.
    pub(super) fn can_look_into(&self, block: Block) -> bool {
        self.depth <= MAX_DEPTH
            && (!self.is_ahead(block) || self.loops.innermost(block) == self.previewed)
    }

    /// What `value` is when it is used in `block`.
    pub(super) fn operand(&mut self, value: Value, block: Block) -> Option<Expr> {
        let value = self.origins.of(value);
        let e = self.expr(value)?;
        Some(
            self.carry_out(e, value, block)
                .unwrap_or_else(|| self.symbol(value, self.algebra.width(e))),
        )
    }

    /// Takes `e`, which describes `value`, out of the loops that have ended by `block`.
    pub(super) fn carry_out(&mut self, mut e: Expr, value: Value, block: Block) -> Option<Expr> {
        let (loops, Some(home)) = (self.loops, self.f[value].block.expand()) else {
            return Some(e);
        };
        for id in loops.around(home).take_while(|&id| !loops.contains(id, block)) {
            e = self.settle(e, loops[id].header);
            if !self.algebra.is_invariant(e, id) {
                let (wrapped, integer) = self.count_seen_from(id, block)?;
                self.algebra.unknowns(e, id).is_empty().then_some(())?;
                e = self.algebra.after(e, id, wrapped, integer)?;
            }
        }
        Some(e)
    }

    /// Replaces the phis of the loops around `block` by their solutions.
    pub(super) fn settle(&mut self, e: Expr, block: Block) -> Expr {
        let Solver { algebra, recurrences, loops, exprs, promises, solved_leaves, .. } = self;
        let settled = algebra.rewrite(e, &mut |algebra, part| {
            if algebra.leaves(part) & *solved_leaves == 0 {
                return Some(part);
            }
            let (inner, sign) = match *algebra.node(part) {
                Node::Extend(sign, inner) => (inner, Some(sign)),
                _ => (part, None),
            };
            let phi = algebra.as_symbol(inner)?;
            recurrences
                .get(&phi)
                .filter(|found| found.rule.is_some() && loops.contains(found.id, block))?;
            match sign {
                Some(sign) => {
                    Some(algebra.trunc(promises.get(&(phi, sign))?.expr, algebra.width(part)))
                }
                None => exprs[phi].expand(),
            }
        });
        if self.algebra.is_small(settled) { settled } else { e }
    }

    pub(super) fn symbol(&mut self, value: Value, width: Width) -> Expr {
        let rank =
            self.f[value].block.expand().map_or(0, |block| self.dominators.search().rank(block));
        let (range, zeros) = self.outline(value, width).unwrap_or((Interval::ALL, 0));
        self.algebra.symbol(value, width, rank, range, zeros)
    }

    pub(super) fn own_symbol(&mut self, value: Value) -> Option<Expr> {
        Some(self.symbol(value, self.f[value].ty.width()?))
    }

    /// The loop that `value` is a header phi of.
    pub(super) fn carrier(&self, value: Value) -> Option<Loop> {
        self.loops
            .headed_by(self.f[value].block.expand()?)
            .filter(|_| matches!(self.f[value].op, Op::Phi(_)))
    }

    fn evaluate(&mut self, value: Value, block: Block, width: Width) -> Option<Expr> {
        let flags = self.f[value].flags;
        match (self.f[value].op, self.f.operands(value)) {
            (Op::Binary(op), &[a, b]) => self.arithmetic(op, a, b, flags, block),
            (Op::Cast(op), &[a]) => self.cast(op, a, flags, block, width),
            (Op::Address, &[base, ref pairs @ ..]) => self.address(base, pairs, block, width),
            (Op::Select, &[condition, a, b]) => self.selection(condition, a, b, block),
            (Op::Phi(_), _) => self.join(value, block),
            (Op::Intrinsic(which), operands) => self.intrinsic(which, operands, block),
            (Op::Extract(0), &[pair]) => {
                match (self.f[self.origins.of(pair)].op, self.f.operands(self.origins.of(pair))) {
                    (Op::Intrinsic(Intrinsic::Checked { op, .. }), &[a, b]) => {
                        self.arithmetic(op, a, b, Flags::empty(), block)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        a: Value,
        b: Value,
        flags: Flags,
        block: Block,
    ) -> Option<Expr> {
        let (a, b) = (self.operand(a, block)?, self.operand(b, block)?);
        let operator = match op {
            BinaryOp::Add => return Some(self.algebra.add(a, b)),
            BinaryOp::Sub => return Some(self.algebra.sub(a, b)),
            BinaryOp::Mul => return Some(self.algebra.mul(a, b)),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => return self.bitwise(op, a, b, flags),
            _ => Operator::of(op)?,
        };
        // A division by zero or a shift past the width has no value to describe.
        let is_void = self
            .algebra
            .as_const(b)
            .is_some_and(|b| op.apply(0, b, self.algebra.width(a)).is_none());
        (!is_void).then(|| self.algebra.binary(operator, a, b))
    }

    fn cast(
        &mut self,
        op: CastOp,
        operand: Value,
        flags: Flags,
        block: Block,
        width: Width,
    ) -> Option<Expr> {
        match op {
            CastOp::SExt => self.resized(operand, Sign::Signed, block, width),
            CastOp::ZExt if flags.contains(Flags::NNEG) => {
                let unsigned = self.resized(operand, Sign::Unsigned, block, width)?;
                if self.is_wrapping_chain(unsigned) {
                    self.resized(operand, Sign::Signed, block, width)
                } else {
                    Some(unsigned)
                }
            }
            CastOp::ZExt
            | CastOp::Trunc
            | CastOp::PtrToInt
            | CastOp::IntToPtr
            | CastOp::Bitcast => self.resized(operand, Sign::Unsigned, block, width),
            _ => None,
        }
    }

    /// An extension enters a chain if a flag or a proof shows that the chain does not wrap.
    fn resized(&mut self, value: Value, sign: Sign, block: Block, width: Width) -> Option<Expr> {
        let e = self.operand(value, block)?;
        if self.algebra.width(e) < width && self.algebra.evolves(e) {
            let exact = self.exact(value, sign, block)?;
            if !self.is_wrapping_chain(exact.expr) {
                let narrowed = self.algebra.trunc(exact.expr, width);
                if !self.algebra.has_exact_part(narrowed) {
                    return Some(narrowed);
                }
            }
        }
        Some(self.algebra.resize(e, sign, width))
    }

    fn address(
        &mut self,
        base: Value,
        pairs: &[Value],
        block: Block,
        width: Width,
    ) -> Option<Expr> {
        let mut terms = Terms::from_elem((self.operand(base, block)?, 1), 1);
        for pair in pairs.chunks_exact(2) {
            let index = self.resized(pair[0], Sign::Signed, block, width)?;
            terms.push(match self.f.int(pair[1]) {
                Some(stride) => (index, stride),
                None => {
                    let stride = self.resized(pair[1], Sign::Signed, block, width)?;
                    (self.algebra.mul(index, stride), 1)
                }
            });
        }
        Some(self.algebra.sum(width, 0, &terms))
    }

    fn intrinsic(&mut self, which: Intrinsic, operands: &[Value], block: Block) -> Option<Expr> {
        let a = self.operand(*operands.first()?, block)?;
        let b = operands.get(1).and_then(|&b| self.operand(b, block));
        let algebra = &mut self.algebra;
        Some(match which {
            Intrinsic::SMax => algebra.binary(Operator::SMax, a, b?),
            Intrinsic::SMin => algebra.binary(Operator::SMin, a, b?),
            Intrinsic::UMax => algebra.binary(Operator::UMax, a, b?),
            Intrinsic::UMin => algebra.binary(Operator::UMin, a, b?),
            Intrinsic::Abs => algebra.abs(a),
            Intrinsic::Ctlz => algebra.ctlz(a),
            Intrinsic::Expect => a,
            Intrinsic::USubSat => {
                let taken = algebra.binary(Operator::UMin, a, b?);
                algebra.sub(a, taken)
            }
            Intrinsic::UAddSat => {
                let room = algebra.complement(a);
                let added = algebra.binary(Operator::UMin, room, b?);
                algebra.add(a, added)
            }
            _ => return None,
        })
    }
}
