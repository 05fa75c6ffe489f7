//! Picks the ranges that could settle what the evolutions left open.

use phiscope_ir::{BinaryOp, Flags, Language, Op, Predicate, Value};

use super::{Program, Range, Ranges};
use crate::evolution::hints::ExitHint;
use crate::evolution::{Cause, Exit, Ground, Hints, Outcome};
use crate::guards::{Claim, Test};
use crate::{Loop, Sign};

/// The search for what a test hangs on looks at so many values.
const MAX_FEEDERS: usize = 32;

impl Ranges {
    pub fn hints(&self, program: Program) -> Hints {
        let mut hints = Hints::default();
        for id in program.loops.ids().filter(|&id| self.can_run(program.loops[id].header)) {
            for (place, exit) in program.evolutions.trips(id).exits.iter().enumerate() {
                let is_undefined = exit.obstacle().is_some_and(|it| it.cause == Cause::Overflows);
                let Some(test) = exit.test.filter(|_| !exit.is_settled() && !is_undefined) else {
                    continue;
                };
                let hint = self.passing(program, test).map(ExitHint::Passes).or_else(|| {
                    lacks_a_proof(program, exit).then_some(())?;
                    let inputs = self.feeding(program, id, test, &mut hints);
                    (!inputs.is_empty()).then_some(ExitHint::Inputs(inputs))
                });
                hints.exits.extend(hint.map(|hint| ((id, place), hint)));
            }
        }
        hints
    }

    /// The ranges of the sides of a test that always holds, and the promises that they rest on.
    fn passing(&self, program: Program, test: Test) -> Option<Vec<Ground>> {
        let Program { f, pis, .. } = program;
        let (Claim::Compare(predicate, ..), Op::Compare(_)) = (test.claim, f[test.source].op)
        else {
            return None;
        };
        let &[a, b] = pis.operands(f, test.source) else { return None };
        let (x, y) = self.of(a).map(|x| (x, self.at(b, x.width())))?;
        let sides = [(pis.original(a), x), (pis.original(b), y)].into_iter();
        (x.compare(predicate, y).as_constant() == Some(1)).then_some(())?;
        let sides = sides.filter(|side| f.int(side.0).is_none());
        let mut grounds = Vec::from_iter(sides.map(|(side, range)| Ground::Within(side, range)));
        let mut feeders = vec![a, b];
        for place in 0..MAX_FEEDERS {
            let Some(&value) = feeders.get(place) else { break };
            if self.of(value).is_none_or(Range::is_full) {
                continue;
            }
            grounds.extend(self.trusts(program, value).then_some(Ground::NoWrap(value)));
            for operand in pis.operands(f, value).iter().take(MAX_FEEDERS) {
                feeders.extend((!feeders.contains(operand)).then_some(*operand));
            }
        }
        Some(grounds)
    }

    /// Goes back from `test`. It gives flags to the loop's operations, and returns the values from
    /// before the loop whose ranges say more than their evolutions.
    fn feeding(
        &self,
        program: Program,
        id: Loop,
        test: Test,
        hints: &mut Hints,
    ) -> Vec<(Value, Range)> {
        let Program { f, loops, evolutions, .. } = program;
        let (algebra, origins, mut inputs) = (&evolutions.algebra, &evolutions.origins, Vec::new());
        let mut feeders = test.operands(f).into_vec();
        let sides = feeders.len();
        for place in 0..MAX_FEEDERS {
            let Some(&named) = feeders.get(place) else { break };
            let value = origins.of(named);
            let Some(e) = evolutions.of(value).or(evolutions.of(named)) else {
                inputs.extend(self.input(program, id, named, |range| !range.is_full()));
                continue;
            };
            let is_opaque = algebra.as_symbol(e).is_some();
            if loops.defines(f, id, value) {
                hints.flags.extend(self.deserved_flag(program, value, test).map(|it| (value, it)));
            } else if is_opaque || place < sides || f.language != Language::Llvm {
                // Any other value may be poison that is never used, and then has no range to go by.
                let is_news = |range: Range| {
                    let is_tighter = |sign| {
                        range.hull(sign).is_some_and(|it| !it.contains(algebra.range(e, sign)))
                    };
                    Sign::BOTH.into_iter().any(is_tighter)
                };
                inputs.extend(self.input(program, id, named, is_news));
                if is_opaque {
                    continue;
                }
            }
            if !matches!(f[value].op, Op::Load | Op::Call) {
                for &operand in f.operands(value).iter().take(MAX_FEEDERS) {
                    let is_known = |&other: &Value| origins.of(other) == origins.of(operand);
                    feeders.extend((!feeders.iter().any(is_known)).then_some(operand));
                }
            }
        }
        inputs
    }

    fn input(
        &self,
        program: Program,
        id: Loop,
        named: Value,
        is_news: impl Fn(Range) -> bool,
    ) -> Option<(Value, Range)> {
        let value = program.evolutions.origins.of(named);
        let Program { f, loops, dominators, .. } = program;
        let header = loops[id].header;
        // The search passes phis, and so comes to values that a run may not yet have computed. Their
        // ranges hold only if it does.
        let is_reached = |home| dominators.dominates(home, header) || loops.contains(id, home);
        f[value].block.expand().is_none_or(is_reached).then_some(())?;
        let range = program.range_in(header, value, &|it| self.of(it))?;
        let varies = f.int(value).is_none() && !f[value].ty.is_pointer();
        (varies && !range.is_empty() && is_news(range)).then_some((named, range))
    }

    /// For arithmetic that promises nothing, and still cannot wrap. The reading of `test` comes first.
    fn deserved_flag(
        &self,
        program: Program,
        value: Value,
        test: Test,
    ) -> Option<(Flags, [Range; 2])> {
        let Program { f, pis, .. } = program;
        let (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[a, b]) =
            (f[value].op, pis.operands(f, value))
        else {
            return None;
        };
        (!f[value].flags.intersects(Flags::NSW | Flags::NUW)).then_some(())?;
        let width = self.of(value)?.width();
        let [x, y] = [a, b].map(|it| self.at(it, width));
        let first = Sign::signed_if(match test.claim {
            Claim::Compare(Predicate::Eq | Predicate::Ne, ..) | Claim::Is(_) | Claim::Fits(_) => {
                !f[value].flags.contains(Flags::UNSIGNED)
            }
            Claim::Compare(predicate, ..) => predicate.is_signed(),
        });
        let fits = |&sign: &Sign| x.overflows(op, y, sign).as_constant() == Some(0);
        let sign = [first, first.other()].into_iter().find(fits)?;
        Some((if sign == Sign::Signed { Flags::NSW } else { Flags::NUW }, [x, y]))
    }
}

/// Whether it is a sign or a wrap that keeps `exit` from a count, and not the data.
fn lacks_a_proof(program: Program, exit: &Exit) -> bool {
    match &exit.outcome {
        Outcome::Unknown(obstacle, None) => match obstacle.cause {
            Cause::Unsolved => {
                (program.evolutions.recurrence(obstacle.at)).is_some_and(|phi| phi.growth.is_some())
            }
            cause => {
                matches!(cause, Cause::Unchanging | Cause::Diverges | Cause::Uneven | Cause::Wraps)
            }
        },
        _ => exit.limit().is_some_and(|count| !count.premises.conditions.is_empty()),
    }
}
