//! The guards that hold at each block. Each becomes inequalities when a proof first needs it.

use std::rc::Rc;

use phiscope_ir::{Block, Predicate, Value};

use smallvec::SmallVec;

use super::Linear;
use crate::Sign;
use crate::algebra::{EXACT, Expr, Terms};
use crate::evolution::Ground;
use crate::evolution::integers::Known;
use crate::evolution::solver::Solver;
use crate::guards::Claim;

/// A proof looks at this many of the nearest guards.
const MAX_GUARDS: usize = 200;
/// Of those about one unknown, it tries this many.
const MAX_TRIED: usize = 10;
const MAX_NESTING: u32 = 3;
const MAX_BITS: u32 = 120;

/// The nearest guard that holds at some place. It leads on to the others.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Scope(Option<u32>);

pub struct Guard {
    predicate: Predicate,
    sides: [Value; 2],
    source: Value,
    /// The first block where it holds.
    block: Block,
    leaves: u64,
    earlier: Scope,
    facts: Option<Rc<[Fact]>>,
}

#[derive(Clone, PartialEq)]
pub enum Fact {
    Natural(Linear),
    Nonzero(Linear),
}

/// Where a fact comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Supposed,
    Guard(Value),
    /// By its place among the ranges that are taken as known.
    Range(usize),
}

