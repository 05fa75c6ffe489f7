//! Ranges in words, and on number lines.

use phiscope_analysis::pis::Constraint;
use phiscope_analysis::{Interval, Pis, Range, Sign};
use phiscope_figure::{Link, NumberLine, NumberLines};
use phiscope_ir::{Flags, Language, Predicate, Type, Value, Width};

use crate::listing::{Listing, Name, relation};
use crate::page::{Content, Font, Prose, Run};
use crate::prose::{digits, say};

/// A number this near to an end of a wide type is told by its distance from there.
const NEAR: i128 = 4096;
const MAX_SCALE: usize = 12;
/// So many pis back, the search for a name's symbolic bounds stops.
const MAX_PIS: usize = 8;

pub fn sign_of(listing: &Listing, value: Value) -> Sign {
    let data = &listing.function[value];
    Sign::signed_if(!data.flags.contains(Flags::UNSIGNED) && data.ty != Type::BOOL)
}

/// LLVM's integers have no sign, so a range that is one interval only when unsigned is read so.
fn reading(listing: &Listing, value: Value, range: Range) -> Sign {
    let is_simpler =
        || intervals(range, Sign::Unsigned).len() < intervals(range, Sign::Signed).len();
    match listing.function.language {
        Language::Llvm if is_simpler() => Sign::Unsigned,
        _ => sign_of(listing, value),
    }
}

fn number(number: i128, width: Width, sign: Sign) -> String {
    let all = Interval::of_type(width, sign);
    match (number - all.low, all.high - number) {
        _ if width.bits() <= 16 || number.abs() < NEAR => digits(number),
        (0, _) => "min".into(),
        (_, 0) => "max".into(),
        (above @ ..NEAR, _) => format!("min+{above}"),
        (_, below @ ..NEAR) => format!("max−{below}"),
        _ => digits(number),
    }
}

/// In order, and joined where they touch.
fn intervals(range: Range, sign: Sign) -> Vec<Interval> {
    let mut pieces: Vec<Interval> = range.pieces(sign).collect();
    pieces.sort_by_cached_key(|piece| piece.low);
    match pieces[..] {
        [a, b] if a.high + 1 == b.low => vec![a.hull(b)],
        _ => pieces,
    }
}

/// `[0, 99]`, as a range of `value`.
pub fn spelled(listing: &Listing, value: Value, range: Range) -> String {
    let (ty, sign, width) =
        (listing.function[value].ty, reading(listing, value, range), range.width());
    let interval = |it: Interval| {
        format!("[{}, {}]", number(it.low, width, sign), number(it.high, width, sign))
    };
    match (range.contains(0), range.without(0).is_empty()) {
        (false, true) => "∅".into(),
        (true, true) if ty == Type::BOOL => "{false}".into(),
        (false, false) if ty == Type::BOOL => "{true}".into(),
        _ if ty == Type::BOOL => "{false, true}".into(),
        (true, true) if ty.is_pointer() => "{null}".into(),
        (false, false) if ty.is_pointer() => "non-null".into(),
        _ if ty.is_pointer() => "any pointer".into(),
        _ => {
            let remark = if sign == sign_of(listing, value) { "" } else { " unsigned" };
            Vec::from_iter(intervals(range, sign).into_iter().map(interval)).join(" ∪ ") + remark
        }
    }
}

/// `i₂ is in [0, 99]`, or `n₀ is 7`.
pub fn statement(listing: &Listing, value: Value, range: Range) -> Prose {
    let words = spelled(listing, value, range);
    let words = match range.as_constant() {
        _ if range.is_empty() => "has no value".into(),
        _ if range.is_full() => "may be anything".into(),
        Some(_) if words.starts_with('{') => format!("is {}", words.trim_matches(['{', '}'])),
        Some(bits) => format!("is {}", digits(sign_of(listing, value).read(bits, range.width()))),
        None if words.starts_with('[') => format!("is in {words}"),
        None => format!("is {words}"),
    };
    say!(listing, "{value} {words}", value, words)
}

