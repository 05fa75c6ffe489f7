//! What evolutions add: a phi that gains 3 on each of at most 100 back edges gains at most 300.

use phiscope_ir::{Block, Value};

use super::{Phase, Program, Range};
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
    ) -> Option<(Range, Phase)> {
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
                    return Some((Range::wrapping(numbers, width), Phase::Evolution));
                }
            },
            (None, growth) => Interval::new(growth?.least?, growth?.most?),
        };
        let most = estimate.back_edges(id)?;
        let arriving = self.arrivals(phi)?.iter().zip(self.pis.operands(self.f, phi));
        let mut entering = arriving.filter(|&(edge, _)| self.loops[id].entries.contains(edge));
        let start =
            entering.try_fold(Range::empty(width), |all, (_, &it)| Some(all.union(solved(it)?)))?;
        let gain = step.times(Interval::new(0, most));
        let reached = start.pieces(Sign::Signed).map(|it| Range::wrapping(it.plus(gain), width));
        Some((reached.reduce(Range::union)?, Phase::Trips(id, most as u128)))
    }
}

impl Estimate<'_> {
    /// Counts that rest on undefined behaviour still to come are left aside, so that a range holds
    /// at every moment of a run.
    fn back_edges(self, id: Loop) -> Option<i128> {
        let deeper = Estimate { depth: self.depth + 1, ..self };
        let exits =
            self.program.evolutions.trips(id).exits.iter().filter(|_| self.depth < MAX_DEPTH);
        let counts = exits.filter_map(|exit| exit.limit()).filter(|it| it.premises.is_past_fact());
        let algebra = &self.program.evolutions.algebra;
        let read = |e, sign| deeper.of(e).wrapped(algebra.width(e), sign);
        let ends = counts.take(MAX_EXITS).flat_map(|count| {
            let wrapped = Some(read(count.wrapped, Sign::Unsigned)).filter(|it| it.low >= 0);
            wrapped.into_iter().chain([read(count.integer, Sign::Signed)])
        });
        ends.map(|numbers| numbers.high.max(0)).min()
    }

    fn of(self, e: Expr) -> Interval {
        let algebra = &self.program.evolutions.algebra;
        algebra.range_given(e, &|part| match *algebra.node(part) {
            Node::Symbol(value) => self
                .symbol(value)
                .filter(|it| it.width() == algebra.width(part))?
                .hull(Sign::Signed),
            Node::Chain(chain) if chain.op == ChainOp::Add => {
                let trips = Interval::new(0, self.back_edges(chain.id)?);
                Some(self.of(chain.start).plus(self.of(chain.step).times(trips)))
            }
            _ => None,
        })
    }

    fn symbol(self, value: Value) -> Option<Range> {
        let Program { pis, evolutions, .. } = self.program;
        let names = pis.holding_in(self.header).take(MAX_PIS);
        let names = names.filter(|(_, name)| evolutions.origins.of(name.original) == value);
        names.map(|(name, _)| name).chain([value]).filter_map(self.solved).reduce(Range::meet)
    }
}
