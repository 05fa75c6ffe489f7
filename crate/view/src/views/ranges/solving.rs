//! The solver's events, as steps.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use phiscope_analysis::Range;
use phiscope_analysis::ranges::{Node, Phase};
use phiscope_figure::{Card, Glyph, Mark};
use phiscope_ir::{Block, Edge, Op, Value};
use rustc_hash::FxHashMap;

use super::words::{number_lines, sources, spelled, statement};
use super::{MAX_LINES, Record, SCALE, Solution, annotate};
use crate::lesson::{Chapter, History, Moment, edge_key};
use crate::listing::Listing;
use crate::page::Prose;
use crate::panels::{Algorithm, section, window};
use crate::prose::{Count, Fresh, say, to_text};

const ALGORITHM: Algorithm = Algorithm {
    credit: "after Cousot and Cousot, 1977",
    lines: &[
        "start with ∅, and no edge taken",
        "for each component, inputs first:",
        "  if it has no cycle: evaluate it",
        "  repeat grow each range",
        "    after 3 changes, widen a φ",
        "  repeat narrow each range",
        "  bound each φ by its loop’s trips",
    ],
};

pub struct Solving {
    solution: Rc<Solution>,
    steps: Vec<Step>,
    /// The values with rows of each cycle, and its first step.
    cycles: Vec<(Vec<Value>, usize)>,
    ranges: History<Value, Range>,
    /// The step at which each block and edge is first known to run.
    blocks: SecondaryMap<Block, Option<usize>>,
    edges: SecondaryMap<Edge, Option<usize>>,
    changes: History<Block, ()>,
}

struct Step {
    act: Act,
    cycle: Option<usize>,
    /// How many earlier steps are about the same thing.
    repeat: usize,
}

#[derive(Clone, Copy)]
enum Act {
    Start,
    Cycle,
    Value(Value, Phase),
    Opens(Edge),
    Barred(Edge),
}

impl Solving {
    pub fn new(listing: &Listing, solution: Rc<Solution>, records: &[Record]) -> Solving {
        let (cycles, ranges, blocks, edges, changes) = Default::default();
        let steps = vec![Step { act: Act::Start, cycle: None, repeat: 0 }];
        let mut solving = Solving { solution, steps, cycles, ranges, blocks, edges, changes };
        let (mut cycle, mut repeats) = (None, FxHashMap::<Node, usize>::default());
        for record in records {
            match *record {
                Record::Cycle(ref members) => {
                    let values = members.iter().filter_map(|node| match *node {
                        Node::Value(value) if solving.solution.is_shown(listing, value) => {
                            Some(value)
                        }
                        _ => None,
                    });
                    let values: Vec<Value> = values.collect();
                    cycle = (!values.is_empty()).then_some(solving.cycles.len());
                    if cycle.is_some() {
                        solving.cycles.push((values, solving.steps.len()));
                        solving.steps.push(Step { act: Act::Cycle, cycle, repeat: 0 });
                    }
                }
                Record::Set(node, range, phase) => {
                    cycle = cycle.filter(|_| phase != Phase::Once);
                    if let Some(act) = solving.note(listing, node, range, phase) {
                        let repeat = *repeats.entry(node).and_modify(|it| *it += 1).or_default();
                        solving.steps.push(Step { act, cycle, repeat });
                    }
                }
            }
        }
        solving
    }

    /// Records a change for the next step, and returns that step if the change deserves its own.
    fn note(&mut self, listing: &Listing, node: Node, range: Range, phase: Phase) -> Option<Act> {
        let (f, step, solution) = (&listing.function, self.steps.len(), &self.solution);
        match node {
            Node::Block(block) => {
                self.blocks[block] = self.blocks[block].or((!range.is_empty()).then_some(step));
                None
            }
            Node::Edge(edge) => {
                self.edges[edge] = self.edges[edge].or((!range.is_empty()).then_some(step));
                let is_tested =
                    matches!(f[f.terminator(f[edge].from)?].op, Op::Branch | Op::Switch);
                match range.is_empty() {
                    true if is_tested && solution.ranges.can_run(f[edge].from) => {
                        Some(Act::Barred(edge))
                    }
                    false if is_tested && phase != Phase::Once => Some(Act::Opens(edge)),
                    _ => None,
                }
            }
            Node::Value(value) => {
                self.ranges.record(value, step, range);
                solution.is_shown(listing, value).then_some(())?;
                self.changes.replace(f[value].block.expand()?, step, ());
                (phase != Phase::Once || !range.is_full()).then_some(Act::Value(value, phase))
            }
        }
    }

