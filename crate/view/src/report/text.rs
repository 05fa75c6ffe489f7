//! The same facts as the JSON, for a person.

use std::fmt::Write;

use phiscope_analysis::evolution::cycle;
use phiscope_analysis::nest::{Detail, Flaw, Nest};
use phiscope_analysis::{Loop, irreducible_cycles};
use phiscope_ir::Value;

use crate::evolution::maths::Maths;
use crate::evolution::scev::Scev;
use crate::evolution::terms::{self, Group};
use crate::evolution::{trips, values};
use crate::listing::Listing;
use crate::page::{Fact, Prose};
use crate::prose::{plain, say, to_text};
use crate::{Subject, dependence};

/// The JSON has the evolution of every value.
const MAX_DERIVED: usize = 6;
/// And every dependence, and all that is in the way of a perfect nest.
const MAX_LISTED: usize = 6;

pub fn text(subject: Subject) -> String {
    let f = &subject.function;
    let mut out = format!("function {}", f.name);
    out.extend(f.pass.iter().map(|pass| format!(" ({pass})")));
    let cycles = irreducible_cycles(f, &subject.dominators, &subject.loops);
    if subject.loops.ids().len() == 0 && cycles.is_empty() {
        return out + ": no loops\n";
    }
    out.push('\n');
    let listing = Listing::for_report(subject);
    let scev = Scev::new(&listing);
    for id in listing.loops.ids() {
        write_loop(&mut out, &listing, &scev, id);
    }
    let Subject { function: f, dominators, loops, .. } = &*listing;
    let nests = listing
        .has_nests()
        .then(|| Nest::all(f, dominators, loops, listing.evolutions(), Detail::Brief));
    for nest in nests.unwrap_or_default() {
        write_nest(&mut out, &listing, &nest);
    }
    for cycle in cycles {
        let entries = cycle.entries.to_vec();
        write_entry(
            &mut out,
            1,
            say!(listing, "irreducible cycle, entered at {entries}", entries),
            Vec::new(),
        );
    }
    out
}

fn write_loop(out: &mut String, listing: &Listing, scev: &Scev, id: Loop) {
    // Deeper nests are not indented further, so that the output stays linear in the input.
    let (header, depth) = (listing.loops[id].header, listing.loops[id].depth.min(12) as usize);
    let mut facts = trips::facts(listing, id);
    let count = listing
        .evolutions()
        .trips(id)
        .exact
        .as_ref()
        .and_then(|count| scev.of_integer(count.wrapped));
    facts.extend(
        count.map(|count| Fact { label: "As SCEV".into(), value: plain(count + " back edges") }),
    );
    write_entry(out, depth, say!(listing, "loop {id}, headed by {header}", id, header), facts);
    for phi in listing.function.phis(header) {
        let mut facts = values::facts(listing, phi, id);
        let is_shown = |&value: &Value| listing.has_row(value);
        let steps: Vec<Value> = cycle(&listing.function, &listing.loops, id, phi)
            .into_iter()
            .rev()
            .filter(is_shown)
            .collect();
        facts.extend(
            (!steps.is_empty())
                .then(|| Fact { label: "Through".into(), value: say!(listing, "{steps}", steps) }),
        );
        let is_solved = values::solution(listing, phi, id).is_some();
        facts.extend(
            scev.of_value(phi)
                .filter(|_| is_solved)
                .map(|text| Fact { label: "As SCEV".into(), value: plain(text) }),
        );
        let title = say!(
            listing,
            if is_solved { "{phi} = {chain}" } else { "{phi}" },
            phi,
            chain = values::chain(listing, phi, id)
        );
        write_entry(out, depth + 1, title, facts);
    }
    let others = other_values(listing, id);
    if !others.is_empty() {
        write_entry(out, depth + 1, plain("other values"), others);
    }
}

