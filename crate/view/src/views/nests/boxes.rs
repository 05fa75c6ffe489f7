//! The nest as boxes within boxes, and what is said of its shape.

use phiscope_analysis::nest::{Intruder, Level};
use phiscope_figure::nest::{Boxes, Line, LineKind, Remark};
use phiscope_figure::{Run, Style};
use phiscope_ir::{Op, Span, Value};
use phiscope_transform::nests::c::{Item, WrittenLoop};

use super::study::{Study, code, one_line};
use crate::dependence;
use crate::evolution::trips;
use crate::page::Prose;
use crate::prose::{Count, plain, say, to_figure, to_text};

/// Of statements in a row, and of all the lines.
const MAX_STATEMENTS: usize = 5;
const MAX_LINES: usize = 36;
const MAX_DEPTH: usize = 8;
const MAX_TRIPS_TEXT: usize = 26;

/// Gathers the lines of one diagram.
pub struct Drafter<'a> {
    study: &'a Study<'a>,
    pub lines: Vec<Line>,
    /// The statements since the last loop.
    run: usize,
    /// Whether loops say how often they run.
    pub has_trips: bool,
}

impl<'a> Drafter<'a> {
    pub fn new(study: &'a Study) -> Drafter<'a> {
        Drafter { study, lines: Vec::new(), run: 0, has_trips: true }
    }

    pub fn finish(mut self, caption: &str) -> Boxes {
        if self.lines.len() > MAX_LINES {
            let code = vec![Run::new("…", Style::Muted)];
            self.lines.splice(MAX_LINES.., [Line { code, ..Line::default() }]);
        }
        Boxes { caption: caption.into(), lines: self.lines }
    }

    pub fn statement(&mut self, depth: usize, text: String, is_obstacle: bool) {
        self.run = if self.lines.last().is_some_and(|last| last.depth == depth) {
            self.run + 1
        } else {
            1
        };
        let mut line = Line { depth, code: vec![Run::plain(text)], is_obstacle, ..Line::default() };
        if self.run > MAX_STATEMENTS {
            self.lines.pop();
            line.code =
                vec![Run::new(format!("{} more", self.run - MAX_STATEMENTS + 1), Style::Muted)];
        }
        self.lines.push(line);
    }

    pub fn quote(&mut self, depth: usize, span: Span, is_obstacle: bool) {
        let text = one_line(self.study.source.slice(span));
        self.statement(depth, text.trim_end_matches(';').into(), is_obstacle);
    }

    pub fn head(&mut self, depth: usize, level: usize) {
        let (study, listing, nest) = (self.study, self.study.listing, self.study.band.nest);
        let Level { id, step, ref bounds, parent, .. } = nest.levels[level];
        let text = match bounds {
            Ok(bounds) => {
                let [lower, upper] = [(&bounds.lower, 1), (&bounds.upper, -1)]
                    .map(|it| study.names.tightest(it.0, it.1));
                let index = &study.names.0[level];
                let range = if step > 0 {
                    format!("{lower} ≤ {index} ≤ {upper}")
                } else {
                    format!("{upper} ≥ {index} ≥ {lower}")
                };
                if step.abs() == 1 { range } else { format!("{range}, step {step}") }
            }
            Err(_) => "no affine bounds".into(),
        };
        let is_innermost = nest.levels.get(level + 1).is_none_or(|next| next.parent != Some(level));
        let role = match (parent, is_innermost) {
            (None, false) => "outer",
            (Some(_), true) => "inner",
            _ => "",
        };
        let mut caption = trips::caption(listing, id);
        caption.iter_mut().for_each(|run| run.subscript = None);
        let aside = Some(to_text(&caption))
            .filter(|it| self.has_trips && it.chars().count() <= MAX_TRIPS_TEXT);
        let header = listing.function.block_name(listing.loops[id].header).into();
        let kind = LineKind::Loop { label: listing.loop_name(id).text, role: role.into(), header };
        let (code, aside) = (vec![Run::plain(text)], aside.unwrap_or_default());
        self.lines.push(Line {
            depth,
            kind,
            code,
            aside,
            is_obstacle: bounds.is_err(),
            pick: None,
        });
        self.run = 0;
    }

    /// The whole nest, in the source's words if it is C.
    pub fn nest(&mut self) {
        let nest = self.study.band.nest;
        let count = |root: &WrittenLoop| {
            let mut all = vec![root];
            let mut next = 0;
            while let Some(&it) = all.get(next) {
                all.extend(it.inner());
                next += 1;
            }
            all.len()
        };
        match self.study.c().written(nest.levels[0].id) {
            Ok(root) if count(&root) == nest.levels.len() => self.written(0, &root),
            _ => self.level(0, 0),
        }
    }

    fn written(&mut self, depth: usize, it: &WrittenLoop) {
        let source = self.study.c();
        self.head(depth, self.study.band.nest.level_of(it.id));
        for item in it.items.iter().filter(|_| depth < MAX_DEPTH) {
            match *item {
                Item::Loop(ref inner) => self.written(depth + 1, inner),
                Item::Statement(statement) if source.is_idle(statement) => {}
                Item::Statement(statement) => {
                    self.quote(depth + 1, source.span(statement), it.inner().next().is_some())
                }
            }
        }
    }

    fn level(&mut self, depth: usize, level: usize) {
        let (listing, nest) = (self.study.listing, self.study.band.nest);
        let (f, id) = (&listing.function, nest.levels[level].id);
        self.head(depth, level);
        let is_index = |variable| {
            nest.levels
                .iter()
                .any(|it| it.index.and_then(|phi| listing.variable_of(phi)) == Some(variable))
        };
        for &block in listing.dominators.order() {
            if depth == MAX_DEPTH || self.lines.len() > MAX_LINES {
                return;
            } else if let Some(inner) =
                listing.loops.headed_by(block).filter(|&it| listing.loops[it].parent == Some(id))
            {
                // A nest that is past its limits has only its outermost level.
                match nest.level_of(inner) {
                    inner if inner < nest.levels.len() => self.level(depth + 1, inner),
                    _ => self.statement(depth + 1, "…".into(), true),
                }
            } else if listing.loops.innermost(block) == Some(id) {
                for at in listing.lines(block).iter().map(|line| line.instruction) {
                    let is_shown =
                        |it: Value| listing.line(it).is_some_and(|line| line.instruction == at);
                    let is_obstacle = intruders(self.study).any(is_shown);
                    let matters = match f[at].op {
                        Op::Set(variable) => !is_index(variable),
                        _ => nest.access(at).is_some(),
                    };
                    if is_obstacle || matters {
                        self.statement(depth + 1, to_text(&listing.code(at)), is_obstacle);
                    }
                }
            }
        }
    }
}

pub fn boxes(study: &Study, caption: &str) -> Boxes {
    let mut drafter = Drafter::new(study);
    drafter.has_trips = caption.is_empty();
    drafter.nest();
    drafter.finish(caption)
}

fn intruders<'a>(study: &Study<'a>) -> impl Iterator<Item = Value> + use<'a> {
    study.band.nest.in_the_way.iter().filter_map(|intruder| match *intruder {
        Intruder::Statement { at, .. } | Intruder::Guard { at, .. } => Some(at),
        Intruder::Sibling(_) => None,
    })
}

