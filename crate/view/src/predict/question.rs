//! What every kind of question does.

use phiscope_figure::Style;
use phiscope_ir::Value;

use crate::listing::Listing;
use crate::page::{Prose, Reply, ReplyKind};
use crate::prose::plain;
use crate::scene::Scene;
use crate::topic::Topic;

/// The function as a kind of question shows it, and all the questions of that kind about it.
pub type Paper = (Listing, Vec<Box<dyn Question>>);

/// The scene starts as the plain figure of the paper's listing, in which nothing can be picked.
pub trait Question {
    /// What may follow `KIND/` to choose it. The first is its key, and should outlast an edit.
    fn names(&self, listing: &Listing) -> Vec<String>;

    /// Marks what is asked about, hides what would tell, and shows what `answer` has picked.
    fn pose(&self, scene: &mut Scene, answer: &str) -> Wording;

    /// May draw its evidence. Only what is known to be false is wrong.
    fn judge(&self, topic: &Topic, scene: &mut Scene, answer: &str) -> Reply;

    /// The answer as it could be typed, and why it is so.
    fn solve(&self, scene: &mut Scene) -> (Prose, Prose);
}

pub struct Wording {
    pub prompt: Prose,
    pub help: Prose,
    pub hint: Prose,
    pub placeholder: &'static str,
    pub takes_many: bool,
}

pub fn reply(kind: ReplyKind, text: Prose) -> Reply {
    Reply { kind, answer: Prose::new(), text }
}

pub fn unreadable(problem: impl Into<String>) -> Reply {
    reply(ReplyKind::Unreadable, plain(problem))
}

/// What a click on a card or a row adds to the answer.
pub fn answer_pick(word: &str) -> Option<String> {
    Some(format!("answer:{word}"))
}

/// A name without what typing may change about it: `i₂`, `i_2`, `i.2` and `%i2` are all `i2`.
pub fn loosely(name: &str) -> String {
    let plain = |c: char| match c {
        '₀'..='₉' => char::from_digit(c as u32 - '₀' as u32, 10),
        '_' | '.' | '%' | '{' | '}' | ' ' => None,
        '\'' | '’' => Some('′'),
        _ => Some(c),
    };
    name.chars().filter_map(plain).collect::<String>().replace("′′", "″")
}

/// `i₂`, and `i` for a lecturer who does not mind which.
pub fn value_names(listing: &Listing, value: Value) -> Vec<String> {
    let run = listing.value(value);
    vec![format!("{}{}", run.text, run.subscript.unwrap_or_default()), run.text]
}

/// Tints the row of `value`, in the graph and in the source.
pub fn single_out(scene: &mut Scene, value: Value) {
    if let Some(place) = scene.listing.place(value) {
        scene.figure.cards[place.card].rows[place.row].color = Some(0);
    }
    scene.marks.push((scene.listing.span(value), 0));
    scene.focus = scene.listing.function[value].block.expand();
}

/// Sets each definition of the name with this id in bold.
pub fn embolden(scene: &mut Scene, id: u32) {
    let rows = scene.figure.cards.iter_mut().flat_map(|card| &mut card.rows);
    for run in rows.flat_map(|row| &mut row.text) {
        if run.is_definition && run.name == Some(id) {
            run.style = Style::Colored(0);
        }
    }
}
