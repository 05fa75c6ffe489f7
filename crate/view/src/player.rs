//! Lays a scene out once, and then sends only what each step changes.

use cranelift_entity::EntityRef;
use phiscope_figure::{
    self as figure, Card, EdgeKind, Folding, Glyph, Layout, Mark, Room, RowState,
};
use phiscope_ir::{Block, Span, Value};

use crate::Source;
use crate::lesson::{Chapter, Moment};
use crate::listing::Listing;
use crate::page::{self, Content, Frame, Graph, Milestone, Page, Panel, Patch, Rect};
use crate::scene::{Scene, key_entry};

pub struct Player {
    /// Its figure is folded, so blocks, edges and loops find their items through `folding`.
    scene: Scene,
    folds: String,
    folding: Folding,
    layout: Layout,
    /// What the page shows now.
    shown: Looks,
}

/// Enough of a step to tell which parts of the picture differ from another's.
#[derive(Default, PartialEq)]
struct Looks {
    cards: Vec<CardLook>,
    edges: Vec<Mark>,
    hidden_regions: Vec<bool>,
}

#[derive(Clone, Default, PartialEq)]
struct CardLook {
    mark: Mark,
    /// The chapter, and its edition of the card.
    edition: Option<(usize, usize)>,
    rows: Vec<(usize, RowLook)>,
}

#[derive(Clone, Copy, PartialEq)]
enum RowLook {
    Current,
    Tinted(u8),
    Disc(u32),
}

impl Player {
    pub fn new(mut scene: Scene, folds: &str) -> Player {
        for chapter in &scene.lesson {
            make_room(&scene.listing, chapter.as_ref(), &mut scene.figure.cards);
        }
        let folding = scene.figure.fold(folds);
        explain_graph(&mut scene);
        let layout = Layout::new(&scene.figure);
        let mut player =
            Player { scene, folds: folds.into(), folding, layout, shown: Looks::default() };
        player.shown = player.looks(&Moment::default(), |_| None);
        player
    }

    pub fn listing(&self) -> &Listing {
        &self.scene.listing
    }

    pub fn figure(&self) -> &figure::Figure {
        &self.scene.figure
    }

    /// Whether it draws blocks, and not a nest.
    pub fn is_graph(&self) -> bool {
        self.scene.nest.is_none()
    }

    pub fn folds(&self) -> &str {
        &self.folds
    }

    /// Where a block is, or the folded loop that hides it.
    pub fn block_rect(&self, block: Block) -> Rect {
        rect(self.layout.card_rect(self.folding.card(block.index())))
    }

    /// Likewise for the row that shows `value`.
    pub fn row_rect(&self, value: Value) -> Option<Rect> {
        let place = self.listing().place(value)?;
        let row = self.folding.place(place).map(|place| rect(self.layout.row_rect(place)));
        Some(row.unwrap_or(self.block_rect(Block::new(place.card))))
    }

    pub fn page(&self, source: &Source) -> Page {
        let Player { scene, layout, .. } = self;
        let graph = match &scene.nest {
            Some(nest) => {
                let (width, height) = (nest.size().x as f32, nest.size().y as f32);
                let entry = Rect { width, ..Rect::default() };
                Graph { width, height, svg: nest.svg(), entry, ..Graph::default() }
            }
            None => Graph {
                width: layout.width() as f32,
                height: layout.height() as f32,
                svg: layout.svg(&scene.figure),
                sketch: layout.sketch(),
                blocks: scene.listing.function.blocks.len() as u32,
                entry: rect(layout.card_rect(0)),
            },
        };
        Page {
            graph,
            panel: self.panel(Vec::new(), false),
            legend: scene.key.clone(),
            marks: source_marks(source, scene, std::iter::empty()),
            focus: scene.focus.map(|block| self.block_rect(block)),
            highlights: self.highlights(&self.shown),
            lesson: self.lesson(),
            ignored: scene.ignored.clone(),
        }
    }

    fn lesson(&self) -> Option<page::Lesson> {
        let (mut steps, mut phases, mut ticks) = (0, Vec::<Milestone>::new(), Vec::new());
        for chapter in &self.scene.lesson {
            if phases.last().is_none_or(|phase| phase.label != chapter.title()) {
                phases.push(Milestone { step: steps, label: chapter.title().into() });
            }
            let milestone = |(step, label)| Milestone { step: steps + step as u32, label };
            ticks.extend(chapter.ticks(self.listing()).into_iter().map(milestone));
            steps += chapter.steps() as u32;
        }
        (steps > 0).then_some(page::Lesson { steps, phases, ticks })
    }