/// What keeps the nest from having bounds, or from being perfect.
pub fn obstacles(study: &Study) -> Vec<Span> {
    let flaws = study.band.nest.levels.iter().filter_map(|level| level.bounds.as_ref().err());
    flaws.map(|flaw| flaw.at()).chain(intruders(study)).map(|at| study.listing.span(at)).collect()
}

/// Why the loop at `level` holds more than the next, and where.
pub fn imperfection(study: &Study, level: usize) -> Option<(Prose, Span)> {
    let (listing, nest) = (study.listing, study.band.nest);
    let id = nest.levels[level].id;
    nest.in_the_way.iter().find_map(|intruder| match *intruder {
        Intruder::Statement { at, level: own, is_before } if own == level => {
            let template = "{id} holds a statement {side} the loop in it.";
            Some((
                say!(listing, template, id, side = if is_before { "before" } else { "after" }),
                listing.span(at),
            ))
        }
        Intruder::Guard { at, level: own } if own == level => Some((
            say!(listing, "{id} runs the loop in it only on a condition.", id),
            listing.span(at),
        )),
        Intruder::Sibling(other) if nest.levels[other].parent == Some(level) => {
            let (first, other) = (nest.levels[level + 1].id, nest.levels[other].id);
            let span = listing.function[listing.loops[other].header].span;
            Some((say!(listing, "{id} holds both {first} and {other}.", id, first, other), span))
        }
        _ => None,
    })
}

