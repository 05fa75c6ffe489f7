//! The matrix that the reader makes, its verdict, and what else could be tried.

use phiscope_analysis::dependence::{Kind, Parallel};
use phiscope_figure::nest::NestFigure;
use phiscope_transform::nests::c::{self, Cause};
use phiscope_transform::nests::{Elementary, Matrix, MatrixFault, Objection, Schedule, Verdict};

use super::iterations::{Iterations, Order};
use super::spaces;
use super::study::{Shown, Study, code, entry, vector};
use super::{boxes, dependences, elimination, option, refusals, verdicts};
use crate::page::{Choice, Content, Field, ListItem, Product, Section};
use crate::panels::{hint, section};
use crate::prose::{plain, say, to_figure};
use crate::topic::Topic;

const MATRIX: &str = "matrix";
const MAX_SUGGESTED: usize = 7;

/// The reader's matrix and its field. A faulty one leaves the nest as it is.
fn matrix(topic: &Topic, depth: usize) -> (Matrix, Field) {
    let identity = Matrix::identity(depth);
    let mut field = Field { control: MATRIX.into(), label: "matrix T".into(), ..Field::default() };
    let typed = topic.typed(MATRIX).map_or(Ok(identity.clone()), Matrix::parse);
    let matrix = match typed {
        Ok(matrix) if matrix.depth() == depth => matrix,
        Ok(other) => {
            let rows = other.depth();
            field.problem = format!("A {rows} × {rows} matrix does not fit these loops.");
            identity
        }
        Err(fault) => {
            field.problem = refusals::matrix_fault(&fault) + ".";
            field.problem[..1].make_ascii_uppercase();
            identity
        }
    };
    field.value = matrix.to_string();
    (matrix, field)
}

pub fn show(topic: &Topic, study: &Study) -> Shown {
    let (band, nest, judge) = (study.band, study.band.nest, &study.judge);
    let title = format!("The loop nest of {}", study.listing.function.name);
    let (boxes, remark) = (vec![boxes::boxes(study, "")], boxes::remark(study));
    let figure = NestFigure { title, boxes, remark, spaces: Vec::new() };
    let mut shown = Shown { figure, obstacles: boxes::obstacles(study), ..Shown::default() };
    let picked = dependences::picked(topic, study);
    let (matrix, field) = matrix(topic, band.depth);
    let bounded = Schedule::new(band, &matrix);
    let schedule = bounded.clone().or_else(|_| Schedule::unbounded(band, &matrix));
    let (Ok(schedule), 1..) = (schedule, band.depth) else {
        let chosen = picked.or((!study.found().is_empty()).then_some(0));
        let text = boxes::flaw(study, band.first).map(|it| it.0).unwrap_or_default();
        let banner = Content::Banner { holds: false, title: "No matrix applies".into(), text };
        shown.sections.push(section("", "", [banner]));
        shown.sections.extend(dependences::sections(study, chosen, &|_| Vec::new()));
        shown.sections.push(dependences::parallelism(study));
        shown.sections.extend(dependences::independent(study));
        return shown;
    };

    let objections = judge.objections(&matrix);
    let worst = Objection::worst(&objections, nest);
    let verdict = worst.map_or(Verdict::Legal, |it| it.verdict(nest));
    let equals = objections.iter().filter(|it| it.verdict(nest) == verdict);
    let suspects = Vec::from_iter(equals.filter_map(|it| it.dependence()));
    let iterations = Iterations::new(
        topic,
        study,
        &Vec::from_iter(picked.into_iter().chain(suspects.iter().copied())),
    );
    let seen = suspects.iter().copied().find(|&it| iterations.breaks(&schedule.loops, it));
    let worst = seen.map(Objection::Reversed).or(worst);
    let rank =
        |&it: &usize| (study.found()[it].doubt.is_some(), study.found()[it].kind != Kind::Flow);
    let plainest = judge.carried().iter().copied().min_by_key(rank);
    let chosen = (picked.or(worst.and_then(Objection::dependence)))
        .or(plainest)
        .or((!study.found().is_empty()).then_some(0));

    let names = study.counters(&schedule);
    let (axes, axes_choice) = spaces::shown(topic, study, &matrix);
    let order = Order { counters: &schedule.loops, names: &names, shown: axes };
    if let Some(pair) = spaces::pair(&iterations, &matrix, &order, chosen) {
        (shown.figure.spaces, shown.key) = (pair.spaces, pair.key);
    }
    shown.marks = dependences::spans(study, chosen);

    let loop_names = verdicts::loop_names(study, &names);
    let title = verdicts::title(study, &verdicts::subject(study, &matrix), &objections);
    if let Some(space) =
        shown.figure.spaces.last_mut().filter(|it| it.witness.is_none() && !matrix.is_identity())
    {
        space.conclusion = to_figure(plain(format!("{title}.")));
    }
    let mut text = verdicts::reason(study, &matrix, worst);
    if verdict == Verdict::Illegal && seen.is_none() {
        text.extend(plain(" No two iterations in the picture show it; other parameters may."));
    }
    if verdict <= Verdict::UnlessOverlap {
        text.extend([plain(" "), verdicts::parallel(study, &matrix, &loop_names)].concat());
    }
    let is_reversed = |index| objections.contains(&Objection::Reversed(index));
    let carried = chosen.filter(|it| judge.carried().contains(it));
    let vectors = carried.into_iter().flat_map(|index| {
        let both =
            [("distance d", judge.distance(index)), ("new distance", judge.image(index, &matrix))];
        both.map(|(caption, entries)| (caption.into(), entries.into_iter().map(entry).collect()))
    });
    let is_faulty = !field.problem.is_empty();
    let vectors = vectors.filter(|_| !is_faulty).collect();
    let product = Product { matrix: field, vectors, is_broken: carried.is_some_and(is_reversed) };
    let mut contents =
        vec![Content::Commands(commands(&matrix, &loop_names)), Content::Product(product)];
    contents.extend(match matrix.is_identity() {
        _ if is_faulty => None,
        true => Some(hint("Choose a transformation, or type a matrix. Each one applies to the loops that the last has made.")),
        false => Some(Content::Banner { holds: verdict == Verdict::Legal, title: title.clone(), text }),
    });
    shown.sections.push(section("", "", contents));
    let fields =
        (!iterations.fields.is_empty()).then(|| Content::Fields(iterations.fields.clone()));
    shown.sections.extend(
        fields
            .map(|fields| section("", "", [fields].into_iter().chain(axes_choice.clone())))
            .or(axes_choice.map(|it| section("", "", [it]))),
    );
    let reset = option(plain("Reset"), MATRIX, &Matrix::identity(band.depth).to_string(), false);
    let is_changed = is_faulty || !matrix.is_identity();
    shown.choice = is_changed.then(|| Choice { label: "Matrix".into(), options: vec![reset] });

    let judged = |index: usize| {
        let own = objections.iter().filter(|it| it.dependence() == Some(index));
        let verdict =
            verdicts::brief(own.map(|it| it.verdict(nest)).max().unwrap_or(Verdict::Legal));
        match !matrix.is_identity() && judge.carried().contains(&index) {
            true => say!(
                study.listing,
                " → {image} {verdict}",
                image = code(vector(&judge.image(index, &matrix))),
                verdict
            ),
            false => Vec::new(),
        }
    };
    let result = (!matrix.is_identity()).then(|| match &bounded {
        Ok(schedule) => new_nest(study, schedule, &order, verdict),
        Err(failure) => {
            section("The new nest", "", [Content::Paragraph(refusals::failure(study, *failure))])
        }
    });
    let (early, late) =
        if verdict <= Verdict::UnlessOverlap { (result, None) } else { (None, result) };
    shown.footer.extend(early);
    shown.footer.extend(dependences::sections(study, chosen, &judged));
    shown.footer.extend(suggestions(study, &matrix, verdict, carried));
    shown.footer.push(dependences::parallelism(study));
    shown.footer.extend(late.into_iter().chain(dependences::independent(study)));
    shown.lesson = elimination::lesson(study, &matrix, &iterations, &order, &title);
    shown
}

