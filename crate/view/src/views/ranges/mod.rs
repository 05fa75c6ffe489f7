//! The Ranges view: extended SSA with each value's range, how they are solved, and what follows.

mod findings;
mod solving;
mod words;

use std::rc::Rc;

use phiscope_analysis::ranges::{Event, Finding, Node, Phase, Verdict};
use phiscope_analysis::{Pis, Range, Ranges};
use phiscope_figure::{Card, Glyph, Mark, Room, Run, Style};
use phiscope_ir::{Block, Op, Type, Value};
use solving::Solving;
pub use words::spelled;
use words::{number_lines, sources, statement, symbolic};

use crate::lesson::Moment;
use crate::listing::{Listing, Picked};
use crate::page::{Content, Prose, Section};
use crate::panels::{hint, notation, section};
use crate::prose::{Count, say, with_code};
use crate::scene::Scene;
use crate::topic::Topic;

const MAX_LINES: usize = 8;
const MAX_FINDINGS: usize = 24;
/// Ranges line up in a column, but those of rows longer than this do not push it out.
const MAX_COLUMN: usize = 26;
const SCALE: &str = "not to scale";

struct Solution {
    pis: Pis,
    ranges: Ranges,
    findings: Vec<Finding>,
    /// The operations whose ranges rest on their promise not to overflow.
    trusted: Vec<Value>,
}

/// An [`Event`], kept.
enum Record {
    Cycle(Vec<Node>),
    Set(Node, Range, Phase),
}

pub fn scene(topic: &Topic) -> Scene {
    let (subject, mut records) = (topic.subject(), Vec::new());
    let pis = subject.pis();
    let ranges = Ranges::traced(subject.program(&pis), |event| {
        records.push(match event {
            Event::Cycle(members) => Record::Cycle(members.to_vec()),
            Event::Set(node, range, phase) => Record::Set(node, range, phase),
        })
    });
    let findings = ranges.findings(subject.program(&pis), &topic.module.globals);
    let program = subject.program(&pis);
    let trusted = program.f.instructions().filter(|&it| ranges.trusts(program, it)).collect();
    let mut scene = Scene::new(topic, topic.with_pis(subject, &pis), "Ranges");
    let (solution, listing) =
        (Rc::new(Solution { pis, ranges, findings, trusted }), &scene.listing);
    let widest = solving::widest(listing, &records);
    for (block, card) in listing.function.blocks.keys().zip(&mut scene.figure.cards) {
        annotate(listing, block, card, |it| {
            widest[it].map(|it| it.1).filter(|_| solution.is_shown(listing, it))
        });
        card.room = Room::of(card);
        annotate(listing, block, card, |it| solution.telling(listing, it));
    }
    let result = solution.result(listing, topic.picked(listing).map(|it| it.versioned(listing)));
    scene.footer.extend(notation(topic, listing));
    let solving = Solving::new(listing, solution, &records);
    scene.add(solving);
    scene.frame_with(result, "Step on to watch the ranges grow, widen and narrow.");
    scene.explain_text(with_code("`π`"), "A copy, of which a test is known to hold");
    scene.explain_text(with_code("`∅`"), "No value: none yet, or none that is defined");
    scene.explain_text(with_code("`max`"), "The greatest number of the type; min is the least");
    scene
}

/// Writes each row's range after it.
fn annotate(
    listing: &Listing,
    block: Block,
    card: &mut Card,
    range: impl Fn(Value) -> Option<Range>,
) {
    // In tenths of a character. A subscript is set smaller.
    let size = |run: &Run| 10 * run.text.chars().count() + 7 * run.subscript.chars().count();
    let lines = listing.lines(block);
    for (row, line) in card.rows.iter_mut().zip(lines) {
        row.text.truncate(line.tokens.len());
    }
    let length = |row: &phiscope_figure::Row| (row.text.iter().map(size).sum::<usize>() + 5) / 10;
    let defining = card.rows.iter().zip(lines).filter(|it| listing.defines(it.1.instruction));
    let column = defining.map(|it| length(it.0)).filter(|&it| it <= MAX_COLUMN).max().unwrap_or(0);
    for (row, line) in card.rows.iter_mut().zip(lines) {
        if let Some(range) = range(line.instruction) {
            let gap = Run::plain(" ".repeat(2 + column.saturating_sub(length(row))));
            row.text.extend([
                gap,
                Run::new(spelled(listing, line.instruction, range), Style::Colored(0)),
            ]);
        }
    }
}

impl Solution {
    /// Whether `value` has a row on which its range is worth following. Of a pointer, only that it
    /// is null or not can be known.
    fn is_shown(&self, listing: &Listing, value: Value) -> bool {
        let (data, range) = (&listing.function[value], self.ranges.of(value));
        let can_run = match self.pis.get(value).map(|name| name.site) {
            Some(phiscope_analysis::pis::Site::Edge(edge)) => self.ranges.can_take(edge),
            _ => data.block.expand().is_some_and(|block| self.ranges.can_run(block)),
        };
        let has_line = listing.line(value).is_some_and(|line| line.instruction == value);
        let is_flag = data.ty.is_pointer() || data.ty == Type::BOOL;
        let is_computed = listing.defines(value) && !matches!(data.op, Op::Slot { .. });
        can_run && has_line && is_computed && range.is_some_and(|it| !is_flag || !it.is_full())
    }

    /// The range of `value`, if it rules something out.
    fn telling(&self, listing: &Listing, value: Value) -> Option<Range> {
        self.ranges.of(value).filter(|range| !range.is_full() && self.is_shown(listing, value))
    }

