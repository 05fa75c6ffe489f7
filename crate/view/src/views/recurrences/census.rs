//! The values of one loop under their classical names, and the list of loops.

use phiscope_ir::Value;
use rustc_hash::FxHashSet;

use super::cycles::Cycles;
use super::{Focus, pick};
use crate::evolution::terms::{Group, members};
use crate::evolution::{trips, values};
use crate::listing::{Listing, shorten};
use crate::page::{Action, Content, ListItem, Prose, Run, Section, Tone};
use crate::panels::{item, section};
use crate::prose::{muted, plain};

/// A group lists no more than this.
const MAX_LISTED: usize = 100;

const GROUPS: [(Group, &str); 5] = [
    (Group::Basic, "Basic induction variables"),
    (Group::OtherPhi, "Other recurrences"),
    (Group::Derived, "Derived induction variables"),
    (Group::OtherChain, "Other derived values"),
    (Group::Invariant, "Invariants"),
];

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
