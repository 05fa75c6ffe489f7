//! An iteration space. Rows are the outer loop, so the iterations run in reading order.

use super::{LEADING, MARGIN, verdict};
use crate::Text;
use crate::geometry::{Point, Rect, point};
use crate::measure::{ARC_FONT, BOLD_FONT, LABEL_FONT, NOTE_FONT, ROW_FONT};
use crate::svg::markup::{Escaped, label, picture, put, rect, text, when};

const CODE_TOP: i32 = 54;
/// Above the first row and left of the first column, for the axes.
const AXES: Point = Point { x: 92, y: 66 };
const GRID: Point = Point { x: 240, y: 238 };
const PITCHES: (i32, i32) = (26, 60);
const AXIS_ARROW: i32 = 32;
const TIMELINE: i32 = 134;
const MAX_CODE: i32 = 520;
/// More iterations than this make the timeline a line.
const MAX_BEADS: usize = 48;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    pub title: String,
    /// Opposite the title: a few words, and a vector.
    pub aside: (String, String),
    /// The heads of the loops.
    pub code: Vec<Text>,
    pub rows: Axis,
    pub columns: Axis,
    /// Each as its column and its row.
    pub dots: Vec<Point>,
    pub arrows: Vec<SpaceArrow>,
    pub witness: Option<Witness>,
    pub fences: Vec<Fence>,
    pub iterations: usize,
    /// Above the timeline.
    pub caption: String,
    /// Under it, behind a tick or a cross if there is a witness.
    pub conclusion: Text,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub name: String,
    pub role: String,
    pub labels: Vec<String>,
}

/// A dependence between two dots. With equal ends it is a ring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpaceArrow {
    pub from: Point,
    pub to: Point,
    pub is_broken: bool,
}

/// Two iterations, the second of which depends on the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness(pub End, pub End);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct End {
    pub dot: Point,
    pub letter: char,
    /// How many iterations run before it.
    pub time: usize,
}

/// The line on which `across`·column + `down`·row + `constant` is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    pub across: i64,
    pub down: i64,
    pub constant: i64,
}

impl Witness {
    pub fn is_broken(self) -> bool {
        self.1.time < self.0.time
    }
}

/// What spaces that stand side by side have in common.
#[derive(Clone, Copy)]
pub(super) struct Room {
    code_lines: i32,
    /// From the first row to the last.
    grid: i32,
}

impl Room {
    pub(super) fn for_all(spaces: &[Space]) -> Room {
        let most = |size: fn(&Space) -> i32| spaces.iter().map(size).max().unwrap_or(0);
        let grid = most(|it| (it.pitch().y * it.rows.gaps()).max(it.rows.length() - 22));
        Room { code_lines: most(|it| it.code.len() as i32), grid }
    }

    fn grid_top(self) -> i32 {
        CODE_TOP + LEADING * (self.code_lines - 1) + 8
    }

    fn timeline_top(self) -> i32 {
        self.grid_top() + AXES.y + self.grid + 22
    }

    pub(super) fn height(self) -> i32 {
        self.timeline_top() + TIMELINE
    }
}

impl Axis {
    fn name_width(&self) -> i32 {
        ROW_FONT.plain_width(&self.name).min(120)
    }

    /// Of its name, its role and its arrow. Without a name it is not drawn.
    fn length(&self) -> i32 {
        let role = LABEL_FONT.plain_width(&self.role);
        if self.name.is_empty() { 0 } else { self.name_width() + 14 + role + AXIS_ARROW }
    }

    fn gaps(&self) -> i32 {
        self.labels.len().saturating_sub(1) as i32
    }

    fn digits(&self) -> i32 {
        self.labels.iter().map(String::len).max().unwrap_or(0) as i32
    }
}

impl Space {
    /// From one column to the next, and from one row to the next.
    fn pitch(&self) -> Point {
        let fit = |room: i32, axis: &Axis| (room / axis.gaps().max(1)).clamp(PITCHES.0, PITCHES.1);
        let across = fit(GRID.x, &self.columns).max(8 * self.columns.digits() + 4);
        point(across, fit(GRID.y, &self.rows))
    }

