//! The range of a value. The analysis may know less than is true, so a range is asked for only
//! where runs reach both its ends.

use cranelift_entity::SecondaryMap;
use phiscope_analysis::{Interval, Range};
use phiscope_ir::{Value, Width};
use phiscope_transform::Flavor;
use rustc_hash::FxHashSet;

use super::formula::{Division, Formula};
use super::question::{
    Paper, Question, Wording, loosely, reply, single_out, unreadable, value_names,
};
use super::runs::{Event, State, is_integer, survey};
use crate::evolution::naming::{LIMITS, declared_sign};
use crate::listing::{Listing, shorten};
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{digits, plain, say};
use crate::scene::Scene;
use crate::topic::Topic;

/// For an end this near to that of a wide type, the type's own will do.
const NEAR: i128 = 4096;

pub fn paper(topic: &Topic) -> Paper {
    let listing = topic.in_ssa(Flavor::Pruned);
    let (f, (_, ranges)) = (&listing.function, listing.ranges());
    let mut seen = SecondaryMap::<Value, Option<Interval>>::new();
    survey(topic, &listing, &[], &mut |state, event| {
        sightings(state, event, &mut |value, number| {
            let point = Interval::point(number);
            seen[value] = Some(seen[value].map_or(point, |so_far| so_far.hull(point)));
        });
        true
    });
    let ask = |value: Value| {
        let is_named = listing.has_row(value) && listing.defines(value) && !listing.is_read(value);
        let range = ranges.of(value).filter(|_| is_named && is_integer(f[value].ty))?;
        let question = Bounds::new(&listing, value, range)?;
        let Bounds { ours, all, .. } = question;
        let is_telling = ours.low != ours.high && ours != all && question.open_ends() != [true; 2];
        (seen[value] == Some(ours) && is_telling).then(|| Box::new(question) as Box<dyn Question>)
    };
    let questions = f.instructions().filter_map(ask).collect();
    (listing, questions)
}

/// The numbers that values are seen to be. Where a run is cut short in a counted loop, those that
/// each trip adds to are followed to its end.
fn sightings(state: &State, event: Event, see: &mut dyn FnMut(Value, i128)) {
    let listing = state.listing;
    if let Event::Defined(value) = event {
        state.number(value).into_iter().for_each(|number| see(value, number));
    }
    let (f, loops, evolutions) = (&listing.function, &listing.loops, listing.evolutions());
    let unfinished = matches!(event, Event::OutOfSteps).then(|| loops.innermost(state.block));
    for id in std::iter::successors(unfinished.flatten(), |&id| loops[id].parent) {
        let count = evolutions.trips(id).exact.as_ref().filter(|it| it.premises.is_past_fact());
        let Some(count) = count.and_then(|it| state.evaluate(it.integer)) else { continue };
        let last = |value: Value, done: u128| {
            let e = evolutions.of(value)?;
            let (algebra, sign) = (&evolutions.algebra, declared_sign(listing, value));
            let (chain, width) = (algebra.as_affine(e, id)?, algebra.width(e));
            let (start, step) = (state.evaluate(chain.start)?, state.evaluate(chain.step)?);
            let way = width.signed(step).checked_mul(done.try_into().ok()?)?;
            let number = sign.read(start, width).checked_add(way)?;
            Interval::of_type(width, sign).contains(Interval::point(number)).then_some(number)
        };
        for &block in loops.blocks(id) {
            let mut latches = loops[id].back_edges.iter().map(|&edge| f[edge].from);
            let done = count.checked_sub(u128::from(block != loops[id].header));
            if let Some(done) = done
                && latches.all(|latch| listing.dominators.dominates(block, latch))
            {
                for &value in &f[block].instructions {
                    last(value, done).into_iter().for_each(|number| see(value, number));
                }
            }
        }
    }
}

struct Bounds {
    value: Value,
    ours: Interval,
    /// The numbers of its type.
    all: Interval,
}

impl Bounds {
    fn new(listing: &Listing, value: Value, range: Range) -> Option<Bounds> {
        let sign = declared_sign(listing, value);
        Some(Bounds { value, ours: range.hull(sign)?, all: Interval::of_type(range.width(), sign) })
    }

    fn open_ends(&self) -> [bool; 2] {
        let Bounds { ours, all, .. } = self;
        let is_wide = all.spread() > 1 << 16;
        [all.low < 0 && ours.low - all.low < NEAR, all.high - ours.high < NEAR]
            .map(|it| it && is_wide)
    }