    /// The key of each step, in order.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        (self.scene.lesson.iter())
            .flat_map(|chapter| (0..chapter.steps()).map(|step| chapter.key(self.listing(), step)))
    }

    pub fn step(&mut self, source: &Source, mut step: usize, sight: Option<Rect>) -> Option<Frame> {
        let (index, chapter) = self.scene.lesson.iter().enumerate().find(|(_, chapter)| {
            step.checked_sub(chapter.steps()).map(|rest| step = rest).is_none()
        })?;
        let mut shown = std::mem::take(&mut self.shown);
        let listing = self.listing();
        let mut moment = chapter.moment(listing, step);
        let edition = |block| Some((index, chapter.edition(block, step))).filter(|it| it.1 != 0);
        let looks = self.looks(&moment, edition);
        let focus = self.focus(&moment);
        let areas = sight.map(|sight| surroundings(sight, focus));
        let is_near =
            |part| areas.as_ref().is_none_or(|areas| areas.iter().any(|area| area.overlaps(part)));
        let mut patches = self.patches(&mut shown, &looks, step, is_near);
        let cards = &self.scene.figure.cards;
        let notes = moment.notes.drain(..).filter_map(|note| self.folding.note(note));
        let notes = notes.filter(|note| note.width() <= cards[note.at.card].room.aside);
        patches.extend(match &self.scene.nest {
            Some(nest) => nest.at(&moment.progress),
            None => Some(self.layout.notes(&Vec::from_iter(notes))),
        });

        let tints = moment.tints.iter().map(|&(value, series)| (listing.span(value), Some(series)));
        let current = moment.row.map(|value| (listing.span(value), None));
        if !chapter.takes_picks() {
            let contents = moment.sections.iter_mut().flat_map(|section| &mut section.contents);
            let prose = contents.flat_map(Content::prose_mut).chain([&mut moment.sentence]);
            prose.flatten().for_each(|run| run.pick = None);
        }
        let legend = chapter.legend().into_iter().chain(moment.legend.iter().copied());
        let legend = legend.map(|(glyph, meaning)| key_entry(glyph, meaning));
        let frame = Frame {
            legend: legend.chain(self.scene.key.iter().cloned()).collect(),
            key: chapter.key(listing, step),
            patches: patches.into_iter().map(|it| Patch { key: it.key, svg: it.svg }).collect(),
            marks: source_marks(source, &self.scene, tints.chain(current)),
            fresh: areas.filter(|_| shown != looks).map(|it| it.into_iter().map(rect).collect()),
            highlights: self.highlights(&looks),
            focus,
            panel: self.panel(moment.sections, moment.hides_footer),
            sentence: moment.sentence,
        };
        self.shown = shown;
        Some(frame)
    }

    fn looks(&self, moment: &Moment, edition: impl Fn(Block) -> Option<(usize, usize)>) -> Looks {
        let (figure, folding) = (&self.scene.figure, &self.folding);
        let look = |(index, card): (usize, &Card)| CardLook {
            mark: card.mark,
            edition: folding.origin(index).map(Block::new).and_then(&edition),
            rows: Vec::new(),
        };
        let mut looks = Looks {
            cards: figure.cards.iter().enumerate().map(look).collect(),
            edges: figure.edges.iter().map(|edge| edge.mark).collect(),
            hidden_regions: vec![false; figure.regions.len()],
        };
        let row_block = moment.row.and_then(|row| self.listing().function[row].block.expand());
        let hidden_row = row_block.filter(|block| folding.hides(block.index()));
        for &(block, mark) in moment.blocks.iter().chain(&hidden_row.map(|it| (it, Mark::Current)))
        {
            let shown = &mut looks.cards[folding.card(block.index())].mark;
            *shown = if folding.hides(block.index()) { shown.or_stronger(mark) } else { mark };
        }
        for &(edge, mark) in &moment.edges {
            folding.edge(edge.index()).into_iter().for_each(|edge| looks.edges[edge] = mark);
        }
        let hidden = moment.hidden_regions.iter().filter_map(|&region| folding.region(region));
        hidden.for_each(|region| looks.hidden_regions[region] = true);
        let rows = (moment.row.iter().map(|&value| (value, RowLook::Current)))
            .chain(moment.tints.iter().map(|&(value, series)| (value, RowLook::Tinted(series))))
            .chain(moment.discs.iter().map(|&(value, number)| (value, RowLook::Disc(number))));
        for (value, look) in rows {
            if let Some(place) = self.listing().place(value).and_then(|it| folding.place(it)) {
                looks.cards[place.card].rows.push((place.row, look));
            }
        }
        looks
    }

    /// Draws the parts that are to change and are `near`, and takes them into `shown`.
    fn patches(
        &self,
        shown: &mut Looks,
        looks: &Looks,
        step: usize,
        near: impl Fn(figure::Rect) -> bool,
    ) -> Vec<figure::Patch> {
        let Player { scene: Scene { figure, .. }, layout, .. } = self;
        let cards = adopt(&mut shown.cards, &looks.cards, |index| near(layout.card_rect(index)));
        let edges = adopt(&mut shown.edges, &looks.edges, |index| {
            near(layout.edge_rect(index, &figure.edges[index]))
        });
        let regions = adopt(&mut shown.hidden_regions, &looks.hidden_regions, |index| {
            near(layout.region_rect(index))
        });
        let card =
            |&index: &usize| layout.card(index, &self.card(index, &looks.cards[index], step));
        let edge = |&index: &usize| {
            let mark = looks.edges[index];
            layout.edge(index, &figure::Edge { mark, ..figure.edges[index].clone() })
        };
        let region = |&index: &usize| layout.region(figure, index, !looks.hidden_regions[index]);
        let raised =
            (!edges.is_empty()).then(|| layout.raised_edges(figure, shown.edges.iter().copied()));
        (cards.iter().map(card).chain(edges.iter().map(edge)))
            .chain(raised)
            .chain(regions.iter().map(region))
            .collect()
    }

    fn highlights(&self, looks: &Looks) -> String {
        self.layout.sketch_marks(looks.cards.iter().map(|card| card.mark))
    }

    fn card(&self, index: usize, look: &CardLook, step: usize) -> Card {
        let mut card = Card { mark: look.mark, ..self.scene.figure.cards[index].clone() };
        if let (Some((chapter, _)), Some(block)) = (look.edition, self.folding.origin(index)) {
            self.scene.lesson[chapter].redraw(self.listing(), Block::new(block), step, &mut card);
        }
        for &(row, look) in &look.rows {
            let Some(row) = card.rows.get_mut(row) else { continue };
            match look {
                RowLook::Current => row.state = RowState::Current,
                RowLook::Tinted(series) => row.color = Some(series.into()),
                RowLook::Disc(number) => row.disc = Some(number),
            }
        }
        card
    }

    fn focus(&self, moment: &Moment) -> Option<Rect> {
        let current = moment.blocks.iter().rev().find(|(_, mark)| *mark == Mark::Current);
        let block = current.or(moment.blocks.first()).map(|&(block, _)| block).or(self.scene.focus);
        moment.row.and_then(|row| self.row_rect(row)).or(block.map(|block| self.block_rect(block)))
    }

    fn panel(&self, sections: Vec<page::Section>, hides_footer: bool) -> Panel {
        let mut panel = self.scene.panel.clone();
        panel.sections.extend(
            sections.into_iter().chain(self.scene.footer.iter().filter(|_| !hides_footer).cloned()),
        );
        panel
    }
}

