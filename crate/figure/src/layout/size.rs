//! How large cards and the other items of a region are.

use super::layers::{Kind, Layers};
use super::{Branch, Builder};
use crate::measure::{MAX_CARD_WIDTH, card_height};
use crate::{Rect, Room};

const MIN_CARD_WIDTH: i32 = 160;
/// Cards up to this width are all made equally wide, so that a spine has straight flanks.
const MAX_COMMON_WIDTH: i32 = 240;
/// Wider cards grow in steps of this.
const WIDTH_STEP: i32 = 40;

pub fn cards(rooms: &[Room]) -> Vec<Rect> {
    let widths = rooms.iter().map(|room| room.width).filter(|&width| width <= MAX_COMMON_WIDTH);
    let common = widths.fold(MIN_CARD_WIDTH, i32::max);
    let round_up = |width: i32, step: i32| (width + step - 1) / step * step;
    let rect = |room: &Room| {
        let width = match room.width {
            ..=MAX_COMMON_WIDTH => round_up(common, 2),
            width => round_up(width.min(MAX_CARD_WIDTH), WIDTH_STEP),
        };
        Rect { x: 0, y: 0, width, height: card_height(room.rows) }
    };
    rooms.iter().map(rect).collect()
}

pub fn items(builder: &Builder, layers: &mut Layers) {
    for item in &mut layers.items {
        (item.left, item.right, item.height) = match item.kind {
            Kind::Card(card) => {
                let Rect { width, height, .. } = builder.layout.cards[card];
                (width / 2, width / 2 + builder.asides[card], height)
            }
            Kind::Region(inner) => {
                let frame = &builder.frames[inner];
                (-frame.left, frame.border.right(), frame.border.height)
            }
            Kind::Entry(_) | Kind::Lane(_) => continue,
        };
    }
    // The label of a case stands to the right of the lane that the case takes.
    for (from, to) in layers.channels.iter().flatten().filter_map(|link| link.ends()) {
        if let Kind::Card(card) = layers.items[from.item].kind
            && Branch::is_on_bus(&builder.branches[card])
        {
            let right = &mut layers.items[to.item].right;
            *right = (*right).max(builder.branches[card][from.slot].label_width);
        }
    }
}
