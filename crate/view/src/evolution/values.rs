//! What is said of a value that a loop changes.

use phiscope_analysis::algebra::{Algebra, ChainOp, Expr, Node};
use phiscope_analysis::evolution::{Class, Exit, Recurrence, Rule};
use phiscope_analysis::{Evolutions, Loop, Sign};
use phiscope_ir::{Flags, Language, Op, Predicate, Value};

use super::maths::{Maths, code, dividing_sign, relation};
use super::naming::{self, COUNT, TRIPS, declared_sign};
use super::{Formula, reasons, trips, unsolved, upright};
use crate::listing::Listing;
use crate::page::{Fact, Prose};
use crate::prose::{muted, plain, say};

/// A value as a function of a loop's trips.
#[derive(Clone, Copy)]
pub struct Solution {
    pub expr: Expr,
    /// The reading of the value that its formula gives.
    pub sign: Sign,
    pub arithmetic: Arithmetic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    /// The formula is the value.
    Plain,
    /// It is, as long as flags keep their promises.
    Promised,
    /// It is, as the ranges show that no step wraps.
    Ranged,
    /// The formula wraps to the value.
    Wrapping,
}

pub fn solution(listing: &Listing, value: Value, id: Loop) -> Option<Solution> {
    let (evolutions, declared) = (listing.evolutions(), declared_sign(listing, value));
    let is_solved = |&e: &Expr| evolutions.algebra.unknowns(e, id).is_empty();
    let expr = evolutions.of(value).filter(is_solved)?;
    let can_read = |sign: &Sign| *sign == declared || listing.function.language == Language::Llvm;
    let maths = Maths::about(listing, value).in_code(Some(id));
    let mut signs = [declared, declared.other()].into_iter().filter(can_read);
    let plain = signs.find(|&sign| maths.is_faithful(expr, sign));
    let exact = evolutions.recurrence(evolutions.origins.of(value)).filter(|it| it.id == id);
    Some(match (plain, exact.and_then(|recurrence| recurrence.exact)) {
        (Some(sign), _) => Solution { expr, sign, arithmetic: Arithmetic::Plain },
        (_, Some((sign, exact))) if can_read(&sign) => {
            let arithmetic = match exact.flag.map(|it| &listing.function[it]) {
                None => Arithmetic::Plain,
                Some(it)
                    if matches!(it.op, Op::Binary(_))
                        && !it.flags.intersects(Flags::NSW | Flags::NUW) =>
                {
                    Arithmetic::Ranged
                }
                Some(_) => Arithmetic::Promised,
            };
            Solution { expr: exact.expr, sign, arithmetic }
        }
        _ => Solution { expr, sign: declared, arithmetic: Arithmetic::Wrapping },
    })
}

/// "{0,+,1}L1", or else the kind in a word.
pub fn chain(listing: &Listing, value: Value, id: Loop) -> Prose {
    let evolutions = listing.evolutions();
    match evolutions.of(value).filter(|&e| evolutions.algebra.unknowns(e, id).is_empty()) {
        Some(e) => Maths::about(listing, value).chain(e, Some(id)),
        None if is_invariant(listing, value, id) => plain("invariant"),
        None => plain(kind(evolutions, value, id)),
    }
}

/// In the classical sense too: it is computed from values outside the loop, by any operations.
pub fn is_invariant(listing: &Listing, value: Value, id: Loop) -> bool {
    const MAX_OPERATIONS: usize = 32;
    let (f, evolutions) = (&listing.function, listing.evolutions());
    let mut pending = vec![value];
    for _ in 0..MAX_OPERATIONS {
        let Some(value) = pending.pop().map(|it| evolutions.origins.of(it)) else { return true };
        match f[value].op {
            Op::Undef => return false,
            _ if f[value].block.expand().is_none_or(|it| !listing.loops.contains(id, it)) => {}
            _ if evolutions.of(value).is_some_and(|e| evolutions.algebra.is_invariant(e, id)) => {}
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Cast(_)
            | Op::Select
            | Op::Address
            | Op::FloatArithmetic(_)
            | Op::FloatCompare(_)
            | Op::Extract(_) => {
                pending.extend(f.operands(value));
            }
            _ => return false,
        }
    }
    false
}