/// `0 ≤ i₂ < n₀`, if a pi has bounded `value` by something that is no constant.
pub fn symbolic(listing: &Listing, pis: &Pis, value: Value, range: Range) -> Option<Prose> {
    use Predicate::*;
    let (f, sign) = (&listing.function, sign_of(listing, value));
    let (mut below, mut above) = (None, None);
    let sources = |&pi: &Value| pis.get(pi)?.constraint.map(|_| f.operands(pi)[0]);
    for pi in std::iter::successors(Some(value), sources).take(MAX_PIS) {
        let Some(Constraint { compared, predicate, .. }) = pis.get(pi).and_then(|it| it.constraint)
        else {
            break;
        };
        let bound = f.operands(pi)[1];
        let is_read_alike = predicate.with_sign(sign == Sign::Signed) == predicate;
        // C converts a signed bound, so that an unsigned number may be below −1.
        let is_converted = f.language != Language::Llvm
            && !predicate.is_signed()
            && sign_of(listing, listing.written_bound(pi)) == Sign::Signed;
        let sign = |predicate| {
            let run = Run::new(Font::Text, relation(predicate));
            vec![if is_read_alike && !is_converted { run } else { run.subscript("u") }]
        };
        if compared == pis.original(pi)
            && (is_read_alike || f.language == Language::Llvm && !f[value].ty.is_pointer())
            && listing.has_name(listing.origins().of(bound))
        {
            let bound = listing.bound(pi);
            match predicate.with_sign(true) {
                Slt | Sle => {
                    _ = above.get_or_insert_with(|| {
                        say!(listing, " {it} {bound}", it = sign(predicate), bound)
                    })
                }
                Sgt | Sge => {
                    _ = below.get_or_insert_with(|| {
                        say!(listing, "{bound} {it} ", it = sign(predicate.swapped()), bound)
                    })
                }
                _ => {}
            }
        }
    }
    (below.is_some() || above.is_some()).then_some(())?;
    let (hull, all) = (range.hull(sign)?, Interval::of_type(range.width(), Sign::Signed));
    let end = |end: i128, template| match all.low < end
        && end < all.high
        && number(end, range.width(), sign) == digits(end)
    {
        true => say!(listing, template, end = digits(end)),
        false => Prose::new(),
    };
    let below = below.unwrap_or_else(|| end(hull.low, "{end} ≤ "));
    let above = above.unwrap_or_else(|| end(hull.high, " ≤ {end}"));
    Some(say!(listing, "{below}{value}{above}", below, value, above))
}

/// The names that `value` is computed from, looking through what has no row. Each comes with
/// whether it is only a pi's bound.
pub fn sources(listing: &Listing, pis: &Pis, value: Value) -> Vec<(Value, bool)> {
    const MAX_STEPS: usize = 64;
    let (f, mut found) = (&listing.function, Vec::new());
    let is_pi = pis.get(value).is_some_and(|name| name.constraint.is_some());
    let operands = pis.operands(f, value).iter().enumerate().rev();
    let mut pending: Vec<_> = operands.map(|(place, &it)| (it, is_pi && place == 1)).collect();
    for _ in 0..MAX_STEPS {
        let Some((source, is_bound)) = pending.pop() else { break };
        let is_opaque = matches!(f[source].op, phiscope_ir::Op::Load | phiscope_ir::Op::Call);
        if !listing.has_name(source) || source == value || Range::width_of(f[source].ty).is_none() {
        } else if !listing.has_row(source) && !is_opaque {
            pending.extend(pis.operands(f, source).iter().rev().map(|&it| (it, is_bound)));
        } else if found.iter().all(|&(other, _)| other != source) {
            found.push((source, is_bound));
        }
    }
    found
}

/// A line for each of `values`, with arrows from the sources of each. The scale also has the ends
/// of the ranges in `others`, if there is room, so that it holds still from step to step.
pub fn number_lines(
    listing: &Listing,
    pis: &Pis,
    values: &[(Value, Range)],
    current: Option<Value>,
    others: impl Iterator<Item = (Value, Range)>,
) -> Content {
    let scale_of = |ranges: &mut dyn Iterator<Item = (Value, Range)>| {
        let mut scale = Vec::new();
        for (value, range) in ranges {
            let sign = reading(listing, value, range);
            let ends = intervals(range, sign).into_iter().flat_map(|it| [it.low, it.high]);
            scale.extend(ends.map(|end| (end, number(end, range.width(), sign))));
        }
        scale.sort_unstable();
        // Where types differ, the `max` of one is a plain number to another.
        scale.dedup_by_key(|it| it.0);
        let (first, last) = (scale.first().map(|it| it.0), scale.last().map(|it| it.0));
        let widths =
            Vec::from_iter(values.iter().map(|it| (it.1.width(), reading(listing, it.0, it.1))));
        if widths.windows(2).any(|pair| pair[0] != pair[1]) {
            let inner = scale.iter_mut().filter(|it| Some(it.0) != first && Some(it.0) != last);
            inner.for_each(|it| it.1 = digits(it.0));
        }
        scale
    };
    let mut scale = scale_of(&mut values.iter().copied().chain(others));
    if scale.len() > MAX_SCALE {
        scale = scale_of(&mut values.iter().copied());
    }
    let line = |&(value, range): &(Value, Range)| NumberLine {
        name: match listing.has_row(value) {
            true => vec![listing.name_run(Name::Value(value))],
            false => crate::prose::to_figure(vec![listing.value(value)]),
        },
        intervals: intervals(range, reading(listing, value, range))
            .iter()
            .map(|it| (it.low, it.high))
            .collect(),
        caption: spelled(listing, value, range),
        is_current: Some(value) == current,
    };
    let mut links = Vec::new();
    for (to, &(user, _)) in values.iter().enumerate() {
        links.extend(sources(listing, pis, user).into_iter().filter_map(|(source, is_dashed)| {
            Some(Link { from: values.iter().position(|it| it.0 == source)?, to, is_dashed })
        }));
    }
    Content::Svg(NumberLines { lines: values.iter().map(line).collect(), scale, links }.svg())
}
