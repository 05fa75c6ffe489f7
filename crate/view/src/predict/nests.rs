//! A dependence's distance, the loops that are parallel, and whether a transformation is legal.
//! A dependence counts as certain only where two iterations show it.

use phiscope_analysis::dependence::{Dependence, Parallel, Through};
use phiscope_figure::nest::{LineKind, NestFigure};
use phiscope_ir::Span;
use phiscope_transform::nests::{Elementary, Matrix, Objection, Verdict};

use super::question::{Paper, Question, Wording, answer_pick, loosely, reply, unreadable};
use crate::listing::Listing;
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::{plain, say};
use crate::scene::Scene;
use crate::topic::Topic;
use crate::views::nests::spaces::{Pair, evidence};
use crate::views::nests::study::{Study, code};
use crate::views::nests::{bands, boxes, dependences, header_name, verdicts};

/// Each question draws its evidence in advance.
const MAX_BANDS: usize = 6;
const MAX_DISTANCES: usize = 6;

struct Asked {
    /// What a link calls it, and then what people do.
    names: [String; 2],
    prompt: Prose,
    hint: Prose,
    answer: Answer,
    why: Prose,
    /// The loops and statements alone.
    figure: NestFigure,
    marks: Vec<Span>,
    evidence: Option<Pair>,
}

enum Answer {
    Distance(Vec<i64>),
    /// Each loop's name and index, and why it is not parallel if it is not.
    Loops(Vec<(String, String, Option<Prose>)>),
    Legal(bool),
}

fn paper(topic: &Topic, ask: fn(&Topic, &Study) -> Vec<Asked>) -> Paper {
    let (listing, mut questions) = (topic.with_nests(), Vec::<Box<dyn Question>>::new());
    for band in bands(listing.nests()).into_iter().filter(|it| it.depth > 0).take(MAX_BANDS) {
        for asked in ask(topic, &Study::new(topic.source, &listing, band)) {
            questions.push(Box::new(asked));
        }
    }
    (listing, questions)
}

pub fn distances(topic: &Topic) -> Paper {
    paper(topic, ask_distances)
}

pub fn parallel(topic: &Topic) -> Paper {
    paper(topic, ask_parallel)
}

pub fn legality(topic: &Topic) -> Paper {
    paper(topic, ask_legality)
}

/// `name` follows that of the band's first loop.
fn asked(study: &Study, name: &str, answer: Answer) -> Asked {
    let (listing, first) = (study.listing, study.band.levels()[0].id);
    let names = [header_name(listing, first), &listing.loop_name(first).text.replace(' ', "")]
        .map(|first| format!("{first}{name}"));
    let (title, boxes) = ("A loop nest".into(), vec![boxes::boxes(study, "")]);
    let figure = NestFigure { title, boxes, remark: boxes::remark(study), spaces: Vec::new() };
    let (prompt, hint, why, marks, evidence) = Default::default();
    Asked { names, prompt, hint, answer, why, figure, marks, evidence }
}

fn ask_distances(topic: &Topic, study: &Study) -> Vec<Asked> {
    let (listing, identity) = (study.listing, Matrix::identity(study.band.depth));
    let ask = |&index: &usize| {
        let found = &study.found()[index];
        let entries: Vec<i64> =
            found.distance.iter().map(|it| it.as_number()).collect::<Option<_>>()?;
        let is_alike = |it: &&Dependence| (it.source, it.sink) == (found.source, found.sink);
        let is_clear = matches!((found.through, found.doubt), (Through::Memory(_), None))
            && entries.len() == study.band.depth
            && study.band.levels().iter().all(|level| level.step == 1)
            && study.found().iter().filter(is_alike).count() == 1;
        let (evidence, example) =
            evidence(topic, study, &identity, Some(index).filter(|_| is_clear));
        let (from, to, example) = (study.end(found.source), study.end(found.sink), example?);
        let indices = code(format!("({})", verdicts::loop_names(study, &study.names).join(", ")));
        let hint = "Find two iterations {indices} in which both are the same element, and take the earlier from the later.";
        let mut asked = asked(study, &format!("/{}", index + 1), Answer::Distance(entries));
        asked.names[0] = dependences::keys(study).swap_remove(index);
        Some(Asked {
            prompt: say!(listing, "What is the distance from {from} to {to}?", from, to),
            hint: say!(listing, hint, indices),
            why: say!(
                listing,
                "{example} The distance is the later iteration less the earlier.",
                example
            ),
            marks: vec![study.place(found.source), study.place(found.sink)],
            evidence,
            ..asked
        })
    };
    study.judge.carried().iter().take(MAX_DISTANCES).filter_map(ask).collect()
}

