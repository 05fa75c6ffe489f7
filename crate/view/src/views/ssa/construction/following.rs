//! Follows one variable through the construction, in a function that has too many steps to watch.

use phiscope_figure::{Card, Glyph};
use phiscope_ir::{Block, Variable};

use crate::lesson::{Chapter, Moment};
use crate::listing::{Listing, Picked};
use crate::page::{Action, Content, Field, ListItem, Section};
use crate::panels::section;
use crate::prose::plain;
use crate::topic::Topic;

const CONTROL: &str = "follow";
/// A smaller function is not offered this, as its panel has better uses for the room.
const MIN_BLOCKS: usize = 13;

/// The variable that the reader follows, and the section in which to name one.
pub fn chosen(topic: &Topic, listing: &Listing) -> (Option<Variable>, Option<Section>) {
    let (f, typed) = (&listing.function, topic.typed(CONTROL));
    if typed.is_none() && f.blocks.len() < MIN_BLOCKS {
        return (None, None);
    }
    // Keyboards have no primes, and LLVM's names are shown without their sigil.
    let bare =
        |name: &str| name.trim().trim_start_matches('%').replace('″', "′′").replace('\'', "′");
    let (typed, name) = (typed.unwrap_or_default(), |variable| listing.variable(variable).text);
    let wanted = bare(typed);
    let followed = f.variables.keys().find(|&it| !wanted.is_empty() && bare(&name(it)) == wanted);
    let field = Field {
        control: CONTROL.into(),
        label: "Follow".into(),
        value: typed.into(),
        placeholder: "one variable, by name".into(),
        problem: match followed.is_none() && !wanted.is_empty() {
            true => "The function has no variable of that name.".into(),
            false => String::new(),
        },
        ..Field::default()
    };
    let picked = match topic.picked(listing) {
        Some(Picked::Variable(variable)) => Some(variable),
        Some(Picked::Value(value)) => listing.variable_of(value),
        _ => None,
    };
    let offer = picked.filter(|_| picked != followed).map(|variable| {
        Content::List(vec![ListItem {
            label: plain(format!("Follow {}", name(variable))),
            detail: plain("→"),
            action: Some(Action::Choose { control: CONTROL.into(), value: name(variable) }),
            ..ListItem::default()
        }])
    });
    (followed, Some(section("", "", [Content::Fields(vec![field])].into_iter().chain(offer))))
}

/// Some steps of a chapter, in order. Its cards still show what the others did.
pub struct Only {
    chapter: Box<dyn Chapter>,
    steps: Vec<usize>,
}

impl Only {
    pub fn new<C: Chapter + 'static>(chapter: C, is_kept: impl Fn(&C, usize) -> bool) -> Self {
        let steps = (0..chapter.steps()).filter(|&step| is_kept(&chapter, step)).collect();
        Only { chapter: Box::new(chapter), steps }
    }
}

impl Chapter for Only {
    fn title(&self) -> &'static str {
        self.chapter.title()
    }

    fn steps(&self) -> usize {
        self.steps.len()
    }

    fn key(&self, listing: &Listing, step: usize) -> String {
        self.chapter.key(listing, self.steps[step])
    }

    fn moment(&self, listing: &Listing, step: usize) -> Moment {
        self.chapter.moment(listing, self.steps[step])
    }

    /// A tick stays only if a step is left between it and the next.
    fn ticks(&self, listing: &Listing) -> Vec<(usize, String)> {
        let mut ticks = Vec::new();
        for (step, label) in self.chapter.ticks(listing) {
            let next = self.steps.partition_point(|&kept| kept < step);
            ticks.pop_if(|(last, _)| *last == next);
            ticks.extend((next < self.steps.len()).then_some((next, label)));
        }
        ticks
    }

    fn legend(&self) -> Vec<(Glyph, &'static str)> {
        self.chapter.legend()
    }

    fn takes_picks(&self) -> bool {
        self.chapter.takes_picks()
    }

    fn edition(&self, block: Block, step: usize) -> usize {
        self.chapter.edition(block, self.steps[step])
    }

    fn redraw(&self, listing: &Listing, block: Block, step: usize, card: &mut Card) {
        self.chapter.redraw(listing, block, self.steps[step], card);
    }
}
