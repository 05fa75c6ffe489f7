//! What it means that a branch went one way: the tests that then hold.

use phiscope_ir::{
    BinaryOp, Block, CastOp, Edge, EdgeKind, Function, Intrinsic, Op, Predicate, Type, Value,
};
use smallvec::SmallVec;

use crate::{Dominators, Origins};

/// A condition is taken apart into this many pieces at most.
const MAX_PIECES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub claim: Claim,
    /// The comparison, switch or boolean that it comes from.
    pub source: Value,
    /// Where it is decided.
    pub block: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Compare(Predicate, Value, Value),
    /// The source is a boolean that cannot be taken apart, and has this value.
    Is(bool),
    /// This call of a checked operation does not overflow.
    Fits(Value),
}

impl Test {
    pub fn negated(self) -> Option<Test> {
        let claim = match self.claim {
            Claim::Compare(predicate, a, b) => Claim::Compare(predicate.negated(), a, b),
            Claim::Is(wanted) => Claim::Is(!wanted),
            Claim::Fits(_) => return None,
        };
        Some(Test { claim, ..self })
    }

    /// The values that decide it.
    pub fn operands(self, f: &Function) -> SmallVec<[Value; 2]> {
        match self.claim {
            Claim::Compare(_, a, b) => [a, b].into(),
            Claim::Fits(call) => f.operands(call).into(),
            Claim::Is(_) => SmallVec::from_elem(self.source, 1),
        }
    }
}

pub type Tests = SmallVec<[Test; 2]>;

#[derive(Clone, Copy)]
pub struct Guards<'a> {
    pub f: &'a Function,
    pub dominators: &'a Dominators,
    pub origins: &'a Origins,
}