/// What a trip does to a phi, such as "+ 1". It is empty where that is not a few operations.
pub fn step(listing: &Listing, phi: Value) -> Prose {
    let Some(recurrence) = listing.evolutions().recurrence(phi) else { return Prose::new() };
    let maths = Maths::about(listing, phi).in_code(None);
    let by = |operator: &str, operand: Formula| [plain(operator), operand.as_factor()].concat();
    code(match recurrence.rule {
        Some(Rule::Adds(step)) if listing.function[phi].ty.is_pointer() => {
            let step = maths.of(step);
            let is_one = step.as_number().is_some_and(|bytes| bytes.unsigned_abs() == 1);
            [step.as_addend(), plain(if is_one { " byte" } else { " bytes" })].concat()
        }
        Some(Rule::Adds(step)) => maths.of(step).as_addend(),
        Some(Rule::Scales { factor, rest }) => {
            let (scaled, rest) = (by("× ", maths.of(factor)), maths.of(rest));
            match rest.as_number() {
                Some(0) => scaled,
                _ => [scaled, plain(", then "), rest.as_addend()].concat(),
            }
        }
        Some(Rule::Clamps { step, limit }) => {
            [maths.of(step).as_addend(), plain(", as far as "), maths.of(limit).prose()].concat()
        }
        Some(Rule::Divides(op, divisor)) => {
            let is_shift = matches!(op, ChainOp::LShr | ChainOp::AShr);
            let divisor = maths.read(divisor, dividing_sign(op).unwrap_or(Sign::Signed));
            by(if is_shift { ">> " } else { "÷ " }, divisor)
        }
        _ => recurrence.growth.map(unsolved::steps).unwrap_or_default(),
    })
}

/// In lower case.
pub fn kind(evolutions: &Evolutions, value: Value, id: Loop) -> &'static str {
    let algebra = &evolutions.algebra;
    if let Some(e) = evolutions.of(value).filter(|&e| algebra.unknowns(e, id).is_empty()) {
        return shape(algebra, e, id);
    }
    match evolutions.recurrence(value) {
        Some(Recurrence { class: Some(Class::Coupled { .. }), .. }) => "coupled",
        Some(Recurrence { class: Some(Class::Reduction(_)), .. }) => "reduction",
        Some(Recurrence { growth: Some(_), .. }) => "monotonic",
        _ => "unknown",
    }
}

fn shape(algebra: &Algebra, e: Expr, id: Loop) -> &'static str {
    match *algebra.node(e) {
        _ if algebra.is_invariant(e, id) => "invariant",
        _ if algebra.as_affine(e, id).is_some() => "affine",
        _ if algebra.as_polynomial(e).is_some() => "polynomial",
        Node::Chain(chain) if algebra.degree(e, id) == 1 => match chain.op {
            ChainOp::Add | ChainOp::Mul => "geometric",
            ChainOp::LShr | ChainOp::AShr => "shift",
            ChainOp::UDiv | ChainOp::SDiv => "division",
        },
        Node::Chain(_) => "mixed",
        Node::Peeled { .. } => "peeled",
        Node::Periodic(..) => "periodic",
        _ => "composite",
    }
}

fn kind_in_full(listing: &Listing, value: Value, id: Loop) -> Prose {
    let evolutions = listing.evolutions();
    let (algebra, recurrence) = (&evolutions.algebra, evolutions.recurrence(value));
    let (name, detail) = match (kind(evolutions, value, id), evolutions.of(value)) {
        _ if is_invariant(listing, value, id) => ("Invariant".into(), "the same on every trip"),
        ("affine", _) if recurrence.is_some() => ("Affine".into(), "a basic induction variable"),
        ("affine", _) => ("Affine".into(), "a derived induction variable"),
        ("polynomial", Some(e)) => (format!("Polynomial, degree {}", algebra.degree(e, id)), ""),
        ("geometric", _) => ("Geometric".into(), ""),
        ("shift", _) => ("Repeated shift".into(), ""),
        ("division", _) => ("Repeated division".into(), ""),
        ("mixed", _) => ("Mixed chain".into(), ""),
        ("peeled", _) => ("Wrap-around".into(), "the first trip is peeled off"),
        ("periodic", Some(e)) => {
            (format!("Periodic, period {}", algebra.node(e).operands().len()), "")
        }
        ("composite", _) => ("A function of chains".into(), ""),
        _ => unsolved::kind(recurrence),
    };
    say!(listing, if detail.is_empty() { "*{name}*" } else { "*{name}*: {detail}" }, name, detail)
}

pub fn facts(listing: &Listing, value: Value, id: Loop) -> Vec<Fact> {
    let evolutions = listing.evolutions();
    let mut facts = vec![("Kind", kind_in_full(listing, value, id))];
    let varies = |it: &Solution| !evolutions.algebra.is_invariant(it.expr, id);
    if let Some(solution) = solution(listing, value, id).filter(varies) {
        let (maths, t) = (Maths::about(listing, value), Formula::letter(TRIPS));
        if maths.has_closed_form(solution.expr, id) {
            let form = maths.after(id, t.clone()).of(solution.expr).prose();
            let template = match form.iter().any(|run| run.text.contains("else")) {
                true => ", after\u{a0}{t}\u{a0}trips\u{a0}of\u{a0}{id}",
                false => " after\u{a0}{t}\u{a0}trips\u{a0}of\u{a0}{id}",
            };
            let when = muted(say!(listing, template, t = t.prose(), id));
            facts.push(("Closed form", [form, when].concat()));
            facts.extend(exit_facts(listing, value, solution, id));
        }
        facts.push(("Assumes", assumption(listing, value, solution)));
    }
    if listing.function[value].ty.is_pointer() && solution(listing, value, id).is_some() {
        facts.push(("Unit", plain("Bytes")));
    }
    facts.extend(unsolved::facts(listing, value));
    facts.into_iter().map(|(label, value)| Fact { label: label.into(), value }).collect()
}