/// Copies the wanted looks that differ, and returns their indices.
fn adopt<T: Clone + PartialEq>(
    old: &mut [T],
    new: &[T],
    wanted: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let changed: Vec<usize> =
        (0..new.len()).filter(|&index| old[index] != new[index] && wanted(index)).collect();
    changed.iter().for_each(|&index| old[index] = new[index].clone());
    changed
}

/// Twice the size of `sight`, around its middle and around where the camera may go for `focus`.
fn surroundings(sight: Rect, focus: Option<Rect>) -> Vec<figure::Rect> {
    let around = |area: Rect| figure::Rect {
        x: (area.x + area.width.min(sight.width) / 2.0 - sight.width) as i32,
        y: (area.y + area.height.min(sight.height) / 2.0 - sight.height) as i32,
        width: (2.0 * sight.width) as i32,
        height: (2.0 * sight.height) as i32,
    };
    [sight].into_iter().chain(focus).map(around).collect()
}

fn make_room(listing: &Listing, chapter: &dyn Chapter, cards: &mut [Card]) {
    for (block, card) in listing.function.blocks.keys().zip(cards) {
        for step in [0, chapter.steps() - 1] {
            if chapter.edition(block, step) != 0 {
                let mut edition = card.clone();
                chapter.redraw(listing, block, step, &mut edition);
                card.room = Room::of(&edition);
            }
        }
    }
}

/// Adds to the key each kind of edge and region that the figure has.
fn explain_graph(scene: &mut Scene) {
    let figure = &scene.figure;
    let has_edge = |kind| figure.edges.iter().any(|edge| edge.kind == kind);
    let has_region = |is_loop| figure.regions.iter().any(|it| it.header.is_some() == is_loop);
    let entries = [
        (has_edge(EdgeKind::Forward), Glyph::Edge, "Edge; branches carry T or F"),
        (has_edge(EdgeKind::Back), Glyph::BackEdge, "Back edge"),
        (has_edge(EdgeKind::Retreating), Glyph::RetreatingEdge, "Retreating, but not a back edge"),
        (has_region(true), Glyph::Loop, "Loop; a deeper tint is nested"),
        (has_region(false), Glyph::Irreducible, "Cycle with several entries"),
    ];
    for (_, glyph, meaning) in entries.into_iter().filter(|entry| entry.0) {
        scene.explain(glyph, meaning);
    }
}

/// The scene's own, and over them those of a step.
fn source_marks(
    source: &Source,
    scene: &Scene,
    of_step: impl Iterator<Item = (Span, Option<u8>)>,
) -> Vec<page::Mark> {
    let marks = (scene.marks.iter().map(|&(span, series)| (span, Some(series), false)))
        .chain(scene.obstacles.iter().map(|&span| (span, None, true)))
        .chain(of_step.map(|(span, series)| (span, series, false)));
    let mark = |(span, series, obstacle)| page::Mark {
        range: source.positions.range(span),
        series,
        obstacle,
    };
    marks.filter(|(span, ..)| !span.is_empty()).map(mark).collect()
}

fn rect(figure::Rect { x, y, width, height }: figure::Rect) -> Rect {
    Rect { x: x as f32, y: y as f32, width: width as f32, height: height as f32 }
}