    /// The left of the first column.
    fn indent(&self) -> i32 {
        AXES.x + 8 * (self.rows.digits() - 2).max(0)
    }

    pub(super) fn width(&self) -> i32 {
        let grid = self.indent() + self.pitch().x * self.columns.gaps() + 16;
        let code = self.code.iter().map(|line| ARC_FONT.width(line).min(MAX_CODE) + MARGIN);
        code.fold(grid, i32::max) + MARGIN
    }

    pub(super) fn draw(&self, out: &mut String, width: i32, room: Room) {
        let inner = width - 2 * MARGIN;
        let (words, vector) = &self.aside;
        let class = when(self.witness.is_some_and(Witness::is_broken), " broken");
        let taken = ROW_FONT.plain_width(vector).min(inner / 2);
        let right = point(width - MARGIN, 29);
        label(out, &format!("code vector end{class}"), right, ROW_FONT, vector, taken);
        label(out, "muted end", right + point(-taken - 6, 0), LABEL_FONT, words, inner);
        let left = inner - taken - LABEL_FONT.plain_width(words) - 12;
        label(out, "heading", point(MARGIN, 29), BOLD_FONT, &self.title, left * 7 / 8);
        for (row, line) in (0..).zip(&self.code) {
            text(out, "code small", point(MARGIN, CODE_TOP + row * LEADING), ARC_FONT, line, inner);
        }
        if !self.dots.is_empty() {
            self.draw_grid(out, point(self.indent(), room.grid_top() + AXES.y), self.pitch());
        }
        self.draw_timeline(out, room.timeline_top(), inner);
    }