/// Each applies to the loops that `matrix` has made, which have these `names`.
fn commands(matrix: &Matrix, names: &[String]) -> Vec<Choice> {
    let places = 0..names.len();
    let pairs = places.clone().flat_map(|by| (by + 1..names.len()).map(move |target| (by, target)));
    let both_ways = pairs.clone().chain(pairs.clone().map(|(a, b)| (b, a)));
    let skews = [1, -1].into_iter().flat_map(|factor| {
        both_ways.clone().map(move |(by, target)| Elementary::Skew { target, by, factor })
    });
    let groups: [(&str, Vec<Elementary>); 3] = [
        ("Interchange", pairs.map(|(a, b)| Elementary::Interchange(a, b)).collect()),
        ("Skew", skews.collect()),
        ("Reverse", places.map(Elementary::Reverse).collect()),
    ];
    let done = verdicts::elementary(matrix).map(|it| std::mem::discriminant(&it));
    let offer = |step: Elementary| {
        let result: Result<Matrix, MatrixFault> = matrix.then(step);
        let is_done = done == Some(std::mem::discriminant(&step));
        Some(option(
            plain(verdicts::command(step, names)),
            MATRIX,
            &result.ok()?.to_string(),
            is_done,
        ))
    };
    let choice = |(label, steps): (&str, Vec<Elementary>)| Choice {
        label: label.into(),
        options: steps.into_iter().filter_map(offer).collect(),
    };
    groups.into_iter().map(choice).filter(|choice| !choice.options.is_empty()).collect()
}

