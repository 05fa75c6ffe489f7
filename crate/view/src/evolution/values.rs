//! What is said of a value that a loop changes.

use phiscope_analysis::algebra::{Algebra, ChainOp, Expr, Node};
use phiscope_analysis::evolution::{Class, Exit, Fold, Growth, Recurrence};
use phiscope_analysis::{Loop, Sign};
use phiscope_ir::{Predicate, Value};

use super::formula::upright;
use super::maths::{Maths, relation, relation_sign};
use super::{Formula, reasons, trips};
use crate::listing::Listing;
use crate::page::{Fact, Prose};
use crate::prose::{muted, plain, say};

/// The expression of `value` if it is a function of the loop's trips: over the integers where flags
/// allow that, and otherwise wrapping.
pub fn solution(listing: &Listing, value: Value, id: Loop) -> Option<Expr> {
    let evolutions = listing.evolutions();
    let exact = evolutions
        .recurrence(value)
        .and_then(|recurrence| recurrence.exact)
        .map(|(_, exact)| exact.expr);
    exact.or(evolutions.of(value)).filter(|&e| evolutions.algebra.unknowns(e, id).is_empty())
}

/// "{0,+,1}L1", or else the kind in a word or two.
pub fn chain(listing: &Listing, value: Value, id: Loop) -> Prose {
    let evolutions = listing.evolutions();
    match evolutions.of(value).filter(|_| solution(listing, value, id).is_some()) {
        Some(e) => Maths::new(listing).chain(e, Some(id)),
        None => plain(kind(listing.evolutions(), value, id)),
    }
}

/// What a trip does to a phi, such as "+ 1". It is empty where that is not one operation.
pub fn step(listing: &Listing, phi: Value, _id: Loop) -> Prose {
    match listing.evolutions().recurrence(phi).and_then(|recurrence| recurrence.rule) {
        Some(phiscope_analysis::evolution::Rule::Adds(step)) => {
            say!(listing, "+ {step}", step = Maths::new(listing).chain(step, None))
        }
        _ => Prose::new(),
    }
}

/// In lower case.
pub fn kind(evolutions: &phiscope_analysis::Evolutions, value: Value, id: Loop) -> &'static str {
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
    let parts = |count: fn(&Algebra, Expr, Loop) -> usize| {
        evolutions.of(value).map_or(0, |e| count(algebra, e, id))
    };
    plain(
        match (
            kind(evolutions, value, id),
            recurrence.and_then(|recurrence| recurrence.class.as_ref()),
        ) {
            ("invariant", _) => "Invariant: the same on every trip".into(),
            ("affine", _) if recurrence.is_some() => "Affine: a basic induction variable".into(),
            ("affine", _) => "Affine: a derived induction variable".into(),
            ("polynomial", _) => format!("Polynomial, degree {}", parts(Algebra::degree)),
            ("geometric", _) => "Geometric".into(),
            ("shift", _) => "Repeated shift".into(),
            ("division", _) => "Repeated division".into(),
            ("mixed", _) => "Mixed chain".into(),
            ("peeled", _) => "Wrap-around: the first trip is peeled off".into(),
            ("periodic", _) => format!(
                "Periodic, period {}",
                parts(|algebra, e, _| algebra.node(e).operands().len())
            ),
            ("composite", _) => "A function of chains".into(),
            (_, Some(Class::Coupled { .. })) => "Coupled linear recurrence".into(),
            (_, Some(&Class::Reduction(fold))) => format!("Reduction: {}", fold_name(fold)),
            ("monotonic", _) if recurrence.and_then(|it| it.growth?.least) >= Some(0) => {
                "Monotonic: it never falls".into()
            }
            ("monotonic", _) => "Monotonic: it never rises".into(),
            _ => "Unknown".into(),
        },
    )
}

pub fn fold_name(fold: Fold) -> &'static str {
    match fold {
        Fold::Sum => "a sum",
        Fold::Product => "a product",
        Fold::And => "a bitwise and",
        Fold::Or => "a bitwise or",
        Fold::Xor => "an exclusive or",
        Fold::Maximum => "a maximum",
        Fold::Minimum => "a minimum",
    }
}

pub fn facts(listing: &Listing, value: Value, id: Loop) -> Vec<Fact> {
    let recurrence = listing.evolutions().recurrence(value);
    let mut facts = vec![("Kind", kind_in_full(listing, value, id))];
    if let Some(e) =
        solution(listing, value, id).filter(|&e| !listing.evolutions().algebra.is_invariant(e, id))
    {
        let form = Maths::new(listing).after(id, Formula::letter("t")).of(e).prose();
        let t = Formula::letter("t").prose();
        let comma = if form.iter().any(|run| run.text.contains("else")) { "," } else { "" };
        facts.push((
            "Closed form",
            [form, muted(say!(listing, "{comma} after {t} trips of {id}", comma, t, id))].concat(),
        ));
        facts.extend(
            recurrence
                .and_then(|_| exit_value(listing, value, e, id))
                .map(|exit| ("Exit value", exit)),
        );
        facts.push(("Assumes", assumption(listing, value, e)));
    }
    if let Some(recurrence) = recurrence {
        if let Some(Class::Coupled { phis, matrix, rest }) = &recurrence.class {
            facts.push(("Matrix", system(listing, phis, matrix, rest, id)));
        }
        facts.extend(
            recurrence
                .growth
                .and_then(|growth| bounds(listing, value, recurrence, growth))
                .map(|bounds| ("Bounds", bounds)),
        );
        facts.extend(
            recurrence
                .obstacle
                .map(|it| ("No chain", reasons::capitalised(reasons::obstacle(listing, it)))),
        );
    }
    facts.into_iter().map(|(label, value)| Fact { label: label.into(), value }).collect()
}

