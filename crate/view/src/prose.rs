//! Sentences, written as templates into which blocks, values and lists go by name.

use phiscope_analysis::Loop;
use phiscope_figure as figure;
use phiscope_ir::{Block, Edge, Value, Variable};

use crate::listing::Listing;
use crate::page::{Font, Prose, Run, Tone};

/// `say!(listing, "{block} assigns {x}", block, x = variable)`. Each argument is a [`Phrase`]. In
/// the template, `*stars*` make bold type and `` `backticks` `` make code.
macro_rules! say {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($listing:expr, $template:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::prose::fill(
            &$listing,
            $template,
            &[$((stringify!($name), &$crate::prose::say!(@value $name $($value)?))),*],
        )
    };
}
pub(crate) use say;

pub const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// How many members of a list are named.
const MAX_LISTED: usize = 8;
/// How many of a set, which is enough for the graphs that books print.
const MAX_MEMBERS: usize = 14;

pub trait Phrase {
    fn write(&self, listing: &Listing, out: &mut Prose);
}

/// `{a, b}`. A bare `Vec` reads "a and b".
pub struct Set<T> {
    first: Vec<T>,
    total: usize,
}

impl<T> Set<T> {
    /// Only the members that will be named are put through `phrase`.
    pub fn of<M>(members: impl IntoIterator<Item = M>, phrase: impl Fn(M) -> T) -> Set<T> {
        let mut members = members.into_iter().fuse();
        let first: Vec<T> = members.by_ref().take(MAX_MEMBERS + 1).map(phrase).collect();
        Set { total: first.len() + members.count(), first }
    }
}

/// `B0 → B2 → B3`: a block, and the edges from there.
pub struct Path<'a>(pub Block, pub &'a [Edge]);

/// `Count(3, "block")` reads "3 blocks".
pub struct Count(pub usize, pub &'static str);

/// What this step made.
pub struct Fresh<T>(pub T);

pub fn fill(listing: &Listing, template: &str, arguments: &[(&str, &dyn Phrase)]) -> Prose {
    let (mut out, mut rest) = (Prose::new(), template);
    let (mut is_strong, mut is_code) = (false, false);
    while !rest.is_empty() {
        let (words, tail) = rest.split_at(rest.find(['{', '*', '`']).unwrap_or(rest.len()));
        let start = out.len();
        if !words.is_empty() {
            out.push(Run::new(if is_code { Font::Code } else { Font::Text }, words));
        }
        rest = tail.get(1..).unwrap_or_default();
        if tail.starts_with('{') {
            let name;
            (name, rest) = rest.split_once('}').expect("a placeholder is closed");
            let argument = arguments.iter().find(|argument| argument.0 == name);
            argument.expect("a placeholder has an argument").1.write(listing, &mut out);
        }
        if is_strong {
            out[start..].iter_mut().for_each(|run| run.tone = Tone::Strong);
        }
        is_strong ^= tail.starts_with('*');
        is_code ^= tail.starts_with('`');
    }
    out
}

pub fn plain(text: impl Into<String>) -> Prose {
    vec![Run::new(Font::Text, text)]
}

/// With a true minus sign.
pub fn digits(number: i128) -> String {
    number.to_string().replace('-', "−")
}

/// Sets what stands between backticks as code. Unlike a template, `text` may come from the source.
pub fn with_code(text: &str) -> Prose {
    let fonts = [Font::Text, Font::Code].into_iter().cycle();
    text.split('`').zip(fonts).map(|(part, font)| Run::new(font, part)).collect()
}

pub fn muted(prose: Prose) -> Prose {
    prose.into_iter().map(|run| run.tone(Tone::Muted)).collect()
}

/// Without styles, and with subscripts as their own characters.
pub fn to_text(prose: &[Run]) -> String {
    let lower = |c: char| match c {
        '0'..='9' => char::from_u32(c as u32 - '0' as u32 + '₀' as u32).unwrap_or(c),
        'u' => 'ᵤ',
        _ => c,
    };
    let mut text = String::new();
    for run in prose {
        text += &run.text;
        match run.subscript.as_deref().unwrap_or_default() {
            index if index.chars().all(|c| lower(c) != c) => text.extend(index.chars().map(lower)),
            index => text += &marked('_', index),
        }
        text.extend(run.superscript.as_deref().map(|power| marked('^', power)));
    }
    text
}

/// `^t` or `^(t + 1)`.
fn marked(mark: char, script: &str) -> String {
    match script.chars().all(char::is_alphanumeric) {
        true => format!("{mark}{script}"),
        false => format!("{mark}({script})"),
    }
}

/// A figure has no superscripts, but digits have raised forms of their own.
fn raised(power: &str) -> String {
    let digits = power.chars().map(|c| RAISED.chars().nth(c.to_digit(10)? as usize));
    digits.collect::<Option<String>>().unwrap_or_else(|| marked('^', power))
}

/// For a note, a chip or a row of the graph.
pub fn to_figure(prose: Prose) -> figure::Text {
    let mut text = figure::Text::new();
    for run in prose {
        let style = match (run.tone, run.font, run.series) {
            (Tone::Fresh, ..) => figure::Style::Fresh,
            (Tone::Muted, ..) => figure::Style::Muted,
            (_, _, Some(series)) => figure::Style::Colored(series.into()),
            (_, Font::Code, _) => figure::Style::Code,
            _ => figure::Style::Plain,
        };
        for (place, part) in run.text.split('φ').enumerate() {
            text.extend((place > 0).then(|| figure::Run::new("φ", figure::Style::Phi)));
            text.extend((!part.is_empty()).then(|| figure::Run::new(part, style)));
        }
        if let (Some(last), Some(subscript)) = (text.last_mut(), run.subscript) {
            last.subscript = subscript;
        }
        text.extend(run.superscript.map(|power| figure::Run::new(raised(&power), style)));
    }
    text
}

fn join(items: &[&dyn Phrase], total: usize, last: &str, listing: &Listing, out: &mut Prose) {
    for (place, item) in items.iter().enumerate() {
        if place > 0 {
            (if place + 1 == total { last } else { ", " }).write(listing, out);
        }
        item.write(listing, out);
    }
    if total > items.len() {
        format!("{last}{} more", total - items.len()).write(listing, out);
    }
}

fn listed<T: Phrase>(items: &[T], most: usize) -> Vec<&dyn Phrase> {
    let count = if items.len() > most { MAX_LISTED - 2 } else { most };
    items.iter().take(count).map(|item| item as &dyn Phrase).collect()
}

/// What a `Vec` of it reads as a list of.
pub trait Listable: Phrase {}
impl Listable for Block {}
impl Listable for Edge {}
impl Listable for Loop {}
impl Listable for Value {}
impl Listable for Variable {}
impl Listable for Prose {}
impl<T: Phrase> Listable for Fresh<T> {}

impl<T: Listable> Phrase for Vec<T> {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        if self.is_empty() {
            "none".write(listing, out);
        }
        join(&listed(self, MAX_LISTED), self.len(), " and ", listing, out);
    }
}

