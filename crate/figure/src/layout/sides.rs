//! What lies to the left and right of a region's ranks.
//!
//! ```text
//! exits | border | long edges | ranks | arcs | edges that run up | border
//! ```

use super::Builder;
use super::layers::{Layers, Sink};
use super::tracks::Skyline;
use crate::measure::CHIP_INSET;

const PADDING: i32 = 26;
const LANE_PITCH: i32 = 12;
/// From the outermost back edge to the border.
const BACK_INSET: i32 = 11;
/// From the border to the first exit.
const EXIT_GAP: i32 = 18;

pub struct Sides {
    /// The x of each net's lane at the side, if it has one.
    pub lanes: Vec<Option<i32>>,
    /// Where the ranks end, and the arcs begin.
    pub ranks_right: i32,
    pub border_left: i32,
    pub border_right: i32,
    /// The left end of everything, exits included.
    pub left: i32,
}

impl Sides {
    pub fn new(builder: &Builder, layers: &Layers, region: usize, arcs_width: i32) -> Self {
        let (parent, region) = (builder.nesting.parent[region], builder.figure.regions.get(region));
        let items = || layers.ranks.iter().flatten().map(|&item| &layers.items[item]);
        let ranks_left = items().map(|item| item.x - item.left).min().unwrap_or(0);
        let ranks_right = items().map(|item| item.x + item.right).max().unwrap_or(0);

        let (mut spans, mut case_width) = (vec![None; layers.nets.len()], 0);
        // Of two lanes that start together, the one from further left goes outside.
        let mut starts = vec![0; layers.nets.len()];
        for (channel, links) in layers.channels.iter().enumerate() {
            for link in links.iter().filter(|link| link.ends().is_none()) {
                let is_exit = layers.nets[link.net].sink == Sink::Exit;
                case_width = case_width.max(builder.case_width(layers, *link));
                let last = if is_exit { layers.last_rank() } else { channel };
                if spans[link.net].is_none() {
                    starts[link.net] = link.from.map_or(0, |pin| layers.items[pin.item].x);
                }
                spans[link.net].get_or_insert((channel as i32, 0)).1 = last as i32 + 1;
            }
        }
        // Shorter lanes go inside longer ones, and all inside those that leave the next loop too.
        let mut nets: Vec<_> =
            spans.iter().enumerate().filter_map(|(net, span)| Some((net, (*span)?))).collect();
        let goes_on = |net: usize| !builder.nesting.holds(parent, layers.nets[net].target);
        nets.sort_by_key(|&(net, (first, end))| (goes_on(net), end - first, -starts[net]));
        let mut lanes = vec![None; layers.nets.len()];
        let mut fill = |is_here: fn(Sink) -> bool, first_x: i32, pitch: i32| {
            let mut skyline = Skyline::default();
            for &(net, (first, end)) in
                nets.iter().filter(|(net, _)| is_here(layers.nets[*net].sink))
            {
                lanes[net] = Some(first_x + pitch * skyline.stack(first, end, 1));
            }
            (skyline.height > 0).then(|| first_x + pitch * (skyline.height - 1))
        };

        let padding = if region.is_some() { PADDING } else { 0 };
        let arcs_right = ranks_right + arcs_width.max(case_width);
        let up = fill(|sink| matches!(sink, Sink::Up(_)), arcs_right + 22, LANE_PITCH);
        let down = fill(|sink| matches!(sink, Sink::Down(_)), ranks_left - PADDING, -LANE_PITCH);
        let mut border_left = down.unwrap_or(ranks_left) - padding;
        if let Some(region) = region {
            // The chip ends before the first edge that comes in.
            let first = layers.ranks[0].first().map_or(0, |&entry| layers.items[entry].x);
            border_left = border_left.min(first - CHIP_INSET - region.chip_width() - 12);
        }
        let left = fill(|sink| sink == Sink::Exit, border_left - EXIT_GAP, -LANE_PITCH);
        let border_right = up.map_or(arcs_right + padding, |x| x + BACK_INSET);
        Self { lanes, ranks_right, border_left, border_right, left: left.unwrap_or(border_left) }
    }
}