fn ask_parallel(topic: &Topic, study: &Study) -> Vec<Asked> {
    let (listing, nest, identity) =
        (study.listing, study.band.nest, Matrix::identity(study.band.depth));
    let (mut loops, mut shown) = (Vec::new(), None);
    for (place, level) in study.band.levels().iter().enumerate() {
        let is_carried = |&&it: &&usize| {
            study.found()[it].carrier == Some(level.id)
                && study.found()[it].allows() == Parallel::No
        };
        let carried = study.judge.carried().iter().find(is_carried).copied();
        let (pair, example) = evidence(topic, study, &identity, carried);
        let why_not = match (nest.dependences.parallel(level.id), example) {
            (Parallel::Yes, _) if nest.dependences.carried_by(level.id).next().is_none() => None,
            (Parallel::No, Some(example)) => {
                Some(say!(listing, "{id} carries a dependence: {example}", id = level.id, example))
            }
            _ => return Vec::new(),
        };
        shown = if why_not.is_some() { pair } else { shown.or(pair) };
        loops.push((listing.loop_name(level.id).text, study.index(place).into(), why_not));
    }
    let mut why = Vec::from_iter(loops.iter().filter_map(|it| it.2.clone()));
    why.extend(
        loops
            .iter()
            .any(|it| it.2.is_none())
            .then(|| plain("A loop that carries none is parallel.")),
    );
    let names = Vec::from_iter(study.band.levels().iter().map(|level| level.id));
    let prompt = if names.len() == 1 {
        "Is {names} parallel? Name it if so."
    } else {
        "Which of {names} are parallel?"
    };
    vec![Asked {
        prompt: say!(listing, prompt, names),
        hint: plain("A dependence is carried by the loop of its distance’s first non-zero entry."),
        why: why.join(&plain(" ")[..]),
        evidence: shown,
        ..asked(study, "", Answer::Loops(loops))
    }]
}

fn ask_legality(topic: &Topic, study: &Study) -> Vec<Asked> {
    let (listing, depth) = (study.listing, study.band.depth);
    let names = verdicts::loop_names(study, &study.names);
    let ask = |step: Elementary| {
        let matrix = Matrix::identity(depth).then(step).ok()?;
        let worst = Objection::worst(&study.judge.objections(&matrix), study.band.nest);
        let chosen =
            worst.and_then(Objection::dependence).or(study.judge.carried().first().copied());
        let (evidence, example) = evidence(topic, study, &matrix, chosen);
        let mut why = verdicts::reason(study, &matrix, worst);
        match worst.map(|it| it.verdict(study.band.nest)) {
            None => {}
            Some(Verdict::Illegal) => {
                why.extend(say!(listing, " For one, {example}", example = example?))
            }
            Some(_) => return None,
        }
        let command = verdicts::command(step, &names);
        let name = command.replace(" and ", "-").replace(' ', "-").to_ascii_lowercase();
        let wish = match step {
            Elementary::Interchange(a, b) => {
                format!("interchange the loops over {} and {}", names[a], names[b])
            }
            _ => command.replacen("Reverse", "reverse the loop over", 1),
        };
        Some(Asked {
            prompt: say!(listing, "Is it legal to {wish}?", wish),
            hint: plain(
                "Do the same to each distance. Its first non-zero entry must stay positive.",
            ),
            why,
            evidence,
            ..asked(study, &format!("/{name}"), Answer::Legal(worst.is_none()))
        })
    };
    let interchanges = (1..depth).map(|inner| Elementary::Interchange(inner - 1, inner));
    interchanges.chain((0..depth).map(Elementary::Reverse)).filter_map(ask).collect()
}

fn words(answer: &str) -> Vec<String> {
    let words = answer.split(|c: char| c.is_whitespace() || ",;()[]{}".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| word.replace('−', "-")).collect()
}

impl Asked {
    fn reveal(&self, scene: &mut Scene) {
        if let (Some(figure), Some(Pair { spaces, key })) = (&mut scene.nest, &self.evidence) {
            (figure.spaces, scene.key) = (spaces.clone(), key.clone());
        }
    }

