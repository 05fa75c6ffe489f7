//! A small drawing of a tree, such as the dominator tree.
//!
//! Subtrees are packed by their contours and each parent is centred over its children
//! (Reingold and Tilford, 1981).

use crate::geometry::{Point, Rect, point};
use crate::measure::BOLD_FONT;
use crate::svg::card::pointer;
use crate::svg::markup::{Picked, label, picture, put, rect, when};
use crate::{Patch, Pick};

const NODE_HEIGHT: i32 = 24;
const LEVEL_PITCH: i32 = 38;
const MIN_WIDTH: i32 = 42;
const MAX_WIDTH: i32 = 110;
const PADDING: i32 = 8;
/// Between nodes, and left of them all, with room for the ▶.
const GAP: i32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TreeNode {
    /// A node that comes earlier or later in the list; the parents form a forest.
    pub parent: Option<usize>,
    pub label: String,
    pub pick: Pick,
}

/// How far a walk has got with a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeState {
    #[default]
    Waiting,
    Open,
    Current,
    Done,
}

impl NodeState {
    pub(crate) fn class(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Open => "open",
            Self::Current => "current",
            Self::Done => "done",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<TreeNode>,
    rects: Vec<Rect>,
    size: Point,
}

/// The left and right ends of each level of a subtree, from the deepest up. `shift` is yet
/// to be added to them, so that moving a subtree costs nothing.
#[derive(Clone, Default)]
struct Contour {
    levels: Vec<(i32, i32)>,
    shift: i32,
}

impl Contour {
    /// Puts `other` as close as it can be on the right, and returns how far that moved it.
    /// This takes as long as the shallower of the two is deep.
    fn append(&mut self, mut other: Self) -> i32 {
        let pairs = self.levels.iter().rev().zip(other.levels.iter().rev());
        let overlap = pairs.map(|(left, right)| left.1 + self.shift + GAP - right.0 - other.shift);
        let moved = overlap.max().unwrap_or(0);
        other.shift += moved;
        if other.levels.len() > self.levels.len() {
            std::mem::swap(self, &mut other);
        }
        let by = other.shift - self.shift;
        for (kept, merged) in self.levels.iter_mut().rev().zip(other.levels.iter().rev()) {
            *kept = (kept.0.min(merged.0 + by), kept.1.max(merged.1 + by));
        }
        moved
    }
}

impl Tree {
    /// Children stand in the order of the list.
    pub fn new(nodes: &[TreeNode]) -> Self {
        let root = nodes.len();
        let mut children = vec![Vec::new(); root + 1];
        for (index, node) in nodes.iter().enumerate() {
            children[node.parent.unwrap_or(root)].push(index);
        }
        let mut order = vec![root];
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            order.extend(&children[node]);
            done += 1;
        }
        let half = |node: usize| {
            let width = nodes.get(node).map_or(0, |node| BOLD_FONT.plain_width(&node.label));
            ((width + 2 * PADDING).clamp(MIN_WIDTH, MAX_WIDTH) + 1) / 2
        };

        // First each node's middle is relative to its parent's.
        let mut at = vec![point(0, LEVEL_PITCH); root + 1];
        let mut contours = vec![Contour::default(); root + 1];
        for &node in order.iter().rev() {
            let mut contour = Contour::default();
            for &child in &children[node] {
                at[child].x = contour.append(std::mem::take(&mut contours[child]));
            }
            let middle = children[node].last().map_or(0, |&last| at[last].x / 2);
            children[node].iter().for_each(|&child| at[child].x -= middle);
            contour.shift -= middle;
            contour.levels.push((-half(node) - contour.shift, half(node) - contour.shift));
            contours[node] = contour;
        }
        let left = contours[root].levels.iter().map(|level| level.0).min().unwrap_or(0);
        at[root] = point(GAP - left - contours[root].shift, 2 - LEVEL_PITCH);

        let mut rects = vec![Rect::default(); root];
        for &node in &order[1..] {
            at[node] = at[node] + at[nodes[node].parent.unwrap_or(root)];
            let Point { x, y } = at[node];
            rects[node] = Rect { x: x - half(node), y, width: 2 * half(node), height: NODE_HEIGHT };
        }
        let end =
            |side: fn(Rect) -> i32| rects.iter().map(|&rect| side(rect)).max().unwrap_or(0) + 3;
        Self { nodes: nodes.to_vec(), size: point(end(Rect::right), end(Rect::bottom)), rects }
    }

    pub fn node_rect(&self, index: usize) -> Rect {
        self.rects[index]
    }

    pub fn svg(&self, states: &[NodeState]) -> String {
        picture(self.size, "Tree", |out| {
            for index in 0..self.nodes.len() {
                self.node(index, states.get(index).copied().unwrap_or_default()).append_to(out);
            }
        })
    }

    /// A node, with the line from its parent.
    pub fn node(&self, index: usize, state: NodeState) -> Patch {
        let (node, area) = (&self.nodes[index], self.rects[index]);
        let middle = |rect: Rect| rect.x + rect.width / 2;
        Patch::new(format!("node{index}"), |out, key| {
            let current = when(state == NodeState::Current, r#" aria-current="true""#);
            put!(
                out,
                r#"<g class="node {}" data-key="{key}"{current}{}>"#,
                state.class(),
                Picked(&node.pick)
            );
            if let Some(parent) = node.parent.map(|parent| self.rects[parent]) {
                let (from, to, turn) =
                    (middle(parent), middle(area), (parent.bottom() + area.y) / 2);
                put!(
                    out,
                    r#"<path class="twig" d="M{from} {}V{turn}H{to}V{}"/>"#,
                    parent.bottom(),
                    area.y
                );
            }
            rect(out, "box", area, 6);
            label(
                out,
                "id",
                point(middle(area), area.y + 16),
                BOLD_FONT,
                &node.label,
                area.width - PADDING,
            );
            if state == NodeState::Current {
                pointer(out, point(area.x - 12, area.y + NODE_HEIGHT / 2));
            }
            out.push_str("</g>");
        })
    }
}
