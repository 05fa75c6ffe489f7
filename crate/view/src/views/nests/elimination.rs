//! The lesson that derives the new bounds.

use phiscope_analysis::affine::{self, Affine, Fate};
use phiscope_figure::nest::Progress;
use phiscope_transform::nests::c::Plain;
use phiscope_transform::nests::schedule::{Counter, Event, solved};
use phiscope_transform::nests::{Matrix, Schedule};

use super::iterations::{Iterations, Order};
use super::refusals;
use super::spaces::heads;
use super::study::{Study, code};
use crate::lesson::{Moment, Slides};
use crate::page::{Content, Prose, TableRow};
use crate::panels::{Algorithm, section};
use crate::prose::{Count, plain, say};

/// Of one counter's pairs of bounds, and of its needless ones.
const MAX_TOLD: usize = 16;
const MAX_ROWS: usize = 24;

const ELIMINATION: Algorithm = Algorithm {
    credit: "Fourier and Motzkin",
    lines: &[
        "write the old bounds in the new counters",
        "for each counter x, innermost first:",
        "  drop bounds that the others imply",
        "  the rows that name x are its bounds",
        "  for each lower ≤ x and x ≤ upper:",
        "    add the row lower ≤ upper",
    ],
};

struct Teller<'a> {
    study: &'a Study<'a>,
    iterations: &'a Iterations<'a>,
    order: &'a Order<'a>,
    kept: usize,
    rows: Vec<Affine>,
    /// The counters from this variable on have their bounds.
    bounded: usize,
    /// The steps about the counter in hand.
    told: usize,
    steps: Vec<(String, Moment)>,
}

/// `row ≥ 0` as a bound on its innermost index, or on a parameter.
fn inequality(row: &Affine, names: &Plain, indices: usize) -> String {
    let subject = row.terms().rfind(|term| term.0 < indices).or(row.terms().next());
    let Some((variable, by)) = subject else { return format!("{} ≥ 0", row.constant) };
    let Ok(bound) = solved(row, variable) else { return format!("{} ≥ 0", names.sum(row)) };
    let own = names.sum(&Affine::number(0).with(variable, bound.divisor));
    format!("{own} {} {}", if by > 0 { '≥' } else { '≤' }, names.sum(&bound.numerator))
}

impl Teller<'_> {
    fn row(&self, row: &Affine) -> Prose {
        code(inequality(row, self.order.names, self.study.band.nest.levels.len()))
    }

    fn rows(&self, rows: &[Affine]) -> Vec<Prose> {
        rows.iter().map(|row| self.row(row)).collect()
    }

    fn name(&self, variable: usize) -> &str {
        &self.order.names.0[variable]
    }

    fn moment(&self, sentence: Prose, line: u32, table: Content, current: &[Affine]) -> Moment {
        let head = |counter: &Counter| {
            let is_known = counter.variable >= self.bounded
                || counter.variable < self.study.band.first + self.kept;
            let name = self.name(counter.variable);
            if is_known {
                self.order.names.head(counter)
            } else {
                format!("for ({name} = ?; ?; …)")
            }
        };
        let fences = current.iter().filter_map(|row| self.iterations.fence(self.order, row));
        let progress = Progress { code: heads(self.order, &head), fences: fences.collect() };
        let sections = vec![section("Inequalities", "", [table]), ELIMINATION.at(line, Vec::new())];
        Moment { sentence, sections, progress, hides_footer: true, ..Moment::default() }
    }

    /// A step that singles out the `current` rows.
    fn tell(&mut self, key: String, sentence: Prose, line: u32, current: &[Affine]) {
        let others = self.rows.iter().filter(|row| !current.contains(row));
        let row = |row: &Affine| {
            let named = row.terms().rfind(|term| term.0 < self.study.band.nest.levels.len());
            let of = named.map_or(plain("a parameter"), |term| code(self.name(term.0)));
            TableRow { cells: vec![self.row(row), of], current: current.contains(row) }
        };
        let rows = current.iter().chain(others).take(MAX_ROWS).map(row).collect();
        let table = Content::Table { head: vec![plain("Row"), plain("Bounds")], rows };
        let moment = self.moment(sentence, line, table, current);
        self.steps.push((key, moment));
    }

    fn hear(&mut self, event: Event) {
        let listing = self.study.listing;
        let key = |kind, variable| format!("{kind}/{}/{}", self.name(variable), self.told);
        match event {
            Event::Substituted { .. } => {}
            Event::Dropped { variable, row } => {
                let (key, template) = (
                    key("drop", variable),
                    "{row} follows from the other rows, so {x} does not need that bound.",
                );
                let sentence =
                    say!(listing, template, row = self.row(row), x = code(self.name(variable)));
                if self.told < 2 * MAX_TOLD {
                    self.tell(key, sentence, 3, std::slice::from_ref(row));
                }
                self.rows.retain(|other| other != row);
                self.told += 1;
            }
            Event::Elimination(affine::Event::Split { variable, lower, upper }) => {
                let template = match lower.len() + upper.len() {
                    2 => "The rows that name {x} are its bounds: {lower} and {upper}.",
                    _ => {
                        "{x} has {lows} and {highs}. It runs between the greatest of the first and the least of the second."
                    }
                };
                let (lows, highs) =
                    (Count(lower.len(), "lower bound"), Count(upper.len(), "upper bound"));
                let (x, own) = (code(self.name(variable)), [lower, upper].concat());
                let sentence = say!(
                    listing,
                    template,
                    x,
                    lower = self.rows(lower),
                    upper = self.rows(upper),
                    lows,
                    highs
                );
                (self.bounded, self.told) = (variable, 0);
                self.tell(format!("bounds/{}", self.name(variable)), sentence, 4, &own);
                self.rows.retain(|row| !own.contains(row));
            }
            Event::Elimination(affine::Event::Paired { lower, upper, sum, fate }) => {
                let is_last = self.bounded == self.study.band.first + self.kept;
                let fact = match fate {
                    Fate::Kept
                        if sum.terms().all(|term| {
                            !self.order.counters[self.kept..].iter().any(|it| it.variable == term.0)
                        }) =>
                    {
                        "That names no new counter: it only says when the body runs at all."
                    }
                    Fate::Kept => "That bounds a loop further out.",
                    Fate::Trivial => "That always holds.",
                    Fate::Redundant => "Another row says as much.",
                    Fate::Contradiction => "That never holds, so the body never runs.",
                };
                let (key, x) = (key("pair", self.bounded), code(self.name(self.bounded)));
                let template = "{x} can have both {lower} and {upper} only if {sum}. {fact}";
                let sentence = say!(
                    listing,
                    template,
                    x,
                    lower = self.row(lower),
                    upper = self.row(upper),
                    sum = self.row(sum),
                    fact
                );
                if fate == Fate::Kept {
                    self.rows.retain(|row| !row.terms().eq(sum.terms()));
                    self.rows.push(sum.clone());
                }
                if !is_last && self.told < MAX_TOLD {
                    let made = (fate == Fate::Kept).then(|| sum.clone());
                    self.tell(
                        key,
                        sentence,
                        6,
                        &Vec::from_iter([lower.clone(), upper.clone()].into_iter().chain(made)),
                    );
                }
                self.told += 1;
            }
        }
    }
}