/// Whether `value` is computed before any exit can be taken, and so on the last trip too.
fn precedes_exits(listing: &Listing, value: Value, id: Loop) -> bool {
    let f = &listing.function;
    f[value].block.expand().is_some_and(|block| {
        let mut exits = listing.loops[id].exits.iter();
        listing.loops.contains(id, block)
            && exits.all(|&edge| listing.dominators.dominates(block, f[edge].from))
    })
}

/// What a back edge brings to the phi, if the loop computes it.
pub fn update(listing: &Listing, phi: Value, id: Loop) -> Option<Value> {
    let f = &listing.function;
    let is_inside = |&value: &Value| {
        value != phi && f[value].block.expand().is_some_and(|it| listing.loops.contains(id, it))
    };
    f.operands(phi).iter().copied().rfind(is_inside)
}

/// Where the test follows the update, the variable leaves with one step more than its phi had.
fn exit_facts(
    listing: &Listing,
    value: Value,
    solution: Solution,
    id: Loop,
) -> impl Iterator<Item = (&'static str, Prose)> {
    let is_phi = listing.evolutions().recurrence(value).is_some();
    let update = is_phi.then(|| update(listing, value, id)).flatten();
    let update = update.filter(|&update| precedes_exits(listing, update, id));
    let last = precedes_exits(listing, value, id)
        .then(|| exit_value(listing, value, solution, id, None))
        .flatten();
    let next = update.and_then(|update| {
        let next = exit_value(listing, value, solution, id, Some(update))?;
        Some(say!(listing, "{update}{is}{next}", update, is = upright(" = "), next))
    });
    let label = if next.is_some() { "Last value" } else { "Exit value" };
    last.map(|last| (label, last)).into_iter().chain(next.map(|next| ("Exit value", next)))
}

/// What `value` is on the last trip through the header, or what its `update` then is.
pub fn exit_value(
    listing: &Listing,
    value: Value,
    Solution { expr, sign, arithmetic }: Solution,
    id: Loop,
    update: Option<Value>,
) -> Option<Prose> {
    let (evolutions, maths) = (listing.evolutions(), Maths::about(listing, value));
    let (algebra, count) = (&evolutions.algebra, evolutions.trips(id).exact.as_ref()?);
    let (width, is_affine) = (algebra.width(expr), algebra.as_affine(expr, id).is_some());
    let taken = match *algebra.node(count.integer) {
        // Only the low bits of the count matter to a sum that wraps.
        Node::Extend(_, low)
            if is_affine && algebra.width(low) >= width && algebra.as_symbol(low).is_some() =>
        {
            maths.of(low)
        }
        _ => trips::number(listing, id, count, count.integer),
    };
    let steps = taken + i128::from(update.is_some()).into();
    let after = |steps| {
        let formula = maths.after(id, steps).of(expr);
        match arithmetic == Arithmetic::Wrapping && formula.as_number().is_some() {
            true => naming::wrapped(&formula, width, sign).prose(),
            false => formula.prose(),
        }
    };
    let value = match evolutions.trips(id).exits[..] {
        [Exit { compared: Some((tested, Predicate::Ne, goal)), .. }]
            if evolutions.of(update.unwrap_or(value)) == Some(tested)
                && algebra.is_invariant(goal, id) =>
        {
            maths.read(goal, sign).prose()
        }
        _ if steps.is_simple() || is_affine => after(steps),
        _ => {
            let letter = Formula::letter(COUNT);
            let meaning = relation(&letter, Predicate::Eq, &steps);
            [after(letter), vec![upright(", ")], meaning].concat()
        }
    };
    let conditions = reasons::conditions(listing, id, &count.premises);
    let template = if conditions.is_empty() { "{value}" } else { "{value}, if {conditions}" };
    Some(say!(listing, template, value, conditions))
}

fn assumption(listing: &Listing, value: Value, solution: Solution) -> Prose {
    let f = &listing.function;
    let template = match (solution.arithmetic, solution.sign, f.language) {
        (Arithmetic::Wrapping, ..) => "Nothing: it is modulo {modulus}",
        (Arithmetic::Plain, sign, _) if sign == declared_sign(listing, value) => "Nothing",
        (Arithmetic::Plain, Sign::Signed, _) => "Nothing; it is read as signed",
        (Arithmetic::Plain, ..) => "Nothing; it is read as unsigned",
        (Arithmetic::Ranged, ..) => "Nothing: its range shows that it does not wrap",
        _ if f[value].ty.is_pointer() => "The address does not wrap",
        (_, Sign::Signed, Language::Llvm) => "No signed overflow (`nsw`)",
        (_, Sign::Signed, _) => "No signed overflow",
        (_, Sign::Unsigned, _) => "No unsigned overflow (`nuw`)",
    };
    let modulus = f[value].ty.width().map(|width| naming::modulus(width).prose());
    say!(listing, template, modulus)
}