    fn spelled(&self) -> String {
        let (Bounds { ours, all, .. }, [is_open_below, is_open_above]) = (self, self.open_ends());
        let end = |is_open: bool, name: &str, number: i128, limit: i128| match number - limit {
            _ if !is_open => digits(number),
            0 => name.into(),
            gap => format!("{name} {} {}", if gap < 0 { '−' } else { '+' }, gap.abs()),
        };
        let low = end(is_open_below, "min", ours.low, all.low);
        format!("[{low}, {}]", end(is_open_above, "max", ours.high, all.high))
    }

    fn moral(&self, listing: &Listing) -> Prose {
        let template =
            "{name} is in {range}, and nothing tighter follows from the tests on the way.";
        say!(listing, template, name = listing.own_name(self.value), range = self.spelled())
    }

    /// An end that is infinite is one past the type's, so that it may be left out or not.
    fn end(&self, text: &str) -> Result<i128, String> {
        let formula = Formula::parse(&text.replace('∞', "inf"))?;
        let number = |name: &String| match &*name.to_ascii_lowercase() {
            "min" => Ok(self.all.low),
            "max" => Ok(self.all.high),
            "inf" | "infinity" | "oo" => Ok(1 << 100),
            _ => (LIMITS.iter().find(|it| it.0 == name).map(|it| it.1)).ok_or_else(|| {
                format!("The ends are numbers, for any inputs, and “{}” is none.", shorten(name))
            }),
        };
        let values = formula.names.iter().map(number).collect::<Result<_, _>>()?;
        let number = formula.evaluate(values, Division::Exact, Width::MAX).number;
        let number = number.and_then(|it| it.integer());
        let number =
            number.map_err(|_| format!("“{}” is no whole number.", shorten(text.trim())))?;
        Ok(number.clamp(self.all.low - 1, self.all.high + 1))
    }

    /// `[0, 9]`, `[0, 10)`, `0..9`, `0 to 9`, `0 ≤ i < 10`, `i >= 0` or `7`.
    fn interval(&self, text: &str, names: &[String]) -> Result<Interval, String> {
        let is_subject = |text: &str| names.iter().any(|name| loosely(name) == loosely(text));
        let text = text.trim().replace('≤', "<=").replace('≥', ">=").replace("..=", "..");
        if text.contains(['<', '>']) {
            let mut parts: Vec<&str> = text.split(['<', '>']).collect();
            let mut gaps =
                Vec::from_iter(parts[1..].iter().map(|it| i128::from(!it.starts_with('='))));
            if text.contains('>') {
                parts.reverse();
                gaps.reverse();
            }
            parts.iter_mut().for_each(|part| *part = part.trim_start_matches('='));
            let at = parts.iter().position(|part| is_subject(part));
            let is_mixed = text.contains('<') && text.contains('>');
            let at = at.filter(|&at| at <= 1 && parts.len() - at <= 2 && !is_mixed);
            let at = at.ok_or("Write the range as [low, high].")?;
            let low = if at == 1 { self.end(parts[0])? + gaps[0] } else { self.all.low };
            let high = parts
                .get(at + 1)
                .map_or(Ok(self.all.high), |it| self.end(it).map(|it| it - gaps[at]))?;
            return Ok(Interval { low, high });
        }
        let inner =
            text.strip_prefix(['[', '(', ']']).and_then(|it| it.strip_suffix([']', ')', '[']));
        let (is_bracketed, inner) = (inner.is_some(), inner.unwrap_or(&text));
        let dashed = inner.split_once(['-', '–']).filter(|it| it.0.trim().parse::<u64>().is_ok());
        let ends = [",", ";", "...", "..", "…", " to "].iter().find_map(|it| inner.split_once(it));
        let Some((low, high)) = ends.or(dashed) else {
            return self.end(inner).map(Interval::point);
        };
        let is_out = |is_open: bool| i128::from(is_bracketed && is_open);
        Ok(Interval {
            low: self.end(low)? + is_out(!text.starts_with('[')),
            high: self.end(high)? - is_out(!text.ends_with(']')),
        })
    }

    /// A number that the analysis allows, and that is in none of `pieces`.
    fn left_out(&self, listing: &Listing, pieces: &[Interval]) -> Option<i128> {
        let ours = listing.ranges().1.of(self.value)?.pieces(declared_sign(listing, self.value));
        let mut edges = ours.clone().map(|it| it.low).chain(pieces.iter().map(|it| it.high + 1));
        edges.find(|&number| {
            let holds = |piece: Interval| piece.contains(Interval::point(number));
            ours.clone().any(holds) && !pieces.iter().copied().any(holds)
        })
    }

