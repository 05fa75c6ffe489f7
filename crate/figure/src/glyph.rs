//! The little pictures of a key, drawn by the code that draws the real thing.

use crate::geometry::{Rect, point};
use crate::measure::ROW_FONT;
use crate::svg::card::{corner_ring, cross, disc, marker};
use crate::svg::edge_class;
use crate::svg::markup::{arrow, mark_class, picture, put, rect, text};
use crate::{COLORS, EdgeKind, Mark, NodeState, Run, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Edge,
    BackEdge,
    RetreatingEdge,
    MarkedEdge(Mark),
    MarkedCard(Mark),
    Loop,
    Irreducible,
    Arc,
    Disc,
    Obstacle,
    Slot,
    /// The shape of the recurrence with this colour.
    Marker(usize),
    Node(NodeState),
}

impl Glyph {
    pub fn svg(self) -> String {
        let patch = Rect { x: 1, y: 1, width: 40, height: 17 };
        let edge = |out: &mut String, kind: EdgeKind, mark: Mark| {
            put!(out, r#"<g class="edge{}{}">"#, edge_class(kind), mark_class(mark));
            arrow(out, &[point(1, 10), point(41, 10)], 8, false, |_| 0);
        };
        picture(point(44, 20), "", |out| {
            match self {
                Self::Edge => edge(out, EdgeKind::Forward, Mark::None),
                Self::BackEdge => edge(out, EdgeKind::Back, Mark::None),
                Self::RetreatingEdge => edge(out, EdgeKind::Retreating, Mark::None),
                Self::MarkedEdge(mark) => edge(out, EdgeKind::Forward, mark),
                Self::MarkedCard(mark) => {
                    put!(out, r#"<g class="card{}">"#, mark_class(mark));
                    rect(out, "paper", patch, 3);
                    rect(out, "strip", Rect { height: 7, ..patch }, 3);
                    rect(out, "outline", patch, 3);
                    corner_ring(out, mark, point(3, 3));
                }
                Self::Loop | Self::Irreducible => {
                    let kind = if self == Self::Loop { "depth2" } else { "irreducible" };
                    put!(out, r#"<g class="region {kind}">"#);
                    rect(out, "area", patch, 6);
                }
                Self::Arc => {
                    out.push_str(r#"<g class="arc c0">"#);
                    arrow(
                        out,
                        &[point(4, 17), point(40, 17), point(40, 4), point(1, 4)],
                        8,
                        false,
                        |_| 7,
                    );
                }
                Self::Disc => {
                    out.push_str("<g>");
                    disc(out, 1, point(10, 9));
                }
                Self::Obstacle => {
                    out.push_str(r#"<g class="obstacle">"#);
                    rect(out, "band", patch, 0);
                    cross(out, point(11, 10));
                }
                Self::Slot => {
                    out.push_str("<g>");
                    text(out, "code", point(1, 14), ROW_FONT, &[Run::new("? B4", Style::Slot)], 42);
                }
                Self::Marker(color) => {
                    put!(out, r#"<g class="c{}">"#, color % COLORS);
                    marker(out, color, point(10, 10));
                }
                Self::Node(state) => {
                    put!(out, r#"<g class="node {}">"#, state.class());
                    rect(out, "box", Rect { x: 1, y: 3, width: 20, height: 13 }, 3);
                }
            }
            out.push_str("</g>");
        })
    }
}
