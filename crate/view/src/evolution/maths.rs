//! Expressions in ordinary mathematics, or in the notation of chains.

use phiscope_analysis::algebra::{Algebra, Chain, ChainOp, EXACT, Expr, Node, Operator};
use phiscope_analysis::evolution::Condition;
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Flags, Language, Op, Predicate, Value};

use super::Formula;
use super::formula::upright;
use super::scev::chain_operator;
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::say;

#[derive(Clone)]
pub struct Maths<'a> {
    listing: &'a Listing,
    algebra: &'a Algebra,
    /// The loop whose chains are spelt out, and its trips if they are to be closed forms. The
    /// chains of other loops go by the names of their phis.
    focus: Option<(Loop, Option<Formula>)>,
    /// Wrapping goes without saying, as it does in code.
    is_code: bool,
}

impl<'a> Maths<'a> {
    pub fn new(listing: &'a Listing) -> Maths<'a> {
        Maths { listing, algebra: &listing.evolutions().algebra, focus: None, is_code: false }
    }

    /// Chains of the loop become functions of `trips`.
    pub fn after(&self, id: Loop, trips: Formula) -> Maths<'a> {
        Maths { focus: Some((id, Some(trips))), ..self.clone() }
    }

    /// `{0,+,i₁}L2`, in the font of code. Without a loop, every chain goes by a phi's name.
    pub fn chain(&self, e: Expr, id: Option<Loop>) -> Prose {
        let code = Maths { focus: id.map(|id| (id, None)), is_code: true, ..self.clone() };
        code.of(e).prose().into_iter().map(|run| Run { font: Font::Code, ..run }).collect()
    }

    /// An integer, or else a number that wraps as a whole.
    pub fn of(&self, e: Expr) -> Formula {
        match *self.algebra.node(e) {
            Node::Const(number) => Formula::number(self.signed(number, e)),
            Node::Symbol(value) | Node::Steady(value, _) => self.name(value),
            Node::Sum(constant, ref terms) => {
                let scaled = terms
                    .iter()
                    .map(|&(term, by)| Formula::number(self.signed(by, e)) * self.of(term));
                scaled.fold(Formula::number(self.signed(constant, e)), |sum, term| sum + term)
            }
            Node::Product(ref factors) => factors
                .iter()
                .fold(Formula::number(1), |product, &factor| product * self.of(factor)),
            Node::Binary(op, a, b) => self.binary(op, a, b),
            Node::Extend(sign, inner) => self.read(inner, sign),
            Node::Trunc(inner) => self.of(inner),
            Node::Ctlz(inner) => {
                Formula::number(self.algebra.width(e).bits().into())
                    - bits(self.read(inner, Sign::Unsigned))
            }
            Node::Choose(top, count) => binomial(&self.of(top), count),
            Node::Chain(Chain { id, .. }) | Node::Peeled { id, .. } | Node::Periodic(id, _) => {
                self.evolving(e, id)
            }
        }
    }

    fn signed(&self, number: u128, e: Expr) -> i128 {
        let width = self.algebra.width(e);
        Sign::signed_if(width.bits() > 1).read(number, width)
    }

    /// The integer that `e` is when it is read with `sign`.
    pub fn read(&self, e: Expr, sign: Sign) -> Formula {
        let (f, width) = (&self.listing.function, self.algebra.width(e));
        let is_as_declared = |value: Value| {
            let is_unsigned = f[value].flags.contains(Flags::UNSIGNED)
                || f[value].ty.is_pointer()
                || width.bits() == 1;
            f.language != Language::C || is_unsigned == (sign == Sign::Unsigned)
        };
        let is_itself = match *self.algebra.node(e) {
            _ if width == EXACT => true,
            Node::Const(number) => return Formula::number(sign.read(number, width)),
            Node::Trunc(_) => false,
            _ if self.is_code => true,
            Node::Symbol(value) | Node::Steady(value, _) if is_as_declared(value) => true,
            Node::Binary(op, ..) if op.sign() == sign && op != Operator::Shl => true,
            _ => {
                !self.algebra.may_wrap(e, sign)
                    || self.phi_name(e).is_some_and(is_as_declared) && !self.is_in_focus(e)
            }
        };
        match sign {
            _ if is_itself => self.of(e),
            Sign::Unsigned if width.bits() <= 8 => {
                self.of(e).infix(" mod ", &Formula::number(1 << width.bits()))
            }
            Sign::Unsigned => self
                .of(e)
                .infix(" mod ", &Formula::number(2).power(&Formula::number(width.bits().into()))),
            Sign::Signed => {
                Formula::enclosed(&format!("int{}(", width.bits()), &[&self.of(e)], ")")
            }
        }
    }

