//! A plot of predicted and executed numbers, with a table under it whose columns are the points'.

use crate::geometry::{Rect, point};
use crate::measure::{ARC_FONT, LABEL_FONT};
use crate::svg::markup::{label, picture, put, rect, text};
use crate::{COLORS, Text};

const WIDTH: i32 = 344;
/// Left of the points, for the scale and the table's labels.
const MARGIN: i32 = 92;
const TOP: i32 = 9;
const HEIGHT: i32 = 114;
const LINE: i32 = 20;
/// Between the lines of the scale.
const BANDS: i128 = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    /// What a screen reader calls it.
    pub title: String,
    /// Of what is plotted.
    pub name: Text,
    pub color: usize,
    /// What the places count.
    pub axis: String,
    /// They are spaced evenly. There is at least one.
    pub places: Vec<i128>,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub label: String,
    pub kind: SeriesKind,
    /// One for each place.
    pub points: Vec<Option<i128>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesKind {
    /// Rings on a line.
    Predicted,
    /// A dashed line, left out where it would dwarf the rest.
    Bound,
    /// Dots.
    Executed,
}

/// The lowest line of the scale, and the step to the next.
struct Scale(i128, i128);

impl Scale {
    fn spanning(low: i128, high: i128) -> Scale {
        let tenths = [10, 15, 20, 25, 30, 40, 50, 60, 80];
        let steps = (0..36).flat_map(|power| tenths.map(|it| it * 10i128.pow(power)));
        let scales = steps.filter(|step| step % 10 == 0).map(|step| step / 10);
        let mut scales = scales.map(|step| Scale(low.div_euclid(step).saturating_mul(step), step));
        let fallback = Scale(low, (high / BANDS - low / BANDS).max(1));
        scales.find(|scale| scale.top() >= high).unwrap_or(fallback)
    }

    fn top(&self) -> i128 {
        self.0.saturating_add(self.1.saturating_mul(BANDS))
    }

    fn y(&self, number: i128) -> Option<i32> {
        let share = number.abs_diff(self.0) as f64 / (BANDS as f64 * self.1 as f64);
        let y = TOP + HEIGHT - (share * f64::from(HEIGHT)).round().min(HEIGHT.into()) as i32;
        (self.0..=self.top()).contains(&number).then_some(y)
    }
}

impl Plot {
    pub fn spell(number: Option<i128>) -> String {
        number.map_or("–".into(), |number| number.to_string().replace('-', "−"))
    }

    fn column(&self) -> i32 {
        (WIDTH - MARGIN) / self.places.len().max(1) as i32
    }

    fn x(&self, place: usize) -> i32 {
        MARGIN + (WIDTH - MARGIN) * (2 * place as i32 + 1) / (2 * self.places.len() as i32)
    }

    /// What the widest of `numbers` needs.
    fn room(numbers: impl Iterator<Item = Option<i128>>) -> i32 {
        numbers.map(|number| ARC_FONT.plain_width(&Plot::spell(number)) + 5).max().unwrap_or(0)
    }

    /// Whether the numbers fit under their points.
    pub fn has_table(&self) -> bool {
        let points = self.series.iter().flat_map(|series| series.points.iter().copied());
        Plot::room(points.chain(self.places.iter().copied().map(Some))) <= self.column()
    }

    fn scale(&self) -> Scale {
        let numbers = |is_bound: bool| {
            let series =
                self.series.iter().filter(move |it| (it.kind == SeriesKind::Bound) == is_bound);
            series.flat_map(|series| series.points.iter().flatten().copied())
        };
        let (low, high) = (numbers(false).min().unwrap_or(0), numbers(false).max().unwrap_or(0));
        let reach = high.abs_diff(low).saturating_mul(4).max(40);
        let near = numbers(true).filter(|bound| bound.abs_diff(low) <= reach);
        let (low, high) = near.fold((low, high), |(low, high), it| (low.min(it), high.max(it)));
        Scale::spanning(low, high)
    }

