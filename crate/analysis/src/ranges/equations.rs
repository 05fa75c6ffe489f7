//! The equation of each node: what it depends on, and how.

use phiscope_ir::{
    BinaryOp, CastOp, Edge, EdgeKind, Flags, Intrinsic, Op, Predicate, Type, Value, Width,
};

use super::{Node, Program, Range, Ranges};
use crate::Sign;
use crate::pis::{Constraint, Site, inner};

impl<'a> Program<'a> {
    /// The range of one of the function's values that hangs on no other's.
    pub(super) fn given(&self, value: Value, width: Width) -> Option<Range> {
        use CastOp::{Bitcast, IntToPtr, PtrToInt, SExt, Trunc, ZExt};
        let data = &self.f[value];
        match data.op {
            Op::Int(number) => Some(Range::constant(number as u128, width)),
            Op::Slot { .. } if matches!(data.ty, Type::Pointer { space: 0, .. }) => {
                Some(Range::full(width).without(0))
            }
            Op::Set(_) | Op::Phi(_) | Op::Copy | Op::Select => None,
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Intrinsic(_)
            | Op::Cast(Trunc | ZExt | SExt | PtrToInt | IntToPtr | Bitcast) => None,
            Op::Extract(_) if self.checked(value).is_some() => None,
            _ => Some(Range::full(width)),
        }
    }