    pub fn name(&self, value: Value) -> Formula {
        let run = self.listing.value(value);
        let is_input = matches!(self.listing.function[value].op, Op::Param | Op::Input);
        let is_word = run.text.chars().all(|c| c.is_alphanumeric() || "_′".contains(c));
        match run {
            // A name such as `*p + 1` is an expression.
            run if run.text.contains(' ') => Formula::loose(vec![run]),
            run if self.is_code || !is_word => Formula::atom(vec![run]),
            run => Formula::atom(vec![Run {
                font: Font::Variable,
                subscript: run.subscript.filter(|_| !is_input),
                ..run
            }]),
        }
    }

    fn binary(&self, op: Operator, a: Expr, b: Expr) -> Formula {
        let (x, y) = (self.read(a, op.sign()), self.read(b, op.sign()));
        let two_to = |exponent| Formula::number(2).power(exponent);
        match op {
            Operator::UDiv => floor(&x, &y),
            Operator::CeilDiv => Formula::enclosed("⌈", &[&x.infix("/", &y)], "⌉"),
            Operator::SDiv => Formula::enclosed("trunc(", &[&x.infix("/", &y)], ")"),
            Operator::URem => x.infix(" mod ", &y),
            Operator::SRem => x.infix(" rem ", &y),
            Operator::Shl => x * two_to(&y),
            Operator::LShr | Operator::AShr => floor(&x, &two_to(&y)),
            _ => {
                let arguments = if x.as_number().is_some() { [&y, &x] } else { [&x, &y] };
                Formula::enclosed(if op.is_max() { "max(" } else { "min(" }, &arguments, ")")
            }
        }
    }

    fn is_in_focus(&self, e: Expr) -> bool {
        self.focus.as_ref().is_some_and(|focus| self.algebra.node(e).own_loop() == Some(focus.0))
    }

    fn evolving(&self, e: Expr, id: Loop) -> Formula {
        let closed = match &self.focus {
            Some((focus, trips)) if *focus == id => {
                trips.as_ref().and_then(|trips| self.closed(e, id, trips))
            }
            _ => self.phi_name(e).map(|phi| self.name(phi)).or_else(|| self.by_counter(e, id)),
        };
        closed.unwrap_or_else(|| self.notation(e, id))
    }

    fn notation(&self, e: Expr, id: Loop) -> Formula {
        let part = |e| self.of(e).prose();
        let mut runs = match self.algebra.node(e) {
            Node::Chain(_) => {
                let links: Vec<Chain> = self.algebra.links(e, id).collect();
                let starts = links.iter().flat_map(|link| {
                    [part(link.start), vec![upright(format!(",{},", chain_operator(link.op)))]]
                });
                let last = links.last().map(|link| part(link.step));
                [vec![upright("{")]]
                    .into_iter()
                    .chain(starts)
                    .chain(last)
                    .chain([vec![upright("}")]])
                    .flatten()
                    .collect()
            }
            node => {
                let entries: Vec<Formula> =
                    node.operands().into_iter().map(|entry| self.of(entry)).collect();
                let open = if matches!(node, Node::Periodic(..)) { "periodic(" } else { "peeled(" };
                Formula::enclosed(open, &entries.iter().collect::<Vec<_>>(), ")").prose()
            }
        };
        if let Some(last) = runs.last_mut() {
            last.subscript = Some(format!("L{}", id.as_u32() + 1));
        }
        Formula::atom(runs)
    }

