//! A loop nest: its loops as boxes within boxes, and under them its iteration spaces.

mod boxes;
mod space;

use crate::geometry::{Point, point};
use crate::measure::NOTE_FONT;
use crate::svg::markup::{Escaped, picture, put, text};
use crate::{Patch, Run, Text};

pub use boxes::{Boxes, Line, LineKind};
pub use space::{Axis, End, Fence, Space, SpaceArrow, SpaceGlyph, Witness};

const MARGIN: i32 = 20;
/// Two of these fit between the source and the panel.
const COLUMN: i32 = 372;
const REMARK_WIDTH: i32 = 200;
const LEADING: i32 = 19;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NestFigure {
    pub title: String,
    /// The nest, and beside it what it becomes.
    pub boxes: Vec<Boxes>,
    pub remark: Remark,
    /// Side by side.
    pub spaces: Vec<Space>,
}

/// A heading behind a tick or a cross, and a paragraph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remark {
    pub holds: bool,
    pub title: String,
    pub text: Text,
}

/// What a step shows in the last space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// In place of its first lines of code.
    pub code: Vec<Text>,
    pub fences: Vec<Fence>,
}

/// Where the parts of a figure go.
struct Plan {
    size: Point,
    box_width: i32,
    remark: Point,
    remark_lines: Vec<Text>,
    spaces_top: i32,
    /// The left edge of each space, and the right edge of the last.
    columns: Vec<i32>,
    /// What every space leaves for its code and for its grid, so that they line up.
    room: space::Room,
}

impl NestFigure {
    fn plan(&self) -> Plan {
        let room = space::Room::for_all(&self.spaces);
        let mut columns = vec![0];
        for space in &self.spaces {
            columns.push(columns[columns.len() - 1] + space.width().max(COLUMN));
        }
        let widest = self.boxes.iter().map(Boxes::width).max().unwrap_or(0);
        let tallest = self.boxes.iter().map(Boxes::height).max().unwrap_or(0);
        let is_beside = self.boxes.len() == 1;
        let beside = if is_beside { REMARK_WIDTH } else { widest };
        let width = columns[columns.len() - 1].max(2 * COLUMN).max(widest + beside + 3 * MARGIN);
        let box_width = match is_beside {
            true => width - 3 * MARGIN - REMARK_WIDTH,
            false => (width - 3 * MARGIN) / 2,
        };
        let lines = wrap(&self.remark.text, if is_beside { beside } else { width - 2 * MARGIN });
        let height = 24 + LEADING * lines.len() as i32;
        let remark = match is_beside {
            true => point(box_width + 2 * MARGIN, MARGIN + ((tallest - height) / 2).clamp(0, 60)),
            false => point(MARGIN, tallest + MARGIN + if tallest > 0 { MARGIN } else { 0 }),
        };
        let spaces_top = (MARGIN + tallest).max(remark.y + height) + MARGIN;
        let size =
            point(width, spaces_top + if self.spaces.is_empty() { 0 } else { room.height() });
        Plan { size, box_width, remark, remark_lines: lines, spaces_top, columns, room }
    }

    pub fn size(&self) -> Point {
        self.plan().size
    }

    pub fn svg(&self) -> String {
        let plan = self.plan();
        picture(plan.size, &self.title, |out| {
            for (place, boxes) in (0..).zip(&self.boxes) {
                let at = point(MARGIN + place * (plan.box_width + MARGIN), MARGIN);
                boxes.draw(out, at, plan.box_width);
            }
            let Point { x, y } = plan.remark;
            out.push_str(r#"<g class="remark">"#);
            verdict(out, self.remark.holds, point(x, y + 14));
            put!(out, r#"<text class="heading" x="{}" y="{}">"#, x + 20, y + 14);
            put!(out, "{}</text></g>", Escaped(&self.remark.title));
            for (row, line) in (0..).zip(&plan.remark_lines) {
                text(out, "note", point(x, y + 38 + row * LEADING), NOTE_FONT, line, plan.size.x);
            }
            out.push_str("</g>\n");
            for (index, space) in self.spaces.iter().enumerate() {
                put!(out, "{}\n", plan.space(index, space).svg);
            }
        })
    }

    /// Draws the last space as it is at one step of a lesson.
    pub fn at(&self, progress: &Progress) -> Option<Patch> {
        let mut space = Space { fences: progress.fences.clone(), ..self.spaces.last()?.clone() };
        space.code.iter_mut().zip(&progress.code).for_each(|(line, new)| line.clone_from(new));
        Some(self.plan().space(self.spaces.len() - 1, &space))
    }
}

impl Plan {
    fn space(&self, index: usize, space: &Space) -> Patch {
        let key = format!("space{index}");
        let (left, top) = (self.columns[index], self.spaces_top);
        let is_last = index + 2 == self.columns.len();
        let width = if is_last { self.size.x } else { self.columns[index + 1] } - left;
        let mut svg = format!(r#"<g class="space" data-key="{key}" "#);
        put!(&mut svg, r#"transform="translate({left} {top})"><path class="rule" d="M0 0h{width}"#);
        if index > 0 {
            put!(&mut svg, "M0 0v{}", self.room.height());
        }
        svg.push_str(r#""/>"#);
        space.draw(&mut svg, width, self.room);
        Patch { key, svg: svg + "</g>" }
    }
}

/// Opens a group in the colour of a verdict, with its tick or cross on the baseline at `at`.
fn verdict(out: &mut String, holds: bool, Point { x, y }: Point) {
    let (class, path) =
        if holds { ("holds", "m1-6 4 4 7-9") } else { ("fails", "m2-10 9 9m0-9-9 9") };
    put!(out, r#"<g class="{class}"><path class="sign" d="M{x} {y}{path}"/>"#);
}

/// Breaks prose at its spaces.
fn wrap(prose: &[Run], width: i32) -> Vec<Text> {
    let mut words = vec![Text::new()];
    for run in prose {
        for piece in run.text.split_inclusive(' ') {
            let last = words.len() - 1;
            words[last].push(Run { text: piece.into(), ..run.clone() });
            words.extend(piece.ends_with(' ').then(Text::new));
        }
    }
    let (mut lines, mut left) = (Vec::<Text>::new(), 0);
    for word in words.into_iter().filter(|word| !word.is_empty()) {
        let needed = NOTE_FONT.width(&word);
        match lines.last_mut().filter(|_| needed <= left) {
            Some(line) => line.extend(word),
            None => {
                lines.push(word);
                left = width;
            }
        }
        left -= needed;
    }
    lines
}
