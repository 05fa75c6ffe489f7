//! Lays a scene out once, and then sends only what each step changes.

use cranelift_entity::EntityRef;
use phiscope_figure::{self as figure, Card, EdgeKind, Glyph, Layout, Mark, Room, RowState};
use phiscope_ir::{Block, Span, Value};

use crate::Source;
use crate::lesson::{Chapter, Moment};
use crate::listing::Listing;
use crate::page::{self, Content, Frame, Graph, Milestone, Page, Panel, Patch, Rect};
use crate::scene::{Scene, key_entry};

pub struct Player {
    scene: Scene,
    layout: Layout,
    /// What the page shows now.
    shown: Looks,
}

/// Enough of a step to tell which parts of the picture differ from another's.
#[derive(Default)]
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
    pub fn new(mut scene: Scene) -> Player {
        for chapter in &scene.lesson {
            make_room(&scene.listing, chapter.as_ref(), &mut scene.figure.cards);
        }
        explain_graph(&mut scene);
        let layout = Layout::new(&scene.figure);
        let mut player = Player { scene, layout, shown: Looks::default() };
        player.shown = player.looks(&Moment::default(), |_| None);
        player
    }

    pub fn listing(&self) -> &Listing {
        &self.scene.listing
    }

    pub fn figure(&self) -> &figure::Figure {
        &self.scene.figure
    }

    pub fn page(&self, source: &Source) -> Page {
        let Player { scene, layout, .. } = self;
        let graph = Graph {
            width: layout.width() as f32,
            height: layout.height() as f32,
            svg: layout.svg(&scene.figure),
            entry: rect(layout.card_rect(0)),
        };
        Page {
            graph,
            panel: self.panel(Vec::new(), false),
            legend: scene.key.clone(),
            marks: source_marks(source, scene, std::iter::empty()),
            focus: scene.focus.map(|block| rect(layout.card_rect(block.index()))),
            lesson: self.lesson(),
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

    pub fn step(&mut self, source: &Source, mut step: usize) -> Option<Frame> {
        let (index, chapter) = self.scene.lesson.iter().enumerate().find(|(_, chapter)| {
            step.checked_sub(chapter.steps()).map(|rest| step = rest).is_none()
        })?;
        let listing = self.listing();
        let mut moment = chapter.moment(listing, step);
        let edition = |block| Some((index, chapter.edition(block, step))).filter(|it| it.1 != 0);
        let looks = self.looks(&moment, edition);
        let mut patches = self.patches(&looks, step);
        let cards = &self.scene.figure.cards;
        moment.notes.retain(|note| note.width() <= cards[note.at.card].room.aside);
        patches.push(self.layout.notes(&moment.notes));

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
            focus: self.focus(&moment),
            panel: self.panel(moment.sections, moment.hides_footer),
            sentence: moment.sentence,
        };
        self.shown = looks;
        Some(frame)
    }

    fn looks(&self, moment: &Moment, edition: impl Fn(Block) -> Option<(usize, usize)>) -> Looks {
        let figure = &self.scene.figure;
        let look = |(index, card): (usize, &Card)| CardLook {
            mark: card.mark,
            edition: edition(Block::new(index)),
            rows: Vec::new(),
        };
        let mut looks = Looks {
            cards: figure.cards.iter().enumerate().map(look).collect(),
            edges: figure.edges.iter().map(|edge| edge.mark).collect(),
            hidden_regions: vec![false; figure.regions.len()],
        };
        moment.blocks.iter().for_each(|&(block, mark)| looks.cards[block.index()].mark = mark);
        moment.edges.iter().for_each(|&(edge, mark)| looks.edges[edge.index()] = mark);
        moment.hidden_regions.iter().for_each(|&region| looks.hidden_regions[region] = true);
        let rows = (moment.row.iter().map(|&value| (value, RowLook::Current)))
            .chain(moment.tints.iter().map(|&(value, series)| (value, RowLook::Tinted(series))))
            .chain(moment.discs.iter().map(|&(value, number)| (value, RowLook::Disc(number))));
        for (value, look) in rows {
            if let Some(place) = self.listing().place(value) {
                looks.cards[place.card].rows.push((place.row, look));
            }
        }
        looks
    }

    fn patches(&self, looks: &Looks, step: usize) -> Vec<figure::Patch> {
        let Player { scene: Scene { figure, .. }, layout, shown } = self;
        let cards = changes(&shown.cards, &looks.cards)
            .map(|(index, look)| layout.card(index, &self.card(index, look, step)));
        let edges = changes(&shown.edges, &looks.edges).map(|(index, &mark)| {
            layout.edge(index, &figure::Edge { mark, ..figure.edges[index].clone() })
        });
        let regions = changes(&shown.hidden_regions, &looks.hidden_regions)
            .map(|(index, &is_hidden)| layout.region(figure, index, !is_hidden));
        let raised = (shown.edges != looks.edges)
            .then(|| layout.raised_edges(figure, looks.edges.iter().copied()));
        cards.chain(edges).chain(raised).chain(regions).collect()
    }

    fn card(&self, index: usize, look: &CardLook, step: usize) -> Card {
        let mut card = Card { mark: look.mark, ..self.scene.figure.cards[index].clone() };
        if let Some((chapter, _)) = look.edition {
            self.scene.lesson[chapter].redraw(self.listing(), Block::new(index), step, &mut card);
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
        let row_rect = |value: Value| Some(self.layout.row_rect(self.listing().place(value)?));
        let current = moment.blocks.iter().rev().find(|(_, mark)| *mark == Mark::Current);
        let block = current.or(moment.blocks.first()).map(|&(block, _)| block).or(self.scene.focus);
        let card = block.map(|block| self.layout.card_rect(block.index()));
        moment.row.and_then(row_rect).or(card).map(rect)
    }

    fn panel(&self, sections: Vec<page::Section>, hides_footer: bool) -> Panel {
        let mut panel = self.scene.panel.clone();
        panel.sections.extend(
            sections.into_iter().chain(self.scene.footer.iter().filter(|_| !hides_footer).cloned()),
        );
        panel
    }
}

fn changes<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> impl Iterator<Item = (usize, &'a T)> {
    new.iter().enumerate().filter(|&(index, look)| old[index] != *look)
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
