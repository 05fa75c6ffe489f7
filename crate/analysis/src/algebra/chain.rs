//! Chains of recurrences (Bachmann, Wang and Zima, 1994), and their values after so many trips.

use phiscope_ir::{BinaryOp, Width};
use smallvec::SmallVec;

use super::{Algebra, EXACT, Expr, Node, Operator, Terms, odd_inverse};
use crate::{Loop, Sign};

/// A chain that is not a polynomial is stepped through this many trips at most.
const MAX_STEPPED_TRIPS: u128 = 128;
/// The highest degree at which a polynomial is evaluated at a symbolic trip.
const MAX_BINOMIAL: usize = 12;

/// `{start,op,step}`: each back edge of the loop replaces the value by itself `op` the step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chain {
    pub id: Loop,
    /// Invariant in the loop.
    pub start: Expr,
    pub op: ChainOp,
    /// Invariant in the loop, or a chain of the same loop.
    pub step: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChainOp {
    Add,
    Mul,
    LShr,
    AShr,
    UDiv,
    SDiv,
}

impl ChainOp {
    pub fn instruction(self) -> BinaryOp {
        match self {
            ChainOp::Add => BinaryOp::Add,
            ChainOp::Mul => BinaryOp::Mul,
            ChainOp::LShr => BinaryOp::LShr,
            ChainOp::AShr => BinaryOp::AShr,
            ChainOp::UDiv => BinaryOp::UDiv,
            ChainOp::SDiv => BinaryOp::SDiv,
        }
    }
}

/// A product, wrapped, as the exponent of its power of two and its odd factor.
fn split_product(factors: impl Iterator<Item = i128>) -> (u32, u128) {
    factors.fold((0, 1), |(twos, odd), factor| {
        let odd_part = factor.checked_shr(factor.trailing_zeros()).unwrap_or(0);
        (twos + factor.trailing_zeros(), odd.wrapping_mul(odd_part as u128))
    })
}

/// `count!` as the exponent of its power of two and its odd factor.
pub fn factorial_parts(count: u32) -> (u32, u128) {
    split_product(1..=count.into())
}

/// The binomial coefficient, wrapped.
pub(super) fn binomial(top: i128, count: u32) -> u128 {
    let (twos, odd) = split_product((0..count).map(|less| top.wrapping_sub(less.into())));
    let (divisor_twos, divisor_odd) = factorial_parts(count);
    odd.wrapping_mul(odd_inverse(divisor_odd)).unbounded_shl(twos.saturating_sub(divisor_twos))
}

impl Algebra {
    pub fn chain(&mut self, id: Loop, start: Expr, op: ChainOp, step: Expr) -> Expr {
        let width = self.width(start);
        match (op, self.as_const(step)) {
            (ChainOp::Add | ChainOp::LShr | ChainOp::AShr, Some(0))
            | (ChainOp::Mul | ChainOp::UDiv, Some(1)) => start,
            _ if op != ChainOp::Add && self.as_const(start) == Some(0) => start,
            (ChainOp::UDiv, Some(divisor)) if divisor.is_power_of_two() => {
                let shift = self.constant(divisor.trailing_zeros().into(), width);
                self.chain(id, start, ChainOp::LShr, shift)
            }
            _ => self.intern(Node::Chain(Chain { id, start, op, step }), width),
        }
    }

    /// The back edges taken so far, as an integer.
    pub fn trips_of(&mut self, id: Loop) -> Expr {
        let (zero, one) = (self.constant(0, EXACT), self.constant(1, EXACT));
        self.chain(id, zero, ChainOp::Add, one)
    }

    pub fn peeled(&mut self, id: Loop, first: Expr, rest: Expr) -> Expr {
        if first == rest {
            return first;
        }
        // It may be `rest` itself, begun one trip earlier.
        if let Node::Periodic(own, entries) = self.node(rest).clone()
            && let (true, Some((&last, others))) = (own == id, entries.split_last())
            && last == first
        {
            return self.periodic(id, &[&[last], others].concat());
        }
        let mut earlier: Option<Expr> = None;
        let coefficients = self.coefficients(rest, id);
        let mut before = None;
        for &coefficient in coefficients.iter().flatten().rev() {
            let start = before.map_or(coefficient, |step| self.sub(coefficient, step));
            before = Some(start);
            earlier = Some(earlier.map_or(start, |step| self.chain(id, start, ChainOp::Add, step)));
        }
        match earlier {
            Some(chain) if before == Some(first) => chain,
            _ => self.intern(Node::Peeled { id, first, rest }, self.width(first)),
        }
    }

