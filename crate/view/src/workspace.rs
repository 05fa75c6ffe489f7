//! One source text, and the page last shown of it.

use phiscope_ir::{Diagnostic, Function, Language, Module, Reading};

use crate::listing::Name;
use crate::page::*;
use crate::player::Player;
use crate::topic::Topic;
use crate::{Source, check, views};

const LANGUAGES: [(Language, Named); 4] = [
    (Language::C, Named { id: "c", title: "C" }),
    (Language::Tac, Named { id: "tac", title: "Textbook" }),
    (Language::Bril, Named { id: "bril", title: "Bril" }),
    (Language::Llvm, Named { id: "llvm", title: "LLVM IR" }),
];

pub struct Workspace {
    source: Source,
    module: Module,
    diagnostics: Vec<Diagnostic>,
    player: Option<Player>,
    /// In Predict mode, where a name is defined and used may be the answer.
    is_quiz: bool,
}

impl Workspace {
    /// `language` is an id from [`Outline::languages`]. Without one it is recognised.
    pub fn open(text: String, language: Option<&str>) -> Workspace {
        let named = LANGUAGES.iter().find(|(_, named)| Some(named.id) == language);
        let language =
            named.map_or_else(|| phiscope_parse::recognize(&text), |&(language, _)| language);
        let phiscope_parse::Parsed { mut module, mut diagnostics } =
            phiscope_parse::parse(&text, language);
        diagnostics.extend(module.functions.iter_mut().flat_map(check));
        diagnostics.sort_by_cached_key(|diagnostic| diagnostic.span.start);
        Workspace::new(text, module, diagnostics)
    }

    /// The functions of `module` must have been through [`check`].
    pub fn new(text: String, module: Module, diagnostics: Vec<Diagnostic>) -> Workspace {
        Workspace { source: Source::new(text), module, diagnostics, player: None, is_quiz: false }
    }

    pub fn outline(&self) -> Outline {
        let range = |span| self.source.positions.range(span);
        let entry = |f: &Function| FunctionEntry {
            name: f.name.clone(),
            pass: f.pass.clone(),
            blocks: f.blocks.len() as u32,
            range: range(f.span),
            whole: f.reading == Reading::Whole,
        };
        let problem =
            |it: &Diagnostic| Problem { range: range(it.span), message: it.message.clone() };
        let language = LANGUAGES.iter().find(|(language, _)| *language == self.module.language);
        Outline {
            language: language.map_or("", |(_, named)| named.id).into(),
            languages: LANGUAGES.map(|(_, named)| named).into(),
            views: views::view_names(),
            functions: self.module.functions.iter().map(entry).collect(),
            problems: self.diagnostics.iter().map(problem).collect(),
        }
    }

    pub fn into_functions(self) -> Vec<Function> {
        self.module.functions
    }

    /// An empty page if there is no such function.
    pub fn show(&mut self, request: &Request) -> Page {
        let topic = Topic::new(&self.source, &self.module, &self.diagnostics, request);
        self.is_quiz = crate::predict::is_on(request);
        self.player = topic
            .map(|topic| Player::new(views::scene(&topic), topic.typed(FOLD).unwrap_or_default()));
        self.player.as_ref().map(|player| player.page(&self.source)).unwrap_or_default()
    }

    /// What the last page was drawn from.
    pub fn figure(&self) -> Option<&phiscope_figure::Figure> {
        self.player.as_ref().map(Player::figure)
    }

    pub fn step(&mut self, step: u32) -> Option<Frame> {
        self.player.as_mut()?.step(&self.source, step as usize, None)
    }

    /// Draws only what is near `sight` or the step's focus, so that a jump costs the same in any function.
    pub fn step_near(&mut self, step: u32, sight: Rect) -> Option<Frame> {
        self.player.as_mut()?.step(&self.source, step as usize, Some(sight))
    }

    /// The step whose [`Frame::key`] this is.
    pub fn find_step(&self, key: &str) -> Option<u32> {
        self.player.as_ref()?.keys().position(|other| other == key).map(|step| step as u32)
    }

    pub fn landmarks(&self) -> Landmarks {
        let player = self.player.as_ref().filter(|player| player.is_graph());
        let mut found = player.map(crate::landmarks::landmarks).unwrap_or_default();
        if let Some(player) = player.filter(|_| self.is_quiz) {
            // The loops and the rows would show what the figure hides.
            found.truncate(player.listing().function.blocks.len());
        }
        Landmarks(found)
    }

    /// An SVG file of the graph at `step`, by default the last, or of the panel's first diagram. The
    /// error says what the request asks for that the view does not have.
    pub fn export(
        &mut self,
        request: &Request,
        step: Option<u32>,
        of_panel: bool,
    ) -> Result<String, String> {
        let page = self.show(request);
        let view = format!("the {} view of this function", request.view);
        if let Some(pick) = &request.pick
            && page.ignored.iter().any(|it| it.control.is_none())
        {
            return Err(format!("{view} has no `{pick}` to select"));
        }
        for (control, value) in request.choices.iter().filter(|_| page.panel.quiz.is_none()) {
            page.panel.accepts(control, value).map_err(|reason| format!("{view} {reason}"))?;
        }
        let steps = page.lesson.map_or(0, |lesson| lesson.steps);
        let (patches, panel) = match step.or(steps.checked_sub(1)).map(|step| self.step(step)) {
            Some(Some(frame)) => (frame.patches, frame.panel),
            Some(None) if steps == 0 => return Err(format!("{view} has no steps")),
            Some(None) => return Err(format!("{view} has steps 1 to {steps}")),
            None => (Vec::new(), page.panel),
        };
        if !of_panel {
            return Ok(phiscope_figure::standalone(&patched(&page.graph.svg, &patches)));
        }
        let mut contents = panel.sections.iter().flat_map(|section| &section.contents);
        let diagram = contents.find_map(|content| match content {
            Content::Svg(svg) => Some(phiscope_figure::standalone(svg)),
            _ => None,
        });
        diagram.ok_or_else(|| format!("{view} has no diagram in its panel at this step"))
    }

    pub fn mentions(&self, target: &Target) -> Option<Mentions> {
        let listing = self.player.as_ref().filter(|_| !self.is_quiz)?.listing();
        let name = match target {
            Target::Name(id) => listing.named(id.parse().ok()?)?,
            &Target::Offset(unit) => listing.name_at(self.source.positions.byte(unit))?,
        };
        let definitions = listing.definitions(name);
        // Part of the way through renaming, the graph has a variable and its versions at once.
        let related = match (name, target) {
            (Name::Variable(_), _) => definitions.iter().map(|&value| Name::Value(value)).collect(),
            (Name::Value(value), Target::Offset(_)) => {
                Vec::from_iter(listing.variable_of(value).map(Name::Variable))
            }
            (Name::Value(_), Target::Name(_)) => Vec::new(),
        };
        let ranges = |spans: Vec<phiscope_ir::Span>| {
            let spans = spans.into_iter().filter(|span| !span.is_empty());
            spans.map(|span| self.source.positions.range(span)).collect()
        };
        let defining = |&value| listing.defining_span(&self.source, value);
        Some(Mentions {
            names: [name].into_iter().chain(related).map(|it| listing.id(it).to_string()).collect(),
            definitions: ranges(definitions.iter().map(defining).collect()),
            uses: ranges(listing.use_spans(name)),
        })
    }
}
