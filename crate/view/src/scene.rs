//! What a view makes of a function.

use phiscope_figure::nest::NestFigure;
use phiscope_figure::{Card, Figure, Glyph};
use phiscope_ir::{Block, Span};

use crate::cards;
use crate::lesson::{Chapter, Moment, Slides};
use crate::listing::Listing;
use crate::page::{Content, Ignored, KeyEntry, Panel, Prose, Sample, Section};
use crate::panels::{hint, section};
use crate::prose::plain;
use crate::topic::Topic;

pub struct Scene {
    pub listing: Listing,
    /// A card, an edge and a loop's region have the index of their block, edge and loop.
    pub figure: Figure,
    /// Shown in place of the figure.
    pub nest: Option<NestFigure>,
    /// A step's own sections come after these, and before `footer`.
    pub panel: Panel,
    pub footer: Vec<Section>,
    /// What only this view shows. The edges and regions of the figure are added to it.
    pub key: Vec<KeyEntry>,
    /// Source to tint, each in the colour of a series.
    pub marks: Vec<(Span, u8)>,
    /// Source that is in the way of an answer.
    pub obstacles: Vec<Span>,
    pub focus: Option<Block>,
    /// Empty unless the view can be stepped.
    pub lesson: Vec<Box<dyn Chapter>>,
    /// Whether the pick is of a kind that only this view has.
    pub knows_pick: bool,
    pub ignored: Vec<Ignored>,
}

impl Scene {
    /// The plain graph of `listing`, beside an empty panel.
    pub fn new(topic: &Topic, listing: Listing, title: &str) -> Scene {
        let figure = cards::figure(topic.source, &listing);
        let panel = Panel { title: title.into(), ..Panel::default() };
        let (footer, key, marks, obstacles, focus, lesson) = Default::default();
        let (nest, knows_pick, ignored) = Default::default();
        Scene {
            listing,
            figure,
            nest,
            panel,
            footer,
            key,
            marks,
            obstacles,
            focus,
            lesson,
            knows_pick,
            ignored,
        }
    }

    /// The graph gives way, and so costs no layout.
    pub fn show_nest(&mut self, nest: NestFigure) {
        self.figure = Figure { cards: vec![Card::default()], ..Figure::default() };
        (self.nest, self.focus) = (Some(nest), None);
    }

    pub fn add(&mut self, chapter: impl Chapter + 'static) {
        if chapter.steps() > 0 {
            self.lesson.push(Box::new(chapter));
        }
    }

    /// Opens and closes the lesson with what it finds, for readers who only want that.
    pub fn frame_with(&mut self, result: Moment, invitation: &str) {
        let mut overview = result.clone();
        overview.sections.push(section("", "", [hint(invitation)]));
        self.lesson.insert(0, Box::new(Slides("Overview", vec![("overview".into(), overview)])));
        self.add(Slides("Result", vec![("result".into(), result)]));
    }

    /// Says why a lesson, or a part of it, is left out for a function of this size.
    pub fn decline(&mut self, reason: &str) {
        self.panel.sections.push(section(
            "Too large to step through",
            "",
            [Content::Paragraph(plain(reason))],
        ));
    }

    pub fn explain(&mut self, glyph: Glyph, meaning: &str) {
        self.key.push(key_entry(glyph, meaning));
    }

    pub fn explain_text(&mut self, sample: Prose, meaning: &str) {
        self.key.push(KeyEntry { sample: Sample::Text(sample), meaning: plain(meaning) });
    }

    /// For a view that has no use for a click on the graph.
    pub fn ignore_picks(&mut self) {
        for card in &mut self.figure.cards {
            card.pick = None;
            card.rows.iter_mut().for_each(|row| row.pick = None);
        }
        self.figure.regions.iter_mut().for_each(|region| region.pick = None);
    }

    /// Keeps space beside each card for notes, unless the graph is too large to spend it.
    pub fn make_room_for_notes(&mut self, width: i32) {
        const MAX_CARDS: usize = 24;
        if self.figure.cards.len() <= MAX_CARDS {
            self.figure.cards.iter_mut().for_each(|card| card.room.aside = width);
        }
    }
}

pub fn key_entry(glyph: Glyph, meaning: &str) -> KeyEntry {
    KeyEntry { sample: Sample::Svg(glyph.svg()), meaning: plain(meaning) }
}
