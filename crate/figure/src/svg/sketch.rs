//! A figure from far away, in a few paths however large it is.

use super::markup::{mark_class, put};
use super::{TINTS, tint};
use crate::geometry::Rect;
use crate::{Layout, Mark};

impl Layout {
    /// The regions, edges and cards, as the children of an `<svg>` of the figure's size.
    pub fn sketch(&self) -> String {
        let mut out = String::new();
        for level in 1..=TINTS {
            let regions = self.nest.iter().filter(|&&it| tint(self.region_depths[it]) == level);
            let areas = regions.map(|&region| self.region_rect(region));
            boxes(&mut out, &format!("areas depth{level}"), areas);
        }
        out.push_str(r#"<path class="lines" d=""#);
        for edge in 0..self.routes.len() {
            for (index, at) in self.edge_line(edge).into_iter().enumerate() {
                put!(&mut out, "{}{} {}", if index == 0 { 'M' } else { ' ' }, at.x, at.y);
            }
        }
        out.push_str(r#""/>"#);
        boxes(&mut out, "cards", (0..self.card_count()).map(|card| self.card_rect(card)));
        out
    }

    /// The cards that `marks` singles out, to lie over the sketch.
    pub fn sketch_marks(&self, marks: impl Iterator<Item = Mark> + Clone) -> String {
        let mut out = String::new();
        for wanted in [Mark::Marked, Mark::Contrasted, Mark::Current] {
            let cards = marks.clone().enumerate().filter(|&(_, mark)| mark == wanted);
            let class = format!("cards{}", mark_class(wanted));
            boxes(&mut out, &class, cards.map(|(card, _)| self.card_rect(card)));
        }
        out
    }
}

fn boxes(out: &mut String, class: &str, areas: impl Iterator<Item = Rect>) {
    put!(out, r#"<path class="{class}" d=""#);
    for Rect { x, y, width, height } in areas {
        put!(out, "M{x} {y}h{width}v{height}H{x}z");
    }
    out.push_str(r#""/>"#);
}
