//! Intervals on number lines, one above another, with arrows between the names that feed each other.

use crate::Text;
use crate::geometry::{Rect, point};
use crate::measure::{ARC_FONT, SMALL_FONT};
use crate::svg::markup::{arrow, label, picture, put, rect, text};

const WIDTH: i32 = 344;
const PITCH: i32 = 38;
const LANE: i32 = 8;
const MAX_LANES: usize = 7;
const MAX_NAME: i32 = 84;

/// The ends of the intervals are spaced evenly, as a true scale could not show both 1 and 2³¹.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NumberLines {
    pub lines: Vec<NumberLine>,
    /// Each number that the scale has, in order, with its label. Every end is among them.
    pub scale: Vec<(i128, String)>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NumberLine {
    pub name: Text,
    pub intervals: Vec<(i128, i128)>,
    /// The same in words.
    pub caption: String,
    pub is_current: bool,
}

/// Between two lines, by their indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub is_dashed: bool,
}

impl Link {
    /// Links leave a name below its middle and arrive above it.
    fn ends(self) -> (i32, i32) {
        (middle(self.from) + 4, middle(self.to) - 4)
    }
}

fn middle(line: usize) -> i32 {
    line as i32 * PITCH + PITCH / 2
}

impl NumberLines {
    /// Short links take the inner lanes. Those from one name may share a lane.
    fn lanes(&self) -> Vec<Vec<Link>> {
        let (mut links, mut lanes) = (self.links.clone(), Vec::<Vec<Link>>::new());
        links.sort_by_cached_key(|link| link.from.abs_diff(link.to));
        let span =
            |link: Link| (link.ends().0.min(link.ends().1), link.ends().0.max(link.ends().1));
        for link in links {
            let is_clear = |&other: &Link| {
                (other.from, other.is_dashed) == (link.from, link.is_dashed)
                    || span(other).1 < span(link).0
                    || span(link).1 < span(other).0
            };
            match lanes.iter_mut().find(|lane| lane.iter().all(is_clear)) {
                Some(lane) => lane.push(link),
                None => lanes.push(vec![link]),
            }
        }
        lanes
    }

    pub fn svg(&self) -> String {
        let lanes = self.lanes();
        let lane_width = LANE * MAX_LANES as i32 / lanes.len().max(MAX_LANES) as i32;
        let names = if lanes.is_empty() { 6 } else { 14 + lane_width * lanes.len() as i32 };
        let widest = self.lines.iter().map(|line| ARC_FONT.width(&line.name)).max().unwrap_or(0);
        let (left, right) = (names + widest.min(MAX_NAME) + 24, WIDTH - 18);
        let gaps = self.scale.len() as i32 - 1;
        let x = |number: i128| match self.scale.partition_point(|it| it.0 < number) as i32 {
            place if gaps > 0 => left + (right - left) * place / gaps,
            _ => (left + right) / 2,
        };
        let name = |line: &NumberLine| {
            String::from_iter(line.name.iter().map(|it| it.text.clone() + &it.subscript))
        };
        let words = self.lines.iter().map(|line| format!("{}: {}", name(line), line.caption));
        let bottom = self.lines.len() as i32 * PITCH;
        picture(point(WIDTH + 1, bottom + 16), &Vec::from_iter(words).join(". "), |out| {
            for (index, line) in self.lines.iter().enumerate() {
                let y = middle(index);
                if line.is_current {
                    out.push_str(r#"<g class="now">"#);
                    rect(
                        out,
                        "band",
                        Rect { x: 0, y: y - PITCH / 2, width: WIDTH, height: PITCH },
                        4,
                    );
                    out.push_str("</g>");
                }
                text(out, "code small", point(names, y + 4), ARC_FONT, &line.name, MAX_NAME);
                put!(out, r#"<path class="ledge" d="M{} {}H{}"#, left - 8, y + 8, right + 8);
                self.scale.iter().for_each(|it| put!(out, "M{} {}v6", x(it.0), y + 5));
                out.push_str(r#""/>"#);
                for &(low, high) in &line.intervals {
                    let bar =
                        Rect { x: x(low) - 4, y: y + 4, width: x(high) - x(low) + 8, height: 8 };
                    rect(out, "interval", bar, 4);
                }
                let width = ARC_FONT.plain_width(&line.caption).min(WIDTH - left + 8);
                let start = line.intervals.first().map_or(left, |it| x(it.0)) - 6;
                label(
                    out,
                    "code small",
                    point(start.min(WIDTH - width), y - 3),
                    ARC_FONT,
                    &line.caption,
                    width,
                );
                out.push('\n');
            }
            let mut taken = i32::MIN;
            for (number, words) in &self.scale {
                let half = SMALL_FONT.plain_width(words) / 2 + 2;
                let at = x(*number).min(WIDTH - half);
                if at - half >= taken {
                    label(
                        out,
                        "muted middle graduation",
                        point(at, bottom + 10),
                        SMALL_FONT,
                        words,
                        WIDTH,
                    );
                    taken = at + half;
                }
            }
            for (lane, links) in (1..).zip(&lanes) {
                for link in links {
                    let ((from, to), near, far) =
                        (link.ends(), names - 4, names - 10 - lane * lane_width);
                    put!(out, r#"<g class="edge{}">"#, if link.is_dashed { " back" } else { "" });
                    let line =
                        [point(near, from), point(far, from), point(far, to), point(near, to)];
                    arrow(out, &line, 6, link.is_dashed, |_| 4);
                    out.push_str("</g>");
                }
            }
            out.push('\n');
        })
    }
}
