//! Expressions in ordinary mathematics, or in the notation of chains.
//!
//! A formula is over the integers. [`Maths::of`] gives one that wraps to the expression, and
//! [`Maths::read`] one that equals it.

use phiscope_analysis::algebra::{Algebra, Chain, ChainOp, EXACT, Expr, Node, Operator};
use phiscope_analysis::evolution::Condition;
use phiscope_analysis::{Interval, Loop, Sign};
use phiscope_ir::{Language, Predicate, Value};

use super::naming::{self, TRIPS, declared_sign, wrapped};
use super::scev::chain_operator;
use super::{Formula, upright};
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::say;

#[derive(Clone)]
pub struct Maths<'a> {
    pub(super) listing: &'a Listing,
    pub(super) algebra: &'a Algebra,
    /// The loop whose chains are spelt out, and its trips if they are to be closed forms. The
    /// chains of other loops go by the names of their phis.
    focus: Option<(Loop, Option<Formula>)>,
    /// Where several phis could name a chain, the one that this value is computed from does.
    subject: Option<Value>,
    /// How a constant that a chain starts from is read.
    sign: Sign,
    is_code: bool,
}

impl<'a> Maths<'a> {
    pub fn new(listing: &'a Listing) -> Maths<'a> {
        let algebra = &listing.evolutions().algebra;
        Maths { listing, algebra, focus: None, subject: None, sign: Sign::Signed, is_code: false }
    }

    pub fn about(listing: &'a Listing, value: Value) -> Maths<'a> {
        Maths { sign: declared_sign(listing, value), ..Maths::near(listing, value) }
    }

    /// For what `value` is computed from.
    pub fn near(listing: &'a Listing, value: Value) -> Maths<'a> {
        Maths { subject: Some(value), ..Maths::new(listing) }
    }

    /// Chains of the loop become functions of `trips`.
    pub fn after(&self, id: Loop, trips: Formula) -> Maths<'a> {
        Maths { focus: Some((id, Some(trips))), ..self.clone() }
    }

    /// With names as the rows have them. The chains of `id` are spelt out, as `{0,+,i₁}`.
    pub fn in_code(&self, id: Option<Loop>) -> Maths<'a> {
        Maths { focus: id.map(|id| (id, None)), is_code: true, ..self.clone() }
    }

    /// In the font of code.
    pub fn chain(&self, e: Expr, id: Option<Loop>) -> Prose {
        code(self.in_code(id).lead(e).prose())
    }

    pub fn of(&self, e: Expr) -> Formula {
        match *self.algebra.node(e) {
            Node::Const(number) => self.signed(number, e).into(),
            Node::Symbol(value) | Node::Steady(value, _) => self.name(value),
            Node::Sum(constant, ref terms) => {
                terms.iter().fold(self.signed(constant, e).into(), |sum: Formula, &(term, by)| {
                    sum + Formula::from(self.signed(by, e)) * self.of(term)
                })
            }
            Node::Product(ref factors) => {
                factors.iter().fold(1.into(), |product: Formula, &it| product * self.of(it))
            }
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Extend(sign, inner) => self.read(inner, sign),
            Node::Trunc(inner) => self.of(inner),
            Node::Ctlz(inner) => {
                let width = i128::from(self.algebra.width(e).bits());
                Formula::from(width) - bits(self.read(inner, Sign::Unsigned))
            }
            Node::Choose(top, count) => self.of(top).binomial(count as usize),
            Node::Chain(Chain { id, .. }) | Node::Peeled { id, .. } | Node::Periodic(id, _) => {
                let closed = match &self.focus {
                    Some((focus, trips)) if *focus == id => {
                        trips.as_ref().and_then(|trips| self.closed(e, id, trips))
                    }
                    _ => self.by_name(e, id),
                };
                closed.unwrap_or_else(|| self.notation(e, id))
            }
        }
    }

    /// The same as [`Maths::of`], but a constant is read as the subject is.
    pub fn lead(&self, e: Expr) -> Formula {
        self.lead_constant(e).map_or_else(|| self.of(e), Formula::from)
    }

    fn lead_constant(&self, e: Expr) -> Option<i128> {
        Some(self.sign.read(self.algebra.as_const(e)?, self.algebra.width(e)))
    }

    fn signed(&self, number: u128, e: Expr) -> i128 {
        let width = self.algebra.width(e);
        Sign::signed_if(width.bits() > 1).read(number, width)
    }

    /// The integer that `e` is when it is read with `sign`.
    pub fn read(&self, e: Expr, sign: Sign) -> Formula {
        let (node, width) = (self.algebra.node(e), self.algebra.width(e));
        let foreign = node.own_loop().filter(|&id| !self.is_focus(id) && width != EXACT);
        let phi = foreign.and_then(|id| self.phis(id).find(|&phi| self.solves(e, phi)));
        match (node, phi) {
            _ if self.is_faithful(e, sign) => self.of(e),
            (&Node::Symbol(value) | &Node::Steady(value, _), _) | (_, Some(value)) => {
                self.name_as(value, sign)
            }
            _ => wrapped(&self.of(e), width, sign),
        }
    }

    /// Whether the formula of `e` needs no wrapping to be `e` read with `sign`.
    pub fn is_faithful(&self, e: Expr, sign: Sign) -> bool {
        let width = self.algebra.width(e);
        let (all, span) = (Interval::of_type(width, sign), self.span(e));
        match width {
            // It stands for an integer, unless the function has numbers of this very width.
            EXACT if self.listing.has_widest_integers => {
                span != all && (sign == Sign::Signed || span.low >= 0)
            }
            _ => all.contains(span),
        }
    }

    /// Where the formula of `e` lies.
    fn span(&self, e: Expr) -> Interval {
        let algebra = self.algebra;
        let point = |number| Interval::point(self.signed(number, e));
        let lead = |e| self.lead_constant(e).map_or_else(|| self.span(e), Interval::point);
        match *algebra.node(e) {
            _ if algebra.width(e) == EXACT => algebra.range(e, Sign::Signed),
            Node::Const(number) => point(number),
            Node::Symbol(value) | Node::Steady(value, _) => {
                algebra.range(e, declared_sign(self.listing, value))
            }
            Node::Sum(constant, ref terms) => terms
                .iter()
                .fold(point(constant), |sum, &(it, by)| sum.plus(self.span(it).times(point(by)))),
            Node::Product(ref factors) => {
                factors.iter().map(|&it| self.span(it)).fold(Interval::point(1), Interval::times)
            }
            Node::Binary(op, ..) if op != Operator::Shl => algebra.range(e, op.sign()),
            Node::Extend(sign, inner) => algebra.range(inner, sign),
            Node::Trunc(inner) => self.span(inner),
            Node::Ctlz(_) => Interval::new(0, algebra.width(e).bits().into()),
            Node::Chain(Chain { id, op, .. }) if self.is_focus(id) => {
                dividing_sign(op).map_or(Interval::ALL, |sign| algebra.range(e, sign))
            }
            Node::Peeled { id, first, rest } if self.is_focus(id) => lead(first).hull(lead(rest)),
            Node::Periodic(id, ref entries) if self.is_focus(id) => {
                entries.iter().map(|&it| lead(it)).fold(lead(entries[0]), Interval::hull)
            }
            _ => Interval::ALL,
        }
    }

    fn is_focus(&self, id: Loop) -> bool {
        self.focus.as_ref().is_some_and(|focus| focus.0 == id)
    }

    pub fn name(&self, value: Value) -> Formula {
        let mut run = naming::name(self.listing, value, self.is_code);
        if let Some(subject) = self.subject.filter(|_| !self.listing.has_row(value))
            && let primes @ 1.. = naming::earlier_namesakes(self.listing, value, subject)
        {
            run.text = format!("({}){}", run.text, "′".repeat(primes));
        }
        // A name such as `p[i] & 1` is an expression, unless its spaces are all within brackets.
        let mut depth = 0;
        let is_loose = run.text.chars().any(|c| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            c == ' ' && depth == 0
        });
        if is_loose { Formula::loose(vec![run]) } else { Formula::atom(vec![run]) }
    }