    /// `None` for a value of a type that has no ranges.
    fn range(&self, value: Value, step: usize) -> Option<Range> {
        let last = self.solution.ranges.of(value)?;
        let is_given = self.ranges.count(value, usize::MAX) == 0;
        let start = if is_given { last } else { Range::empty(last.width()) };
        Some(self.ranges.at(value, step).copied().unwrap_or(start))
    }

    fn is_taken(&self, edge: Edge, step: usize) -> bool {
        self.edges[edge].is_some_and(|first| first <= step)
    }

    /// What is known of `input` where `user` reads it.
    fn input(&self, listing: &Listing, user: Value, input: Value, step: usize) -> Option<Prose> {
        let (f, ranges) = (&listing.function, &self.solution.ranges);
        let range = self.range(input, step).filter(|_| listing.has_name(input))?;
        let is_bounded = ranges.of(input) == Some(range) && listing.added.get(user).is_none();
        let passed = ranges.passed_by(f, &listing.dominators, user, input).filter(|_| is_bounded);
        Some(match passed {
            Some(passed) => say!(
                listing,
                "{it} here, past a test that lets the loop go on at most {times}",
                it = statement(listing, input, passed.range),
                times = counted(passed.times, "time")
            ),
            None => statement(listing, input, range),
        })
    }

    fn tell(&self, listing: &Listing, value: Value, phase: Phase, step: usize) -> Prose {
        let (f, pis) = (&listing.function, &self.solution.pis);
        let words = |step| self.range(value, step).map(|range| spelled(listing, value, range));
        let (before, range) = (words(step - 1), Fresh(words(step)));
        let arriving = f.incoming(value).zip(pis.operands(f, value));
        let is_phi = matches!(f[value].op, Op::Phi(_));
        let inputs: Vec<Value> = match is_phi {
            true => arriving
                .filter(|it| self.is_taken(it.0.0, step) && *it.1 != value)
                .map(|it| *it.1)
                .collect(),
            false => sources(listing, pis, value).into_iter().map(|it| it.0).collect(),
        };
        let known = Vec::from_iter(
            inputs.into_iter().filter_map(|it| self.input(listing, value, it, step)),
        );
        let known = if known.is_empty() { Prose::new() } else { say!(listing, " {known}.", known) };
        let how = match pis.get(value).and_then(|name| name.constraint) {
            Some(_) => {
                say!(listing, "The π keeps what satisfies {it}, so", it = listing.constraint(value))
            }
            None if is_phi => {
                say!(listing, "The φ unites what comes on the edges that can be taken, so")
            }
            None => say!(listing, "The row computes {it}, so", it = listing.expression(value)),
        };
        let (id, most) =
            if let Phase::Trips(id, most) = phase { (Some(id), most) } else { (None, 0) };
        let most = counted(most, "back edge");
        let template = match phase {
            Phase::Once => "*Evaluate {value}.*{known} {how} {value} gets {range}.",
            Phase::Growth => "*Grow {value}.*{known} {how} {value} grows from {before} to {range}.",
            Phase::Widening => {
                "*Widen {value}.*{known} It has outgrown {before} too, and might go on for very many rounds, so each end that moves jumps as far as its sign allows: {range}."
            }
            Phase::Narrowing => {
                "*Narrow {value}.*{known} {how} {value} shrinks from {before} to {range}."
            }
            Phase::Trips(..) => {
                "*Bound {value} by the trips.* {id} takes at most {most}, and the recurrence of {value} limits what each adds, so it shrinks from {before} to {range}."
            }
            Phase::Evolution => {
                "*Bound {value} by its recurrence,* which on no trip leaves {range}. Narrowing alone gave {before}."
            }
        };
        say!(listing, template, value, known, how, before, range, id, most)
    }
}

