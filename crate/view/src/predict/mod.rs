//! Predict mode: the student answers before seeing. The questions come from the analyses of the
//! function, and all state is in the request's choices, as [`Quiz`] describes.

mod blocks;
mod disputes;
mod dominance;
mod evolutions;
mod formula;
mod loops;
mod nests;
mod phis;
pub(crate) mod question;
mod ranges;
mod readings;
mod runs;
mod trial;
mod versions;

use phiscope_ir::Reading;

use crate::listing::{Listing, shorten};
use crate::page::{Action, Choice, Quiz, Reply, ReplyKind, Request, Segment};
use crate::panels::{hint, section};
use crate::prose::plain;
use crate::scene::Scene;
use crate::topic::Topic;
use question::{Paper, Question, loosely, reply};

struct Kind {
    id: &'static str,
    title: &'static str,
    /// The view that asks it unless the lecturer chooses.
    view: &'static str,
    /// The worst reading of a function on which it has a certain answer.
    tolerates: Reading,
    paper: fn(&Topic) -> Paper,
}

const KINDS: &[Kind] = &[
    kind("idom", "Dominators", "dominators", Reading::InstructionsMissing, dominance::idoms),
    kind("frontier", "Frontiers", "dominators", Reading::InstructionsMissing, dominance::frontiers),
    kind("phis", "Placing φs", "ssa", Reading::Whole, phis::paper),
    kind("version", "Versions", "ssa", Reading::Whole, versions::reads),
    kind("uses", "Def-use chains", "ssa", Reading::Whole, versions::uses),
    kind("loop", "Loops", "loops", Reading::InstructionsMissing, loops::paper),
    kind("chain", "Recurrences", "recurrences", Reading::Whole, evolutions::chains),
    kind("trips", "Trip counts", "recurrences", Reading::Whole, evolutions::counts),
    kind("range", "Ranges", "ranges", Reading::Whole, ranges::paper),
    kind("distance", "Distances", "nests", Reading::Whole, nests::distances),
    kind("parallel", "Parallel loops", "nests", Reading::Whole, nests::parallel),
    kind("legal", "Transformations", "nests", Reading::Whole, nests::legality),
];

const fn kind(
    id: &'static str,
    title: &'static str,
    view: &'static str,
    tolerates: Reading,
    paper: fn(&Topic) -> Paper,
) -> Kind {
    Kind { id, title, view, tolerates, paper }
}

const QUESTIONS: &str = "questions";
const ALL: &str = "all";

pub fn is_on(request: &Request) -> bool {
    request.choices.get("mode").is_some_and(|mode| mode == "predict")
}

/// The questions that the lecturer chose, in that order.
#[derive(Default)]
struct Exam {
    papers: Vec<(&'static str, Paper)>,
    /// The key of each, its paper and its place there.
    questions: Vec<(String, usize, usize)>,
    /// What was chosen and is not there.
    problems: Vec<String>,
}

impl Exam {
    fn new(topic: &Topic) -> Exam {
        let (mut exam, chosen) = (Exam::default(), topic.typed(QUESTIONS).unwrap_or_default());
        let mut wishes: Vec<&str> = chosen.split([',', ' ']).filter(|it| !it.is_empty()).collect();
        if wishes.is_empty() {
            wishes.extend(KINDS.iter().filter(|it| it.view == topic.request.view).map(|it| it.id));
        }
        if wishes.is_empty() || wishes.contains(&ALL) {
            wishes = KINDS.iter().map(|kind| kind.id).collect();
        }
        for (place, wish) in wishes.iter().enumerate() {
            let (id, subject) = wish.split_once('/').unwrap_or((wish, ""));
            match KINDS.iter().find(|kind| kind.id == id) {
                _ if wishes[..place].contains(wish) => {}
                Some(kind) if topic.function.reading <= kind.tolerates => {
                    exam.add(topic, kind, subject)
                }
                Some(_) => {}
                None => {
                    let known = Vec::from_iter(KINDS.iter().map(|kind| kind.id)).join(", ");
                    exam.problems.push(format!("“{}” is none of {known}.", shorten(id)));
                }
            }
        }
        exam
    }