    /// The integer that `value` is when it is read with `sign`. In LLVM IR that may be `nᵤ`.
    pub fn name_as(&self, value: Value, sign: Sign) -> Formula {
        let (f, name) = (&self.listing.function, self.name(value));
        let width = f[value].ty.width().filter(|_| sign != declared_sign(self.listing, value));
        match (width, &name.as_factor()[..]) {
            (None, _) => name,
            (_, [run]) if f.language == Language::Llvm && sign == Sign::Unsigned => {
                let subscript = run.subscript.clone().unwrap_or_default() + "u";
                Formula::atom(vec![run.clone().subscript(subscript)])
            }
            (Some(width), _) => wrapped(&name, width, sign),
        }
    }

    fn binary(&self, op: Operator, a: Expr, b: Expr) -> Formula {
        let (x, y) = (self.read(a, op.sign()), self.read(b, op.sign()));
        let two_to = |exponent: &Formula| Formula::from(2).power(exponent);
        match op {
            Operator::UDiv => match y.as_number().filter(|&number| number.count_ones() == 1) {
                Some(power) => x.floor(&two_to(&i128::from(power.trailing_zeros()).into())),
                None => x.floor(&y),
            },
            Operator::CeilDiv => x.ceiling(&y),
            Operator::SDiv => Formula::enclosed("trunc(", &[x.infix("/", &y)], ")"),
            Operator::URem => x.infix(" mod ", &y),
            Operator::SRem => x.infix(" rem ", &y),
            Operator::Shl => x * two_to(&y),
            Operator::LShr | Operator::AShr => x.floor(&two_to(&y)),
            _ => Formula::extremum(op.is_max(), [x, y]),
        }
    }

