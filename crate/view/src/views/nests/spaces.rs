//! The two iteration spaces that a figure shows side by side.

use phiscope_figure::nest::{Space, SpaceGlyph};
use phiscope_figure::{Run, Style, Text};
use phiscope_transform::nests::schedule::Counter;
use phiscope_transform::nests::{Matrix, Schedule};

use super::iterations::{Iterations, Order};
use super::study::{Study, code, vector};
use crate::page::{self, Choice, Content, KeyEntry, Prose};
use crate::prose::{plain, say};
use crate::topic::Topic;

/// A line for each loop, indented.
pub fn heads(order: &Order, head: &dyn Fn(&Counter) -> String) -> Vec<Text> {
    let line = |(depth, counter)| {
        let (head, indent) = (head(counter), "  ".repeat(depth));
        let rest = head.strip_prefix("for").unwrap_or(&head);
        vec![Run::new(indent + &head[..head.len() - rest.len()], Style::Keyword), Run::plain(rest)]
    };
    order.counters.iter().enumerate().map(line).collect()
}

/// Both spaces, with their key.
pub struct Pair {
    pub spaces: Vec<Space>,
    pub key: Vec<KeyEntry>,
}

pub fn pair(
    iterations: &Iterations,
    matrix: &Matrix,
    after: &Order,
    chosen: Option<usize>,
) -> Option<Pair> {
    let study = iterations.study;
    let old = Schedule::unbounded(study.band, &Matrix::identity(study.band.depth)).ok()?;
    let before = Order { counters: &old.loops, names: &study.names, shown: after.shown };
    let carried = chosen.filter(|it| study.judge.carried().contains(it));
    let aside = |distance: &dyn Fn(usize) -> String| {
        carried.map(|it| ("distance".into(), distance(it))).unwrap_or_default()
    };
    let spaces = vec![
        Space {
            title: "Original order".into(),
            aside: aside(&|it| vector(&study.judge.distance(it))),
            ..iterations.space(&before, after.counters, chosen)
        },
        Space {
            title: super::verdicts::title_after(matrix).into(),
            aside: aside(&|it| vector(&study.judge.image(it, matrix))),
            ..iterations.space(after, after.counters, chosen)
        },
    ];
    let arrows = || spaces.iter().flat_map(|space| &space.arrows);
    let dots = if study.band.depth > 2 {
        "Iterations; each dot is several"
    } else {
        "Iterations, run row by row"
    };
    let entries = [
        (true, SpaceGlyph::Row, dots),
        (
            arrows().any(|it| it.from != it.to),
            SpaceGlyph::Arrow { is_broken: false },
            "Dependence, from source to sink",
        ),
        (
            arrows().any(|it| it.is_broken),
            SpaceGlyph::Arrow { is_broken: true },
            "Broken: points back in time",
        ),
        (arrows().any(|it| it.from == it.to), SpaceGlyph::Ring, "Dependence along a hidden loop"),
    ];
    let entry =
        |glyph: SpaceGlyph, meaning| KeyEntry { sample: page::Sample::Svg(glyph.svg()), meaning };
    let mut key =
        Vec::from_iter(entries.into_iter().filter(|it| it.0).map(|it| entry(it.1, plain(it.2))));
    let ends =
        chosen.and_then(|chosen| iterations.ends(after.counters, chosen)).into_iter().flatten();
    key.extend(ends.zip([true, false]).map(|((letter, meaning), is_first)| {
        entry(SpaceGlyph::Badge { letter, is_first }, meaning)
    }));
    Some(Pair { spaces, key })
}

/// The two loops that are drawn: the reader's, or else the first that the matrix changes.
pub fn shown(topic: &Topic, study: &Study, matrix: &Matrix) -> ([usize; 2], Option<Content>) {
    let depth = study.band.depth;
    let pairs = Vec::from_iter((0..depth).flat_map(|a| (a + 1..depth).map(move |b| [a, b])));
    let key = |[a, b]: [usize; 2]| format!("{}-{}", a + 1, b + 1);
    let changes = |place: usize| usize::from(matrix.copied(place) != Some((place, 1)));
    let telling = pairs.iter().rev().max_by_key(|&&[a, b]| changes(a) + changes(b));
    let typed = topic.among("axes", pairs.iter().copied().map(key)).map(|place| &pairs[place]);
    let shown = typed.or(telling).copied().unwrap_or([0, 0]);
    let option = |&pair: &[usize; 2]| {
        let label = code(format!("{}, {}", study.index(pair[0]), study.index(pair[1])));
        super::option(label, "axes", &key(pair), pair == shown)
    };
    let choice =
        Choice { label: "Loops drawn".into(), options: pairs.iter().map(option).collect() };
    (shown, (depth > 2).then_some(Content::Choice(choice)))
}

/// The spaces before and after `matrix`, and a sentence about two iterations that show `chosen`.
pub fn evidence(
    topic: &Topic,
    study: &Study,
    matrix: &Matrix,
    chosen: Option<usize>,
) -> (Option<Pair>, Option<Prose>) {
    let schedule =
        Schedule::new(study.band, matrix).or_else(|_| Schedule::unbounded(study.band, matrix));
    let Ok(schedule) = schedule else { return (None, None) };
    let iterations = Iterations::new(topic, study, chosen.as_slice());
    let (names, shown) = (study.counters(&schedule), shown(topic, study, matrix).0);
    let order = Order { counters: &schedule.loops, names: &names, shown };
    let mut pair = self::pair(&iterations, matrix, &order, chosen);
    pair.iter_mut().for_each(|pair| pair.spaces.truncate(if matrix.is_identity() { 1 } else { 2 }));
    let is_seen = |&it: &usize| matrix.is_identity() || iterations.breaks(&schedule.loops, it);
    let ends = chosen.filter(is_seen).and_then(|it| iterations.ends(&schedule.loops, it));
    (
        pair,
        ends.map(|[first, second]| {
            say!(study.listing, "{first}, and later {second}.", first = first.1, second = second.1)
        }),
    )
}
