//! The list of a nest's dependences, and all that is known of one.

use phiscope_analysis::dependence::{Dependence, Equation, Kind, Pair, Parallel, Through};
use phiscope_analysis::nest::Level;
use phiscope_ir::Span;
use rustc_hash::FxHashMap;

use super::study::{Study, code, vector};
use crate::dependence;
use crate::evolution::reasons::capitalised;
use crate::evolution::upright;
use crate::page::{Action, Content, ListItem, Prose, Section};
use crate::panels::{facts, hint, section, window};
use crate::prose::{muted, plain, say, to_text};
use crate::topic::Topic;

const MAX_LISTED: usize = 60;

/// For a link: `for.head/flow/A[i]→A[i-1]` for each dependence, numbered if that is not enough.
pub fn keys(study: &Study) -> Vec<String> {
    let (nest, mut seen) = (study.band.nest, FxHashMap::default());
    let header = super::header_name(study.listing, nest.levels[0].id);
    let key = |found: &Dependence| {
        let (kind, ends) = (dependence::kind(found.kind), to_text(&ends(study, found)));
        let key = format!("{header}/{kind}/{ends}").replace([' ', '\u{a0}', ','], "");
        match *seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => key,
            count => format!("{key}/{count}"),
        }
    };
    study.found().iter().map(key).collect()
}

pub fn picked(topic: &Topic, study: &Study) -> Option<usize> {
    let wanted = topic.request.pick.as_deref()?.strip_prefix("dependence:")?;
    keys(study).iter().position(|key| key == wanted)
}

pub fn spans(study: &Study, chosen: Option<usize>) -> Vec<Span> {
    let ends = chosen.iter().flat_map(|&it| [study.found()[it].source, study.found()[it].sink]);
    ends.map(|end| study.place(end)).collect()
}

pub fn ends(study: &Study, found: &Dependence) -> Prose {
    match found.through {
        Through::Memory(_) => {
            [study.end(found.source), plain(" → "), study.end(found.sink)].concat()
        }
        Through::Scalar(_) => study.end(found.sink),
        Through::Exit => plain("The loop’s exit"),
    }
}

/// `A[i] → A[i-1], with the distance (1)`
pub fn summary(study: &Study, found: &Dependence) -> Prose {
    let (ends, distance) = (ends(study, found), code(vector(&found.distance)));
    say!(study.listing, "{ends}, with the distance {distance}", ends, distance)
}

/// Where its ends are, if that tells them apart.
fn lines(study: &Study, found: &Dependence) -> String {
    let spans = [found.source, found.sink].map(|end| study.place(end));
    match spans.map(|span| study.source.line(span.start)) {
        [from, to] if from != to && !spans.iter().any(|it| it.is_empty()) => {
            format!(", lines {from} and {to}")
        }
        _ => String::new(),
    }
}

fn kind(found: &Dependence) -> &'static str {
    match (found.through, found.kind) {
        (Through::Scalar(_), Kind::Flow) => "Flow, through a scalar",
        (Through::Scalar(_), _) => "Output, through a scalar",
        (_, Kind::Flow) => "Flow (read after write)",
        (_, Kind::Anti) => "Anti (write after read)",
        (_, Kind::Output) => "Output (write after write)",
        (_, Kind::Control) => "Control",
    }
}

/// The test that decided it, with the equations that the test solved, and any doubt that is left.
fn grounds(study: &Study, found: &Dependence) -> Vec<(&'static str, Prose)> {
    const MAX_EQUATIONS: usize = 4;
    let (listing, nest, mut rows) = (study.listing, study.band.nest, Vec::new());
    match found.through {
        Through::Memory(Some(pair)) => {
            let pair = &nest.dependences.pairs[pair];
            rows.push(("Test", capitalised(plain(dependence::test(pair.test)))));
            let is_swapped = pair.accesses[0] != found.source;
            let index =
                |level: &Level| to_text(&dependence::index(listing, nest, level.id).prose());
            let indices = Vec::from_iter(nest.levels.iter().map(index));
            let equation = |it: &Equation| {
                let [mut first, mut second] =
                    it.sides.each_ref().map(|it| dependence::polynomial(listing, nest, it).prose());
                if is_swapped {
                    std::mem::swap(&mut first, &mut second);
                }
                for (side, prime) in [(&mut first, ""), (&mut second, "′")] {
                    for run in side {
                        let level = indices.iter().position(|index| *index == run.text);
                        level.inspect(|&level| run.text = study.names.0[level].clone() + prime);
                    }
                }
                [first, vec![upright(if it.slack == (0, 0) { " = " } else { " ≈ " })], second]
                    .concat()
            };
            let equations = Vec::from_iter(pair.equations.iter().take(MAX_EQUATIONS).map(equation));
            rows.extend(
                (!equations.is_empty())
                    .then(|| ("They meet if", say!(listing, "{equations}", equations))),
            );
        }
        Through::Scalar(scalar) => {
            rows.push(("It is", capitalised(plain(dependence::scalar(scalar)))))
        }
        _ => {}
    }
    rows.extend(found.doubt.map(|it| ("In doubt", capitalised(dependence::doubt(listing, it)))));
    rows
}

