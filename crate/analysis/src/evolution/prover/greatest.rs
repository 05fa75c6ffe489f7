//! How large an integer can be, going by the guards on each of its parts.

use super::facts::Fact;
use super::{Linear, Scope, least_multiple};
use crate::algebra::{Expr, Operator};
use crate::evolution::solver::Solver;

impl Solver<'_> {
    pub(in crate::evolution) fn greatest(&mut self, e: Expr, scope: Scope) -> Option<i128> {
        let form = Linear::of(e, &mut self.algebra)?;
        let by_parts = form.terms.iter().try_fold(form.constant, |sum, &(unknown, by)| {
            sum.checked_add(
                self.greatest_part(unknown, by.signum(), scope)?.checked_mul(by.checked_abs()?)?,
            )
        });
        let as_a_whole = if form.terms.len() > 1 { self.guarded(&form, scope) } else { None };
        by_parts.into_iter().chain(as_a_whole).min()
    }

    /// The greatest value of `sign · unknown`.
    fn greatest_part(&mut self, unknown: Expr, sign: i128, scope: Scope) -> Option<i128> {
        let by_range = least_multiple(unknown, -sign, &self.algebra).and_then(i128::checked_neg);
        let by_guard = self.guarded(&Linear::unknown(unknown).times(sign)?, scope);
        let by_shape = self.as_operation(unknown).filter(|_| sign > 0).and_then(|(op, a, b)| {
            let (first, divisor) =
                (self.greatest(a, scope), self.algebra.as_integer(b).unwrap_or(1).max(1));
            match op {
                _ if op.is_max() => Some(first?.max(self.greatest(b, scope)?)),
                _ if op.is_choice() => first.into_iter().chain(self.greatest(b, scope)).min(),
                Operator::UDiv => Some(first?.max(0) / divisor),
                Operator::CeilDiv => {
                    Some((first?.max(0) as u128).div_ceil(divisor as u128) as i128)
                }
                _ => None,
            }
        });
        [by_range, by_guard, by_shape].into_iter().flatten().min()
    }

    /// The least bound that a guard puts on just this form.
    fn guarded(&mut self, form: &Linear, scope: Scope) -> Option<i128> {
        let &(unknown, by) = form.terms.first()?;
        let bounds =
            self.facts_about(unknown, -by.signum(), scope).into_iter().filter_map(|(_, fact)| {
                match fact {
                    Fact::Natural(fact) => fact
                        .plus(form, 1)
                        .filter(|rest| rest.terms.is_empty())
                        .map(|rest| rest.constant),
                    Fact::Nonzero(_) => None,
                }
            });
        bounds.min()
    }
}
