//! Loops as boxes around their statements.

use crate::geometry::{Point, Rect, point};
use crate::measure::{ARC_FONT, BOLD_FONT, LABEL_FONT, ROW_FONT};
use crate::svg::card::cross;
use crate::svg::markup::{Escaped, Picked, label, put, rect, text, when};
use crate::{Pick, Text};

const CAPTION: i32 = 26;
const HEAD: i32 = 38;
const STATEMENT: i32 = 30;
const GAP: i32 = 7;
const FOOT: i32 = 3;
const INDENT: i32 = 20;
const PADDING: i32 = 10;
/// A longer line is cut.
const MAX_TEXT: i32 = 520;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boxes {
    /// May be empty.
    pub caption: String,
    /// In source order. A loop holds the deeper lines that follow it.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub depth: usize,
    pub kind: LineKind,
    /// A statement, or a loop's bounds.
    pub code: Text,
    /// At the right end.
    pub aside: String,
    /// It is behind a ✕.
    pub is_obstacle: bool,
    pub pick: Pick,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum LineKind {
    #[default]
    Statement,
    /// Its chip has the label in bold, and then the role. The header is written as `data-loop`.
    Loop { label: String, role: String, header: String },
}

impl Line {
    /// From the left of its box to its code.
    fn lead(&self) -> i32 {
        let chip = match &self.kind {
            LineKind::Statement => 0,
            LineKind::Loop { label, role, .. } => chip_width(label, role) + PADDING,
        };
        PADDING + chip + if self.is_obstacle { 18 } else { 0 }
    }

    fn tail(&self) -> i32 {
        PADDING + LABEL_FONT.plain_width(&self.aside) + if self.aside.is_empty() { 0 } else { 16 }
    }
}

fn chip_width(label: &str, role: &str) -> i32 {
    let gap = if role.is_empty() { 0 } else { 5 };
    BOLD_FONT.plain_width(label) + gap + LABEL_FONT.plain_width(role) + 18
}

impl Boxes {
    pub(super) fn width(&self) -> i32 {
        let width = |line: &Line| {
            let insets = line.depth as i32 * (INDENT + PADDING);
            insets + line.lead() + ARC_FONT.width(&line.code).min(MAX_TEXT) + line.tail()
        };
        self.lines.iter().map(width).max().unwrap_or(0)
    }

    pub(super) fn height(&self) -> i32 {
        self.extents().iter().map(|extent| extent.1).max().unwrap_or(0)
    }

    /// The top and the bottom of each line's box.
    fn extents(&self) -> Vec<(i32, i32)> {
        let (mut extents, mut open) = (Vec::<(i32, i32)>::new(), Vec::<usize>::new());
        let mut y = if self.caption.is_empty() { 0 } else { CAPTION };
        for line in self.lines.iter().map(Some).chain([None]) {
            while open.len() > line.map_or(0, |line| line.depth)
                && let Some(closed) = open.pop()
            {
                extents[closed].1 = y + FOOT;
                y += FOOT + GAP;
            }
            let Some(line) = line else { break };
            let is_loop = line.kind != LineKind::Statement;
            open.extend(is_loop.then_some(extents.len()));
            extents.push((y, y + STATEMENT));
            y += if is_loop { HEAD } else { STATEMENT + GAP };
        }
        extents
    }

    pub(super) fn draw(&self, out: &mut String, at: Point, width: i32) {
        label(out, "heading", at + point(0, 13), BOLD_FONT, &self.caption, width);
        // Large type, if every line has room for it.
        let inner = |line: &Line| width - line.depth as i32 * (INDENT + PADDING);
        let room = |line: &Line| inner(line) - line.lead() - line.tail();
        let is_large = self.lines.iter().all(|line| ROW_FONT.width(&line.code) <= room(line));
        let (class, font) = if is_large { ("code", ROW_FONT) } else { ("code small", ARC_FONT) };
        for (line, (top, bottom)) in self.lines.iter().zip(self.extents()) {
            let (x, y) = (at.x + line.depth as i32 * INDENT, at.y + top);
            let area = Rect { x, y, width: inner(line), height: bottom - top };
            let middle = y + if line.kind == LineKind::Statement { STATEMENT / 2 } else { 20 };
            put!(out, r#"<g class="nested{}""#, when(line.is_obstacle, " in-the-way"));
            put!(out, "{}>", Picked(&line.pick));
            if let LineKind::Loop { label: name, role, header } = &line.kind {
                let tint = line.depth.min(2) + 1;
                put!(out, r#"<g class="region depth{tint}" data-loop="{}">"#, Escaped(header));
                rect(out, "area", area, if line.depth == 0 { 16 } else { 12 });
                let (x, width) = (x + PADDING, chip_width(name, role));
                rect(out, "chip", Rect { x, y: middle - 10, width, height: 20 }, 10);
                label(out, "id", point(x + 9, middle + 4), BOLD_FONT, name, width);
                let after = point(x + 14 + BOLD_FONT.plain_width(name), middle + 4);
                label(out, "role", after, LABEL_FONT, role, width);
                out.push_str("</g>");
            } else {
                rect(out, "statement", area, 6);
            }
            if line.is_obstacle {
                cross(out, point(x + line.lead() - 12, middle));
            }
            text(out, class, point(x + line.lead(), middle + 5), font, &line.code, room(line));
            let end = point(area.right() - PADDING, middle + 4);
            label(out, "title end", end, LABEL_FONT, &line.aside, width);
            out.push_str("</g>\n");
        }
    }
}