/// `judged` says what the change in hand makes of a dependence.
pub fn sections(
    study: &Study,
    chosen: Option<usize>,
    judged: &dyn Fn(usize) -> Prose,
) -> Vec<Section> {
    let (listing, all) = (study.listing, study.found());
    let mut contents = Vec::new();
    if all.len() > 1 {
        let keys = keys(study);
        let item = |index: usize| ListItem {
            label: [
                muted(plain(format!("{} ", dependence::kind(all[index].kind)))),
                ends(study, &all[index]),
            ]
            .concat(),
            detail: [code(vector(&all[index].distance)), judged(index)].concat(),
            selected: Some(index) == chosen,
            action: Some(Action::Pick(format!("dependence:{}", keys[index]))),
            depth: 0,
        };
        contents.push(Content::List(window(all.len(), chosen, MAX_LISTED).map(item).collect()));
    }
    if let Some(found) = chosen.map(|index| &all[index]) {
        let carrier = match found.carrier {
            Some(id) => say!(listing, "{id}", id),
            None => plain("No loop: it stays within an iteration"),
        };
        let mut rows = vec![
            ("Kind", plain(kind(found))),
            ("From, to", [ends(study, found), muted(plain(lines(study, found)))].concat()),
            ("Distance", code(vector(&found.distance))),
            ("Direction", code(format!("({})", Vec::from_iter(found.directions()).join(",")))),
            ("Carried by", carrier),
        ];
        rows.extend(grounds(study, found));
        rows.iter_mut().flat_map(|row| &mut row.1).for_each(|run| run.pick = None);
        contents.push(facts(rows));
    }
    contents.extend(all.is_empty().then(|| hint("No iteration depends on another.")));
    let title = if all.len() == 1 { "Dependence" } else { "Dependences" };
    vec![section(title, &format!("{} found", all.len()), contents)]
}

/// Each loop's freedom as the nest is.
pub fn parallelism(study: &Study) -> Section {
    let (listing, nest) = (study.listing, study.band.nest);
    let item = |(level, id)| {
        let text = match nest.dependences.parallel(id) {
            Parallel::Yes => "Parallel",
            Parallel::AsReduction => "Parallel as a reduction",
            Parallel::UnlessOverlap => "Parallel if nothing overlaps",
            Parallel::Unknown => "Not proved parallel",
            Parallel::No => "Carries a dependence",
        };
        let label =
            [plain(listing.loop_name(id).text + " "), code(&study.names.0[level] as &str)].concat();
        ListItem {
            label,
            detail: plain(text),
            depth: listing.loops[id].depth - 1,
            ..ListItem::default()
        }
    };
    let levels = nest.levels.iter().map(|level| level.id).enumerate().take(MAX_LISTED);
    section("Parallel loops", "before any change", [Content::List(levels.map(item).collect())])
}

/// The pairs that a test has told apart.
pub fn independent(study: &Study) -> Option<Section> {
    let (listing, nest) = (study.listing, study.band.nest);
    let pairs = nest.dependences.pairs.iter().filter(|pair| pair.is_independent);
    let item = |pair: &Pair| {
        let [a, b] = pair.accesses.map(|access| study.end(access));
        let template =
            if pair.accesses[0] == pair.accesses[1] { "{a} and itself" } else { "{a} and {b}" };
        let detail = muted(plain(dependence::test(pair.test)));
        ListItem { label: say!(listing, template, a, b), detail, ..ListItem::default() }
    };
    let items = Vec::from_iter(pairs.clone().take(MAX_LISTED).map(item));
    (!items.is_empty()).then(|| {
        section("Independent pairs", &format!("{} proved", pairs.count()), [Content::List(items)])
    })
}