/// It opens on the verdict, which is its `title`, and ends on the new loops.
pub fn lesson(
    study: &Study,
    matrix: &Matrix,
    iterations: &Iterations,
    order: &Order,
    title: &str,
) -> Vec<Slides> {
    let (listing, band) = (study.listing, study.band);
    let slide = |key: &str, sentence| vec![(key.into(), Moment { sentence, ..Moment::default() })];
    let Some(Schedule { kept, indices, .. }) =
        Schedule::unbounded(band, matrix).ok().filter(|_| !matrix.is_identity())
    else {
        let template = "Each dot is a run of the body, and they run in reading order. {parallel} Choose a transformation to see its order and derive its bounds.";
        let names = super::verdicts::loop_names(study, &study.names);
        return vec![Slides(
            "Verdict",
            slide(
                "verdict",
                say!(
                    listing,
                    template,
                    parallel = super::verdicts::parallel(study, matrix, &names)
                ),
            ),
        )];
    };
    let (rows, steps) = Default::default();
    let mut teller =
        Teller { study, iterations, order, kept, rows, bounded: usize::MAX, told: 0, steps };
    let mut table = Vec::new();
    let outcome = Schedule::traced(band, matrix, &mut |event| {
        if let Event::Substituted { old, new } = event {
            let old = code(inequality(old, &study.names, band.nest.levels.len()));
            table.push(TableRow { cells: vec![old, teller.row(new)], current: false });
            teller.rows.extend((!teller.rows.contains(new)).then(|| new.clone()));
        } else if !table.is_empty() {
            let table = Content::Table {
                head: vec![plain("Old"), plain("New")],
                rows: std::mem::take(&mut table),
            };
            let moment =
                teller.moment(change_of_basis(study, order, &indices), 1, table, &teller.rows);
            teller.steps.push(("substitute".into(), moment));
        }
        teller.hear(event);
    });
    let result = match &outcome {
        Ok(schedule) => {
            let strided = schedule.loops[kept..].iter().find(|counter| counter.step.abs() > 1);
            let steps = strided.map_or(Vec::new(), |counter| {
                let template = " The old steps leave gaps between the iterations, so {x} moves by {step} and starts on one.";
                say!(listing, template, x = code(teller.name(counter.variable)), step = counter.step.abs().to_string())
            });
            say!(
                listing,
                "Every counter has its bounds, and the new loops visit each old iteration exactly once.{steps}",
                steps
            )
        }
        Err(failure) => refusals::failure(study, *failure),
    };
    let opening =
        say!(listing, "*{title}.* Step forward to derive the bounds of the new loops.", title);
    vec![
        Slides("Verdict", slide("verdict", opening)),
        Slides("New bounds", teller.steps),
        Slides("Result", slide("result", result)),
    ]
}

fn change_of_basis(study: &Study, order: &Order, indices: &[Affine]) -> Prose {
    let fresh = order.counters.iter().filter(|counter| counter.copy.is_none());
    let counters =
        Vec::from_iter(fresh.map(|it| {
            code(format!("{} = {}", order.names.0[it.variable], study.names.sum(&it.form)))
        }));
    let is_lost =
        |(place, _): &(usize, &Affine)| order.counters.iter().all(|it| it.copy != Some(*place));
    let lost = indices.iter().enumerate().filter(is_lost);
    let indices =
        Vec::from_iter(lost.map(|(place, form)| {
            code(format!("{} = {}", study.index(place), order.names.sum(form)))
        }));
    let template = match counters.is_empty() {
        true => {
            "The counters are the old indices in a new order. Each old bound is an inequality, which now bounds the innermost counter that it names."
        }
        false => {
            "The matrix makes {counters}, so {indices}. With that, each old bound becomes an inequality in the new counters."
        }
    };
    say!(study.listing, template, counters, indices)
}
