//! The top of the panel: the answer, and the facts about it.

use phiscope_analysis::Loop;
use phiscope_analysis::evolution::Class;
use phiscope_ir::Value;

use super::Focus;
use crate::evolution::maths::{Maths, code};
use crate::evolution::naming::TRIPS;
use crate::evolution::scev::Scev;
use crate::evolution::{Formula, terms, trips, values};
use crate::listing::Listing;
use crate::page::{Content, Fact, Font, Prose, Run, Section, TableRow};
use crate::panels::{facts, section};
use crate::prose::{plain, say};
use crate::topic::{Control, Topic};

const AS_LLVM: Control<bool> = Control {
    id: "spelling",
    label: "Spelling",
    options: &[("plain", "Plain", false), ("llvm", "LLVM", true)],
};

pub fn sections(topic: &Topic, listing: &Listing, focus: Focus, color: u8) -> Vec<Section> {
    let (scev, mut more) = (Scev::new(listing), Vec::new());
    let (headline, spelt, mut facts) = match focus {
        Focus::Loop(id) => {
            let mut facts = trips::facts(listing, id);
            let trips = listing.evolutions().trips(id);
            let count = trips.exact.as_ref().or(trips.bound.as_ref());
            let spelt = count.and_then(|count| {
                let tests = count.premises.conditions.iter().map(|&it| scev.of_condition(it));
                let tests = tests.map(|it| Some(code(plain(it?)))).collect::<Option<Vec<_>>>()?;
                let template = match (trips.exact.is_some(), tests.is_empty()) {
                    (true, true) => "{count} back edges",
                    (true, false) => "{count} back edges, if {tests}",
                    (false, true) => "At most {count} back edges",
                    (false, false) => "At most {count} back edges, if {tests}",
                };
                let count = code(plain(scev.of_integer(count.wrapped)?));
                Some(say!(listing, template, count, tests))
            });
            facts.remove(0);
            (say!(listing, "{id}: {trips}", id, trips = trips::caption(listing, id)), spelt, facts)
        }
        Focus::Value(value, id) => {
            let is_solved = values::solution(listing, value, id).is_some();
            let headline = match is_solved {
                true => equation(listing, value, values::chain(listing, value, id)),
                false if listing.has_row(value) => listing.code(value),
                false => vec![listing.value(value)],
            };
            let headline = headline.into_iter().map(|run| run.series(color)).collect();
            more.extend(matrix(listing, value).or_else(|| strength_reduction(listing, value, id)));
            let spelt = scev.of_value(value).filter(|_| is_solved).map(|text| code(plain(text)));
            let mut facts = values::facts(listing, value, id);
            facts.retain(|fact| fact.label != "Matrix");
            (headline, spelt, facts)
        }
    };
    let choice = spelt.is_some().then(|| Content::Choice(AS_LLVM.choice(topic)));
    if let Some(value) = spelt.filter(|_| AS_LLVM.value(topic)) {
        facts.insert(0, Fact { label: "As SCEV".into(), value });
    }
    let contents =
        [Content::Headline(headline)].into_iter().chain(choice).chain([Content::Facts(facts)]);
    [section("", "", contents)].into_iter().chain(more).collect()
}

/// `value = right`, in the font of code.
pub fn equation(listing: &Listing, value: Value, right: Prose) -> Prose {
    code([vec![Run { pick: None, ..listing.value(value) }], plain(" = "), right].concat())
}

fn matrix(listing: &Listing, phi: Value) -> Option<Section> {
    let (algebra, recurrence) =
        (&listing.evolutions().algebra, listing.evolutions().recurrence(phi)?);
    let Some(Class::Coupled { phis, matrix, rest }) = &recurrence.class else { return None };
    let maths = Maths::new(listing).after(recurrence.id, Formula::letter(TRIPS));
    let has_rest = rest.iter().any(|&added| algebra.as_const(added) != Some(0));
    let names = phis.iter().map(|&phi| say!(listing, "× {phi}", phi));
    let head = [Prose::new()].into_iter().chain(names).chain(has_rest.then(|| plain("plus")));
    let rows = phis.iter().zip(matrix).zip(rest).map(|((&phi, row), &added)| {
        let entries = row.iter().map(|&entry| Formula::from(entry).prose());
        let cells = [say!(listing, "next {phi}", phi)].into_iter().chain(entries);
        let cells = cells.chain(has_rest.then(|| maths.of(added).prose())).collect();
        TableRow { cells, current: false }
    });
    let table = Content::Table { head: head.collect(), rows: rows.collect() };
    Some(section("Matrix", "what one trip does", [table]))
}

fn strength_reduction(listing: &Listing, value: Value, id: Loop) -> Option<Section> {
    let (f, links) = (&listing.function, terms::reducible(listing, value, id)?);
    let last = links.last()?;
    let is_free = |letter: &&str| f.variables.keys().all(|it| listing.variable(it).text != *letter);
    let letter = ["r", "u", "w"].into_iter().find(is_free).unwrap_or("ρ");
    let name = |link: usize, version: u32| {
        let text = format!("{letter}{}", ["", "′", "″"][link]);
        vec![Run::new(Font::Code, text).subscript(version.to_string())]
    };
    let maths = Maths::about(listing, value).in_code(None);
    let each = |line: &dyn Fn(usize) -> Prose| {
        let lines: Vec<Prose> = (0..links.len()).map(|link| code(line(link))).collect();
        lines.join(&Run::new(Font::Code, "; "))
    };
    let start = |link: usize| {
        let start = maths.lead(links[link].start).prose();
        say!(listing, "{r} = {start}", r = name(link, 0), start)
    };
    let phi = |link| {
        say!(listing, "{r} = φ({a}, {b})", r = name(link, 1), a = name(link, 0), b = name(link, 2))
    };
    let addition = |link| {
        let step = match link + 1 < links.len() {
            true => [plain("+ "), name(link + 1, 1)].concat(),
            false => maths.of(last.step).as_addend(),
        };
        say!(listing, "{next} = {r} {step}", next = name(link, 2), r = name(link, 1), step)
    };
    let rows = [
        ("Before the loop", each(&start)),
        ("In the header", each(&phi)),
        ("In its place", name(0, 1)),
        ("Ending a trip", each(&addition)),
    ];
    Some(section("Strength reduction", "adds, and need not multiply", [facts(rows)]))
}
