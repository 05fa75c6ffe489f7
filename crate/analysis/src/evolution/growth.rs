//! Phis that only rise, or only fall.

use phiscope_ir::{Op, Value};
use rustc_hash::FxHashMap;

use super::prover::Linear;
use super::solver::Solver;
use super::values::MAX_DEPTH;
use crate::algebra::{Expr, Node};
use crate::{Interval, Loop, Sign};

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
    pub(super) fn growth(&mut self, phi: Value, id: Loop, sign: Option<Sign>) -> Option<Growth> {
        let width = self.f[phi].ty.width().filter(|width| (2..=64).contains(&width.bits()))?;
        let mut ascent = Ascent { id, phi, sign, gains: FxHashMap::default() };
        let gain = self.gain_of_any(&self.arrivals(phi, id, true), &mut ascent)?;
        let bounded = |end: i128| (end.abs() < UNBOUNDED / 2).then_some(end);
        // A long step that may wrap has no direction: at 8 bits, adding 200 is taking 56 away.
        let is_long = |end: i128| sign.is_none() && end.abs() > width.signed_max() / 4;
        let wraps_at_once = [gain.low, gain.high].into_iter().filter_map(bounded).any(is_long);
        (!wraps_at_once && (gain.low >= 0 || gain.high <= 0)).then_some(Growth {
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
