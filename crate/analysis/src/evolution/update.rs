//! The algebra of one update: which chain starts as `start` and goes on by `x ← update`.

use super::Rule;
use crate::Loop;
use crate::algebra::{Algebra, ChainOp, Expr, Node, Operator};

/// Solves `x ← update`, where nothing but `x` may be unknown.
pub(super) fn solve(
    algebra: &mut Algebra,
    id: Loop,
    x: Expr,
    start: Expr,
    update: Expr,
) -> Option<(Expr, Rule)> {
    let width = algebra.width(x);
    let [rest, once] = [0, 1].map(|number| {
        let number = algebra.constant(number, width);
        algebra.substitute(update, x, number)
    });
    if rest == update {
        return algebra
            .unknowns(update, id)
            .is_empty()
            .then(|| (algebra.peeled(id, start, update), Rule::Lags));
    }
    if let Node::Binary(op, left, by) = *algebra.node(update)
        && left == x
        && algebra.is_step(by, id)
    {
        let op = match op {
            Operator::LShr => ChainOp::LShr,
            Operator::AShr => ChainOp::AShr,
            Operator::UDiv => ChainOp::UDiv,
            Operator::SDiv => ChainOp::SDiv,
            _ => return None,
        };
        return Some((algebra.chain(id, start, op, by), Rule::Divides(op, by)));
    }
    let factor = algebra.sub(once, rest);
    let scaled = algebra.mul(factor, x);
    if algebra.add(scaled, rest) != update {
        return solve_low_bits(algebra, id, x, start, update);
    }
    (algebra.unknowns(factor, id).is_empty() && algebra.unknowns(rest, id).is_empty())
        .then_some(())?;
    let rule = if algebra.as_const(factor) == Some(1) {
        Rule::Adds(rest)
    } else {
        Rule::Scales { factor, rest }
    };
    Some((solve_linear(algebra, id, start, factor, rest)?, rule))
}

/// Solves `x ← factor · x + rest`.
fn solve_linear(
    algebra: &mut Algebra,
    id: Loop,
    start: Expr,
    factor: Expr,
    rest: Expr,
) -> Option<Expr> {
    match (algebra.as_integer(factor), algebra.node(rest).clone()) {
        _ if algebra.as_const(factor) == Some(1)
            && let Some(step) = algebra.as_step(rest, id) =>
        {
            Some(algebra.chain(id, start, ChainOp::Add, step))
        }
        (Some(1), Node::Peeled { id: own, first, rest }) if own == id => {
            let second = algebra.add(start, first);
            let later = solve_linear(algebra, id, second, factor, rest)?;
            Some(algebra.peeled(id, start, later))
        }
        (Some(-1), _) if algebra.is_invariant(rest, id) => {
            let other = algebra.sub(rest, start);
            Some(algebra.periodic(id, &[start, other]))
        }
        (_, Node::Const(0)) => {
            let step = algebra.as_step(factor, id)?;
            Some(algebra.chain(id, start, ChainOp::Mul, step))
        }
        // The differences obey the same rule, with the differences of `rest`.
        _ if algebra.is_invariant(factor, id) => {
            let (first, change) = match algebra.as_chain(rest, id) {
                Some(chain) if chain.op == ChainOp::Add => (chain.start, chain.step),
                _ if algebra.is_invariant(rest, id) => {
                    (rest, algebra.constant(0, algebra.width(rest)))
                }
                _ => return None,
            };
            let scaled = algebra.mul(factor, start);
            let difference = algebra.sum(
                algebra.width(start),
                0,
                &[(scaled, 1), (first, 1), (start, u128::MAX)],
            );
            let step = solve_linear(algebra, id, difference, factor, change)
                .filter(|&step| algebra.is_step(step, id))?;
            Some(algebra.chain(id, start, ChainOp::Add, step))
        }
        _ => None,
    }
}

/// Solves an update such as `(x + 1) & 255`, by solving for the low bits first.
fn solve_low_bits(
    algebra: &mut Algebra,
    id: Loop,
    x: Expr,
    start: Expr,
    update: Expr,
) -> Option<(Expr, Rule)> {
    let low = algebra.find_part(update, &|part| *algebra.node(part) == Node::Trunc(x))?;
    let width = algebra.width(low);
    let (low_start, low_update) = (algebra.trunc(start, width), algebra.trunc(update, width));
    let (solution, _) = solve(algebra, id, low, low_start, low_update)?;
    let later = Some(algebra.substitute(update, low, solution))
        .filter(|&later| algebra.unknowns(later, id).is_empty())?;
    let whole = match algebra.node(update).clone() {
        Node::Extend(sign, inner)
            if inner == low_update
                && algebra.resize(low_start, sign, algebra.width(x)) == start =>
        {
            algebra.resize(solution, sign, algebra.width(x))
        }
        _ => algebra.peeled(id, start, later),
    };
    Some((whole, Rule::Narrows(width.bits())))
}