/// What a phi with the solution `e` is on the last trip through the header.
pub fn exit_value(listing: &Listing, phi: Value, e: Expr, id: Loop) -> Option<Prose> {
    let (evolutions, maths) = (listing.evolutions(), Maths::new(listing));
    let count = evolutions.trips(id).exact.as_ref()?;
    let taken = trips::number(listing, id, count, count.integer);
    let value = match evolutions.trips(id).exits[..] {
        [Exit { compared: Some((tested, Predicate::Ne, goal)), .. }]
            if evolutions.of(phi) == Some(tested) && evolutions.algebra.is_invariant(goal, id) =>
        {
            maths.of(goal).prose()
        }
        _ if taken.is_simple() || evolutions.algebra.as_affine(e, id).is_some() => {
            maths.after(id, taken).of(e).prose()
        }
        _ => {
            let letter = Formula::letter("N");
            [
                maths.after(id, letter.clone()).of(e).prose(),
                vec![upright(", ")],
                relation(&letter, Predicate::Eq, &taken),
            ]
            .concat()
        }
    };
    let conditions = reasons::conditions(listing, &count.premises);
    Some(say!(
        listing,
        if conditions.is_empty() { "{value}" } else { "{value}, if {conditions}" },
        value,
        conditions
    ))
}

fn assumption(listing: &Listing, value: Value, e: Expr) -> Prose {
    let evolutions = listing.evolutions();
    let flag = evolutions.recurrence(value).and_then(|recurrence| recurrence.exact?.1.flag);
    match (flag, evolutions.algebra.node(e)) {
        (Some(flag), _) => reasons::capitalised(reasons::no_wrap(listing, flag)),
        (_, Node::Chain(chain)) if !matches!(chain.op, ChainOp::Add | ChainOp::Mul) => {
            plain("Nothing")
        }
        _ if Sign::BOTH.iter().any(|&sign| !evolutions.algebra.may_wrap(e, sign)) => {
            plain("Nothing")
        }
        _ => plain(format!(
            "Nothing: it wraps at {} bits",
            listing.function[value].ty.width().map_or(0, |width| width.bits())
        )),
    }
}

/// `(a, b) ← [0 1; 1 1]·(a, b)`
fn system(
    listing: &Listing,
    phis: &[Value],
    matrix: &[Vec<i128>],
    rest: &[Expr],
    id: Loop,
) -> Prose {
    let maths = Maths::new(listing).after(id, Formula::letter("t"));
    let vector = |entries: Vec<Formula>| {
        Formula::enclosed("(", &entries.iter().collect::<Vec<_>>(), ")").prose()
    };
    let state = vector(phis.iter().map(|&phi| maths.name(phi)).collect());
    let rows: Vec<String> = matrix
        .iter()
        .map(|row| {
            row.iter()
                .map(|entry| entry.to_string().replace('-', "−"))
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    let mut prose =
        [state.clone(), vec![upright(format!(" ← [{}]·", rows.join("; ")))], state].concat();
    if rest.iter().any(|&added| listing.evolutions().algebra.as_const(added) != Some(0)) {
        prose.push(upright(" + "));
        prose.extend(vector(rest.iter().map(|&added| maths.of(added)).collect()));
    }
    prose
}

/// `0 ≤ k ≤ i`, by a counter of the loop if it has one.
fn bounds(listing: &Listing, phi: Value, recurrence: &Recurrence, growth: Growth) -> Option<Prose> {
    let (maths, id) = (Maths::new(listing), recurrence.id);
    let start = maths.read(recurrence.start?, growth.sign.unwrap_or(Sign::Signed));
    let counter = maths.counter(id, None);
    let t = counter.clone().unwrap_or(Formula::letter("t"));
    let end = |step: Option<i128>| {
        step.map(|step| (start.clone() + Formula::number(step) * t.clone()).prose())
    };
    let chain: Vec<Prose> = [end(growth.least), Some(maths.name(phi).prose()), end(growth.most)]
        .into_iter()
        .flatten()
        .collect();
    let is_in_trips = counter.is_none()
        && [growth.least, growth.most].iter().any(|step| step.is_some_and(|step| step != 0));
    let template = match (is_in_trips, growth.sign) {
        (false, Some(_)) => "{bounds}",
        (false, None) => "{bounds}, until it wraps",
        (true, Some(_)) => "{bounds} after {t} trips",
        (true, None) => "{bounds} after {t} trips, until it wraps",
    };
    Some(say!(
        listing,
        template,
        bounds = chain.join(&upright(relation_sign(Predicate::Sle))),
        t = t.prose()
    ))
}
