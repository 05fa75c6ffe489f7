//! What is said of a phi that has no chain.

use phiscope_analysis::Loop;
use phiscope_analysis::algebra::Expr;
use phiscope_analysis::evolution::{Cause, Class, Fold, Growth, Recurrence};
use phiscope_ir::{Predicate, Value};

use super::maths::{Maths, relation_sign};
use super::naming::{TRIPS, declared_sign};
use super::{Formula, reasons, upright};
use crate::listing::Listing;
use crate::page::Prose;
use crate::prose::{plain, say, to_text};

/// A name, and perhaps a few words more.
pub fn kind(recurrence: Option<&Recurrence>) -> (String, &'static str) {
    let (name, detail) = match recurrence {
        Some(Recurrence { class: Some(Class::Coupled { .. }), .. }) => {
            ("Coupled linear recurrence", "")
        }
        Some(&Recurrence { class: Some(Class::Reduction(fold)), .. }) => {
            ("Reduction", fold_name(fold))
        }
        Some(&Recurrence { growth: Some(growth), .. }) => match (growth.least, growth.sign) {
            (Some(0..), Some(_)) => ("Monotonic", "it never falls"),
            (Some(0..), None) => ("Monotonic", "it never falls, until it wraps"),
            (_, Some(_)) => ("Monotonic", "it never rises"),
            (_, None) => ("Monotonic", "it never rises, until it wraps"),
        },
        _ => ("Unknown", ""),
    };
    (name.into(), detail)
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

pub fn facts(listing: &Listing, phi: Value) -> Vec<(&'static str, Prose)> {
    let Some(recurrence) = listing.evolutions().recurrence(phi) else { return Vec::new() };
    let mut facts = Vec::new();
    if let Some(Class::Coupled { phis, matrix, rest }) = &recurrence.class {
        facts.push(("Matrix", system(listing, phis, matrix, rest, recurrence.id)));
    }
    facts.extend(bounds(listing, phi).map(|bounds| ("Bounds", bounds)));
    facts.extend(why(listing, recurrence).map(|why| ("No chain", reasons::capitalised(why))));
    facts
}

/// Why it has no chain. A clause.
pub fn why(listing: &Listing, recurrence: &Recurrence) -> Option<Prose> {
    Some(match (recurrence.obstacle?, &recurrence.class) {
        (obstacle, Some(Class::Coupled { phis, .. })) if obstacle.cause == Cause::Unsolved => {
            say!(listing, "{phis} cannot be solved one after the other", phis)
        }
        (obstacle, _) if obstacle.cause == Cause::Unsolved => {
            say!(listing, "it depends on {phi}, which has no chain", phi = obstacle.at)
        }
        (obstacle, _) => reasons::obstacle(listing, obstacle),
    })
}

/// `(a, b) ← [0 1; 1 1]·(a, b)`
fn system(
    listing: &Listing,
    phis: &[Value],
    matrix: &[Vec<i128>],
    rest: &[Expr],
    id: Loop,
) -> Prose {
    let maths = Maths::new(listing).after(id, Formula::letter(TRIPS));
    let vector = |entries: Vec<Formula>| Formula::enclosed("(", &entries, ")").prose();
    let state = vector(phis.iter().map(|&phi| maths.name(phi)).collect());
    let entry = |&entry: &i128| to_text(&Formula::from(entry).prose());
    let rows: Vec<String> =
        matrix.iter().map(|row| row.iter().map(entry).collect::<Vec<_>>().join(" ")).collect();
    let mut prose =
        [state.clone(), vec![upright(format!(" ← [{}]·", rows.join("; ")))], state].concat();
    if rest.iter().any(|&added| listing.evolutions().algebra.as_const(added) != Some(0)) {
        prose.push(upright(" + "));
        prose.extend(vector(rest.iter().map(|&added| maths.of(added)).collect()));
    }
    prose
}

/// `0 ≤ k ≤ i`, by a counter of the loop if it has one.
pub fn bounds(listing: &Listing, phi: Value) -> Option<Prose> {
    let recurrence = listing.evolutions().recurrence(phi)?;
    let (maths, growth) = (Maths::about(listing, phi), recurrence.growth?);
    let sign = growth.sign.unwrap_or(declared_sign(listing, phi));
    let (start, counter) =
        (maths.read(recurrence.start?, sign), maths.trips_by_name(recurrence.id));
    let t = counter.clone().unwrap_or(Formula::letter(TRIPS));
    let end = |step: Option<i128>| Some(start.clone() + Formula::from(step?) * t.clone());
    let ends = [end(growth.least), Some(maths.name_as(phi, sign)), end(growth.most)];
    let ends: Vec<Prose> = ends.iter().flatten().map(Formula::as_argument).collect();
    let is_in_trips = counter.is_none()
        && [growth.least, growth.most].iter().any(|step| step.is_some_and(|step| step != 0));
    let template = match (is_in_trips, growth.sign) {
        (false, Some(_)) => "{bounds}",
        (false, None) => "{bounds}, until it wraps",
        (true, Some(_)) => "{bounds} after {t} trips",
        (true, None) => "{bounds} after {t} trips, until it wraps",
    };
    let bounds = ends.join(&upright(relation_sign(Predicate::Sle)));
    Some(say!(listing, template, bounds, t = t.prose()))
}

/// "+ 0 or 1", or "− at least 2".
pub fn steps(Growth { least, most, .. }: Growth) -> Prose {
    let (sign, near, far) =
        if least >= Some(0) { ('+', least, most) } else { ('−', most, least) };
    let [near, far] = [near, far].map(|step| step.map(i128::unsigned_abs));
    plain(match (near.unwrap_or(0), far) {
        (near, Some(far)) if far == near => format!("{sign} {near}"),
        (near, Some(far)) if far == near + 1 => format!("{sign} {near} or {far}"),
        (near, Some(far)) => format!("{sign} {near} to {far}"),
        (near, None) => format!("{sign} {near} or more"),
    })
}