    fn draw_grid(&self, out: &mut String, origin: Point, pitch: Point) {
        let place = |dot: Point| origin + point(dot.x * pitch.x, dot.y * pitch.y);
        let half = (pitch.y / 2 - 2).min(15);
        for (row, number) in (0..).zip(&self.rows.labels) {
            let y = place(point(0, row)).y;
            label(out, "code small end", point(origin.x - 24, y + 4), ARC_FONT, number, 200);
            let columns = self.dots.iter().filter(|dot| dot.y == row).map(|&dot| place(dot).x);
            if let (Some(first), Some(last)) = (columns.clone().min(), columns.max()) {
                let (width, height) = (last - first + 2 * half, 2 * half);
                rect(out, "lane", Rect { x: first - half, y: y - half, width, height }, half);
            }
        }
        for (column, number) in (0..).zip(&self.columns.labels) {
            label(out, "cell", place(point(column, 0)) + point(0, -25), ARC_FONT, number, 200);
        }
        self.draw_axes(out, origin);
        self.fences.iter().for_each(|fence| self.draw_fence(out, *fence, origin, pitch));

        let ends = self.witness.map(|Witness(first, second)| (first.dot, second.dot));
        let clearance =
            |dot| if ends.is_some_and(|it| it.0 == dot || it.1 == dot) { 14 } else { 7 };
        let is_long = |it: &SpaceArrow| {
            let (across, down) = (it.to.x - it.from.x, it.to.y - it.from.y);
            self.dots.iter().any(|dot| {
                let (x, y) = (dot.x - it.from.x, dot.y - it.from.y);
                x * down == y * across
                    && (1..across * across + down * down).contains(&(x * across + y * down))
            })
        };
        let chosen = self.witness.map(|it| SpaceArrow {
            from: it.0.dot,
            to: it.1.dot,
            is_broken: it.is_broken(),
        });
        let others = self.arrows.iter().filter(|it| Some((it.from, it.to)) != ends);
        for (it, is_bold) in others.map(|it| (it, false)).chain(chosen.iter().map(|it| (it, true)))
        {
            // One that would run through other dots bends around them.
            let bend = if is_long(it) { 0.5 * pitch.x.min(pitch.y) as f32 } else { 0.0 };
            let gaps = (clearance(it.from), clearance(it.to));
            arrow(out, (place(it.from), place(it.to)), gaps, bend, (it.is_broken, is_bold));
        }
        out.push_str(r#"<path class="dots" d=""#);
        self.dots.iter().for_each(|&dot| put!(out, "M{} {}h0", place(dot).x, place(dot).y));
        out.push_str(r#""/>"#);
        if let Some(Witness(first, second)) = self.witness {
            let apart = if first.dot == second.dot { 11 } else { 0 };
            badge(out, place(first.dot) + point(-apart, 0), first.letter, true);
            badge(out, place(second.dot) + point(apart, 0), second.letter, false);
        }
    }

    fn draw_axes(&self, out: &mut String, origin: Point) {
        let mut axis = |axis: &Axis, start: Point, turn: i32| {
            let (name, end) = (axis.name_width(), axis.length() - AXIS_ARROW);
            put!(out, r#"<g transform="translate({} {})rotate({turn})">"#, start.x, start.y);
            // A short name stays upright.
            if turn != 0 && axis.name.chars().count() <= 2 {
                put!(out, r#"<text class="code id middle" transform="rotate(-90)" x="4" y="9">"#);
                put!(out, "{}</text>", Escaped(&axis.name));
            } else {
                label(out, "code id", point(0, 0), ROW_FONT, &axis.name, name);
            }
            label(out, "muted", point(name + 7, 0), LABEL_FONT, &axis.role, 120);
            put!(out, r#"<path class="axis" d="M{end} -4h{AXIS_ARROW}m-5-3 5 3-5 3"/></g>"#);
        };
        axis(&self.columns, origin + point(-4, -47), 0);
        if !self.rows.name.is_empty() {
            axis(&self.rows, point(MARGIN + 8, origin.y - 5), 90);
        }
    }

    /// As much of it as lies within half a pitch of the grid.
    fn draw_fence(&self, out: &mut String, fence: Fence, origin: Point, pitch: Point) {
        let (a, b, c) = (fence.across as f32, fence.down as f32, fence.constant as f32);
        let right = self.columns.labels.len() as f32 - 0.65;
        let bottom = self.rows.labels.len() as f32 - 0.65;
        let sides = [-0.35, right].map(|x| (x, -(a * x + c) / b));
        let ends = [-0.35, bottom].map(|y| (-(b * y + c) / a, y));
        let is_within = |&(x, y): &(f32, f32)| {
            (-0.36..right + 0.01).contains(&x) && (-0.36..bottom + 0.01).contains(&y)
        };
        let mut command = r#"<path class="fence" d="M"#;
        for (x, y) in sides.into_iter().chain(ends).filter(is_within) {
            let at = origin + point((x * pitch.x as f32) as i32, (y * pitch.y as f32) as i32);
            put!(out, "{command}{} {}", at.x, at.y);
            command = "L";
        }
        out.push_str(when(command == "L", r#""/>"#));
    }

    fn draw_timeline(&self, out: &mut String, top: i32, width: i32) {
        label(out, "muted", point(MARGIN, top + 18), LABEL_FONT, &self.caption, width);
        let Some(last) = self.iterations.checked_sub(1) else { return };
        let y = top + 68;
        let x = |time: usize| MARGIN + 10 + (width - 20) * time as i32 / last.max(1) as i32;
        put!(out, r#"<path class="beads" d="M{} {y}"#, x(0));
        match self.iterations <= MAX_BEADS {
            true => (0..=last).for_each(|time| put!(out, "M{} {y}h0", x(time))),
            false => put!(out, "H{}", x(last)),
        }
        out.push_str(r#""/>"#);
        let mut ends = Vec::new();
        let mut start = point(MARGIN, top + 120);
        if let Some(witness @ Witness(first, second)) = self.witness {
            // Neighbours move apart until both can be read.
            let way = if witness.is_broken() { -1 } else { 1 };
            let lack = (26 - (x(second.time) - x(first.time)).abs()).max(0) / 2 * way;
            let (from, to) = (point(x(first.time) - lack, y), point(x(second.time) + lack, y));
            let lifted = (from + point(0, -12), to + point(0, -12));
            arrow(out, lifted, (0, 0), (42 * way) as f32, (witness.is_broken(), true));
            for (end, at, is_first) in [(first, from, true), (second, to, false)] {
                badge(out, at, end.letter, is_first);
                put!(out, r#"<text class="id middle" x="{}" y="{}">"#, at.x, y + 26);
                put!(out, "{}</text>", end.time + 1);
                ends.push(at.x);
            }
            verdict(out, !witness.is_broken(), start);
            out.push_str("</g>");
            start.x += 20;
        }
        for time in
            [0, last].into_iter().filter(|&it| ends.iter().all(|x0| (x0 - x(it)).abs() > 24))
        {
            put!(out, r#"<text class="muted middle" x="{}" y="{}">"#, x(time), y + 26);
            put!(out, "{}</text>", time + 1);
        }
        text(out, "note loud", start, NOTE_FONT, &self.conclusion, width + MARGIN - start.x);
    }
}

/// The first of two iterations is a full disc, and the second an open square.
fn badge(out: &mut String, at: Point, letter: char, is_first: bool) {
    let (class, radius) = if is_first { ("first", 11) } else { ("second", 5) };
    put!(out, r#"<g class="badge {class}">"#);
    rect(out, "", Rect { x: at.x - 10, y: at.y - 10, width: 20, height: 20 }, radius);
    put!(out, r#"<text x="{}" y="{}">{letter}</text></g>"#, at.x, at.y + 4);
}

/// Keeps `gaps` clear of its ends. It bends to the left of its way by half of `bend`.
fn arrow(
    out: &mut String,
    (from, to): (Point, Point),
    gaps: (i32, i32),
    bend: f32,
    (is_broken, is_bold): (bool, bool),
) {
    put!(out, r#"<g class="tie{}{}">"#, when(is_broken, " broken"), when(is_bold, " bold"));
    if from == to {
        return put!(out, r#"<circle class="line" cx="{}" cy="{}" r="8"/></g>"#, to.x, to.y);
    }
    type Spot = (f32, f32);
    let way = |a: Spot, b: Spot| {
        let length = ((b.0 - a.0).powi(2) + (b.1 - a.1).powi(2)).sqrt();
        ((b.0 - a.0) / length, (b.1 - a.1) / length)
    };
    let along = |a: Spot, way: Spot, by: f32| (a.0 + way.0 * by, a.1 + way.1 * by);
    let (from, to) = ((from.x as f32, from.y as f32), (to.x as f32, to.y as f32));
    let straight = way(from, to);
    let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
    let control = along(middle, (straight.1, -straight.0), bend);
    let (last, head) = (way(control, to), if is_bold { 10.0 } else { 7.0 });
    let tip = along(to, last, -gaps.1 as f32);
    let base = along(tip, last, -head);
    let wing = |by: f32| along(base, (last.1, -last.0), by * head);
    let spots = [
        (r#"<path class="line" d="M"#, along(from, way(from, control), gaps.0 as f32)),
        (if bend == 0.0 { "L" } else { "Q" }, if bend == 0.0 { base } else { control }),
        (" ", base),
        (r#""/><path class="head" d="M"#, tip),
        (" ", wing(0.45)),
        (" ", wing(-0.45)),
    ];
    for (before, (x, y)) in spots {
        put!(out, "{before}{x:.1} {y:.1}");
    }
    out.push_str(r#"z"/></g>"#);
}

/// The little pictures of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpaceGlyph {
    Row,
    Arrow { is_broken: bool },
    Ring,
    Badge { letter: char, is_first: bool },
}

impl SpaceGlyph {
    pub fn svg(self) -> String {
        picture(point(44, 21), "", |out| match self {
            SpaceGlyph::Row => {
                rect(out, "lane", Rect { x: 1, y: 1, width: 40, height: 18 }, 9);
                out.push_str(r#"<path class="dots" d="M11 10h0M31 10h0"/>"#);
            }
            SpaceGlyph::Arrow { is_broken } => {
                arrow(out, (point(1, 10), point(41, 10)), (0, 0), 0.0, (is_broken, false));
            }
            SpaceGlyph::Ring => {
                arrow(out, (point(11, 10), point(11, 10)), (0, 0), 0.0, (false, false));
                out.push_str(r#"<path class="dots" d="M11 10h0"/>"#);
            }
            SpaceGlyph::Badge { letter, is_first } => badge(out, point(11, 10), letter, is_first),
        })
    }
}