/// The derived values with their chains, and the invariants that the loop computes.
fn other_values(listing: &Listing, id: Loop) -> Vec<Fact> {
    let fact = |label: &str, value| Fact { label: label.into(), value };
    let (mut derived, mut invariants) = (Vec::new(), Vec::new());
    for (value, group) in terms::members(listing, id) {
        let block = listing.function[value].block.expand();
        match group {
            Group::Derived | Group::OtherChain => derived.push(value),
            Group::Invariant if block.is_some_and(|block| listing.loops.contains(id, block)) => {
                invariants.push(value);
            }
            _ => {}
        }
    }
    let line = |&value: &Value| {
        let mut line =
            say!(listing, "{value} = {it}", value, it = values::chain(listing, value, id));
        if let Some(&[link]) = terms::reducible(listing, value, id).as_deref() {
            let maths = Maths::about(listing, value).in_code(None);
            let (start, step) = (maths.lead(link.start).prose(), maths.of(link.step).as_addend());
            line.extend(say!(listing, ", which reduces to ρ = φ({start}, ρ {step})", start, step));
        }
        fact("Derived", line)
    };
    let mut facts: Vec<Fact> = derived.iter().take(MAX_DERIVED).map(line).collect();
    facts.dedup();
    let more = derived.len().saturating_sub(MAX_DERIVED);
    facts.extend((more > 0).then(|| fact("Derived", plain(format!("{more} more")))));
    facts.extend(
        (!invariants.is_empty())
            .then(|| fact("Invariant", say!(listing, "{invariants}", invariants))),
    );
    facts
}

/// A lone loop that touches no memory has nothing to add to its recurrences.
fn write_nest(out: &mut String, listing: &Listing, nest: &Nest) {
    if nest.levels.len() == 1
        && nest.accesses.is_empty()
        && !matches!(nest.levels[0].bounds, Err(Flaw::TooLarge(_)))
    {
        return;
    }
    let fact = |label: &str, value| Fact { label: label.into(), value };
    let listed = |label: &str, lines: &mut dyn Iterator<Item = Prose>| {
        let mut facts: Vec<Fact> = Vec::new();
        for line in lines.map(|line| fact(label, line)) {
            if facts.len() == MAX_LISTED {
                facts.push(fact(label, plain("and more")));
                break;
            }
            facts.extend((!facts.contains(&line)).then_some(line));
        }
        facts
    };
    let carried = |label, carrier| {
        let found = nest.dependences.found.iter().filter(|it| it.carrier == carrier);
        let telling = found.filter(|it| carrier.is_some() || it.doubt.is_none());
        listed(label, &mut telling.map(|it| dependence::summary(listing, nest, it)))
    };
    let mut facts = listed(
        "In the way",
        &mut nest.in_the_way.iter().map(|&it| dependence::intruder(listing, nest, it)),
    );
    facts.extend(listed(
        "Given",
        &mut nest.assumed.iter().map(|it| {
            say!(listing, "{load} does not change", load = dependence::name(listing, it.load))
        }),
    ));
    facts.extend(carried("In one trip", None));
    let template = match nest.levels.len() {
        1 => "dependences in {root}",
        _ if nest.is_perfect() => "perfect nest at {root}",
        _ => "imperfect nest at {root}",
    };
    write_entry(out, 1, say!(listing, template, root = nest.levels[0].id), facts);
    for (place, level) in nest.levels.iter().enumerate() {
        let range = dependence::range(listing, nest, place);
        let mut facts =
            vec![range.map_or_else(|why| fact("No bounds", why), |it| fact("Bounds", it))];
        let conditions = level.bounds.iter().flat_map(|bounds| &bounds.conditions);
        facts.extend(
            conditions.map(|&it| fact("If", trips::maths(listing, level.id).condition(it))),
        );
        facts.push(fact(
            "Parallel",
            plain(dependence::parallel(nest.dependences.parallel(level.id))),
        ));
        facts.extend(carried("Carries", Some(level.id)));
        write_entry(out, 2, say!(listing, "{id}", id = level.id), facts);
    }
}

fn write_entry(out: &mut String, depth: usize, title: Prose, facts: Vec<Fact>) {
    let indent = "  ".repeat(depth);
    writeln!(out, "{indent}{}", to_text(&title)).expect("a string takes any text");
    for Fact { label, value } in facts {
        writeln!(out, "{indent}  {:<13}{}", label + ":", to_text(&value).replace('\u{a0}', " "))
            .expect("a string takes any text");
    }
}
