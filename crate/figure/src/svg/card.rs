//! Draws a block: its strip and its rows.

use super::markup::{Escaped, Picked, label, mark_class, put, rect, text};
use crate::geometry::{Point, Rect, point};
use crate::measure::*;
use crate::{COLORS, Card, CardKind, Row, RowState};

const RADIUS: i32 = 6;
/// A disc, a square, a triangle and a diamond, each drawn from its middle.
const SHAPES: [&str; COLORS] = [
    "m-4.5 0a4.5 4.5 0 0 0 9 0a4.5 4.5 0 0 0-9 0",
    "m-4-4h8v8h-8",
    "m0-5 5 9h-10",
    "m0-5 5 5-5 5-5-5",
];

/// Tabs part the labels and each row from the frame, so that the page can leave out what is
/// not in view.
pub fn card(out: &mut String, key: &str, card: &Card, Rect { x, y, width, height }: Rect) {
    let kind = match card.kind {
        CardKind::Block => "",
        CardKind::Unreachable => " unreachable",
        CardKind::Stub => " stub",
    };
    let (mark, name, pick) = (mark_class(card.mark), Escaped(&card.name), Picked(&card.pick));
    put!(
        out,
        r#"<g class="card{kind}{mark}" data-key="{key}" data-block="{name}"{pick} data-box="{x} {y} {width} {height}" transform="translate({x} {y})">"#
    );
    let outline = Rect { x: 0, y: 0, width, height };
    rect(out, "paper", outline, RADIUS);
    let (flat, side) = (width - 2 * RADIUS, STRIP_HEIGHT - RADIUS);
    put!(
        out,
        r#"<path class="strip" d="M0 {STRIP_HEIGHT}v-{side}a6 6 0 0 1 6-6h{flat}a6 6 0 0 1 6 6v{side}z"/>"#
    );
    out.push('\t');
    let (title_x, margins) = card.title_margins();
    label(out, "id", point(CARD_PADDING, 15), BOLD_FONT, &card.label, width - 2 * CARD_PADDING);
    label(out, "title", point(title_x, 15), LABEL_FONT, &card.title, width - margins);
    label(
        out,
        "detail",
        point(width - CARD_PADDING, 15),
        SMALL_FONT,
        &card.detail,
        width - title_x - CARD_PADDING,
    );
    for (index, content) in card.rows.iter().enumerate() {
        out.push('\t');
        row(out, content, Rect { x: 0, y: row_top(index), width, height: ROW_HEIGHT });
    }
    out.push('\t');
    rect(out, "outline", outline, RADIUS);
    out.push_str("</g>");
}

fn row(out: &mut String, row: &Row, area: Rect) {
    let middle = area.y + ROW_HEIGHT / 2;
    let has_band = row.state == RowState::Current || row.color.is_some() || row.pick.is_some();
    if has_band {
        out.push_str("<g");
        match (row.state, row.color) {
            (RowState::Current, _) => out.push_str(r#" class="now""#),
            (_, Some(color)) => put!(out, r#" class="tinted c{}""#, color % COLORS),
            _ => {}
        }
        put!(out, "{}>", Picked(&row.pick));
        rect(out, "band", area, 0);
    }
    match (row.state, row.color) {
        (RowState::Current, _) => pointer(out, point(7, middle)),
        (_, Some(color)) => marker(out, color, point(11, middle)),
        _ => {}
    }
    let class = if row.state == RowState::Muted { "code muted" } else { "code" };
    text(out, class, point(GUTTER, middle + 5), ROW_FONT, &row.text, area.width - row.margins());
    if let Some(number) = row.disc {
        disc(out, number, point(area.width - 15, middle));
    }
    if has_band {
        out.push_str("</g>");
    }
}

/// The ▶ of the current row or node.
pub fn pointer(out: &mut String, Point { x, y }: Point) {
    put!(out, r#"<path class="pointer" d="M{x} {y}v-5l8 5-8 5z"/>"#);
}

pub fn marker(out: &mut String, color: usize, Point { x, y }: Point) {
    put!(out, r#"<path class="marker" d="M{x} {y}{}z"/>"#, SHAPES[color % COLORS]);
}

pub fn disc(out: &mut String, number: u32, Point { x, y }: Point) {
    put!(out, r#"<circle class="disc" cx="{x}" cy="{y}" r="8.5"/>"#);
    put!(out, r#"<text class="number" x="{x}" y="{}">{number}</text>"#, y + 4);
}