    fn notation(&self, e: Expr, id: Loop) -> Formula {
        let mut runs = match self.algebra.node(e) {
            Node::Chain(_) => {
                let (mut runs, mut last) = (vec![upright("{")], e);
                for (place, link) in self.algebra.links(e, id).enumerate() {
                    let start = match dividing_sign(link.op) {
                        Some(sign) if self.algebra.as_const(link.start).is_some() => {
                            self.read(link.start, sign)
                        }
                        _ if place == 0 => self.lead(link.start),
                        _ => self.of(link.start),
                    };
                    runs.extend(start.as_argument());
                    runs.push(upright(format!(",{},", chain_operator(link.op))));
                    last = link.step;
                }
                [runs, self.of(last).as_argument(), vec![upright("}")]].concat()
            }
            node => {
                let entries: Vec<_> = node.operands().iter().map(|&it| self.lead(it)).collect();
                let open = if matches!(node, Node::Periodic(..)) { "periodic(" } else { "peeled(" };
                Formula::enclosed(open, &entries, ")").prose()
            }
        };
        if let Some(last) = runs.last_mut() {
            last.subscript = Some(self.listing.loop_name(id).text);
        }
        Formula::atom(runs)
    }

    /// The phis of the loop that feed the subject, nearest first.
    fn feeding_phis(&self, id: Loop) -> Vec<Value> {
        let evolutions = self.listing.evolutions();
        let mut phis =
            self.subject.map_or_else(Vec::new, |it| naming::feeders(self.listing, it, |_| true));
        phis.retain(|&phi| evolutions.recurrence(phi).is_some_and(|it| it.id == id));
        phis
    }

    fn phis(&self, id: Loop) -> impl Iterator<Item = Value> {
        let all = self.listing.function.phis(self.listing.loops[id].header);
        self.feeding_phis(id).into_iter().chain(all)
    }

    fn solves(&self, e: Expr, phi: Value) -> bool {
        self.listing.evolutions().of(phi) == Some(e)
    }

    /// The chain of a loop further out, in terms of that loop's phis: `{3,+,2}` as `2·i + 3`.
    fn by_name(&self, e: Expr, id: Loop) -> Option<Formula> {
        let as_phi = |phi: Value| match self.listing.evolutions().recurrence(phi)?.exact {
            Some((sign, exact)) if exact.expr == e => Some(self.name_as(phi, sign)),
            _ => self.solves(e, phi).then(|| self.name(phi)),
        };
        let by_counter = |phi| self.closed(e, id, &self.counter(phi, id, Some(e))?);
        let by_trips = || {
            let letter = Run::new(Font::Variable, TRIPS).subscript(self.listing.loop_name(id).text);
            self.closed(e, id, &Formula::atom(vec![letter])).filter(|_| !self.is_code)
        };
        let (near, all) =
            (self.feeding_phis(id), self.listing.function.phis(self.listing.loops[id].header));
        (near.iter().copied().find_map(as_phi))
            .or_else(|| near.iter().copied().find_map(by_counter))
            .or_else(|| all.clone().find_map(as_phi))
            .or_else(|| all.clone().find_map(by_counter))
            .or_else(by_trips)
    }

