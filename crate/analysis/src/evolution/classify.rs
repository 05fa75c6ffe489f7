//! What can still be said of a phi that has no chain.

use phiscope_ir::{BinaryOp, FloatOp, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::agreed;
use super::prover::Linear;
use super::solver::Solver;
use super::values::MAX_DEPTH;
use super::{Cause, Obstacle, cycle};
use crate::algebra::{Expr, Node, Operator};
use crate::{Interval, Loop, Sign};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// It gathers other values with one operation.
    Reduction(Fold),
    /// On each trip, `phis ← matrix · phis + rest`.
    Coupled { phis: Vec<Value>, matrix: Vec<Vec<i128>>, rest: Vec<Expr> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Product,
    And,
    Or,
    Xor,
    Maximum,
    Minimum,
}

/// What each trip adds to a phi that only rises, or only falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Growth {
    pub least: Option<i128>,
    pub most: Option<i128>,
    /// The reading in which flags promise that it does not wrap, if there is one.
    pub sign: Option<Sign>,
}

/// Stands for no bound, and leaves room to add.
const UNBOUNDED: i128 = 1 << 100;

/// A search for how far values lie from one phi.
struct Ascent {
    id: Loop,
    phi: Value,
    sign: Option<Sign>,
    gains: FxHashMap<Value, Option<Interval>>,
}