    /// Whether `answer` is right, with a remark on it; or why it cannot be read.
    fn mark(&self, answer: &str) -> Result<(bool, Prose), String> {
        let words = words(answer);
        Ok(match &self.answer {
            Answer::Distance(wanted) => {
                let numbers =
                    words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>();
                let numbers = numbers.filter(|it| it.len() == wanted.len());
                let numbers = numbers.ok_or(format!(
                    "Give a whole number for each loop, {} in all.",
                    wanted.len()
                ))?;
                let is_backwards =
                    numbers.iter().map(|it| it.wrapping_neg()).eq(wanted.iter().copied());
                (
                    numbers == *wanted,
                    plain(if is_backwards { "That is the way back. " } else { "" }),
                )
            }
            Answer::Legal(wanted) => {
                match answer.trim_end_matches('.').to_ascii_lowercase().as_str() {
                    "yes" | "y" | "legal" | "true" => (*wanted, Vec::new()),
                    "no" | "n" | "illegal" | "not legal" | "false" => (!*wanted, Vec::new()),
                    _ => return Err("Answer yes or no.".into()),
                }
            }
            Answer::Loops(loops) => {
                let is_it = |word: &str, it: &(String, String, _)| {
                    word == it.1
                        || ["all", "both"].contains(&word)
                        || word == "yes" && loops.len() == 1
                        || loosely(&it.0).eq_ignore_ascii_case(word)
                        || it.0.ends_with(&format!(" {word}"))
                };
                let is_filler = |word: &str| {
                    ["and", "none", "neither", "no", "loop", "Loop", "∅"].contains(&word)
                };
                let is_known =
                    |word: &String| is_filler(word) || loops.iter().any(|it| is_it(word, it));
                if words.is_empty() || !words.iter().all(is_known) {
                    return Err(format!("Name loops such as {}, or say none.", loops[0].0));
                }
                let fault = loops
                    .iter()
                    .find(|it| words.iter().any(|word| is_it(word, it)) != it.2.is_none());
                let remark =
                    fault.filter(|it| it.2.is_none()).map(|it| format!("{} is missing. ", it.0));
                (fault.is_none(), plain(remark.unwrap_or_default()))
            }
        })
    }
}

impl Question for Asked {
    fn names(&self, _: &Listing) -> Vec<String> {
        let [key, name] = &self.names;
        let (first, rest) = name.split_once('/').unwrap_or((name, name));
        [key, name, first, rest].map(String::from).into()
    }

    fn pose(&self, scene: &mut Scene, _: &str) -> Wording {
        let mut figure = self.figure.clone();
        let (help, placeholder) = match &self.answer {
            Answer::Distance(_) => (
                "Give the later iteration less the earlier, outermost loop first.",
                "A number for each loop",
            ),
            Answer::Legal(_) => ("It is legal if every dependence keeps its order.", "yes or no"),
            Answer::Loops(loops) => {
                for line in figure.boxes.iter_mut().flat_map(|boxes| &mut boxes.lines) {
                    if let LineKind::Loop { label, .. } = &line.kind
                        && loops.iter().any(|it| it.0 == *label)
                    {
                        line.pick = answer_pick(&label.replace(' ', ""));
                    }
                }
                (
                    "A loop is parallel if its trips could run in any order.",
                    "Click loops, or type their names or none",
                )
            }
        };
        scene.show_nest(figure);
        scene.marks.extend(self.marks.iter().map(|&span| (span, 0)));
        let takes_many = matches!(self.answer, Answer::Loops(_));
        Wording {
            prompt: self.prompt.clone(),
            help: plain(help),
            hint: self.hint.clone(),
            placeholder,
            takes_many,
        }
    }

    fn judge(&self, _: &Topic, scene: &mut Scene, answer: &str) -> Reply {
        let (is_right, remark) = match self.mark(answer) {
            Ok(mark) => mark,
            Err(problem) => return unreadable(problem),
        };
        self.reveal(scene);
        // The arrows are evidence, but the distance over them would be the answer.
        for space in scene.nest.iter_mut().flat_map(|it| &mut it.spaces).filter(|_| !is_right) {
            space.aside = Default::default();
        }
        reply(
            if is_right { ReplyKind::Right } else { ReplyKind::Wrong },
            [remark, self.why.clone()].concat(),
        )
    }

    fn solve(&self, scene: &mut Scene) -> (Prose, Prose) {
        self.reveal(scene);
        let answer = match &self.answer {
            Answer::Distance(entries) => {
                code(format!("({})", Vec::from_iter(entries.iter().map(i64::to_string)).join(", ")))
            }
            Answer::Legal(is_legal) => plain(if *is_legal { "yes" } else { "no" }),
            Answer::Loops(loops) => {
                let parallel = loops.iter().filter(|it| it.2.is_none()).map(|it| plain(&it.0));
                say!(scene.listing, "{loops}", loops = Vec::from_iter(parallel))
            }
        };
        (answer, self.why.clone())
    }
}
