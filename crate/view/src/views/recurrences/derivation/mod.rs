//! How an answer comes about, from what the analysis recorded: a numbered list that can be stepped.

mod count;
mod derived;
mod phi;
mod way;

use phiscope_analysis::evolution::Obstacle;
use phiscope_figure::{Mark, Room};
use phiscope_ir::{Edge, Value};

use super::Focus;
use crate::evolution::reasons;
use crate::lesson::{Moment, Slides};
use crate::listing::Listing;
use crate::page::{Content, Inference, Prose};
use crate::panels::section;
use crate::prose::{plain, say};
use crate::scene::Scene;

pub use way::Operation;

#[derive(Default)]
struct Step {
    key: String,
    /// What its disc stands on.
    row: Option<Value>,
    edges: Vec<Edge>,
    text: Prose,
    formula: Prose,
    /// A sentence more, for a reader who stops at this step.
    why: &'static str,
}

pub struct Derivation {
    /// The last is the result.
    steps: Vec<Step>,
    /// What the lesson opens with.
    summary: Prose,
    pub obstacles: Vec<Value>,
}

impl Derivation {
    pub fn new(listing: &Listing, focus: Focus, color: u8) -> Derivation {
        let (steps, summary, obstacles) = Default::default();
        let mut derivation = Derivation { steps, summary, obstacles };
        match focus {
            Focus::Loop(id) => derivation.count(listing, id),
            Focus::Value(value, id) => match listing.evolutions().recurrence(value) {
                Some(recurrence) => derivation.phi(listing, value, recurrence, color),
                None => derivation.derived(listing, value, id, color),
            },
        }
        derivation
    }

    fn add(&mut self, mut step: Step) {
        let keys = [step.key.clone()].into_iter().chain((2..).map(|n| format!("{}/{n}", step.key)));
        let key = { keys }.find(|key| self.steps.iter().all(|earlier| earlier.key != *key));
        step.key = key.unwrap_or_default();
        self.steps.push(step);
    }

    /// `reason` is a clause.
    fn add_obstacle(&mut self, listing: &Listing, obstacle: Obstacle, reason: Prose) {
        let culprits = reasons::culprits(listing, obstacle);
        self.add(Step {
            key: "obstacle".into(),
            row: culprits.first().copied(),
            text: say!(listing, "*In the way.* {reason}.", reason = reasons::capitalised(reason)),
            why: "Only a function of the number of trips can be solved for.",
            ..Step::default()
        });
        self.obstacles.extend(culprits);
    }

    pub fn teach(self, scene: &mut Scene) {
        let rows = self.steps.iter().filter_map(|step| scene.listing.place(step.row?));
        for place in rows {
            let card = &mut scene.figure.cards[place.card];
            card.rows[place.row].disc = Some(0);
            card.room = Room::of(card);
            card.rows[place.row].disc = None;
        }
        let invitation = plain(" Step forward to see why, or click another row or a loop.");
        let sentence = [self.summary.clone(), invitation].concat();
        let overview = Moment { sentence, ..self.moment(self.steps.len(), None) };
        scene.add(Slides("Overview", vec![("overview".into(), overview)]));

        let mut slides: Vec<_> = (self.steps.iter().enumerate())
            .map(|(place, step)| (step.key.clone(), self.moment(place + 1, Some(step))))
            .collect();
        // The last step is what a figure shows by default, so nothing in it is current.
        let result = slides.pop().map(|(key, moment)| (key, Moment { row: None, ..moment }));
        scene.add(Slides("Derivation", slides));
        scene.add(Slides("Result", result.into_iter().collect()));
    }

    /// With so many steps done.
    fn moment(&self, done: usize, current: Option<&Step>) -> Moment {
        let inference = |(number, step): (usize, &Step)| Inference {
            text: step.text.clone(),
            formula: step.formula.clone(),
            current: current.is_some() && number == done,
        };
        let list = Content::Derivation((1..).zip(&self.steps).map(inference).collect());
        let discs = (1..).zip(&self.steps[..done]).filter_map(|(n, step)| Some((step.row?, n)));
        let mut moment = Moment {
            sections: vec![section("Derivation", "", [list])],
            discs: discs.collect(),
            ..Moment::default()
        };
        if let Some(step) = current {
            let why =
                plain(if step.why.is_empty() { String::new() } else { format!(" {}", step.why) });
            moment.sentence = [step.text.clone(), why].concat();
            moment.row = step.row;
            moment.edges = step.edges.iter().map(|&edge| (edge, Mark::Current)).collect();
        }
        moment
    }
}

fn colored(prose: Prose, color: u8) -> Prose {
    prose.into_iter().map(|run| run.series(color).tone(crate::page::Tone::Strong)).collect()
}
