//! The way from a back edge to its φ, along SSA edges and over inner loops.

use phiscope_analysis::Loop;
use phiscope_analysis::evolution::cycle;
use phiscope_ir::{BinaryOp, Edge, FloatOp, Op, Value};

use super::super::about::equation;
use super::Step;
use crate::evolution::maths::Maths;
use crate::evolution::{naming, trips, values};
use crate::listing::Listing;
use crate::page::{Font, Prose, Run};
use crate::prose::{muted, plain, say, to_text};

/// The way takes no more steps than this.
const MAX_FOLLOWED: usize = 8;

/// What a row on a cycle does to the value that goes round.
pub struct Operation {
    verb: &'static str,
    pub sign: &'static str,
    pub operand: Value,
}

impl Operation {
    pub fn of(listing: &Listing, row: Value, is_on_cycle: impl Fn(Value) -> bool) -> Option<Self> {
        let f = &listing.function;
        let unconverted = |value| naming::unconverted(listing, value);
        let origin = unconverted(listing.evolutions().origins.of(row));
        let &[a, b] = f.operands(origin) else { return None };
        (listing.place(origin) == listing.place(row)).then_some(())?;
        let (verb, sign, commutes) = match f[origin].op {
            Op::Binary(BinaryOp::Add) | Op::FloatArithmetic(FloatOp::Add) => ("adds", "+", true),
            Op::Binary(BinaryOp::Sub) | Op::FloatArithmetic(FloatOp::Sub) => {
                ("takes away", "−", false)
            }
            Op::Binary(BinaryOp::Mul) | Op::FloatArithmetic(FloatOp::Mul) => {
                ("multiplies by", "×", true)
            }
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv) => ("divides by", "÷", false),
            Op::Binary(BinaryOp::Shl) => ("shifts left by", "<<", false),
            Op::Binary(BinaryOp::LShr | BinaryOp::AShr) => ("shifts right by", ">>", false),
            _ => return None,
        };
        let (carried, operand) = if is_on_cycle(b) && commutes { (b, a) } else { (a, b) };
        // In `2 * x + 1` the addition is not all that the row does.
        let is_whole = listing.is_read(unconverted(carried)) || listing.has_row(carried);
        (is_on_cycle(carried) && !is_on_cycle(operand) && is_whole).then_some(Operation {
            verb,
            sign,
            operand,
        })
    }
}

pub(super) struct Way<'a> {
    listing: &'a Listing,
    phi: Value,
    id: Loop,
    /// What lies on the cycle.
    members: Vec<Value>,
    /// What each back edge brings.
    back: Vec<(Edge, Value)>,
}

