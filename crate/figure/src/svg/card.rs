//! Draws a block: its strip and its rows.

use super::markup::{Boxed, Escaped, Picked, label, mark_class, put, rect, text, when};
use crate::geometry::{Point, Rect, point};
use crate::measure::*;
use crate::{COLORS, Card, CardKind, Mark, Row, RowState, fold_name};

const RADIUS: i32 = 6;
/// A disc, a square, a triangle and a diamond, each drawn from its middle.
const SHAPES: [&str; COLORS] = [
    "m-4.5 0a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0",
    "m-4-4h8v8h-8",
    "m0-5 5 9h-10",
    "m0-5 5 5-5 5-5-5",
];

/// The labels and each row are one element between tabs, so that the page can leave out what is
/// not in view.
pub fn card(out: &mut String, key: &str, card: &Card, area: Rect) {
    let (Rect { x, y, width, height }, place) = (area, Boxed(area));
    let kind = match card.kind {
        CardKind::Block => "",
        CardKind::Unreachable => " unreachable",
        CardKind::Stub => " stub",
        CardKind::Folded => " folded",
    };
    let (mark, name, pick) = (mark_class(card.mark), Escaped(&card.name), Picked(&card.pick));
    let leads = Escaped(&card.leads);
    put!(
        out,
        r#"<g class="card{kind}{mark}" data-key="{key}" data-block="{name}"{pick}{place} data-leads="{leads}" transform="translate({x} {y})">"#
    );
    let outline = Rect { x: 0, y: 0, width, height };
    rect(out, "paper", outline, RADIUS);
    let is_all_strip = height == card_height(0);
    if is_all_strip {
        rect(out, "strip", outline, RADIUS);
    } else {
        let (flat, side) = (width - 2 * RADIUS, STRIP_HEIGHT - RADIUS);
        put!(
            out,
            r#"<path class="strip" d="M0 {STRIP_HEIGHT}v-{side}a6 6 0 0 1 6-6h{flat}a6 6 0 0 1 6 6v{side}z"/>"#
        );
    }
    out.push_str("\t<g class=\"labels\">");
    strip_labels(out, card, width, is_all_strip);
    out.push_str("</g>");
    for (index, content) in card.rows.iter().enumerate() {
        out.push('\t');
        row(out, content, Rect { x: 0, y: row_top(index), width, height: ROW_HEIGHT });
    }
    out.push('\t');
    rect(out, "outline", outline, RADIUS);
    if card.kind == CardKind::Folded {
        fold_switch(out, &card.name, point(0, 0), true);
    } else if card.tick.is_none() {
        corner_ring(out, card.mark, point(0, 0));
    }
    out.push_str("</g>");
}

fn strip_labels(out: &mut String, card: &Card, width: i32, is_all_strip: bool) {
    let at = |x: i32| point(x, if is_all_strip { 18 } else { 15 });
    let (inner, (title_x, margins)) = (width - 2 * CARD_PADDING, card.title_margins());
    // A node of a bare graph has only its name.
    if is_all_strip && card.title.is_empty() && card.detail.is_empty() && card.tick.is_none() {
        return label(out, "id middle", at(width / 2), BOLD_FONT, &card.label, inner);
    }
    label(out, "id", at(CARD_PADDING), BOLD_FONT, &card.label, inner);
    label(out, "title", at(title_x), LABEL_FONT, &card.title, width - margins);
    if let Some(is_ticked) = card.tick {
        let Point { x, y } = at(width - 19);
        rect(out, "tick-box", Rect { x, y: y - 11, width: 13, height: 13 }, 3);
        if is_ticked {
            put!(out, r#"<path class="ticked" d="M{x} {y}m3-4.5 2.5 2.5 4.5-5"/>"#);
        }
    }
    let end = width - CARD_PADDING - card.tick_room();
    label(out, "detail", at(end), SMALL_FONT, &card.detail, end - title_x);
}

fn row(out: &mut String, row: &Row, area: Rect) {
    let middle = area.y + ROW_HEIGHT / 2;
    let look = match (row.state, row.color) {
        (RowState::Current, _) => Some("now".into()),
        (RowState::Obstacle, _) => Some("obstacle".into()),
        (_, color) => color.map(|color| format!("tinted c{}", color % COLORS)),
    };
    match look {
        Some(look) => {
            put!(out, r#"<g class="{look}"{}>"#, Picked(&row.pick));
            rect(out, "band", area, 0);
        }
        None => put!(out, "<g{}>", Picked(&row.pick)),
    }
    match (row.state, row.color) {
        (RowState::Current, _) => pointer(out, point(7, middle)),
        (RowState::Obstacle, _) => cross(out, point(11, middle)),
        (_, Some(color)) => marker(out, color, point(11, middle)),
        _ => {}
    }
    let class = if row.state == RowState::Muted { "code muted" } else { "code" };
    text(out, class, point(GUTTER, middle + 5), ROW_FONT, &row.text, area.width - row.margins());
    if let Some(number) = row.disc {
        disc(out, number, point(area.width - 15, middle));
    }
    out.push_str("</g>");
}

/// The − that folds a loop or the + that unfolds it. Only a page shows it.
pub fn fold_switch(out: &mut String, header: &str, Point { x, y }: Point, is_folded: bool) {
    put!(out, r#"<g class="fold" data-fold="{}">"#, Escaped(&fold_name(header)));
    let upright = when(is_folded, "m-4-4v8");
    put!(out, r#"<circle cx="{x}" cy="{y}" r="8"/><path d="M{x} {y}m-4 0h8{upright}"/></g>"#);
}

/// A ring on the corner of a marked card, which else differs from the current one in colour alone.
pub fn corner_ring(out: &mut String, mark: Mark, Point { x, y }: Point) {
    if mark == Mark::Marked {
        put!(out, r#"<circle class="corner-ring" cx="{}" cy="{}" r="3.5"/>"#, x + 1, y + 1);
    }
}

/// The ▶ of the current row or node.
pub fn pointer(out: &mut String, Point { x, y }: Point) {
    put!(out, r#"<path class="pointer" d="M{x} {y}v-5l8 5-8 5z"/>"#);
}

pub fn cross(out: &mut String, Point { x, y }: Point) {
    put!(out, r#"<path class="cross" d="M{x} {y}m-4-4 8 8m0-8-8 8"/>"#);
}

pub fn marker(out: &mut String, color: usize, Point { x, y }: Point) {
    put!(out, r#"<path class="marker" d="M{x} {y}{}z"/>"#, SHAPES[color % COLORS]);
}

pub fn disc(out: &mut String, number: u32, Point { x, y }: Point) {
    put!(out, r#"<circle class="disc" cx="{x}" cy="{y}" r="8.5"/>"#);
    put!(out, r#"<text class="number" x="{x}" y="{}">{number}</text>"#, y + 4);
}