    pub fn periodic(&mut self, id: Loop, entries: &[Expr]) -> Expr {
        let repeats =
            |&period: &usize| entries.chunks(period).all(|chunk| *chunk == entries[..period]);
        match (1..entries.len()).find(repeats).unwrap_or(entries.len()) {
            1 => entries[0],
            period => {
                self.intern(Node::Periodic(id, entries[..period].into()), self.width(entries[0]))
            }
        }
    }

    /// The first `lead_in` of `values` in turn, and then the others over and over.
    pub fn lasso(&mut self, id: Loop, values: &[Expr], lead_in: usize) -> Expr {
        let period = self.periodic(id, &values[lead_in..]);
        values[..lead_in].iter().rfold(period, |rest, &first| self.peeled(id, first, rest))
    }

    pub fn as_chain(&self, e: Expr, id: Loop) -> Option<Chain> {
        match *self.node(e) {
            Node::Chain(chain) if chain.id == id => Some(chain),
            _ => None,
        }
    }

    /// `e`, its step, that one's step and so on, as long as they are chains of the loop.
    pub fn links(&self, e: Expr, id: Loop) -> impl Iterator<Item = Chain> {
        std::iter::successors(self.as_chain(e, id), move |link| self.as_chain(link.step, id))
    }

    pub fn degree(&self, e: Expr, id: Loop) -> usize {
        self.links(e, id).count()
    }

    pub fn as_polynomial(&self, e: Expr) -> Option<Chain> {
        let Node::Chain(chain) = *self.node(e) else { return None };
        self.links(e, chain.id).all(|link| link.op == ChainOp::Add).then_some(chain)
    }

    pub fn as_affine(&self, e: Expr, id: Loop) -> Option<Chain> {
        self.as_chain(e, id)
            .filter(|chain| chain.op == ChainOp::Add && self.is_invariant(chain.step, id))
    }

    /// `a`, `b`, `c` for `{a,+,b,+,c}`, which is `a + b·k + c·k(k − 1)/2` after `k` trips.
    pub fn coefficients(&self, e: Expr, id: Loop) -> Option<SmallVec<[Expr; 4]>> {
        self.as_polynomial(e).filter(|chain| chain.id == id)?;
        let last = self.links(e, id).last()?.step;
        Some(self.links(e, id).map(|link| link.start).chain([last]).collect())
    }

    pub fn is_step(&self, e: Expr, id: Loop) -> bool {
        self.is_invariant(e, id) || self.as_chain(e, id).is_some()
    }

    /// `e` in a form that can be a chain's step: `3·{1,*,2}` becomes `{3,*,2}`.
    pub fn as_step(&mut self, e: Expr, id: Loop) -> Option<Expr> {
        if self.is_step(e, id) {
            return Some(e);
        }
        let (constant, mut terms) = self.terms(e);
        let place = terms.iter().position(|&(term, _)| !self.is_invariant(term, id))?;
        let (term, by) = terms.remove(place);
        let chain = self.as_chain(term, id)?;
        let rest = self.sum(self.width(e), constant, &terms);
        let start = self.sum(self.width(e), 0, &[(chain.start, by), (rest, 1)]);
        match chain.op {
            ChainOp::Mul if self.as_const(rest) == Some(0) => {
                Some(self.chain(id, start, ChainOp::Mul, chain.step))
            }
            ChainOp::Add if self.is_invariant(rest, id) => {
                let step = self.scale(chain.step, by as i128);
                let step = self.as_step(step, id)?;
                Some(self.chain(id, start, ChainOp::Add, step))
            }
            _ => None,
        }
    }