impl<'a> Way<'a> {
    pub fn new(listing: &'a Listing, phi: Value, id: Loop) -> Way<'a> {
        let (f, loops) = (&listing.function, &listing.loops);
        let back = f.incoming(phi).filter(|&(edge, _)| loops.contains(id, f[edge].from)).collect();
        Way { listing, phi, id, members: cycle(f, loops, id, phi), back }
    }

    /// The innermost loop around `value`, if that is this loop or one inside it.
    fn around(&self, value: Value) -> Option<Loop> {
        let block = self.listing.function[value].block.expand()?;
        self.listing.loops.innermost(block).filter(|&own| self.listing.loops.encloses(self.id, own))
    }

    fn is_on_cycle(&self, value: Value) -> bool {
        value == self.phi || self.members.contains(&value)
    }

    fn is_header_phi(&self, value: Value) -> bool {
        self.listing.evolutions().recurrence(value).is_some_and(|it| it.id == self.id)
    }

    /// What comes back, the other rows of the cycle, and what they take from inner loops.
    fn stops(&self) -> Vec<Value> {
        let listing = self.listing;
        let passes =
            |it| self.around(it).is_some() && (!self.is_header_phi(it) || self.is_on_cycle(it));
        let passed = naming::feeders(listing, self.phi, passes);
        let is_stop = |&value: &Value| match self.around(value) {
            Some(own) if own == self.id => {
                listing.has_row(value) && !listing.is_read(value) && self.members.contains(&value)
            }
            Some(_) => (listing.uses.of(value).iter())
                .any(|it| self.around(it.user) == Some(self.id) && passed.contains(&it.user)),
            None => false,
        };
        let back = self.back.iter().map(|it| it.1).take(MAX_FOLLOWED + 1);
        let mut stops = Vec::new();
        for value in back.chain(passed.iter().copied().filter(is_stop)) {
            if !stops.contains(&value) {
                stops.push(value);
            }
        }
        stops
    }

    pub fn steps(self) -> impl Iterator<Item = Step> {
        let stops = self.stops();
        let is_cut = stops.len() > MAX_FOLLOWED;
        (1..=MAX_FOLLOWED).zip(stops).map(move |(number, value)| {
            let mut step = match self.around(value).filter(|&own| own != self.id) {
                Some(inner) => net_effect(self.listing, value, inner),
                None => self.follow(value),
            };
            if is_cut && number == MAX_FOLLOWED {
                step.text.extend(say!(
                    self.listing,
                    " More rows lie on the way to {it}.",
                    it = self.phi
                ));
            }
            step
        })
    }

    fn follow(&self, value: Value) -> Step {
        let (listing, name) = (self.listing, self.listing.own_name(value));
        let edges: Vec<Edge> = self.back.iter().filter(|it| it.1 == value).map(|it| it.0).collect();
        let template = match (edges.len(), self.back.len()) {
            (0, _) => "*Follow {name}.* {action}",
            (_, 1) => "*Follow the back edge.* {action}",
            _ => "*Follow a back edge.* {action}",
        };
        Step {
            key: format!("follow/{}", to_text(&name)),
            row: Some(value).filter(|&it| listing.place(it).is_some()),
            edges,
            text: say!(listing, template, name, action = self.action(value)),
            formula: listing.code(value),
            why: "SSA edges are followed from use to definition, until they reach the φ again.",
        }
    }

    /// What the row of `value` does to what goes round. A sentence.
    fn action(&self, value: Value) -> Prose {
        let (listing, phi) = (self.listing, self.phi);
        let (f, evolutions) = (&listing.function, listing.evolutions());
        if let Some(Operation { verb, operand, .. }) =
            Operation::of(listing, value, |it| self.is_on_cycle(it))
        {
            let is_only = self.members.iter().filter(|&&it| listing.has_row(it)).count() == 1;
            let (subject, operand) =
                (if is_only { "Each trip" } else { "It" }, naming::name(listing, operand, true));
            return say!(listing, "{subject} {verb} {operand}.", subject, verb, operand);
        }
        let is_folded = |it| it == value || !listing.has_row(it) || listing.is_read(it);
        let mut feeders = naming::feeders(listing, value, is_folded).into_iter();
        let source = feeders.find(|&it| !is_folded(it) && self.is_on_cycle(it)).unwrap_or(phi);
        let template = match f[value].op {
            _ if value == phi => "The φ comes back unchanged.",
            _ if !self.is_on_cycle(value) => "It does not depend on {source}.",
            _ if self.is_header_phi(value) => "It is another φ of this header.",
            Op::Phi(_) => match evolutions.of(value).map(|e| evolutions.algebra.as_symbol(e)) {
                Some(symbol) if symbol != Some(value) => {
                    "Branches join here, and one formula fits them all."
                }
                _ => "Branches join here, with different values.",
            },
            _ if evolutions.origins.of(value) == evolutions.origins.of(source) => {
                "It is a copy of {source}."
            }
            _ => "It is computed from {source}.",
        };
        say!(listing, template, source = listing.own_name(source))
    }
}

/// What the loop `inner` leaves in `value`.
pub(super) fn net_effect(listing: &Listing, value: Value, inner: Loop) -> Step {
    let solution = values::solution(listing, value, inner)
        .filter(|it| Maths::new(listing).has_closed_form(it.expr, inner));
    let exit =
        solution.and_then(|solution| values::exit_value(listing, value, solution, inner, None));
    let template = match listing.evolutions().trips(inner) {
        trips if trips.is_endless => "*Inner loop’s net effect.* {inner} never ends.",
        trips if trips.exact.is_some() || trips.bound.is_some() => {
            "*Inner loop’s net effect.* {inner} makes {trips}."
        }
        _ => "*Inner loop’s net effect.* The trips of {inner} are unknown.",
    };
    let own = match values::solution(listing, value, inner) {
        Some(_) => equation(listing, value, values::chain(listing, value, inner)),
        None => [vec![listing.value(value)], muted(plain(" has no chain"))].concat(),
    };
    let as_code = |run: Run| Run {
        font: if run.font == Font::Text { Font::Text } else { Font::Code },
        ..run
    };
    let leaving = exit
        .map(|exit| [muted(plain(" exits as ")), exit.into_iter().map(as_code).collect()].concat());
    Step {
        key: format!("inner/{}", listing.key(value)),
        row: Some(value),
        edges: listing.loops[inner].exits.to_vec(),
        text: say!(listing, template, inner, trips = trips::caption(listing, inner)),
        formula: [own, leaving.unwrap_or_default()].concat(),
        why: "Seen from outside, a loop is one step: its chain, taken at its count.",
    }
}