pub fn flaw(study: &Study, level: usize) -> Option<(Prose, Span)> {
    let Level { id, ref bounds, .. } = study.band.nest.levels[level];
    let (listing, flaw) = (study.listing, *bounds.as_ref().err()?);
    let text = say!(
        listing,
        "{id} has no affine bounds: {why}.",
        id,
        why = dependence::flaw(listing, flaw)
    );
    Some((text, listing.span(flaw.at())))
}

pub fn remark(study: &Study) -> Remark {
    const MAX_REASONS: usize = 3;
    let (listing, nest) = (study.listing, study.band.nest);
    let levels = 0..nest.levels.len();
    let joined = |reasons: &mut dyn Iterator<Item = (Prose, Span)>| {
        Vec::from_iter(reasons.take(MAX_REASONS).map(|it| it.0)).join(&plain(" ")[..])
    };
    let flaws = joined(&mut levels.clone().filter_map(|level| flaw(study, level)));
    let faults = joined(&mut levels.clone().filter_map(|level| imperfection(study, level)));
    let (holds, title, text) = match (flaws.is_empty(), nest.is_perfect()) {
        (false, _) => (false, "Bounds unknown", flaws),
        (_, false) => (false, "Imperfect nest", faults),
        _ if nest.levels.len() == 1 => (
            true,
            "A single loop",
            plain("Its bounds are affine. It can be reversed, unless it carries a dependence."),
        ),
        _ => {
            let holding = match nest.levels[..] {
                [Level { id: outer, .. }, Level { id: inner, .. }] => {
                    say!(listing, "{outer} holds nothing but {inner}.", outer, inner)
                }
                _ => say!(
                    listing,
                    "Each of the {loops} holds nothing but the next.",
                    loops = Count(nest.levels.len() - 1, "outer loop")
                ),
            };
            (
                true,
                "Perfect nest",
                say!(listing, "{holding} {shape}", holding, shape = shape(study)),
            )
        }
    };
    Remark { holds, title: title.into(), text: to_figure(text) }
}

fn shape(study: &Study) -> Prose {
    let nest = study.band.nest;
    let leaning = nest.levels.iter().find_map(|level| {
        let bounds = level.bounds.as_ref().ok()?;
        let mut terms =
            bounds.lower.iter().chain(&bounds.upper).flat_map(|it| it.numerator.terms());
        Some((level.id, terms.find(|term| term.0 < nest.levels.len())?.0))
    });
    let figure = if nest.levels.len() == 2 { "rectangle" } else { "box" };
    match leaning {
        None => plain(format!("No loop’s bounds depend on another, so the space is a {figure}.")),
        Some((id, on)) => {
            let template = "The bounds of {id} depend on {index}, so the space is not a {figure}.";
            say!(study.listing, template, id, index = code(&study.names.0[on]), figure)
        }
    }
}