    /// The trips of a loop in terms of one of its phis, if any counts them.
    pub fn trips_by_name(&self, id: Loop) -> Option<Formula> {
        self.phis(id).find_map(|phi| self.counter(phi, id, None))
    }

    /// The trips in terms of `phi`. One that wraps, or takes long steps, may do for `purpose`.
    fn counter(&self, phi: Value, id: Loop, purpose: Option<Expr>) -> Option<Formula> {
        let (evolutions, algebra) = (self.listing.evolutions(), self.algebra);
        let affine = purpose.and_then(|e| algebra.as_affine(e, id));
        let (name, own) = match evolutions.recurrence(phi)?.exact {
            Some((sign, exact)) => (self.name_as(phi, sign), exact.expr),
            None => {
                let is_wide_enough = |&own: &Expr| {
                    affine.is_some_and(|chain| algebra.width(chain.start) <= algebra.width(own))
                };
                (self.name(phi), evolutions.of(phi).filter(is_wide_enough)?)
            }
        };
        let (counter, step) =
            (algebra.as_affine(own, id)?, affine.and_then(|it| algebra.as_integer(it.step)));
        let pace = algebra.as_integer(counter.step).filter(|&pace| {
            pace.unsigned_abs() == 1 || step.is_some_and(|step| step.checked_rem(pace) == Some(0))
        })?;
        Some((name - self.of(counter.start)).over(pace))
    }

    pub fn condition(&self, Condition { left, predicate, right, sign, .. }: Condition) -> Prose {
        let multiple = match *self.algebra.node(left) {
            _ if predicate != Predicate::Eq || self.algebra.as_const(right) != Some(0) => None,
            Node::Binary(Operator::URem, whole, of) => {
                Some((self.read(whole, Sign::Unsigned), self.read(of, Sign::Unsigned)))
            }
            Node::Extend(Sign::Unsigned, low) => {
                Some((self.of(low), naming::modulus(self.algebra.width(low))))
            }
            _ => None,
        };
        let Some((whole, of)) = multiple else {
            let right = naming::bound(self.listing, self.read(right, sign));
            return relation(&self.read(left, sign), predicate, &right);
        };
        let template = match of.as_number() {
            Some(2) => "{whole} is even",
            _ => "{whole} is a multiple of {of}",
        };
        say!(self.listing, template, whole = whole.as_argument(), of = of.as_argument())
    }
}

/// How a shift or a division reads what it divides.
pub fn dividing_sign(op: ChainOp) -> Option<Sign> {
    match op {
        ChainOp::Add | ChainOp::Mul => None,
        ChainOp::LShr | ChainOp::UDiv => Some(Sign::Unsigned),
        ChainOp::AShr | ChainOp::SDiv => Some(Sign::Signed),
    }
}

pub fn code(prose: Prose) -> Prose {
    prose.into_iter().map(|run| Run { font: Font::Code, ..run }).collect()
}

pub fn relation(left: &Formula, predicate: Predicate, right: &Formula) -> Prose {
    [left.as_argument(), vec![upright(relation_sign(predicate))], right.as_argument()].concat()
}

pub fn relation_sign(predicate: Predicate) -> &'static str {
    [" = ", " ≠ ", " < ", " ≤ ", " > ", " ≥ "][predicate.with_sign(false) as usize]
}

/// The number of significant bits.
pub fn bits(of: Formula) -> Formula {
    match (of.as_number(), of.constant_term()) {
        (Some(number), _) => i128::from(128 - number.leading_zeros()).into(),
        (_, -1) => Formula::enclosed("⌈log₂ ", &[Formula::atom((of + 1.into()).as_factor())], "⌉"),
        _ => Formula::enclosed("bits(", &[of], ")"),
    }
}