impl Guards<'_> {
    /// Tests that all hold exactly when `edge` is taken, in the order in which they are decided.
    /// It is `None` where the choice of the edge has no such form.
    pub fn of_edge(&self, edge: Edge) -> Option<Tests> {
        let (f, block) = (self.f, self.f[edge].from);
        let branch = f.terminator(block)?;
        match (f[branch].op, f[edge].kind) {
            (Op::Jump, _) => Some(Tests::new()),
            (Op::Branch, kind) => {
                Some(self.of_condition(f.operands(branch)[0], kind == EdgeKind::True, block))
            }
            (Op::Switch, EdgeKind::Case(case)) => {
                Some(Tests::from_elem(self.of_case(block, Predicate::Eq, case), 1))
            }
            (Op::Switch, _) if f[block].succs.len() <= MAX_PIECES => {
                Some(self.avoiding_cases(&f[block].succs))
            }
            _ => None,
        }
    }

    /// The tests that hold when a switch takes none of the cases among `edges`.
    pub fn avoiding_cases(&self, edges: &[Edge]) -> Tests {
        let test = |&edge: &Edge| match self.f[edge].kind {
            EdgeKind::Case(case) => Some(self.of_case(self.f[edge].from, Predicate::Ne, case)),
            _ => None,
        };
        edges.iter().filter_map(test).collect()
    }

    fn of_case(&self, block: Block, predicate: Predicate, case: Value) -> Test {
        let source = self.f.terminator(block).expect("a switch ends the block");
        Test { claim: Claim::Compare(predicate, self.f.operands(source)[0], case), source, block }
    }

    /// What the `assume`s of `block` promise to the blocks after it.
    pub fn assumed_in(&self, block: Block) -> impl Iterator<Item = Test> {
        let assumes = (self.f[block].instructions.iter())
            .filter(|&&value| self.f[value].op == Op::Intrinsic(Intrinsic::Assume));
        assumes.flat_map(move |&assume| self.of_condition(self.f.operands(assume)[0], true, block))
    }

    /// Tests that all hold exactly when `condition` is `wanted`.
    pub fn of_condition(&self, condition: Value, wanted: bool, block: Block) -> Tests {
        let mut tests = Tests::new();
        let mut pending = Pieces::from_elem((condition, wanted, block), 1);
        let mut budget = MAX_PIECES;
        while let Some((condition, wanted, block)) = pending.pop() {
            let source = self.origins.of(condition);
            budget = budget.saturating_sub(1);
            match self.pieces(source, wanted, block).filter(|_| budget > 0) {
                Some(pieces) => pending.extend(pieces.into_iter().rev()),
                None => tests.push(Test { claim: self.claim(source, wanted), source, block }),
            }
        }
        tests
    }

    fn claim(&self, source: Value, wanted: bool) -> Claim {
        let is_checked =
            |pair: Value| matches!(self.f[pair].op, Op::Intrinsic(Intrinsic::Checked { .. }));
        match (self.f[source].op, self.f.operands(source)) {
            (Op::Compare(predicate), &[a, b]) => {
                Claim::Compare(if wanted { predicate } else { predicate.negated() }, a, b)
            }
            (Op::Extract(1), &[pair]) if !wanted && is_checked(self.origins.of(pair)) => {
                Claim::Fits(self.origins.of(pair))
            }
            _ => Claim::Is(wanted),
        }
    }

    /// The booleans whose values, together, give `source` the `wanted` one.
    fn pieces(&self, source: Value, wanted: bool, block: Block) -> Option<Pieces> {
        let all = |pieces: &[(Value, bool)]| {
            pieces.iter().map(|&(piece, wanted)| (piece, wanted, block)).collect()
        };
        let is = |value, truth: bool| self.f.int(self.origins.of(value)) == Some(truth.into());
        Some(match (self.f[source].op, self.f.operands(source)) {
            (Op::Binary(BinaryOp::And), &[a, b] | &[b, a]) if is(b, true) => all(&[(a, wanted)]),
            (Op::Binary(BinaryOp::Or), &[a, b] | &[b, a]) if is(b, false) => all(&[(a, wanted)]),
            (Op::Select, &[c, a, _]) if is(c, true) => all(&[(a, wanted)]),
            (Op::Select, &[c, _, b]) if is(c, false) => all(&[(b, wanted)]),
            (Op::Select, &[c, a, b]) if is(a, true) && is(b, false) => all(&[(c, wanted)]),
            (Op::Binary(BinaryOp::And), &[a, b]) if wanted => all(&[(a, true), (b, true)]),
            (Op::Binary(BinaryOp::Or), &[a, b]) if !wanted => all(&[(a, false), (b, false)]),
            (Op::Binary(BinaryOp::Xor), &[a, b] | &[b, a]) if is(b, true) => all(&[(a, !wanted)]),
            (Op::Select, &[c, a, b]) if is(b, !wanted) => all(&[(c, true), (a, wanted)]),
            (Op::Select, &[c, a, b]) if is(a, !wanted) => all(&[(c, false), (b, wanted)]),
            (Op::Intrinsic(Intrinsic::Expect), &[a, ..]) => all(&[(a, wanted)]),
            (Op::Cast(CastOp::Trunc), &[a]) => all(&[(self.widened_boolean(a)?, wanted)]),
            (Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)), &[a, b]) if is(b, false) => {
                let wanted = wanted == (predicate == Predicate::Ne);
                self.widened_booleans(a, wanted)?
                    .into_iter()
                    .map(|it| (it, wanted, block))
                    .collect()
            }
            (Op::Phi(_), _) => self.short_circuit(source, wanted)?,
            _ => return None,
        })
    }

    /// The booleans that all have the `wanted` value exactly when the integer `value` has it. C's
    /// `a & b` joins them once they are extended.
    fn widened_booleans(&self, value: Value, wanted: bool) -> Option<SmallVec<[Value; 2]>> {
        let joint = Op::Binary(if wanted { BinaryOp::And } else { BinaryOp::Or });
        let (mut found, mut pending) =
            (SmallVec::new(), SmallVec::<[Value; 2]>::from_elem(value, 1));
        for _ in 0..MAX_PIECES {
            let Some(part) = pending.pop().map(|it| self.origins.of(it)) else {
                return Some(found);
            };
            match self.widened_boolean(part) {
                Some(boolean) => found.push(boolean),
                None if self.f[part].op == joint => {
                    pending.extend(self.f.operands(part).iter().rev().copied())
                }
                None => return None,
            }
        }
        None
    }

    /// The boolean that `value` is, perhaps extended and hinted at.
    fn widened_boolean(&self, value: Value) -> Option<Value> {
        let inner = |&value: &Value| match self.f[value].op {
            Op::Cast(CastOp::ZExt | CastOp::SExt) | Op::Intrinsic(Intrinsic::Expect) => {
                Some(self.origins.of(self.f.operands(value)[0]))
            }
            _ => None,
        };
        let mut layers =
            std::iter::successors(Some(self.origins.of(value)), inner).take(MAX_PIECES);
        layers.find(|&layer| self.f[layer].ty == Type::BOOL)
    }

    /// Takes apart the phi that `a && b` becomes without optimisation.
    ///
    /// ```text
    /// if a --true--> compute b
    ///   | false          |
    ///   +-----> phi(false, b)
    /// ```
    fn short_circuit(&self, phi: Value, wanted: bool) -> Option<Pieces> {
        let f = self.f;
        let top = self.dominators.idom(f[phi].block.expand()?)?;
        let mut open = f
            .incoming(phi)
            .filter(|&(_, value)| f.int(self.origins.of(value)) != Some((!wanted).into()));
        let (mut edge, last) = open.next().filter(|_| open.next().is_none())?;
        if f.incoming(phi).any(|(edge, _)| self.dominators.search().is_retreating(f, edge)) {
            return None;
        }
        let mut pieces = Pieces::from_elem((last, wanted, f[edge].from), 1);
        for _ in 0..MAX_PIECES {
            let block = Some(f[edge].from).filter(|&block| self.dominators.is_reachable(block))?;
            let branch = f.terminator(block)?;
            match f[branch].op {
                Op::Branch => {
                    pieces.insert(0, (f.operands(branch)[0], f[edge].kind == EdgeKind::True, block))
                }
                Op::Jump => {}
                _ => return None,
            }
            match f[block].preds[..] {
                _ if block == top => return Some(pieces),
                [only] => edge = only,
                _ => return None,
            }
        }
        None
    }
}

/// Booleans, each with the value that it must have and the block that decides on it.
type Pieces = SmallVec<[(Value, bool, Block); 2]>;
