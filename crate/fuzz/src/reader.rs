//! Uses a workspace as the page does, and checks all that comes back. It knows no lesson: it clicks
//! and types in what each page offers.

#[allow(dead_code, reason = "the layout's own tests use the rest")]
#[path = "../../figure/tests/layout/invariants.rs"]
mod invariants;

use fastrand::Rng;
use phiscope_view::Workspace;
use phiscope_view::page::*;
use phiscope_view::prose::to_text;

use crate::any;

const CLICKS: usize = 3;
/// What a reader might type in a field or as an answer.
pub const TYPED: [&str; 30] = [
    "",
    "0",
    "1",
    "-1",
    "7",
    "255",
    "2147483647",
    "-2147483648",
    "18446744073709551615",
    "170141183460469231731687303715884105727",
    "1.5",
    "true",
    "null",
    "[1, 2; 9]",
    "\"é\"",
    "n > 0",
    "n % 2 == 0 && n <= 9",
    "n",
    "n - 1",
    "max(0, n)",
    "2^k",
    "k(k+1)/2",
    "{0,+,1}",
    "{1,*,2}",
    "[0, 9]",
    "(1, -1)",
    "B1, B2",
    "0 1; 1 0",
    "2 1; 1 1",
    "1 0 0; 0 0 1; 0 1 0",
];

pub struct Reader {
    pub workspace: Workspace,
    pub outline: Outline,
    pub request: Request,
    /// The graph, the panel and the step as they now stand.
    svg: String,
    panel: Panel,
    pub steps: u32,
}

impl Reader {
    pub fn new(workspace: Workspace) -> Reader {
        let (outline, (request, svg, panel, steps)) = (workspace.outline(), Default::default());
        Reader { workspace, outline, request, svg, panel, steps }
    }

    /// Opens some view of the function, perhaps in Predict mode, and clicks about in it.
    pub fn wander(&mut self, function: u32, rng: &mut Rng) {
        let view = any(rng, &self.outline.views).id.into();
        self.request =
            Request { function, view, as_written: rng.u8(..4) == 0, ..Request::default() };
        let is_quiz = rng.u8(..4) == 0;
        if is_quiz {
            self.choose("mode", "predict");
        }
        self.look(rng);
        if rng.u8(..4) == 0 && self.svg.contains("data-block=") {
            invariants::check(self.workspace.figure().unwrap());
        }
        let is_whole = self.outline.functions[function as usize].whole;
        for _ in 0..rng.usize(..=if is_whole { CLICKS } else { 1 }) {
            self.click(rng);
            self.look(rng);
        }
        if is_quiz {
            self.hand_in_the_solution();
        }
    }

    /// Shows the page, goes to a few of its steps, and points at things.
    pub fn look(&mut self, rng: &mut Rng) {
        self.show();
        if let Some(last) = self.steps.checked_sub(1) {
            let first = rng.u32(..=last);
            [last, first, last.min(first + 1)].into_iter().for_each(|step| self.step(step));
        }
        if rng.bool() {
            self.workspace.landmarks();
            let end = self.outline.functions.last().map_or(0, |function| function.range.to);
            self.workspace.mentions(&Target::Offset(rng.u32(..=end)));
            if let Some(name) = rng.choice(attributes(&self.svg, "data-name")) {
                self.workspace.mentions(&Target::Name(name));
            }
        }
    }

    pub fn show(&mut self) {
        let page = self.workspace.show(&self.request);
        self.steps = page.lesson.map_or(0, |lesson| lesson.steps);
        if !self.outline.functions.is_empty() {
            check_markup(&page.graph.svg);
            check_markup(&format!("<svg>{}{}</svg>", page.graph.sketch, page.highlights));
        }
        self.svg = page.graph.svg;
        self.receive(page.panel);
    }

    pub fn step(&mut self, step: u32) {
        let frame = self.workspace.step(step).expect("the lesson has this step");
        assert!(!to_text(&frame.sentence).is_empty(), "a step has no sentence");
        assert!(self.workspace.find_step(&frame.key).is_some(), "a step's key finds no step");
        frame.patches.iter().for_each(|patch| check_markup(&patch.svg));
        self.svg = patched(&self.svg, &frame.patches);
        self.receive(frame.panel);
    }

    fn receive(&mut self, panel: Panel) {
        for content in panel.sections.iter().flat_map(|section| &section.contents) {
            if let Content::Svg(svg) = content {
                check_markup(svg);
            }
        }
        self.panel = panel;
    }