    fn read(&self, listing: &Listing, answer: &str) -> Result<Vec<Interval>, String> {
        let names = value_names(listing, self.value);
        let is_subject = |text: &str| names.iter().any(|name| loosely(name) == loosely(text));
        let stated = ["∈", " in ", "="]
            .iter()
            .find_map(|it| answer.split_once(it).filter(|it| is_subject(it.0)));
        let answer =
            stated.map_or(answer, |it| it.1).trim().replace(" U ", "∪").replace(" or ", "∪");
        if let Some(members) = answer.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            return members.split(',').map(|member| self.interval(member, &names)).collect();
        }
        answer.split('∪').map(|piece| self.interval(piece, &names)).collect()
    }
}

impl Question for Bounds {
    fn names(&self, listing: &Listing) -> Vec<String> {
        value_names(listing, self.value)
    }

    fn pose(&self, scene: &mut Scene, _: &str) -> Wording {
        single_out(scene, self.value);
        let (listing, name) = (&scene.listing, scene.listing.own_name(self.value));
        Wording {
            prompt: say!(listing, "What is the range of {name}?", name),
            help: say!(
                listing,
                "Give the least and the greatest that it can be, for any inputs, as {sign} number. \
                 `min` and `max` are the ends of its type.",
                sign = if self.all.low < 0 { "a signed" } else { "an unsigned" }
            ),
            hint: plain(
                "Each test on the way limits its operands. In a loop, a φ also holds the value \
                 with which the test fails at last.",
            ),
            placeholder: "[low, high]",
            takes_many: false,
        }
    }

    fn judge(&self, topic: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let (listing, name) = (&scene.listing, scene.listing.own_name(self.value));
        let pieces = match self.read(listing, answer) {
            Ok(pieces) if pieces.iter().all(|it| it.low <= it.high) => pieces,
            Ok(_) => return unreadable("Give the lower end first."),
            Err(problem) => return unreadable(problem),
        };
        let ends = Vec::from_iter(pieces.iter().flat_map(|it| [it.low, it.high]));
        let (mut witness, mut seen) = (None, FxHashSet::default());
        // The second are the runs that reached both ends.
        for suspects in [&ends[..], &[]] {
            survey(topic, listing, suspects, &mut |state, event| {
                sightings(state, event, &mut |value, number| {
                    let is_in = |piece: &Interval| piece.contains(Interval::point(number));
                    seen.extend((value == self.value).then_some(number));
                    if value == self.value && witness.is_none() && !pieces.iter().any(is_in) {
                        witness = Some((
                            state.describe(&[]),
                            digits(number),
                            matches!(event, Event::OutOfSteps),
                        ));
                    }
                });
                witness.is_none()
            });
        }
        if let Some((values, number, is_foreseen)) = witness {
            let when = if values.is_empty() { "In a run".into() } else { format!("With {values}") };
            let template = match is_foreseen {
                true => {
                    "{when}, the loop’s test lets {name} get to {number}, which your range leaves out."
                }
                false => "{when}, {name} becomes {number}, which your range leaves out.",
            };
            return reply(ReplyKind::Wrong, say!(listing, template, when, name, number));
        }
        let (ours, [is_open_below, is_open_above]) = (self.ours, self.open_ends());
        let given = pieces.iter().copied().fold(pieces[0], Interval::hull);
        // A gap is taken on trust only if the runs have shown all that is around it.
        let shown = |piece: &Interval| {
            (piece.low.max(ours.low)..=piece.high.min(ours.high)).all(|it| seen.contains(&it))
        };
        if let Some(number) = self.left_out(listing, &pieces).filter(|_| !pieces.iter().all(shown))
        {
            let template =
                "No run was found in which {name} is {number}, but nothing rules it out.";
            return reply(ReplyKind::Close, say!(listing, template, name, number = digits(number)));
        }
        let (side, end) = match given {
            Interval { low, .. } if low.max(self.all.low) < ours.low && !is_open_below => {
                ("low", low)
            }
            Interval { high, .. } if high.min(self.all.high) > ours.high && !is_open_above => {
                ("high", high)
            }
            _ => return reply(ReplyKind::Right, self.moral(listing)),
        };
        let end = digits(end.clamp(self.all.low, self.all.high));
        let template = "That holds, but can be tighter: {name} is never as {side} as {end}.";
        reply(ReplyKind::Close, say!(listing, template, name, side, end))
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        (plain(self.spelled()), self.moral(&scene.listing))
    }
}