impl Solver<'_> {
    /// What is known on reaching `block`.
    pub(in crate::evolution) fn scope(&self, block: Block) -> Scope {
        let header =
            self.previewed.filter(|_| self.is_ahead(block)).map(|id| self.loops[id].header);
        self.prover.scopes[header.unwrap_or(block)]
    }

    pub(in crate::evolution) fn note_guards(&mut self, block: Block) {
        let Some(above) = self.dominators.idom(block) else { return };
        let (guards, mut scope) = (self.guards, self.prover.scopes[above]);
        let decided =
            self.dominators.sole_way_in(self.f, block).and_then(|edge| guards.of_edge(edge));
        for test in guards.assumed_in(above).chain(decided.into_iter().flatten()) {
            if let Claim::Compare(predicate, a, b) = test.claim
                && let Some((x, y)) = self.operand(a, block).zip(self.operand(b, block))
                && self.algebra.width(x).bits() <= MAX_BITS
            {
                let leaves = self.algebra.leaves(x) | self.algebra.leaves(y);
                let earlier =
                    std::mem::replace(&mut scope, Scope(Some(self.prover.guards.len() as u32)));
                self.prover.guards.push(Guard {
                    predicate,
                    sides: [a, b],
                    source: test.source,
                    block,
                    leaves,
                    earlier,
                    facts: None,
                });
            }
        }
        self.prover.scopes[block] = scope;
    }

    /// The guards of `scope` that may mention a part of `e`.
    fn guards_about(&self, e: Expr, scope: Scope) -> SmallVec<[u32; 16]> {
        let (guards, leaves) = (&self.prover.guards, self.algebra.leaves(e));
        let all = std::iter::successors(scope.0, |&guard| guards[guard as usize].earlier.0);
        all.take(MAX_GUARDS)
            .filter(|&guard| guards[guard as usize].leaves & leaves != 0)
            .take(3 * MAX_TRIED)
            .collect()
    }

    /// The facts that bound `unknown` from below if `side` is 1, from above if it is −1, and from
    /// either if it is 0. Guards come before ranges, as the source shows them.
    pub(super) fn facts_about(
        &mut self,
        unknown: Expr,
        side: i128,
        scope: Scope,
    ) -> Vec<(Source, Fact)> {
        let bounds = |form: &Linear| ![0, -side].contains(&form.coefficient(unknown).signum());
        let supposed = self.prover.supposed.iter().filter(|form| bounds(form));
        let mut found: Vec<_> =
            supposed.map(|form| (Source::Supposed, Fact::Natural(form.clone()))).collect();
        for guard in self.guards_about(unknown, scope) {
            for fact in self.facts_of(guard as usize).iter().flat_map(|facts| facts.iter()) {
                let is_useful = match fact {
                    Fact::Natural(form) => bounds(form),
                    Fact::Nonzero(form) => form.coefficient(unknown) != 0,
                };
                if is_useful
                    && found.len() < MAX_TRIED
                    && found.iter().all(|(_, known)| known != fact)
                {
                    found.push((
                        Source::Guard(self.prover.guards[guard as usize].source),
                        fact.clone(),
                    ));
                }
            }
        }
        let ranged = self.prover.ranged.iter().filter(|(_, form)| bounds(form));
        found.extend(ranged.map(|(at, form)| (Source::Range(*at), Fact::Natural(form.clone()))));
        found
    }

    /// What follows from those guards of `scope` that are not in `outer` and name only `leaves`.
    pub(in crate::evolution) fn known_since(
        &mut self,
        scope: Scope,
        outer: Scope,
        leaves: u64,
    ) -> Vec<Known> {
        let guards = &self.prover.guards;
        let all = std::iter::successors(scope.0, |&guard| guards[guard as usize].earlier.0);
        let own = all.take_while(|&guard| Some(guard) != outer.0).take(MAX_GUARDS);
        let wanted = own.filter(|&guard| guards[guard as usize].leaves & !leaves == 0);
        let mut known = Vec::new();
        for guard in wanted.take(MAX_TRIED).collect::<SmallVec<[u32; 16]>>() {
            let source = self.prover.guards[guard as usize].source;
            for fact in self.facts_of(guard as usize).iter().flat_map(|facts| facts.iter()) {
                let (Fact::Natural(form) | Fact::Nonzero(form)) = fact;
                let terms: Terms = form.terms.iter().map(|&(e, by)| (e, by as u128)).collect();
                let expr = self.algebra.sum(EXACT, form.constant as u128, &terms);
                known.push(Known { source, expr, is_nonzero: matches!(fact, Fact::Nonzero(_)) });
            }
        }
        known
    }

    fn facts_of(&mut self, guard: usize) -> Option<Rc<[Fact]>> {
        if self.prover.guards[guard].facts.is_none() && self.prover.nesting < MAX_NESTING {
            // The facts are kept, so they must owe nothing to the argument at hand.
            let (supposed, fuel, grounds) =
                (std::mem::take(&mut self.prover.supposed), self.prover.fuel, self.grounds.len());
            let ranged = std::mem::take(&mut self.prover.ranged);
            self.prover.nesting += 1;
            let facts = Sign::BOTH
                .into_iter()
                .flat_map(|sign| self.derive_facts(guard, sign))
                .flatten()
                .collect();
            self.prover.guards[guard].facts = Some(facts);
            self.prover.nesting -= 1;
            (self.prover.supposed, self.prover.ranged, self.prover.fuel) = (supposed, ranged, fuel);
            self.grounds.truncate(grounds);
        }
        self.prover.guards[guard].facts.clone()
    }

    fn derive_facts(&mut self, guard: usize, sign: Sign) -> Option<Vec<Fact>> {
        use Predicate::*;
        let Guard { predicate, sides: [a, b], block, earlier, .. } = self.prover.guards[guard];
        (matches!(predicate, Eq | Ne) || sign == Sign::signed_if(predicate.is_signed()))
            .then_some(())?;
        let (a, b) =
            (self.exact_in(a, sign, block, earlier)?, self.exact_in(b, sign, block, earlier)?);
        let excess = self.algebra.sub(a.expr, b.expr);
        let excess = Linear::of(excess, &mut self.algebra)?;
        let natural = |by, offset| Some(Fact::Natural(excess.times(by)?.offset(offset)?.reduced()));
        Some(match predicate {
            Eq => vec![natural(1, 0)?, natural(-1, 0)?],
            Ne => vec![Fact::Nonzero(excess)],
            Sgt | Ugt => vec![natural(1, -1)?],
            Sge | Uge => vec![natural(1, 0)?],
            Slt | Ult => vec![natural(-1, -1)?],
            Sle | Ule => vec![natural(-1, 0)?],
        })
    }

    /// `e`, with each symbol that a guard or a range sets equal to a number replaced by that number.
    pub(in crate::evolution) fn pinned(&mut self, mut e: Expr, scope: Scope) -> Expr {
        for guard in self.guards_about(e, scope) {
            let Guard { predicate: Predicate::Eq, sides: [a, b], block, source, .. } =
                self.prover.guards[guard as usize]
            else {
                continue;
            };
            let Some((a, b)) = self.operand(a, block).zip(self.operand(b, block)) else { continue };
            if self.algebra.as_symbol(a).is_some() && self.algebra.as_const(b).is_some() {
                let pinned = self.algebra.substitute(e, a, b);
                if std::mem::replace(&mut e, pinned) != pinned {
                    self.grounds.push(Ground::Guard(source));
                }
            }
        }
        for (value, range) in self.prover.ranges.clone() {
            let symbol = self.expr(self.origins.of(value));
            let symbol = symbol.filter(|&it| self.algebra.as_symbol(it).is_some());
            let Some((symbol, number)) = symbol.zip(range.as_constant()) else { continue };
            let number = self.algebra.constant(number, range.width());
            let pinned = self.algebra.substitute(e, symbol, number);
            if std::mem::replace(&mut e, pinned) != pinned {
                self.grounds.push(Ground::Within(value, range));
            }
        }
        e
    }
}