    /// The header phi that `e` is the solution of.
    pub fn phi_name(&self, e: Expr) -> Option<Value> {
        let (id, evolutions) = (self.algebra.node(e).own_loop()?, self.listing.evolutions());
        let is_it = |&phi: &Value| {
            evolutions.of(phi) == Some(e)
                || evolutions
                    .recurrence(phi)
                    .and_then(|it| it.exact)
                    .is_some_and(|(_, exact)| exact.expr == e)
        };
        self.listing.function.phis(self.listing.loops[id].header).find(is_it)
    }

    /// `{3,+,2}` as `2·i + 3`.
    fn by_counter(&self, e: Expr, id: Loop) -> Option<Formula> {
        let numbered = || {
            (!self.is_code).then(|| {
                Formula::atom(vec![
                    Run::new(Font::Variable, "t").subscript(format!("L{}", id.as_u32() + 1)),
                ])
            })
        };
        self.closed(e, id, &self.counter(id, Some(e)).or_else(numbered)?)
    }

    /// The trips of a loop in terms of one of its phis. A phi that wraps, or that takes long steps,
    /// may still do for `purpose`.
    pub fn counter(&self, id: Loop, purpose: Option<Expr>) -> Option<Formula> {
        let (evolutions, affine) =
            (self.listing.evolutions(), purpose.and_then(|e| self.algebra.as_affine(e, id)));
        let step = affine.and_then(|chain| self.algebra.as_integer(chain.step));
        self.listing.function.phis(self.listing.loops[id].header).find_map(|phi| {
            let exact = evolutions.recurrence(phi)?.exact.map(|(_, exact)| exact.expr);
            let wrapped = evolutions.of(phi).filter(|&own| {
                affine
                    .is_some_and(|chain| self.algebra.width(chain.start) <= self.algebra.width(own))
            });
            let counter = self.algebra.as_affine(exact.or(wrapped)?, id)?;
            let divides = |&pace: &i128| {
                pace.abs() == 1 || step.is_some_and(|step| step.checked_rem(pace) == Some(0))
            };
            Some(
                (self.name(phi) - self.of(counter.start))
                    .over(self.algebra.as_integer(counter.step).filter(divides)?),
            )
        })
    }

    /// `e`, which counts the trips of the loop, after `t` of them.
    pub fn closed(&self, e: Expr, id: Loop, t: &Formula) -> Option<Formula> {
        if let Some(coefficients) = self.algebra.coefficients(e, id) {
            let terms = (0..)
                .zip(coefficients)
                .map(|(degree, coefficient)| self.of(coefficient) * binomial(t, degree));
            return terms.reduce(|sum, term| sum + term);
        }
        match *self.algebra.node(e) {
            Node::Chain(chain) => self.closed_chain(chain, t),
            Node::Peeled { first, .. } if t.as_number() == Some(0) => Some(self.of(first)),
            Node::Peeled { first, rest, .. } => {
                let later = self.after(id, t.clone() - Formula::number(1)).of(rest);
                let either = say!(
                    self.listing,
                    "{first} if {t} = 0, else {later}",
                    first = self.of(first).prose(),
                    t = t.prose(),
                    later = later.prose()
                );
                Some(if t.as_number().is_some() { later } else { Formula::loose(either) })
            }
            Node::Periodic(_, ref entries) => Some(match (t.as_number(), &entries[..]) {
                (Some(t), _) => self.of(entries[t.rem_euclid(entries.len() as i128) as usize]),
                (_, &[even, odd]) => Formula::loose(say!(
                    self.listing,
                    "{even} if {t} is even, else {odd}",
                    even = self.of(even).prose(),
                    t = t.prose(),
                    odd = self.of(odd).prose()
                )),
                _ => {
                    let entries: Vec<Formula> =
                        entries.iter().map(|&entry| self.of(entry)).collect();
                    let place = t.infix(" mod ", &Formula::number(entries.len() as i128));
                    let list = Formula::enclosed("(", &entries.iter().collect::<Vec<_>>(), ")");
                    Formula::atom(
                        [list.prose(), Formula::enclosed("[", &[&place], "]").prose()].concat(),
                    )
                }
            }),
            _ => None,
        }
    }

