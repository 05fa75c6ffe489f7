//! How large cards and the other items of a region are.

use super::Builder;
use super::layers::{Kind, Layers};
use super::spine::Spines;
use crate::measure::{MAX_CARD_WIDTH, card_height};
use crate::{Rect, Room};

const MIN_CARD_WIDTH: i32 = 160;
/// In a graph that has no rows at all.
const MIN_NODE_WIDTH: i32 = 112;
/// Cards up to this width are all made equally wide; a small figure can afford more.
const MAX_COMMON_WIDTH: i32 = 240;
const MAX_SMALL_COMMON_WIDTH: i32 = 320;
const SMALL_FIGURE: usize = 12;
/// Wider cards grow in steps of this.
const WIDTH_STEP: i32 = 40;
/// A label this wide fits between a port and whatever is beside its card.
const FREE_LABEL: i32 = 24;

pub fn cards(rooms: &[Room]) -> Vec<Rect> {
    let limit = if rooms.len() <= SMALL_FIGURE { MAX_SMALL_COMMON_WIDTH } else { MAX_COMMON_WIDTH };
    let widths = rooms.iter().map(|room| room.width).filter(|&width| width <= limit);
    let is_bare = rooms.iter().all(|room| room.rows == 0);
    let common = widths.fold(if is_bare { MIN_NODE_WIDTH } else { MIN_CARD_WIDTH }, i32::max);
    let round_up = |width: i32, step: i32| (width + step - 1) / step * step;
    let rect = |room: &Room| {
        let width = match room.width {
            width if width <= limit => round_up(common, 2),
            width => round_up(width.min(MAX_CARD_WIDTH), WIDTH_STEP),
        };
        Rect { x: 0, y: 0, width, height: card_height(room.rows) }
    };
    rooms.iter().map(rect).collect()
}

/// Makes the cards of each spine equally wide, so that it has straight flanks.
fn widen(cards: &mut [Rect], layers: &Layers, spines: &Spines) {
    let mut widest = vec![0; layers.items.len()];
    let members = || {
        layers.items.iter().zip(&spines.heads).filter_map(|(item, &head)| match item.kind {
            Kind::Card(card) => Some((card, head)),
            _ => None,
        })
    };
    members().for_each(|(card, head)| widest[head] = widest[head].max(cards[card].width));
    members().for_each(|(card, head)| cards[card].width = widest[head]);
}

pub fn items(builder: &mut Builder, layers: &mut Layers, spines: &Spines) {
    widen(&mut builder.layout.cards, layers, spines);
    for item in &mut layers.items {
        (item.left, item.right, item.height) = match item.kind {
            Kind::Card(card) => {
                let Rect { width, height, .. } = builder.layout.cards[card];
                let ports = builder.branches[card].iter().filter(|branch| !branch.is_on_bus);
                let overhang =
                    ports.map(|branch| branch.label_width - FREE_LABEL).fold(0, i32::max);
                (width / 2 + overhang, width / 2 + overhang.max(builder.asides[card]), height)
            }
            Kind::Region(inner) => {
                let frame = &builder.frames[inner];
                (-frame.left, frame.border.right(), frame.border.height)
            }
            Kind::Entry(card) => (0, builder.case_widths[card], 0),
            Kind::Lane(_) => continue,
        };
    }
    // The label of a case stands to the right of the lane that the case takes.
    for &link in layers.channels.iter().flatten() {
        if let Some(to) = link.to {
            let right = builder.case_width(layers, link).max(layers.items[to.item].right);
            layers.items[to.item].right = right;
        }
    }
}
