//! What evolutions add: a phi that gains 3 on each of at most 100 back edges gains at most 300.

use phiscope_ir::{Block, Edge, Value};

use super::{Passed, Phase, Program, Range};
use crate::algebra::{ChainOp, Expr, Node};
use crate::{Interval, Loop, Sign};

/// So many of the latest pis are searched for a symbol's name.
const MAX_PIS: usize = 32;
/// The trips of a loop can hang on those of the loops around it. So many are followed.
const MAX_DEPTH: u32 = 3;
const MAX_EXITS: usize = 4;

/// Evaluates expressions over the ranges that hold at a loop's header.
#[derive(Clone, Copy)]
struct Estimate<'a> {
    program: &'a Program<'a>,
    solved: &'a dyn Fn(Value) -> Option<Range>,
    header: Block,
    depth: u32,
}

impl Program<'_> {
    /// A range that `phi` stays in, going by its evolution and the ranges that are `solved`.
    pub(super) fn limit(
        &self,
        phi: Value,
        solved: &dyn Fn(Value) -> Option<Range>,
    ) -> Option<(Range, Phase, Option<Passed>)> {
        let (recurrence, width) = (self.evolutions.recurrence(phi)?, solved(phi)?.width());
        self.f[phi].ty.width().filter(|_| !self.f[phi].ty.is_pointer())?;
        let (id, algebra) = (recurrence.id, &self.evolutions.algebra);
        let estimate = Estimate { program: self, solved, header: self.loops[id].header, depth: 0 };
        let step = match (recurrence.rule, recurrence.growth) {
            (Some(_), _) => match *algebra.node(self.evolutions.of(phi)?) {
                Node::Chain(chain) if chain.id == id && chain.op == ChainOp::Add => {
                    estimate.of(chain.step)
                }
                _ => {
                    let numbers = estimate.of(self.evolutions.of(phi)?);
                    return Some((Range::wrapping(numbers, width), Phase::Evolution, None));
                }
            },
            (None, growth) => Interval::new(growth?.least?, growth?.most?),
        };
        let (most, exit) = estimate.back_edges(id)?;
        let arriving = self.arrivals(phi)?.iter().zip(self.pis.operands(self.f, phi));
        let mut entering = arriving.filter(|&(edge, _)| self.loops[id].entries.contains(edge));
        let start =
            entering.try_fold(Range::empty(width), |all, (_, &it)| Some(all.union(solved(it)?)))?;
        let after = |trips| {
            let gain = step.times(Interval::new(0, trips));
            let reached =
                start.pieces(Sign::Signed).map(|it| Range::wrapping(it.plus(gain), width));
            reached.reduce(Range::union)
        };
        let passed = self.past(id, exit).filter(|_| most > 0).zip(after(most - 1));
        let passed = passed.map(|(block, range)| Passed { block, range, times: most as u128 });
        Some((after(most)?, Phase::Trips(id, most as u128), passed))
    }

    /// The block that only a trip which has passed the test of `exit` comes to.
    fn past(&self, id: Loop, exit: Edge) -> Option<Block> {
        let f = self.f;
        let ways = f[f[exit].from].succs.iter().copied();
        let mut staying = ways.filter(|&edge| self.loops.contains(id, f[edge].to));
        let edge = staying.next().filter(|_| staying.next().is_none())?;
        (self.dominators.sole_way_in(f, f[edge].to) == Some(edge)).then_some(f[edge].to)
    }

    /// What the names that `value`, which is its own origin, has in `block` allow.
    pub(super) fn range_in(
        &self,
        block: Block,
        value: Value,
        solved: &dyn Fn(Value) -> Option<Range>,
    ) -> Option<Range> {
        let names = self.pis.holding_in(block).take(MAX_PIS);
        let names = names.filter(|(_, name)| self.evolutions.origins.of(name.original) == value);
        names.map(|(name, _)| name).chain([value]).filter_map(solved).reduce(Range::meet)
    }
}

impl Estimate<'_> {
    /// Counts that rest on undefined behaviour still to come are left aside, so that a range holds
    /// at every moment of a run. It comes with the exit that sets it.
    fn back_edges(self, id: Loop) -> Option<(i128, Edge)> {
        let deeper = Estimate { depth: self.depth + 1, ..self };
        let exits =
            self.program.evolutions.trips(id).exits.iter().filter(|_| self.depth < MAX_DEPTH);
        let counts = exits
            .filter_map(|exit| Some((exit.limit()?, exit.edge)))
            .filter(|it| it.0.premises.is_past_fact());
        let algebra = &self.program.evolutions.algebra;
        let read = |e, sign| deeper.of(e).wrapped(algebra.width(e), sign);
        let ends = counts.take(MAX_EXITS).flat_map(|(count, edge)| {
            let wrapped = Some(read(count.wrapped, Sign::Unsigned)).filter(|it| it.low >= 0);
            let both = wrapped.into_iter().chain([read(count.integer, Sign::Signed)]);
            both.map(move |numbers| (numbers.high.max(0), edge))
        });
        ends.min()
    }

    fn of(self, e: Expr) -> Interval {
        let algebra = &self.program.evolutions.algebra;
        algebra.range_given(e, &|part| match *algebra.node(part) {
            Node::Symbol(value) => (self.program.range_in(self.header, value, self.solved))
                .filter(|it| it.width() == algebra.width(part))?
                .hull(Sign::Signed),
            Node::Chain(chain) if chain.op == ChainOp::Add => {
                let trips = Interval::new(0, self.back_edges(chain.id)?.0);
                Some(self.of(chain.start).plus(self.of(chain.step).times(trips)))
            }
            _ => None,
        })
    }
}