    fn closed_chain(&self, Chain { id, start, op, step }: Chain, t: &Formula) -> Option<Formula> {
        let sign = Sign::signed_if(matches!(op, ChainOp::AShr | ChainOp::SDiv));
        let Some(inner) = self.algebra.as_chain(step, id) else {
            let (whole, by) = (self.read(start, sign), self.read(step, sign));
            return Some(match op {
                ChainOp::Add | ChainOp::Mul => self.of(start) * self.of(step).power(t),
                ChainOp::LShr | ChainOp::AShr => {
                    floor(&whole, &Formula::number(2).power(&(by * t.clone())))
                }
                ChainOp::UDiv => floor(&whole, &by.power(t)),
                ChainOp::SDiv => {
                    Formula::enclosed("trunc(", &[&whole.infix("/", &by.power(t))], ")")
                }
            });
        };
        match (
            op,
            inner.op,
            self.algebra.as_integer(inner.start),
            self.algebra.as_integer(inner.step)?,
        ) {
            (ChainOp::Add, ChainOp::Mul, _, ratio) => {
                let series = (Formula::number(ratio).power(t) - Formula::number(1))
                    .over(ratio.checked_sub(1)?);
                Some(self.of(start) + self.of(inner.start) * series)
            }
            (ChainOp::Mul, ChainOp::Add, Some(first @ 1..=12), 1) => {
                let top = t.clone() + Formula::number(first - 1);
                Some(
                    self.of(start)
                        * Formula::atom([top.as_factor(), vec![upright("!")]].concat())
                            .over((1..first).product()),
                )
            }
            _ => None,
        }
    }

    pub fn condition(&self, Condition { left, predicate, right, sign, .. }: Condition) -> Prose {
        let multiple = match *self.algebra.node(left) {
            _ if predicate != Predicate::Eq => None,
            Node::Binary(Operator::URem, whole, of) => {
                Some((self.read(whole, Sign::Unsigned), self.read(of, Sign::Unsigned)))
            }
            Node::Extend(Sign::Unsigned, low) => {
                Some((self.of(low), Formula::number(1 << self.algebra.width(low).bits())))
            }
            _ => None,
        };
        match multiple {
            Some((whole, of)) if of.as_number() == Some(2) => {
                say!(self.listing, "{whole} is even", whole = whole.prose())
            }
            Some((whole, of)) => say!(
                self.listing,
                "{whole} is a multiple of {of}",
                whole = whole.prose(),
                of = of.prose()
            ),
            None => relation(&self.read(left, sign), predicate, &self.read(right, sign)),
        }
    }
}

pub fn relation(left: &Formula, predicate: Predicate, right: &Formula) -> Prose {
    [left.prose(), vec![upright(relation_sign(predicate))], right.prose()].concat()
}

pub fn relation_sign(predicate: Predicate) -> &'static str {
    [" = ", " ≠ ", " < ", " ≤ ", " > ", " ≥ "][predicate.with_sign(false) as usize]
}

fn floor(a: &Formula, b: &Formula) -> Formula {
    Formula::enclosed("⌊", &[&a.infix("/", b)], "⌋")
}

/// The number of significant bits.
fn bits(of: Formula) -> Formula {
    match of.constant_term() {
        -1 => Formula::enclosed(
            "⌈log₂ ",
            &[&Formula::atom((of + Formula::number(1)).as_factor())],
            "⌉",
        ),
        _ => Formula::enclosed("bits(", &[&of], ")"),
    }
}

fn binomial(top: &Formula, count: u32) -> Formula {
    (0..count.into()).fold(Formula::number(1), |product, less| {
        (product * (top.clone() - Formula::number(less))).over(less + 1)
    })
}