impl<T: Phrase> Phrase for Set<T> {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        if self.total == 0 {
            return "∅".write(listing, out);
        }
        "{".write(listing, out);
        join(&listed(&self.first, MAX_MEMBERS), self.total, ", ", listing, out);
        "}".write(listing, out);
    }
}

impl Phrase for Path<'_> {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        let &Path(start, edges) = self;
        let skipped = if edges.len() > MAX_LISTED { 3..edges.len() - 3 } else { 0..0 };
        start.write(listing, out);
        for (place, &edge) in edges.iter().enumerate() {
            if !skipped.contains(&place) {
                " → ".write(listing, out);
                listing.function[edge].to.write(listing, out);
            } else if place == skipped.start {
                " → …".write(listing, out);
            }
        }
    }
}

impl<T: Phrase> Phrase for Fresh<T> {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        let start = out.len();
        self.0.write(listing, out);
        out[start..].iter_mut().for_each(|run| run.tone = Tone::Fresh);
    }
}

impl<T: Phrase> Phrase for Option<T> {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        self.as_ref().map_or(&"none" as &dyn Phrase, |some| some).write(listing, out);
    }
}

impl<T: Phrase + ?Sized> Phrase for &T {
    fn write(&self, listing: &Listing, out: &mut Prose) {
        (**self).write(listing, out);
    }
}

macro_rules! phrases {
    ($($ty:ty: |$this:ident, $listing:pat_param| $runs:expr;)*) => {$(
        impl Phrase for $ty {
            fn write(&self, $listing: &Listing, out: &mut Prose) {
                let $this = self;
                out.extend($runs);
            }
        }
    )*};
}

phrases! {
    str: |text, _| plain(text);
    String: |text, _| plain(text);
    usize: |number, _| plain(number.to_string());
    Count: |count, _| plain(format!("{} {}{}", count.0, count.1, if count.0 == 1 { "" } else { "s" }));
    Run: |run, _| [run.clone()];
    Prose: |prose, _| prose.iter().cloned();
    Block: |block, listing| [listing.block(*block)];
    Loop: |id, listing| [listing.loop_name(*id)];
    Value: |value, listing| [listing.value(*value)];
    Variable: |variable, listing| [listing.variable(*variable)];
    Edge: |edge, listing| {
        let ends = listing.function[*edge];
        [listing.block(ends.from), Run::new(Font::Text, "\u{a0}→\u{a0}"), listing.block(ends.to)]
    };
}
