//! Draws a figure on its layout, whole or one element at a time.

pub(crate) mod card;
pub(crate) mod markup;
mod sketch;
mod standalone;

use self::markup::{
    Boxed, Escaped, Picked, arrow, label, mark_class, picture, put, rect, text, when,
};
pub use self::standalone::standalone;
use crate::geometry::{Point, Rect, point};
use crate::measure::*;
use crate::{Arc, COLORS, Card, Edge, EdgeKind, Figure, Layout, Mark, Note, NoteKind};

const CORNER: i32 = 8;
const NOTE_LINE: i32 = 17;
/// An edge that is both wider and taller than this mostly passes far from a screen inside its box.
const SPRAWLING: i32 = 1500;
const TINTS: usize = 5;

/// New markup for the element whose `data-key` is `key`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub key: String,
    pub svg: String,
}

impl Patch {
    pub(crate) fn new(key: String, draw: impl FnOnce(&mut String, &str)) -> Self {
        let mut svg = String::new();
        draw(&mut svg, &key);
        Self { key, svg }
    }

    pub(crate) fn append_to(&self, out: &mut String) {
        out.extend([&self.svg, "\n"]);
    }
}

impl Layout {
    pub fn svg(&self, figure: &Figure) -> String {
        picture(point(self.width(), self.height()), &figure.title, |out| {
            for &region in &self.nest {
                self.region(figure, region, true).append_to(out);
            }
            for (index, edge) in figure.edges.iter().enumerate() {
                self.edge(index, edge).append_to(out);
            }
            self.raised_edges(figure, figure.edges.iter().map(|edge| edge.mark)).append_to(out);
            for (index, card) in figure.cards.iter().enumerate() {
                self.card(index, card).append_to(out);
            }
            let mut arcs: Vec<(usize, &Arc)> = figure.arcs.iter().enumerate().collect();
            arcs.sort_by_key(|(_, arc)| arc.selected);
            arcs.iter().for_each(|&(index, arc)| self.arc(out, index, arc));
            arcs.iter().for_each(|&(index, arc)| self.arc_words(out, figure, index, arc));
            self.notes(&figure.notes).append_to(out);
        })
    }

    pub fn card(&self, index: usize, card: &Card) -> Patch {
        Patch::new(format!("card{index}"), |out, key| {
            card::card(out, key, card, self.card_rect(index))
        })
    }

