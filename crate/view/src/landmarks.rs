//! What a search of the graph can find.

use std::iter::successors;

use cranelift_entity::EntityRef;
use phiscope_figure::{fold_name, is_folded};
use phiscope_ir::Block;

use crate::page::Landmark;
use crate::player::Player;
use crate::prose::to_text;

/// The blocks, then the loops, then the rows.
pub fn landmarks(player: &Player) -> Vec<Landmark> {
    let listing = player.listing();
    let (f, loops) = (&listing.function, &listing.loops);
    let at = |block: Block, title: String, detail: String, pick: Option<String>| {
        let around = successors(loops.innermost(block), |&id| loops[id].parent);
        let headers = around.map(|id| f.block_name(loops[id].header));
        let folds =
            headers.filter(|header| is_folded(player.folds(), header)).map(fold_name).collect();
        Landmark { title, detail, pick, folds, area: player.block_rect(block) }
    };
    // A question may hide the titles.
    let has_titles = player.figure().cards.iter().any(|card| !card.title.is_empty());
    let blocks = f.blocks.keys().map(|block| {
        let title = if has_titles { listing.title(block) } else { String::new() };
        let title = format!("{} {title}", listing.label(block));
        at(block, title.trim_end().into(), "block".into(), listing.block(block).pick)
    });
    let regions = loops.ids().map(|id| {
        let (name, header) = (listing.loop_name(id), loops[id].header);
        at(header, name.text, format!("loop at {}", listing.label(header)), name.pick)
    });
    let lines = f.blocks.keys().flat_map(|block| listing.lines(block).iter());
    let rows = lines.filter_map(|line| {
        let block = Block::new(listing.place(line.instruction)?.card);
        let found = at(
            block,
            to_text(&listing.code(line.instruction)),
            listing.label(block),
            listing.pick(line),
        );
        Some(Landmark { area: player.row_rect(line.instruction)?, ..found })
    });
    blocks.chain(regions).chain(rows).collect()
}