    /// Changes the request as one click would, or one field.
    pub fn click(&mut self, rng: &mut Rng) {
        let mut groups = self.actions(rng);
        groups.retain(|group| !group.is_empty());
        match rng.choice(groups).and_then(|group| rng.choice(group)) {
            Some(Action::Choose { control, value }) => self.choose(&control, &value),
            Some(Action::Pick(pick)) => self.request.pick = Some(pick),
            Some(Action::Open { .. }) | None => {}
        }
        if let Some(quiz) = &self.panel.quiz {
            let stage = *any(rng, &["hint", "check", "check", "solution"]);
            self.choose(&format!("stage:{}", quiz.key), stage);
        }
    }

    /// In groups, so that a long list does not drown a short menu.
    fn actions(&mut self, rng: &mut Rng) -> Vec<Vec<Action>> {
        let choose = |control: &str, value: &str| Action::Choose {
            control: control.into(),
            value: value.into(),
        };
        let options = |it: &Choice| Vec::from_iter(it.options.iter().map(|it| it.action.clone()));
        let mut typed = |control: &str| vec![choose(control, any::<&str>(rng, &TYPED))];
        let picks =
            |svg: &str| attributes(svg, "data-pick").into_iter().map(Action::Pick).collect();
        let folds = attributes(&self.svg, "data-fold");
        let mut groups = vec![picks(&self.svg), folds.iter().map(|it| choose(FOLD, it)).collect()];
        groups.extend(self.panel.menu.iter().chain(&self.panel.menu).map(options));
        groups.extend(self.panel.choice.iter().map(options));
        if let Some(quiz) = &self.panel.quiz {
            let control = format!("answer:{}", quiz.key);
            let words = attributes(&self.svg, "data-pick");
            let words = words.iter().filter_map(|pick| pick.strip_prefix("answer:"));
            groups.push(words.map(|word| choose(&control, word)).collect());
            groups.extend([typed(&control), typed(&control)]);
            groups.push(quiz.next.iter().map(|key| choose("question", key)).collect());
        }
        let mut links = Vec::new();
        for content in self.panel.sections.iter_mut().flat_map(|section| &mut section.contents) {
            let runs = content.prose_mut().into_iter().flatten();
            links.extend(runs.filter_map(|run| run.pick.clone()).map(Action::Pick));
            match content {
                Content::Choice(choice) => groups.push(options(choice)),
                Content::Commands(all) => groups.push(all.iter().flat_map(options).collect()),
                Content::Product(product) => groups.push(typed(&product.matrix.control)),
                Content::Fields(all) => {
                    groups.push(all.iter().flat_map(|it| typed(&it.control)).collect())
                }
                Content::List(items) => {
                    links.extend(items.iter().filter_map(|it| it.action.clone()))
                }
                Content::Svg(svg) => groups.push(picks(svg)),
                _ => {}
            }
        }
        groups.push(links);
        groups
    }

    fn hand_in_the_solution(&mut self) {
        let Some(Quiz { key, .. }) = self.panel.quiz.clone() else { return };
        let mut reply = |stage, answer: &str| {
            self.choose(&format!("stage:{key}"), stage);
            self.choose(&format!("answer:{key}"), answer);
            self.show();
            self.panel.quiz.clone().and_then(|quiz| quiz.reply).expect("there is a reply")
        };
        let solution = to_text(&reply("solution", "").answer);
        let Reply { kind, text, .. } = reply("check", &solution);
        let (subject, why) = (key.split('/').next().unwrap(), to_text(&text));
        assert!(
            kind == ReplyKind::Right,
            "{subject} refuses its solution: {key}, `{solution}`: {why}"
        );
    }

    fn choose(&mut self, control: &str, value: &str) {
        self.request.choices.insert(control.into(), value.into());
    }
}

fn check_markup(svg: &str) {
    let document = roxmltree::Document::parse(svg)
        .unwrap_or_else(|fault| panic!("the SVG is ill-formed: {fault}\n{svg}"));
    let attributes = document.descendants().flat_map(|node| node.attributes());
    for it in attributes.filter(|it| !it.name().contains('-') && it.name() != "class") {
        let is_finite = !it.value().contains("NaN") && !it.value().contains("inf");
        let is_negative = matches!(it.name(), "width" | "height") && it.value().starts_with('-');
        assert!(is_finite && !is_negative, "the SVG has a measure that cannot be drawn: {it:?}");
    }
}

/// The values that an attribute has in the markup.
fn attributes(svg: &str, name: &str) -> Vec<String> {
    let Ok(document) = roxmltree::Document::parse(svg) else { return Vec::new() };
    document.descendants().filter_map(|node| node.attribute(name)).map(String::from).collect()
}