    fn operands(&self, user: Value) -> &'a [Value] {
        self.pis.operands(self.f, user)
    }

    /// The checked operation that `extract` takes a part of.
    fn checked(&self, extract: Value) -> Option<(BinaryOp, Sign, &'a [Value])> {
        let pair = self.evolutions.origins.of(*self.f.operands(extract).first()?);
        let Op::Intrinsic(Intrinsic::Checked { op, signed }) = self.f[pair].op else { return None };
        Some((op, Sign::signed_if(signed), self.operands(pair)))
    }

    /// The comparison that `select` chooses by.
    fn choice(&self, select: Value) -> Option<(Predicate, [Value; 2])> {
        let condition = self.evolutions.origins.of(*self.f.operands(select).first()?);
        let Op::Compare(predicate) = self.f[condition].op else { return None };
        Some((predicate, self.operands(condition).try_into().ok()?))
    }

    /// The edges on which a phi gets its operands.
    pub(super) fn arrivals(&self, value: Value) -> Option<&'a [Edge]> {
        let block = match self.pis.get(value).map(|name| name.site) {
            Some(Site::Join(block)) => block,
            None if matches!(self.f[value].op, Op::Phi(_)) => self.f[value].block.expand()?,
            _ => return None,
        };
        Some(&self.f[block].preds)
    }

    /// Visits the nodes that the range of `node` is computed from.
    #[inline]
    pub fn inputs(&self, node: Node, mut visit: impl FnMut(Node)) {
        let f = self.f;
        match node {
            Node::Block(block) => (f[block].preds.iter())
                .filter(|&&edge| !self.dominators.is_back_edge(f, edge))
                .for_each(|&edge| visit(Node::Edge(edge))),
            Node::Edge(edge) => {
                visit(Node::Block(f[edge].from));
                if let Some(tested) = self.tested(edge) {
                    visit(Node::Value(tested));
                    self.pis.on(edge).for_each(|pi| visit(Node::Value(pi)));
                }
            }
            Node::Value(value) => {
                let mut each = |values: &[Value]| {
                    // A phi that hands itself on adds nothing.
                    values.iter().filter(|&&it| it != value).for_each(|&it| visit(Node::Value(it)))
                };
                each(self.operands(value));
                match f.values.get(value).map(|data| data.op) {
                    Some(Op::Select) => self.choice(value).into_iter().for_each(|it| each(&it.1)),
                    Some(Op::Extract(_)) => {
                        self.checked(value).into_iter().for_each(|it| each(it.2))
                    }
                    _ => (self.arrivals(value).into_iter().flatten())
                        .for_each(|&edge| visit(Node::Edge(edge))),
                }
            }
        }
    }

    /// What the branch or switch that `edge` leaves decides by.
    pub fn tested(&self, edge: Edge) -> Option<Value> {
        let last = self.f.terminator(self.f[edge].from)?;
        matches!(self.f[last].op, Op::Branch | Op::Switch).then(|| self.operands(last)[0])
    }

    /// The range of `node`, if its inputs have `ranges`.
    pub(super) fn evaluate(&self, node: Node, width: Width, ranges: &Ranges) -> Range {
        let f = self.f;
        let runs = match node {
            Node::Value(value) => return self.value(value, width, ranges),
            Node::Block(block) => {
                let is_way_in =
                    |&edge: &Edge| ranges.can_take(edge) && !self.dominators.is_back_edge(f, edge);
                f[block].preds.is_empty() || f[block].preds.iter().any(is_way_in)
            }
            Node::Edge(edge) => ranges.can_run(f[edge].from) && self.is_chosen(edge, ranges),
        };
        Range::boolean(runs, runs)
    }

    fn is_chosen(&self, edge: Edge, ranges: &Ranges) -> bool {
        let f = self.f;
        let Some(tested) = self.tested(edge).and_then(|it| ranges.of(it)) else { return true };
        let case = |edge: Edge| match f[edge].kind {
            EdgeKind::Case(case) => f.int(case),
            _ => None,
        };
        let passes = match f[edge].kind {
            EdgeKind::True => !tested.without(0).is_empty(),
            EdgeKind::False => tested.contains(0),
            EdgeKind::Default if tested.count() < f[f[edge].from].succs.len() as u128 => {
                let cases = f[f[edge].from].succs.iter().filter_map(|&edge| case(edge));
                let mut cases: Vec<u128> = cases.filter(|&case| tested.contains(case)).collect();
                cases.sort_unstable();
                cases.dedup();
                (cases.len() as u128) < tested.count()
            }
            _ => case(edge).is_none_or(|case| tested.contains(case)),
        };
        passes && self.pis.on(edge).all(|pi| ranges.is_possible(Node::Value(pi)))
    }

    fn value(&self, value: Value, width: Width, ranges: &Ranges) -> Range {
        let operands = self.operands(value);
        if let Some(edges) = self.arrivals(value) {
            let arriving = edges.iter().zip(operands).filter(|&(&edge, _)| ranges.can_take(edge));
            let others = arriving.filter(|&(_, &operand)| operand != value);
            return others
                .fold(Range::empty(width), |all, (_, &it)| all.union(ranges.at(it, width)));
        }
        let result = match self.pis.get(value) {
            Some(name) => name.constraint.and_then(|constraint| {
                let (source, bound) = (ranges.at(operands[0], width), ranges.of(operands[1])?);
                Some(self.constrained(name.original, source, constraint, bound).unwrap_or(source))
            }),
            None => self.operation(value, width, ranges),
        };
        result.filter(|range| range.width() == width).unwrap_or_else(|| Range::full(width))
    }

    fn operation(&self, value: Value, width: Width, ranges: &Ranges) -> Option<Range> {
        let (flags, at) = (self.f[value].flags, |operand| ranges.at(operand, width));
        let alike = |a, b| ranges.of(a).map(|a| (a, ranges.at(b, a.width())));
        Some(match (self.f[value].op, self.operands(value)) {
            (Op::Copy | Op::Set(_) | Op::Intrinsic(Intrinsic::Expect), &[a, ..]) => at(a),
            (Op::Binary(op), &[a, b]) => at(a).binary(op, at(b), flags),
            (Op::Compare(predicate), &[a, b]) => {
                alike(a, b).map(|(a, b)| a.compare(predicate, b))?
            }
            (Op::Cast(op), &[a]) => ranges.of(a)?.cast(op, width, flags),
            (Op::Intrinsic(which), &[a]) => at(a).intrinsic(which, Range::full(width)),
            (
                Op::Intrinsic(which @ (Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz)),
                &[a, b],
            ) => at(a).intrinsic(which, ranges.of(b)?),
            (Op::Intrinsic(which), &[a, b]) => at(a).intrinsic(which, at(b)),
            (Op::Select, &[condition, yes, no]) => {
                let arm = |arm, truth: bool| match ranges
                    .at(condition, Width::BOOL)
                    .contains(truth.into())
                {
                    true => self.chosen_arm(value, arm, truth, at(arm), ranges),
                    false => Range::empty(width),
                };
                arm(yes, true).union(arm(no, false))
            }
            (Op::Extract(part), _) => {
                let (op, sign, &[a, b]) = self.checked(value)? else { return None };
                let (a, b) = alike(a, b)?;
                if part == 0 { a.binary(op, b, Flags::empty()) } else { a.overflows(op, b, sign) }
            }
            _ => return None,
        })
    }

    /// In `x < 9 ? x : 9`, the `x` that is chosen is below 9.
    fn chosen_arm(
        &self,
        select: Value,
        arm: Value,
        truth: bool,
        range: Range,
        ranges: &Ranges,
    ) -> Range {
        let Some((predicate, [a, b])) = self.choice(select) else { return range };
        let predicate = if truth { predicate } else { predicate.negated() };
        let is_arm = |side| {
            self.pis.original(side) == self.pis.original(arm)
                && self.f[self.pis.original(arm)].op != Op::Undef
        };
        match (is_arm(a), is_arm(b)) {
            (true, _) => range.satisfying(predicate, ranges.at(b, range.width())),
            (_, true) => range.satisfying(predicate.swapped(), ranges.at(a, range.width())),
            _ => range,
        }
    }

    /// What is left of `range`, which is that of `layer`. It works out to the compared value, applies
    /// the test there, and undoes each operation on the way back.
    fn constrained(
        &self,
        layer: Value,
        range: Range,
        constraint: Constraint,
        bound: Range,
    ) -> Option<Range> {
        let (f, width) = (self.f, range.width());
        if layer == constraint.compared {
            return (bound.width() == width).then(|| range.satisfying(constraint.predicate, bound));
        }
        let mut layers = std::iter::successors(Some(constraint.compared), |&it| inner(f, it));
        let outer = layers.find(|&outer| inner(f, outer) == Some(layer))?;
        let (flags, rest) =
            (f[outer].flags, |range| self.constrained(outer, range, constraint, bound));
        let allowed = match f[outer].op {
            Op::Binary(op) => {
                let offset = f.operands(outer).iter().rev().find_map(|&it| f.int(it))?;
                let offset = Range::constant(offset, width);
                let inverse = if op == BinaryOp::Add { BinaryOp::Sub } else { BinaryOp::Add };
                rest(range.binary(op, offset, flags))?.binary(inverse, offset, flags)
            }
            Op::Cast(op) => rest(range.cast(op, Range::width_of(f[outer].ty)?, flags))?.cast(
                CastOp::Trunc,
                width,
                Flags::empty(),
            ),
            _ => rest(range)?,
        };
        Some(range.meet(allowed))
    }
}