fn new_nest(study: &Study, schedule: &Schedule, order: &Order, verdict: Verdict) -> Section {
    let listing = study.listing;
    let (title, is_allowed) = match verdict {
        Verdict::Legal | Verdict::UnlessOverlap => ("The new nest", true),
        _ => ("What it would give", false),
    };
    let head = |(depth, counter)| "  ".repeat(depth) + &order.names.head(counter);
    match c::rewrite(study.c(), &listing.dominators, listing.evolutions(), study.band, schedule) {
        Ok(new) => {
            let mut lines =
                Vec::from_iter(schedule.loops[..schedule.kept].iter().enumerate().map(head));
            lines.extend(new.excerpt.lines().map(|line| "  ".repeat(schedule.kept) + line));
            study.listing_section(title, &lines.join("\n"), is_allowed.then_some(new.file))
        }
        Err(refusal) => {
            let mut lines = Vec::from_iter(schedule.loops.iter().enumerate().map(head));
            let indent = "  ".repeat(lines.len());
            for (place, form) in schedule.indices.iter().enumerate() {
                if schedule.loops.iter().all(|counter| counter.copy != Some(place)) {
                    lines.push(format!(
                        "{indent}{} = {};",
                        study.index(place),
                        order.names.sum(form)
                    ));
                }
            }
            lines.push(indent + "…");
            let mut section = study.listing_section(title, &lines.join("\n"), None);
            let why = (refusal.cause != Cause::NotC).then(|| refusals::refusal(study, refusal));
            section.contents.extend(why.map(|text| Content::Verdict { holds: false, text }));
            section
        }
    }
}

/// Other matrices, each with its name. A mended form of `matrix` comes first.
pub fn alternatives(
    study: &Study,
    matrix: &Matrix,
    verdict: Verdict,
) -> Vec<(String, Matrix, Verdict)> {
    let (depth, names) = (study.band.depth, verdicts::loop_names(study, &study.names));
    let identity = Matrix::identity(depth);
    let pairs = (0..depth).flat_map(|a| (a + 1..depth).map(move |b| (a, b)));
    let mut steps = Vec::from_iter(pairs.clone().map(|(a, b)| Elementary::Interchange(a, b)));
    steps.extend((0..depth).map(Elementary::Reverse));
    steps.extend(pairs.map(|(by, target)| Elementary::Skew { target, by, factor: 1 }));
    let single = |step| Some((verdicts::command(step, &names), identity.then(step).ok()?));
    let mut named = Vec::from_iter(steps.into_iter().filter_map(single));

    let interchange =
        (depth > 1).then(|| identity.then(Elementary::Interchange(0, depth - 1)).ok());
    // Skewing first is worth it where it mends an interchange, or frees a loop.
    let is_serial = study
        .band
        .levels()
        .iter()
        .all(|it| study.band.nest.dependences.parallel(it.id) == Parallel::No);
    let is_wanted = |it: &Matrix| is_serial || study.judge.verdict(it) > Verdict::UnlessOverlap;
    let goal = if verdict > Verdict::UnlessOverlap {
        Some(matrix.clone())
    } else {
        interchange.flatten().filter(is_wanted)
    };
    if let Some(goal) = goal
        && let Some((steps, whole)) = study.judge.repair(&goal)
    {
        let first = if let [only] = steps[..] {
            verdicts::command(only, &names)
        } else {
            "Skew the inner loops".into()
        };
        let then = if let Some(Elementary::Interchange(..)) = verdicts::elementary(&goal) {
            "interchange"
        } else {
            "this"
        };
        named.insert(0, (format!("{first}, then {then}"), whole));
    }
    let others = named.into_iter().filter(|it| it.1 != *matrix);
    let mut judged = Vec::from_iter(
        others.map(|(name, other)| (name, other.clone(), study.judge.verdict(&other))),
    );
    while judged.len() > MAX_SUGGESTED {
        let worst = (0..judged.len()).max_by_key(|&place| judged[place].2);
        judged.remove(worst.unwrap_or(0));
    }
    judged
}

fn suggestions(
    study: &Study,
    matrix: &Matrix,
    verdict: Verdict,
    shown: Option<usize>,
) -> Option<Section> {
    let item = |(name, other, verdict): (String, Matrix, Verdict)| {
        // A matrix that fails shows the distance that it fails on.
        let worst = Objection::worst(&study.judge.objections(&other), study.band.nest);
        let failing =
            worst.and_then(Objection::dependence).filter(|it| study.judge.carried().contains(it));
        let image =
            failing.or(shown).map(|index| code(vector(&study.judge.image(index, &other)) + " "));
        let detail = [image.unwrap_or_default(), vec![verdicts::brief(verdict)]].concat();
        let action = Some(option(Vec::new(), MATRIX, &other.to_string(), false).action);
        ListItem { label: plain(name), detail, action, ..ListItem::default() }
    };
    let items = Vec::from_iter(alternatives(study, matrix, verdict).into_iter().map(item));
    let title = if matrix.is_identity() { "Try" } else { "Try instead" };
    (!items.is_empty()).then(|| {
        section(
            title,
            if shown.is_some() { "with the new distance" } else { "" },
            [Content::List(items)],
        )
    })
}