    /// Without a subject, all the questions of the kind.
    fn add(&mut self, topic: &Topic, kind: &Kind, subject: &str) {
        const MAX_NAMED: usize = 12;
        let known = self.papers.iter().position(|paper| paper.0 == kind.id);
        let paper = known.unwrap_or_else(|| {
            self.papers.push((kind.id, (kind.paper)(topic)));
            self.papers.len() - 1
        });
        let (listing, questions) = &self.papers[paper].1;
        let (wanted, mut others, mut is_found) = (loosely(subject), Vec::new(), false);
        for (place, question) in questions.iter().enumerate() {
            let names = question.names(listing);
            let key = format!("{}/{}", kind.id, names[0]);
            if subject.is_empty() || names.iter().any(|name| loosely(name) == wanted) {
                is_found = true;
                if known.is_none() || self.questions.iter().all(|it| it.0 != key) {
                    self.questions.push((key, paper, place));
                }
            } else if others.len() < MAX_NAMED {
                others.push(shorten(&key));
            }
        }
        if !is_found && !subject.is_empty() {
            let others = if others.is_empty() { "none".into() } else { others.join(", ") };
            let (id, subject) = (kind.id, shorten(subject));
            self.problems
                .push(format!("There is no question {id}/{subject}. Of its kind: {others}."));
        }
    }
}

pub fn scene(topic: &Topic) -> Scene {
    let Exam { mut papers, questions, problems } = Exam::new(topic);
    let current = topic.among("question", questions.iter().map(|it| &it.0)).unwrap_or(0);
    let mut scene = match questions.get(current) {
        Some((key, paper, place)) => {
            let (listing, all) = papers.swap_remove(*paper).1;
            let mut scene = plain_scene(topic, listing);
            let key_at = |place: usize| questions.get(place).map(|it| it.0.clone());
            scene.panel.quiz = Some(Quiz {
                number: current as u32 + 1,
                count: questions.len() as u32,
                previous: current.checked_sub(1).and_then(key_at),
                next: key_at(current + 1),
                ..ask(topic, &mut scene, all[*place].as_ref(), key)
            });
            scene
        }
        None => {
            let mut scene = plain_scene(topic, topic.with_variables());
            let why = match topic.function.variables.is_empty() && topic.request.view == "ssa" {
                true => {
                    "These questions need variables, and the function is in SSA form already. The menu has others."
                }
                false => "Nothing of this kind in the function has a certain answer to ask for.",
            };
            scene.panel.sections.extend(problems.is_empty().then(|| section("", "", [hint(why)])));
            scene
        }
    };
    scene.panel.sections.extend(problems.iter().map(|problem| section("", "", [hint(problem)])));
    scene.panel.choice = Some(menu(topic, scene.panel.quiz.as_ref()));
    // The ids of names would tell which definition a use belongs to.
    let rows = scene.figure.cards.iter_mut().flat_map(|card| &mut card.rows);
    rows.flat_map(|row| &mut row.text).for_each(|run| run.name = None);
    scene
}

fn plain_scene(topic: &Topic, listing: Listing) -> Scene {
    let mut scene = Scene::new(topic, listing, "Predict");
    scene.ignore_picks();
    // The pick is for when the reader turns to watch.
    scene.knows_pick = true;
    scene
}

fn ask(topic: &Topic, scene: &mut Scene, question: &dyn Question, key: &str) -> Quiz {
    let answer = topic.typed(&format!("answer:{key}")).unwrap_or_default().trim();
    let stage = topic.typed(&format!("stage:{key}"));
    let mut wording = question.pose(scene, if stage == Some("solution") { "" } else { answer });
    if !answer.is_empty() {
        // The student has moved on from where the question pointed.
        scene.focus = None;
    }
    let mut reply = match stage {
        Some("hint") => Some(reply(ReplyKind::Hint, wording.hint)),
        Some("check") => Some(question.judge(topic, scene, answer)),
        Some("solution") => {
            let (answer, text) = question.solve(scene);
            Some(Reply { kind: ReplyKind::Solution, answer, text })
        }
        _ => None,
    };
    let replies = reply.iter_mut().flat_map(|it| [&mut it.answer, &mut it.text]);
    replies.chain([&mut wording.prompt, &mut wording.help]).flatten().for_each(|it| it.pick = None);
    Quiz {
        key: key.into(),
        prompt: wording.prompt,
        help: wording.help,
        placeholder: wording.placeholder.into(),
        takes_many: wording.takes_many,
        reply,
        ..Quiz::default()
    }
}

fn menu(topic: &Topic, quiz: Option<&Quiz>) -> Choice {
    let chosen = topic.typed(QUESTIONS).unwrap_or_default();
    let mut options = vec![("", "This view’s questions"), (ALL, "All questions")];
    options.extend(KINDS.iter().map(|kind| (kind.id, kind.title)));
    let key = quiz.map(|quiz| &quiz.key[..]).filter(|key| !key.contains([',', ' ']));
    options.extend(key.map(|key| (key, "Only this question")));
    if options.iter().all(|option| option.0 != chosen) {
        options.push((chosen, "The chosen questions"));
    }
    let segment = |(value, label): (&str, &str)| Segment {
        label: plain(label),
        selected: value == chosen,
        action: Action::Choose { control: QUESTIONS.into(), value: value.into() },
    };
    Choice { label: "Questions".into(), options: options.into_iter().map(segment).collect() }
}
