//! The values of one loop under their classical names, and the list of loops.

use phiscope_analysis::Loop;
use phiscope_ir::{Op, Value};
use rustc_hash::FxHashSet;

use super::cycles::Cycles;
use super::{Focus, pick};
use crate::evolution::{naming, trips, values};
use crate::listing::{Listing, shorten};
use crate::page::{Action, Content, ListItem, Prose, Run, Section, Tone};
use crate::panels::{item, section};
use crate::prose::{muted, plain};

/// A group lists no more than this.
const MAX_LISTED: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Basic,
    OtherPhi,
    Derived,
    OtherChain,
    Invariant,
}

const GROUPS: [(Group, &str); 5] = [
    (Group::Basic, "Basic induction variables"),
    (Group::OtherPhi, "Other recurrences"),
    (Group::Derived, "Derived induction variables"),
    (Group::OtherChain, "Other derived values"),
    (Group::Invariant, "Invariants"),
];

/// Whether `value` is a function of the loop's trips, and not a constant one.
pub fn evolves(listing: &Listing, value: Value, id: Loop) -> bool {
    let algebra = &listing.evolutions().algebra;
    let varies = |e| !algebra.is_invariant(e, id) && algebra.unknowns(e, id).is_empty();
    listing.evolutions().of(value).is_some_and(varies)
}

fn group(listing: &Listing, value: Value, id: Loop) -> Option<Group> {
    let is_phi = listing.evolutions().recurrence(value).is_some();
    let is_affine = || values::kind(listing.evolutions(), value, id) == "affine";
    Some(match evolves(listing, value, id) {
        true if is_phi && is_affine() => Group::Basic,
        _ if is_phi => Group::OtherPhi,
        true if is_affine() => Group::Derived,
        true => Group::OtherChain,
        false => values::is_invariant(listing, value, id).then_some(Group::Invariant)?,
    })
}

/// The φs, the rows and the largest parts of rows that are in a group, and what is read from outside.
fn members(listing: &Listing, id: Loop) -> Vec<(Value, Group)> {
    let (f, loops) = (&listing.function, &listing.loops);
    let is_own =
        |value: Value| f[value].block.expand().and_then(|it| loops.innermost(it)) == Some(id);
    let updates: FxHashSet<Value> =
        f.phis(loops[id].header).filter_map(|phi| values::update(listing, phi, id)).collect();
    let mut blocks = loops.blocks(id).to_vec();
    blocks.sort();
    let mut members = Vec::new();
    for &value in blocks.iter().flat_map(|&block| &f[block].instructions).filter(|&&it| is_own(it))
    {
        if !matches!(f[value].op, Op::Phi(_)) && !f.is_marker(value) {
            let is_outside = |&&operand: &&Value| match f[operand].block.expand() {
                Some(block) => !loops.contains(id, block),
                None => naming::is_input(listing, operand),
            };
            members.extend(
                f.operands(value).iter().filter(is_outside).map(|&it| (it, Group::Invariant)),
            );
        }
        let is_absorbed =
            |user| naming::unconverted(listing, user) == user && group(listing, user, id).is_some();
        let is_part = || {
            !listing.has_row(value) && listing.uses.of(value).iter().all(|it| is_absorbed(it.user))
        };
        let origin = listing.evolutions().origins.of(value);
        let is_echo = f[origin].block.is_none()
            || origin != value && !listing.has_row(value)
            || naming::unconverted(listing, value) != value;
        if listing.defines(value)
            && !is_echo
            && !listing.is_read(value)
            && !updates.contains(&value)
        {
            members.extend(group(listing, value, id).filter(|_| !is_part()).map(|it| (value, it)));
        }
    }
    members
}

pub fn sections(listing: &Listing, focus: Focus, cycles: &Cycles) -> [Section; 2] {
    let (id, mut seen, mut items) = (focus.id(), FxHashSet::default(), Vec::new());
    let members = members(listing, id);
    for (group, title) in GROUPS {
        let named = members.iter().filter(|it| it.1 == group).map(|it| (it.0, listing.value(it.0)));
        let mut distinct =
            named.filter(|(_, it)| seen.insert((it.text.clone(), it.subscript.clone())));
        let shown: Vec<_> = distinct.by_ref().take(MAX_LISTED).collect();
        items.extend((!shown.is_empty()).then(|| note(title.into(), 0)));
        items.extend(
            shown.into_iter().map(|(value, name)| line(listing, focus, cycles, value, name)),
        );
        items.extend(
            Some(distinct.count()).filter(|&n| n > 0).map(|n| note(format!("{n} more"), 1)),
        );
    }
    if items.is_empty() {
        items.push(note("No value goes round this loop.".into(), 0));
    }
    let loops = listing.loops.ids().map(|other| ListItem {
        depth: listing.loops[other].depth - 1,
        selected: focus == Focus::Loop(other),
        ..item(listing.loop_name(other), unlinked(trips::caption(listing, other)))
    });
    [
        section(&format!("Values of {}", listing.loop_name(id).text), "", [Content::List(items)]),
        section("Loops", "trips are runs of the body", [Content::List(loops.collect())]),
    ]
}

fn note(text: String, depth: u32) -> ListItem {
    ListItem { label: muted(plain(text)), depth, ..ListItem::default() }
}

fn line(listing: &Listing, focus: Focus, cycles: &Cycles, value: Value, name: Run) -> ListItem {
    let (id, name) = (focus.id(), Run { text: shorten(&name.text), pick: None, ..name });
    let block = listing.function[value].block.expand();
    if block.is_none_or(|block| !listing.loops.contains(id, block)) {
        return ListItem {
            label: vec![name],
            detail: muted(plain("from outside")),
            ..note(String::new(), 1)
        };
    }
    let name = match listing.evolutions().recurrence(value) {
        Some(_) => name.tone(Tone::Marked).series(cycles.color(Focus::Value(value, id))),
        None => name,
    };
    ListItem {
        label: vec![name],
        detail: unlinked(values::chain(listing, value, id)),
        depth: 1,
        selected: focus == Focus::Value(value, id),
        action: Some(Action::Pick(pick(listing, value))),
    }
}

/// A line of a list is a button, which can hold no link.
fn unlinked(prose: Prose) -> Prose {
    prose.into_iter().map(|run| Run { pick: None, ..run }).collect()
}