    pub fn edge(&self, index: usize, edge: &Edge) -> Patch {
        Patch::new(format!("edge{index}"), |out, key| {
            let (kind, mark) = (edge_class(edge.kind), mark_class(edge.mark));
            let (whole, (words, area)) =
                (self.edge_rect(index, edge), self.edge_label(index, edge));
            put!(out, r#"<g class="edge{kind}{mark}" data-key="{key}" data-edge="{index}""#);
            put!(out, "{}", Boxed(whole));
            if whole.width.min(whole.height) > SPRAWLING {
                stretches(out, &self.edge_line(index), area);
            }
            out.push('>');
            self.edge_arrow(out, index, edge.kind, edge.mark);
            let (class, x) = match self.routes[index].label.ends_there {
                true => ("case end", area.right()),
                false => ("case", area.x),
            };
            label(out, class, point(x, area.bottom()), BOLD_FONT, words, MAX_EDGE_LABEL);
            out.push_str("</g>");
        })
    }

    /// The edges that `marks` singles out, once more and as one element. It lies above the
    /// other edges, which would hide them where they share a line.
    pub fn raised_edges(&self, figure: &Figure, marks: impl Iterator<Item = Mark>) -> Patch {
        Patch::new("raised".into(), |out, key| {
            put!(out, r#"<g data-key="{key}">"#);
            for (index, mark) in marks.enumerate().filter(|&(_, mark)| is_bold(mark)) {
                let kind = figure.edges[index].kind;
                put!(out, r#"<g class="edge{}{}">"#, edge_class(kind), mark_class(mark));
                self.edge_arrow(out, index, kind, mark);
                out.push_str("</g>");
            }
            out.push_str("</g>");
        })
    }

    fn edge_arrow(&self, out: &mut String, index: usize, kind: EdgeKind, mark: Mark) {
        let head = if is_bold(mark) { 10 } else { 8 };
        arrow(out, &self.edge_line(index), head, kind != EdgeKind::Forward, |_| CORNER);
    }

    /// All the notes, which are one element.
    pub fn notes(&self, notes: &[Note]) -> Patch {
        Patch::new("notes".into(), |out, key| {
            put!(out, r#"<g data-key="{key}">"#);
            notes.iter().for_each(|note| self.note(out, note));
            out.push_str("</g>");
        })
    }

    /// A lesson hides a region until it has found it.
    pub fn region(&self, figure: &Figure, index: usize, is_shown: bool) -> Patch {
        Patch::new(format!("region{index}"), |out, key| match is_shown {
            true => self.draw_region(out, key, figure, index),
            false => put!(out, r#"<g data-key="{key}"{}></g>"#, Boxed(self.region_rect(index))),
        })
    }

    fn draw_region(&self, out: &mut String, key: &str, figure: &Figure, index: usize) {
        let depth = self.region_depths[index];
        let (region, border) = (&figure.regions[index], self.region_rect(index));
        let kind = when(region.header.is_none(), " irreducible");
        put!(
            out,
            r#"<g class="region depth{}{kind}{}" data-key="{key}""#,
            tint(depth),
            when(region.selected, " selected")
        );
        if let Some(header) = region.header {
            put!(out, r#" data-loop="{}""#, Escaped(&figure.cards[header].name));
        }
        let place = Boxed(border.union(self.chip_rect(index, region)));
        put!(out, "{}{place}>", Picked(&region.pick));
        rect(out, "area", border, if depth == 1 { 16 } else { 13 });
        if !region.label.is_empty() || !region.detail.is_empty() {
            let chip = self.chip_rect(index, region);
            let at = |offset: i32| point(chip.x + offset, border.y + 4);
            rect(out, "chip", chip, 10);
            label(out, "id", at(CHIP_PADDING + 1), BOLD_FONT, &region.label, i32::MAX);
            let start = at(region.detail_start());
            text(out, "trips", start, LABEL_FONT, &region.detail, MAX_CAPTION);
        }
        if let Some(header) = region.header {
            card::fold_switch(
                out,
                &figure.cards[header].name,
                point(border.x + 2, border.y + 2),
                false,
            );
        }
        out.push_str("</g>");
    }

    fn arc(&self, out: &mut String, index: usize, arc: &Arc) {
        let line = self.arc_line(index, arc);
        let Some(&Point { x, y }) = line.first() else { return };
        let class = when(self.arcs[index].is_crowded, " crowded");
        open_arc(out, arc, &format!("arc{index}"), class, Rect::around(&line));
        let radius = |corner| if corner < 2 { self.arcs[index].radius } else { CORNER };
        arrow(out, &line, if arc.selected { 12 } else { 9 }, false, radius);
        put!(
            out,
            r#"<circle class="head" cx="{}" cy="{y}" r="{}.5"/>"#,
            x + 3,
            3 + i32::from(arc.selected)
        );
        out.push_str("</g>\n");
    }

    fn arc_words(&self, out: &mut String, figure: &Figure, index: usize, arc: &Arc) {
        let (chain, step) = self.arc_chips(index, arc);
        open_arc(
            out,
            arc,
            &format!("chain{index}"),
            &format!(" depth{}", tint(self.step_depth(figure, index))),
            step.into_iter().fold(chain, Rect::union),
        );
        for (class, area, words) in [("chain", Some(chain), &arc.chain), ("step", step, &arc.step)]
        {
            if let Some(area) = area.filter(|_| !words.is_empty()) {
                rect(out, class, area, 5);
                let at = point(area.x + CHIP_PADDING, area.y + 13);
                text(out, class, at, ARC_FONT, words, MAX_CHIP_TEXT);
            }
        }
        out.push_str("</g>\n");
    }

    fn note(&self, out: &mut String, note: &Note) {
        let row = self.row_rect(note.at);
        let (x, text_height) = (row.right(), NOTE_LINE * note.lines.len() as i32);
        let rows = if let NoteKind::Bracket(rows) = note.kind { rows as i32 } else { 1 };
        let middle = row.y + ROW_HEIGHT * rows / 2;
        let top = (middle - text_height / 2).min(self.height() - text_height - 9).max(8);
        let text_x = match note.kind {
            NoteKind::Callout => {
                put!(out, r#"<path class="leader" d="M{x} {middle}h{ASIDE_GAP}"/>"#);
                let (width, height) = (note.width() - ASIDE_GAP, text_height + 14);
                rect(out, "callout", Rect { x: x + ASIDE_GAP, y: top - 7, width, height }, 6);
                x + ASIDE_GAP + NOTE_PADDING
            }
            NoteKind::Bracket(_) => {
                let (from, height) = (row.y + 3, (ROW_HEIGHT * rows - 6).max(0));
                put!(
                    out,
                    r#"<path class="bracket" d="M{} {from}h5v{height}h-5M{} {middle}h5"/>"#,
                    x + 8,
                    x + 13
                );
                x + ASIDE_GAP + 4
            }
        };
        let class = if note.kind == NoteKind::Callout { "note loud" } else { "note" };
        for (index, line) in (0..).zip(&note.lines) {
            text(
                out,
                class,
                point(text_x, top + NOTE_LINE * index + 13),
                NOTE_FONT,
                line,
                MAX_NOTE_TEXT,
            );
        }
    }
}

/// The `data-stretches` attribute: a box for each straight piece of `line`, and `label`.
fn stretches(out: &mut String, line: &[Point], label: Rect) {
    let boxes = line.windows(2).map(Rect::around).chain([label]);
    let boxes = boxes.map(|Rect { x, y, width, height }| format!("{x} {y} {width} {height}"));
    put!(out, r#" data-stretches="{}""#, Vec::from_iter(boxes).join(","));
}

pub(crate) fn edge_class(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Forward => "",
        EdgeKind::Back => " back",
        EdgeKind::Retreating => " retreating",
    }
}

fn is_bold(mark: Mark) -> bool {
    !matches!(mark, Mark::None | Mark::Dimmed)
}

/// Beyond the last tint, only their borders part the loops.
fn tint(depth: usize) -> usize {
    depth.min(TINTS)
}

fn open_arc(out: &mut String, arc: &Arc, key: &str, class: &str, area: Rect) {
    let (color, selected, pick) =
        (arc.color % COLORS, when(arc.selected, " selected"), Picked(&arc.pick));
    put!(out, r#"<g class="arc c{color}{class}{selected}" data-key="{key}"{pick}{}>"#, Boxed(area));
}
