//! Selects, and the phis where branches join.

use phiscope_ir::{Block, Edge, Op, Predicate, Value};
use smallvec::SmallVec;

use super::solver::Solver;
use crate::Sign;
use crate::algebra::{Expr, Node, Operator};
use crate::guards::Claim;

/// The answer that `of` gives for every one of `values`.
pub(super) fn agreed<T: PartialEq>(
    values: &[Value],
    mut of: impl FnMut(Value) -> Option<T>,
) -> Option<T> {
    let (&first, rest) = values.split_first()?;
    of(first).filter(|answer| rest.iter().all(|&value| of(value).as_ref() == Some(answer)))
}

impl Solver<'_> {
    /// What can reach a phi, unless it closes a cycle.
    pub(super) fn arms(&self, phi: Value) -> Option<SmallVec<[Value; 4]>> {
        let reachable = self
            .f
            .incoming(phi)
            .filter(|&(edge, _)| self.dominators.is_reachable(self.f[edge].from));
        reachable
            .map(|(edge, value)| {
                (!self.dominators.search().is_retreating(self.f, edge)).then_some(value)
            })
            .collect()
    }

    pub(super) fn join(&mut self, phi: Value, block: Block) -> Option<Expr> {
        let arms = self.arms(phi)?;
        // Evaluated in any case, as the phi's range is the hull of theirs.
        for &arm in &arms {
            self.operand(arm, block);
        }
        agreed(&arms, |arm| self.operand(arm, block)).or_else(|| {
            let (condition, if_true, if_false) = self.as_select(phi, block)?;
            self.selection(condition, if_true, if_false, block)
        })
    }

    /// ```text
    ///      if condition
    ///    true /    \ false
    ///       ...    ...
    ///         \    /
    ///        phi(a, b)
    /// ```
    pub(super) fn as_select(&self, phi: Value, block: Block) -> Option<(Value, Value, Value)> {
        let (f, top) = (self.f, self.dominators.idom(block)?);
        // In a header, it is a choice between the ways into the loop.
        let mut ways = f.incoming(phi).filter(|&(edge, _)| !self.dominators.is_back_edge(f, edge));
        let branch = f.terminator(top).filter(|&branch| f[branch].op == Op::Branch)?;
        let (Some((first, a)), Some((second, b)), None, &[yes, no]) =
            (ways.next(), ways.next(), ways.next(), &f[top].succs[..])
        else {
            return None;
        };
        let leads_to = |side: Edge, arrival: Edge| {
            let target = f[side].to;
            side == arrival
                || target != block
                    && self.dominators.sole_way_in(f, target) == Some(side)
                    && self.dominators.dominates(target, f[arrival].from)
        };
        let condition = f.operands(branch)[0];
        if leads_to(yes, first) && leads_to(no, second) {
            Some((condition, a, b))
        } else {
            (leads_to(yes, second) && leads_to(no, first)).then_some((condition, b, a))
        }
    }

    pub(super) fn selection(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
        block: Block,
    ) -> Option<Expr> {
        let (x, y) = (self.operand(if_true, block)?, self.operand(if_false, block)?);
        match self.f.int(self.origins.of(condition)) {
            Some(truth) => return Some(if truth == 0 { y } else { x }),
            None if x == y => return Some(x),
            None => {}
        }
        let [test] = self.guards.of_condition(condition, true, block)[..] else { return None };
        let Claim::Compare(predicate, a, b) = test.claim else { return None };
        let (sign, width) = (Sign::signed_if(predicate.is_signed()), self.algebra.width(x));
        let (a, b) = (self.operand(a, block)?, self.operand(b, block)?);
        if self.algebra.width(a) > width {
            return None;
        }
        let (a, b) = (self.algebra.resize(a, sign, width), self.algebra.resize(b, sign, width));
        match predicate {
            Predicate::Eq => self.unless_equal(a, b, x, y),
            Predicate::Ne => self.unless_equal(a, b, y, x),
            Predicate::Sgt | Predicate::Ugt => self.extremum(sign, a, b, x, y),
            Predicate::Slt | Predicate::Ult => self.extremum(sign, b, a, x, y),
            Predicate::Sge | Predicate::Uge => self.extremum(sign, b, a, y, x),
            Predicate::Sle | Predicate::Ule => self.extremum(sign, a, b, y, x),
        }
    }

    /// The two values that `value` is the minimum or maximum of. Neither is poison unless it is.
    pub(super) fn chosen_between(
        &mut self,
        value: Value,
        block: Block,
    ) -> Option<(Operator, [Value; 2])> {
        let e = self.expr(value)?;
        self.carrier(value).is_none().then_some(())?;
        self.choice_in(e, value, block)
    }

    /// The same, where `e` is what `value` yields, or what it starts as in a header.
    pub(super) fn choice_in(
        &mut self,
        e: Expr,
        value: Value,
        block: Block,
    ) -> Option<(Operator, [Value; 2])> {
        let Node::Binary(op, x, y) = *self.algebra.node(e) else { return None };
        let compared = match (self.f[value].op, self.f.operands(value)) {
            (Op::Intrinsic(_), operands) => operands,
            (Op::Select, &[condition, ..]) => self.f.operands(self.origins.of(condition)),
            (Op::Phi(_), _) => self.f.operands(self.origins.of(self.as_select(value, block)?.0)),
            _ => return None,
        };
        let &[a, b] = compared else { return None };
        let sides = [self.operand(a, block)?, self.operand(b, block)?];
        (op.is_choice() && (sides == [x, y] || sides == [y, x])).then_some((op, [a, b]))
    }

    /// `a > b ? x : y`, as a minimum or maximum plus what both arms add.
    fn extremum(&mut self, sign: Sign, a: Expr, b: Expr, x: Expr, y: Expr) -> Option<Expr> {
        let algebra = &mut self.algebra;
        let all = crate::Interval::of_type(algebra.width(a), sign);
        let mut pairs = SmallVec::<[(Expr, Expr); 2]>::from_elem((a, b), 1);
        // An optimiser writes `a >= 5` as `a > 4`.
        if algebra.as_const(b).is_some() && algebra.range(b, sign).high < all.high {
            pairs.push((a, algebra.offset(b, 1)));
        } else if algebra.as_const(a).is_some() && algebra.range(a, sign).low > all.low {
            pairs.push((algebra.offset(a, -1), b));
        }
        let mut readings = pairs
            .into_iter()
            .flat_map(|(a, b)| [(Operator::max(sign), a, b), (Operator::min(sign), b, a)]);
        readings.find_map(|(op, first, second)| {
            let added = algebra.sub(x, first);
            (added == algebra.sub(y, second)).then(|| {
                let chosen = algebra.binary(op, first, second);
                algebra.add(chosen, added)
            })
        })
    }

    /// `a == b ? x : y`, where `y` is right in both cases, or is `x` raised from 0 to 1.
    fn unless_equal(&mut self, a: Expr, b: Expr, x: Expr, y: Expr) -> Option<Expr> {
        let algebra = &mut self.algebra;
        let (distance, difference) = (algebra.sub(a, b), algebra.sub(y, x));
        if difference == distance {
            return Some(y);
        }
        (difference == algebra.offset(distance, -1)).then(|| {
            let raised = algebra.binary_with(Operator::UMax, distance, 1);
            algebra.sum(algebra.width(x), u128::MAX, &[(raised, 1), (x, 1)])
        })
    }
}