    /// What `e` is after `trips` back edges of the loop. `trips` is given both wrapped, as an
    /// unsigned number, and as an integer. It is `None` where there is no closed form.
    pub fn after(&mut self, e: Expr, id: Loop, wrapped: Expr, trips: Expr) -> Option<Expr> {
        let mut is_closed = true;
        let result = self.rewrite(e, &mut |algebra, part| {
            if algebra.is_invariant(part, id) {
                return Some(part);
            }
            (algebra.node(part).own_loop() == Some(id)).then(|| {
                let value = algebra.own_value_after(part, id, wrapped, trips);
                is_closed &= value.is_some();
                value.unwrap_or(part)
            })
        });
        (is_closed && self.is_small(result)).then_some(result)
    }

    pub fn after_constant(&mut self, e: Expr, id: Loop, trips: u128) -> Option<Expr> {
        let trips = self.constant(trips, EXACT);
        self.after(e, id, trips, trips)
    }

    fn own_value_after(&mut self, e: Expr, id: Loop, wrapped: Expr, trips: Expr) -> Option<Expr> {
        let width = self.width(e);
        if let Some(coefficients) =
            self.coefficients(e, id).filter(|list| list.len() <= MAX_BINOMIAL + 1)
        {
            let mut terms = Terms::new();
            for (degree, coefficient) in (0..).zip(coefficients) {
                let factor = match degree {
                    1 if width != EXACT => self.resize(wrapped, Sign::Unsigned, width),
                    _ => self.choose(trips, degree, width),
                };
                terms.push((self.mul(coefficient, factor), 1));
            }
            return Some(self.sum(width, 0, &terms));
        }
        let trips = self.as_const(trips)?;
        match self.node(e).clone() {
            Node::Peeled { first, .. } if trips == 0 => Some(first),
            Node::Peeled { rest, .. } => self.after_constant(rest, id, trips - 1),
            Node::Periodic(_, entries) => Some(entries[(trips % entries.len() as u128) as usize]),
            _ if trips > MAX_STEPPED_TRIPS => None,
            _ => {
                let later = (0..trips).try_fold(e, |e, _| self.advanced(e, id))?;
                Some(self.as_chain(later, id)?.start)
            }
        }
    }

    /// The chain as it is from the next trip on.
    fn advanced(&mut self, e: Expr, id: Loop) -> Option<Expr> {
        let Some(chain) = self.as_chain(e, id) else { return Some(e) };
        let by = self.as_chain(chain.step, id).map_or(chain.step, |step| step.start);
        let start = match chain.op {
            ChainOp::Add => self.add(chain.start, by),
            ChainOp::Mul => self.mul(chain.start, by),
            op => self.binary(Operator::of(op.instruction())?, chain.start, by),
        };
        let step = self.advanced(chain.step, id)?;
        // Not simplified, so that it stays a chain when its start becomes zero.
        let advanced = self.intern(Node::Chain(Chain { start, step, ..chain }), self.width(e));
        self.is_small(advanced).then_some(advanced)
    }

    /// The binomial coefficient of `top`, read as signed, at `width`.
    pub fn choose(&mut self, top: Expr, count: u32, width: Width) -> Expr {
        let (twos, _) = factorial_parts(count);
        let top = self.resize(top, Sign::Signed, Width::new(width.bits() + twos).unwrap_or(EXACT));
        if count <= 1 {
            return if count == 0 { self.constant(1, width) } else { top };
        }
        if let Some(top) = self.as_integer(top) {
            return self.constant(binomial(top, count), width);
        }
        self.choose_of_chain(top, count, width)
            .unwrap_or_else(|| self.intern(Node::Choose(top, count), width))
    }

    /// A binomial of a polynomial is a polynomial, whose chain is its first values' differences.
    fn choose_of_chain(&mut self, top: Expr, count: u32, width: Width) -> Option<Expr> {
        let id = self.as_polynomial(top)?.id;
        let degree = self.degree(top, id) * count as usize;
        let is_plain = self.coefficients(top, id)?.iter().all(|&part| !self.evolves(part));
        if degree > MAX_BINOMIAL || !is_plain {
            return None;
        }
        let mut differences = Vec::new();
        for trips in 0..=degree {
            let top = self.after_constant(top, id, trips as u128)?;
            differences.push(self.choose(top, count, width));
        }
        for order in 1..=degree {
            for place in (order..=degree).rev() {
                differences[place] = self.sub(differences[place], differences[place - 1]);
            }
        }
        differences
            .into_iter()
            .rev()
            .reduce(|step, start| self.chain(id, start, ChainOp::Add, step))
    }
}
