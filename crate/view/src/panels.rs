//! The parts of a panel that many views share.

use std::ops::Range;

use crate::listing::Listing;
use crate::page::{Action, Content, Fact, Font, ListItem, Prose, Run, Section, TableRow, Tone};
use crate::prose::{Phrase, muted, plain, say};
use crate::topic::{COUNTS_FROM_ONE, Topic, UNSET_IS_UNDEFINED};

/// A step sends no more rows than this, so that it costs the same in any function.
const MAX_ROWS: usize = 40;

/// Set in bold at the start of a line. The empty one is its indentation.
const KEYWORDS: [&str; 7] = ["", "for", "if", "else", "while", "repeat", "until"];

pub fn section(title: &str, aside: &str, contents: impl IntoIterator<Item = Content>) -> Section {
    Section { title: title.into(), aside: aside.into(), contents: contents.into_iter().collect() }
}

pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Prose)>) -> Content {
    let fact = |(label, value): (&str, Prose)| Fact { label: label.into(), value };
    Content::Facts(facts.into_iter().map(fact).collect())
}

pub fn hint(text: &str) -> Content {
    Content::Paragraph(muted(plain(text)))
}

/// A line of a list that picks what `name` stands for.
pub fn item(name: Run, detail: Prose) -> ListItem {
    let action = name.pick.clone().map(Action::Pick);
    ListItem { label: vec![Run { pick: None, ..name }], detail, action, ..ListItem::default() }
}

/// At most `size` of `count` places, with `current` among them.
pub fn window(count: usize, current: Option<usize>, size: usize) -> Range<usize> {
    let start = current.unwrap_or(0).saturating_sub(size / 2).min(count.saturating_sub(size));
    start..count.min(start + size)
}

/// The members around the one at `current`, a box each.
pub fn chips(listing: &Listing, members: &[impl Phrase], current: usize) -> Content {
    const MAX_CHIPS: usize = 24;
    if members.is_empty() {
        return hint("Empty.");
    }
    let shown = window(members.len(), Some(current), MAX_CHIPS);
    let chip = |member: &_| say!(listing, "{member}", member);
    let chips = (omitted(shown.start).into_iter())
        .chain(members[shown.clone()].iter().map(chip))
        .chain(omitted(members.len() - shown.end));
    Content::Chips(chips.collect())
}

fn omitted(count: usize) -> Option<Prose> {
    (count > 0).then(|| muted(plain(format!("{count} more"))))
}

/// The rows around the current one.
pub fn table<T: Copy + PartialEq, const N: usize>(
    head: [&str; N],
    items: &[T],
    current: Option<T>,
    cells: impl Fn(T) -> [Prose; N],
) -> Content {
    let place = items.iter().position(|&item| Some(item) == current);
    table_of(&head, items.len(), place, &|place| cells(items[place]).into())
}

fn table_of(
    head: &[&str],
    count: usize,
    current: Option<usize>,
    cells: &dyn Fn(usize) -> Vec<Prose>,
) -> Content {
    let shown = window(count, current, MAX_ROWS);
    let omitted = |count| Some(TableRow { cells: vec![omitted(count)?], current: false });
    let row = |place| TableRow { cells: cells(place), current: Some(place) == current };
    let rows = (omitted(shown.start).into_iter())
        .chain(shown.clone().map(row))
        .chain(omitted(count - shown.end));
    Content::Table { head: head.iter().copied().map(plain).collect(), rows: rows.collect() }
}

/// Pseudocode, and where it comes from.
pub struct Algorithm {
    pub credit: &'static str,
    pub lines: &'static [&'static str],
}

impl Algorithm {
    /// `line` counts from 1, as the page numbers them, and 0 is none. `bindings` says what its letters stand for.
    pub fn at(&self, line: u32, bindings: Prose) -> Section {
        let styled = |text: &&str| {
            let words = text.split_inclusive(' ');
            let is_keyword = |word: &&str| KEYWORDS.contains(&word.trim_end_matches([' ', ':']));
            let (keywords, rest) = text.split_at(words.take_while(is_keyword).map(str::len).sum());
            vec![Run::new(Font::Code, keywords).tone(Tone::Strong), Run::new(Font::Code, rest)]
        };
        let lines = self.lines.iter().map(styled).collect();
        let code = Content::Pseudocode { lines, current: line.checked_sub(1) };
        let bindings = (!bindings.is_empty()).then_some(Content::Paragraph(bindings));
        section("Algorithm", self.credit, [code].into_iter().chain(bindings))
    }
}

/// How versions are named, to match the reader's own notes: those options that matter to `listing`.
pub fn notation(topic: &Topic, listing: &Listing) -> Option<Section> {
    let f = &listing.function;
    let counts = f.versions.values().flatten().any(|&(variable, _)| f[variable].initial.is_none());
    let subscripts = counts.then(|| COUNTS_FROM_ONE.choice(topic));
    let unset = topic.has_unset_variables().then(|| UNSET_IS_UNDEFINED.choice(topic));
    let choices: Vec<Content> = subscripts.into_iter().chain(unset).map(Content::Choice).collect();
    (!choices.is_empty()).then(|| section("Notation", "", choices))
}
