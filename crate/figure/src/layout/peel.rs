//! Moves lanes out of the ranks to the sides of their region: exits to the left and back
//! edges to the right, where nothing is in their way.

use super::Branch;
use super::layers::{Kind, Layers, Sink};

/// What leads into a lane, from the most to the least fit to go to the side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feed {
    Nothing,
    Card,
    /// A line that already runs down is better left straight, to leave through the bottom.
    Vertical,
    /// A case needs its lane to have room for its label.
    Case,
}

pub fn peel(layers: &mut Layers, branches: &[Vec<Branch>]) {
    let mut is_gone = vec![false; layers.items.len()];
    let mut feeds = vec![Feed::Nothing; layers.items.len()];
    let mut is_at_side = vec![false; layers.nets.len()];
    for rank in 1..=layers.last_rank() {
        let mut links = std::mem::take(&mut layers.channels[rank - 1]);
        links.retain(|link| link.from.is_none_or(|pin| !is_gone[pin.item]));
        for (from, to) in links.iter().filter_map(|link| link.ends()) {
            feeds[to.item] = feeds[to.item].max(match layers.items[from.item].kind {
                Kind::Card(card) if branches[card][from.slot].is_on_bus => Feed::Case,
                Kind::Card(_) => Feed::Card,
                _ => Feed::Vertical,
            });
        }
        let mut row = std::mem::take(&mut layers.ranks[rank]);
        row.retain(|&item| {
            is_gone[item] = feeds[item] == Feed::Nothing && layers.lane_sink(item).is_some();
            !is_gone[item]
        });

        let runs_up = |item: &&usize| matches!(layers.lane_sink(**item), Some(Sink::Up(_)));
        let goes_left = |item: &&usize| match (layers.items[**item].kind, feeds[**item]) {
            _ if rank == layers.last_rank() || layers.lane_sink(**item) != Some(Sink::Exit) => {
                false
            }
            (Kind::Lane(net), Feed::Vertical) => is_at_side[net],
            (_, feed) => feed == Feed::Card,
        };
        for &item in row.iter().take_while(goes_left).chain(row.iter().rev().take_while(runs_up)) {
            is_gone[item] = true;
        }
        for link in &mut links {
            link.to = link.to.filter(|pin| !is_gone[pin.item]);
            is_at_side[link.net] |= link.to.is_none();
        }
        row.retain(|&item| !is_gone[item]);
        (layers.ranks[rank], layers.channels[rank - 1]) = (row, links);
    }
}