    fn result(&self, listing: &Listing, picked: Option<Picked>) -> Moment {
        let (f, mut moment) = (&listing.function, Moment::default());
        let dead = f.blocks.keys().filter(|&block| !self.ranges.can_run(block));
        moment.blocks.extend(dead.map(|block| (block, Mark::Dimmed)));
        let barred = f.edges.keys().filter(|&edge| !self.ranges.can_take(edge));
        moment.edges.extend(barred.map(|edge| (edge, Mark::Dimmed)));
        moment.legend.extend(
            (!moment.edges.is_empty()).then_some((Glyph::MarkedCard(Mark::Dimmed), "Cannot run")),
        );
        let rows = f.blocks.keys().flat_map(|block| listing.lines(block)).map(|it| it.instruction);
        let telling = Vec::from_iter(rows.filter_map(|it| Some((it, self.telling(listing, it)?))));
        let block = picked.and_then(|picked| picked.block(listing));
        let is_here = |other: Option<Block>| match picked {
            Some(Picked::Loop(id)) => other.is_some_and(|other| listing.loops.contains(id, other)),
            _ => block.is_none() || other == block,
        };
        moment.sentence = match picked {
            Some(Picked::Value(value)) => {
                moment.row = Some(value).filter(|&value| listing.place(value).is_some());
                moment.sections.push(self.about(listing, value));
                match self.ranges.of(value) {
                    Some(range) => say!(listing, "{it}.", it = statement(listing, value, range)),
                    None => say!(
                        listing,
                        "{value} has no range: only integers of up to 64 bits and pointers do.",
                        value
                    ),
                }
            }
            _ => {
                moment.blocks.extend(block.map(|block| (block, Mark::Current)));
                let template = match telling.len() {
                    0 => "Nothing in this function limits the range of a value.",
                    _ => {
                        "*The ranges are solved.* They rule something out for {count}. Click a row to see where its range comes from."
                    }
                };
                say!(listing, template, count = Count(telling.len(), "name"))
            }
        };
        let mut findings = self.findings.clone();
        findings.retain(|&finding| is_here(self.block_of(listing, finding)));
        findings.sort_by_cached_key(|finding| match finding {
            Finding::Arithmetic { fits: Verdict::Always, .. } => 3,
            Finding::Index { fits: Verdict::Always, .. }
            | Finding::Operand { fits: Verdict::Always, .. } => 2,
            Finding::NeverTaken(_) | Finding::NeverRuns(_) => 1,
            _ => 0,
        });
        let mut contents =
            Vec::from_iter(findings.iter().take(MAX_FINDINGS).map(|&it| self.finding(listing, it)));
        contents.dedup();
        contents.extend(match findings.len() {
            0 => Some(hint("Nothing about a branch, an overflow, a division or an index.")),
            1..=MAX_FINDINGS => None,
            count => Some(hint(&format!(
                "And {} more. Click a block for its own.",
                count - MAX_FINDINGS
            ))),
        });
        contents.extend(self.caveat(listing).filter(|_| !findings.is_empty()));
        let place = match picked {
            Some(Picked::Loop(id)) => format!("in {}", listing.loop_name(id).text),
            _ => block.map_or(String::new(), |block| format!("in {}", listing.label(block))),
        };
        let here = telling.iter().filter(|it| is_here(f[it.0].block.expand()));
        let bounds =
            here.clone().filter_map(|&(it, range)| symbolic(listing, &self.pis, it, range));
        let bounds: Vec<Prose> = bounds.take(MAX_FINDINGS).collect();
        let is_number = |it: &&(Value, Range)| !f[it.0].ty.is_pointer() && f[it.0].ty != Type::BOOL;
        let mut numbers = Vec::from_iter(here.filter(is_number).copied());
        let all = numbers.len();
        if all > MAX_LINES && numbers.iter().any(|it| it.1.as_constant().is_none()) {
            numbers.retain(|it| it.1.as_constant().is_none());
        }
        numbers.truncate(MAX_LINES);
        if moment.sections.is_empty() && all > 0 {
            let picture = number_lines(listing, &self.pis, &numbers, None, std::iter::empty());
            let aside = match numbers.len() {
                shown if shown < all => format!("{shown} of {all}, {SCALE}"),
                _ => SCALE.into(),
            };
            moment.sections.push(section("Constraint graph", &aside, [picture]));
        }
        moment.sections.push(section("What follows", &place, contents));
        moment.sections.extend(
            (!bounds.is_empty())
                .then(|| section("Symbolic bounds", &place, [Content::Chips(bounds)])),
        );
        moment
    }

    fn about(&self, listing: &Listing, value: Value) -> Section {
        let f = &listing.function;
        let mut contents = vec![Content::Paragraph(listing.code(value))];
        let sources = sources(listing, &self.pis, value).into_iter().map(|it| it.0);
        let values = sources.take(MAX_LINES - 1).chain([value]);
        let numbers = values.filter(|&it| !f[it].ty.is_pointer() && f[it].ty != Type::BOOL);
        let numbers = Vec::from_iter(numbers.filter_map(|it| Some((it, self.ranges.of(it)?))));
        if numbers.last().is_some_and(|last| last.0 == value) {
            contents.push(number_lines(
                listing,
                &self.pis,
                &numbers,
                Some(value),
                std::iter::empty(),
            ));
        }
        section("Where it comes from", if contents.len() > 1 { SCALE } else { "" }, contents)
    }
}