impl Solver<'_> {
    pub(super) fn classify_phis(&mut self, id: Loop) {
        for phi in self.f.phis(self.loops[id].header) {
            if self.recurrences[&phi].rule.is_none() {
                let obstacle = Some(self.obstacle_of(phi, id));
                let class =
                    self.coupling(phi, id).or_else(|| self.fold(phi, id).map(Class::Reduction));
                let signs = [Some(Sign::Signed), Some(Sign::Unsigned), None];
                let growth = signs.into_iter().find_map(|sign| self.growth(phi, id, sign));
                let recurrence = self.recurrence_mut(phi);
                (recurrence.obstacle, recurrence.class, recurrence.growth) =
                    (obstacle, class, growth);
            }
        }
    }

    fn obstacle_of(&mut self, phi: Value, id: Loop) -> Obstacle {
        let is_undefined = |on_back_edges| {
            self.arrivals(phi, id, on_back_edges).iter().any(|&value| self.f[value].op == Op::Undef)
        };
        let cause = match self.f[phi].ty {
            Type::Float | Type::Double => Cause::Float,
            Type::Int(bits) if bits > 128 => Cause::TooWide,
            Type::Other(_) => Cause::Operation,
            _ if is_undefined(false) || is_undefined(true) => Cause::Undefined,
            _ if self.recurrences[&phi].start.is_none() => Cause::StartsDiffer,
            _ => match self.settled_update(phi) {
                Some(update) => {
                    return self.blame(update, id, phi).unwrap_or(Cause::NoChain.at(phi));
                }
                None => Cause::UpdatesDiffer,
            },
        };
        cause.at(phi)
    }

    fn coupling(&mut self, phi: Value, id: Loop) -> Option<Class> {
        let mut system = self.system(phi, id).filter(|system| system.len() > 1)?;
        system.sort_by_key(|&(phi, _)| phi);
        let symbols =
            system.iter().map(|&(phi, _)| self.own_symbol(phi)).collect::<Option<Vec<Expr>>>()?;
        let (mut matrix, mut rest) = (Vec::new(), Vec::new());
        for &(_, update) in &system {
            let (width, (constant, mut terms)) =
                (self.algebra.width(update), self.algebra.terms(update));
            let coefficient = |symbol: &Expr| {
                terms.iter().find(|term| term.0 == *symbol).map_or(0, |term| width.signed(term.1))
            };
            matrix.push(symbols.iter().map(coefficient).collect());
            terms.retain(|term| !symbols.contains(&term.0));
            let added = self.algebra.sum(width, constant, &terms);
            rest.push(Some(added).filter(|&added| self.algebra.unknowns(added, id).is_empty())?);
        }
        Some(Class::Coupled {
            phis: system.into_iter().map(|(phi, _)| phi).collect(),
            matrix,
            rest,
        })
    }

    fn fold(&mut self, phi: Value, id: Loop) -> Option<Fold> {
        if let Some((x, update)) = self.own_symbol(phi).zip(self.recurrences[&phi].update)
            && let Node::Binary(op, a, b) = *self.algebra.node(update)
            && op.is_choice()
            && let (true, _, other) | (_, true, other) =
                (a == x, b == x, if a == x { b } else { a })
            && !self.algebra.has_part(other, &|part| part == x)
        {
            return Some(if Operator::is_max(op) { Fold::Maximum } else { Fold::Minimum });
        }
        let (f, members) = (self.f, cycle(self.f, self.loops, id, phi));
        let on_cycle: FxHashSet<Value> = members.iter().copied().chain([phi]).collect();
        let passes_on = |value: Value| match f[value].op {
            Op::Phi(_) => {
                self.carrier(value) != Some(id)
                    && f.operands(value).iter().all(|arm| on_cycle.contains(arm))
            }
            Op::Select => {
                matches!(f.operands(value), [c, a, b] if !on_cycle.contains(c) && on_cycle.contains(a) && on_cycle.contains(b))
            }
            op => matches!(op, Op::Copy | Op::Set(_) | Op::Cast(_)),
        };
        let operations: Vec<Value> =
            members.iter().copied().filter(|&value| !passes_on(value)).collect();
        let gathers_data = |&value: &Value| {
            f.operands(value).iter().any(|&operand| {
                !on_cycle.contains(&operand) && f[self.origins.of(operand)].block.is_some()
            })
        };
        let fold = agreed(&operations, |value| {
            let mut carried = f
                .operands(value)
                .iter()
                .enumerate()
                .filter(|(_, operand)| on_cycle.contains(operand));
            let (place, _) = carried.next().filter(|_| carried.next().is_none())?;
            Some(match (f[value].op, place) {
                (Op::Binary(BinaryOp::Add) | Op::FloatArithmetic(FloatOp::Add), _) => Fold::Sum,
                (Op::Binary(BinaryOp::Sub) | Op::FloatArithmetic(FloatOp::Sub), 0) => Fold::Sum,
                (Op::Call, 3) if f.name_of(f.operands(value)[0]).starts_with("llvm.fmuladd.") => {
                    Fold::Sum
                }
                (Op::Binary(BinaryOp::Mul) | Op::FloatArithmetic(FloatOp::Mul), _) => Fold::Product,
                (Op::Binary(BinaryOp::And), _) => Fold::And,
                (Op::Binary(BinaryOp::Or), _) => Fold::Or,
                (Op::Binary(BinaryOp::Xor), _) => Fold::Xor,
                _ => return None,
            })
        });
        fold.filter(|_| operations.iter().any(gathers_data))
    }

    fn growth(&mut self, phi: Value, id: Loop, sign: Option<Sign>) -> Option<Growth> {
        self.f[phi].ty.width().filter(|width| (2..=64).contains(&width.bits()))?;
        let mut ascent = Ascent { id, phi, sign, gains: FxHashMap::default() };
        let gain = self.gain_of_any(&self.arrivals(phi, id, true), &mut ascent)?;
        let bounded = |end: i128| (end.abs() < UNBOUNDED / 2).then_some(end);
        (gain.low >= 0 || gain.high <= 0).then_some(Growth {
            least: bounded(gain.low),
            most: bounded(gain.high),
            sign,
        })
    }

    /// By how much any of `values` can exceed the phi.
    fn gain_of_any(&mut self, values: &[Value], ascent: &mut Ascent) -> Option<Interval> {
        let header = self.loops[ascent.id].header;
        let mut gains = values.iter().map(|&value| {
            let e = match ascent.sign {
                Some(sign) => self.promised(value, sign, header)?.expr,
                None => self.operand(value, header)?,
            };
            self.gain(e, ascent)
        });
        let first = gains.next()??;
        gains.try_fold(first, |hull, gain| Some(hull.hull(gain?)))
    }

    fn gain(&mut self, e: Expr, ascent: &mut Ascent) -> Option<Interval> {
        let (_, terms) = self.algebra.terms(e);
        terms.into_iter().filter(|&(_, by)| by == 1).find_map(|(term, _)| {
            let gain = self.gain_of_term(term, ascent)?;
            let rest = self.algebra.sub(e, term);
            Some(clamped(gain.plus(self.bounds(rest, ascent))))
        })
    }

    fn bounds(&mut self, e: Expr, ascent: &Ascent) -> Interval {
        let Some(linear) = ascent.sign.and_then(|_| Linear::of(e, &mut self.algebra)) else {
            return clamped(self.algebra.range(e, Sign::Signed));
        };
        let least = |by| {
            linear.times(by).and_then(|linear| linear.least(&self.algebra)).unwrap_or(-UNBOUNDED)
        };
        clamped(Interval::new(least(1), least(-1).saturating_neg()))
    }

    fn gain_of_term(&mut self, term: Expr, ascent: &mut Ascent) -> Option<Interval> {
        if let Some(chain) = self.algebra.as_polynomial(term).filter(|chain| chain.id != ascent.id)
        {
            let step = self.bounds(chain.step, ascent);
            return Some(clamped(self.gain(chain.start, ascent)?.plus(any_number_of(step))));
        }
        let symbol = match *self.algebra.node(term) {
            Node::Extend(sign, inner) if ascent.sign == Some(sign) => inner,
            _ => term,
        };
        let value = self
            .algebra
            .as_symbol(symbol)
            .filter(|_| !self.algebra.is_invariant(symbol, ascent.id))?;
        if value == ascent.phi {
            return Some(Interval::point(0));
        }
        if self.depth < MAX_DEPTH && !ascent.gains.contains_key(&value) {
            ascent.gains.insert(value, None);
            self.depth += 1;
            let gain = self.gain_of_symbol(value, ascent);
            self.depth -= 1;
            ascent.gains.insert(value, gain);
        }
        *ascent.gains.get(&value)?
    }

    fn gain_of_symbol(&mut self, value: Value, ascent: &mut Ascent) -> Option<Interval> {
        match (self.f[value].op, self.carrier(value)) {
            (_, Some(id)) if id == ascent.id => None,
            (_, Some(inner)) if self.recurrences[&value].rule.is_none() => {
                let growth = self.recurrences[&value]
                    .growth
                    .filter(|growth| ascent.sign.is_none() || growth.sign == ascent.sign)?;
                let step = Interval::new(growth.least.unwrap_or(-1), growth.most.unwrap_or(1));
                Some(clamped(
                    self.gain_of_any(&self.arrivals(value, inner, false), ascent)?
                        .plus(any_number_of(step)),
                ))
            }
            (Op::Phi(_), None) => self.gain_of_any(&self.arms(value)?, ascent),
            (Op::Select, _) => self.gain_of_any(&self.f.operands(value)[1..], ascent),
            // It is a symbol only outside its own loop.
            _ => {
                let e = match ascent.sign {
                    Some(sign) => self.promise(value, sign)?.expr,
                    None => self.expr(value)?,
                };
                self.gain(e, ascent)
            }
        }
    }
}

fn clamped(range: Interval) -> Interval {
    let widened = |end: i128, limit: i128| {
        if end.unsigned_abs() < UNBOUNDED as u128 / 2 { end } else { limit }
    };
    Interval::new(widened(range.low, -UNBOUNDED), widened(range.high, UNBOUNDED))
}

/// What any number of steps add up to.
fn any_number_of(step: Interval) -> Interval {
    Interval::new(step.low.signum().min(0) * UNBOUNDED, step.high.signum().max(0) * UNBOUNDED)
}