impl Chapter for Solving {
    fn title(&self) -> &'static str {
        "Solve"
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        let Step { act, cycle, repeat } = self.steps[step];
        let name = |value| to_text(&listing.own_name(value));
        match act {
            Act::Start => "start".into(),
            Act::Cycle => format!("cycle/{}", name(self.cycles[cycle.unwrap_or(0)].0[0])),
            Act::Value(value, _) => format!("range/{}/{repeat}", name(value)),
            Act::Opens(edge) | Act::Barred(edge) => {
                format!("edge/{}/{repeat}", edge_key(listing, edge))
            }
        }
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        let (f, Step { act, cycle, .. }) = (&listing.function, &self.steps[step]);
        let (pis, mut moment) =
            (&self.solution.pis, Moment { hides_footer: true, ..Moment::default() });
        let mut values = cycle.map_or(Vec::new(), |cycle| self.cycles[cycle].0.clone());
        let waiting =
            f.blocks.keys().filter(|&it| self.blocks[it].is_none_or(|first| first > step));
        moment.blocks.extend(waiting.map(|block| (block, Mark::Dimmed)));
        let waiting = f.edges.keys().filter(|&edge| !self.is_taken(edge, step));
        moment.edges.extend(waiting.map(|edge| (edge, Mark::Dimmed)));
        let (line, sentence) = match *act {
            Act::Start => (
                1,
                say!(
                    listing,
                    "*Start from nothing.* Each computed range is empty, and no edge is known to be taken. Both grow only as far as the code forces them to."
                ),
            ),
            Act::Cycle => {
                moment
                    .blocks
                    .extend(f[values[0]].block.expand().map(|block| (block, Mark::Current)));
                let template = match values.len() {
                    1 => {
                        "*A cycle.* {values} depends on itself, so it is evaluated until it stops changing."
                    }
                    _ => "*A cycle.* {values} depend on each other, so they are solved together.",
                };
                (2, say!(listing, template, values = values.clone()))
            }
            Act::Value(value, phase) => {
                moment.row = Some(value);
                let line = match phase {
                    Phase::Once => 3,
                    Phase::Growth => 4,
                    Phase::Widening => 5,
                    Phase::Narrowing => 6,
                    Phase::Trips(..) | Phase::Evolution => 7,
                };
                (line, self.tell(listing, value, phase, step))
            }
            Act::Opens(edge) | Act::Barred(edge) => {
                moment.row = f.terminator(f[edge].from);
                let tested = moment.row.map(|last| pis.operands(f, last)[0]);
                let is_open = matches!(act, Act::Opens(_));
                moment.edges.push((edge, if is_open { Mark::Current } else { Mark::Contrasted }));
                let line = if cycle.is_none() {
                    3
                } else if is_open {
                    4
                } else {
                    6
                };
                (
                    line,
                    match is_open {
                        true => say!(
                            listing,
                            "*{edge} can be taken,* as the ranges so far let {tested} choose it. What it carries counts from now on.",
                            edge,
                            tested
                        ),
                        false => say!(
                            listing,
                            "*{edge} cannot be taken:* {reason}.",
                            edge,
                            reason = self.solution.why_barred(listing, edge)
                        ),
                    },
                )
            }
        };
        moment.sentence = sentence;
        moment.tints.extend(values.iter().map(|&value| (value, 0)));
        let title = if cycle.is_some() { "Constraint graph" } else { "Ranges" };
        if let (Act::Value(value, _), None) = (*act, cycle) {
            values.extend(sources(listing, pis, value).into_iter().map(|it| it.0).chain([value]));
        }
        values.retain(|&value| f[value].ty != phiscope_ir::Type::BOOL && !f[value].ty.is_pointer());
        let place = values.iter().position(|&value| Some(value) == moment.row);
        let shown = &values[window(values.len(), place, MAX_LINES)];
        if !shown.is_empty() {
            let now =
                Vec::from_iter(shown.iter().filter_map(|&it| Some((it, self.range(it, step)?))));
            let ever = shown
                .iter()
                .flat_map(|&it| self.ranges.so_far(it, usize::MAX).map(move |&range| (it, range)));
            let picture = number_lines(listing, pis, &now, moment.row, ever);
            let aside = match values.len() - shown.len() {
                0 => SCALE.into(),
                more => to_text(&say!(listing, "{it} not shown", it = Count(more, "name"))),
            };
            moment.sections.push(section(title, &aside, [picture]));
        }
        moment.sections.push(ALGORITHM.at(line, Prose::new()));
        moment
    }

    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let tick =
            |(values, step): &(Vec<Value>, usize)| (*step, to_text(&listing.own_name(values[0])));
        self.cycles.iter().map(tick).collect()
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        vec![
            (Glyph::Marker(0), "On the cycle being solved"),
            (Glyph::MarkedCard(Mark::Dimmed), "Not known to run"),
        ]
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        1 + self.changes.count(block, step)
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        annotate(listing, block, card, |value| {
            self.ranges.at(value, step).copied().filter(|_| self.solution.is_shown(listing, value))
        });
    }
}

fn counted(count: u128, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The widest that the range of each value is ever spelled.
pub fn widest(
    listing: &Listing,
    records: &[Record],
) -> SecondaryMap<Value, Option<(usize, Range)>> {
    let mut widest = SecondaryMap::<Value, Option<(usize, Range)>>::new();
    for record in records {
        if let Record::Set(Node::Value(value), range, _) = *record
            && listing.has_row(value)
            && let length = spelled(listing, value, range).chars().count()
            && widest[value].is_none_or(|known| known.0 < length)
        {
            widest[value] = Some((length, range));
        }
    }
    widest
}