    pub fn svg(&self) -> String {
        let (scale, has_table) = (self.scale(), self.has_table());
        let (head, rows) = (TOP + HEIGHT + 10, 1 + i32::from(has_table) * self.series.len() as i32);
        let numbers = self.series.iter().map(|series| {
            let points: Vec<String> = series.points.iter().map(|&it| Plot::spell(it)).collect();
            format!(". {}: {}", series.label, points.join(", "))
        });
        let title = numbers.fold(self.title.clone(), |title, numbers| title + &numbers);
        picture(point(WIDTH + 1, head + LINE * rows + 2), &title, |out| {
            put!(out, r#"<g class="plot c{}">"#, self.color % COLORS);
            let mut widest = 0;
            for number in (0..=BANDS).map(|band| scale.0.saturating_add(band * scale.1)) {
                let Some(y) = scale.y(number) else { continue };
                let words = Some(Plot::spell(Some(number))).filter(|it| it.chars().count() <= 11);
                let words = words.unwrap_or_else(|| format!("{:.3e}", number as f64));
                put!(out, r#"<path class="rule" d="M{MARGIN} {y}H{WIDTH}"/>"#);
                label(out, "muted end", point(MARGIN - 8, y + 4), LABEL_FONT, &words, MARGIN);
                widest = widest.max(LABEL_FONT.plain_width(&words));
            }
            let name_width = ARC_FONT.width(&self.name).min(MARGIN - 8);
            let at = point((MARGIN - 22 - widest - name_width).max(0), TOP + HEIGHT / 2 + 4);
            text(out, "name", at, ARC_FONT, &self.name, MARGIN - 8);
            self.series.iter().for_each(|series| self.draw(out, series, &scale));
            self.table(out, head, has_table);
            out.push_str("</g>\n");
        })
    }

    fn draw(&self, out: &mut String, series: &Series, scale: &Scale) {
        let at =
            |(place, number): (usize, &Option<i128>)| Some((self.x(place), scale.y((*number)?)?));
        let points: Vec<_> = series.points.iter().enumerate().map(at).collect();
        let class = if series.kind == SeriesKind::Bound { "curve bound" } else { "curve" };
        let stretches =
            points.split(Option::is_none).filter(|_| series.kind != SeriesKind::Executed);
        for stretch in stretches.filter(|stretch| stretch.len() > 1) {
            put!(out, r#"<path class="{class}" d="M"#);
            stretch.iter().flatten().for_each(|(x, y)| put!(out, " {x} {y}"));
            out.push_str(r#""/>"#);
        }
        for &(x, y) in points.iter().flatten() {
            mark(out, series.kind, x, y, self.column() < 14);
        }
    }

    /// Without room for the numbers it has only some of the places.
    fn table(&self, out: &mut String, top: i32, is_whole: bool) {
        let (last, baseline) = (self.places.len() - 1, |row: i32| top + LINE * row + 14);
        if is_whole {
            let width =
                self.column().min(Plot::room(self.series.iter().map(|it| it.points[last])) + 12);
            let height = LINE * (1 + self.series.len() as i32);
            rect(out, "band", Rect { x: self.x(last) - width / 2, y: top, width, height }, 4);
            put!(out, r#"<path class="ledge" d="M0 {}H{WIDTH}"/>"#, top + LINE);
        }
        let cell = |out: &mut String, class: &str, place: usize, row: i32, number| {
            let at = point(self.x(place), baseline(row));
            label(out, &format!("cell {class}"), at, ARC_FONT, &Plot::spell(number), i32::MAX);
        };
        label(out, "muted", point(0, baseline(0)), LABEL_FONT, &self.axis, MARGIN - 4);
        let room = Plot::room(self.places.iter().copied().map(Some)) + if is_whole { 0 } else { 8 };
        let stride = ((room - 1) / self.column().max(1) + 1) as usize;
        for (place, &at) in self.places.iter().enumerate().step_by(stride) {
            if is_whole || self.x(place) + room / 2 <= WIDTH + 8 {
                cell(out, "muted", place, 0, Some(at));
            }
        }
        for (row, series) in (1..).zip(&self.series).filter(|_| is_whole) {
            mark(out, series.kind, 6, baseline(row) - 4, false);
            label(out, "title", point(17, baseline(row)), LABEL_FONT, &series.label, MARGIN);
            let class = if series.kind == SeriesKind::Executed { "executed" } else { "predicted" };
            for (place, &number) in series.points.iter().enumerate() {
                cell(out, class, place, row, number);
            }
        }
    }
}

fn mark(out: &mut String, kind: SeriesKind, x: i32, y: i32, is_crowded: bool) {
    let (ring, dot) = if is_crowded { (3.2, 1.4) } else { (5.5, 2.3) };
    match kind {
        SeriesKind::Predicted => {
            put!(out, r#"<circle class="ring" cx="{x}" cy="{y}" r="{ring}"/>"#)
        }
        SeriesKind::Bound => put!(out, r#"<path class="curve" d="M{} {y}h8"/>"#, x - 4),
        SeriesKind::Executed => put!(out, r#"<circle cx="{x}" cy="{y}" r="{dot}"/>"#),
    }
}
