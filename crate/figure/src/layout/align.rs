//! Decides which of the links that want to be straight can be, now that the ranks are ordered.

use super::Frame;
use super::layers::{Kind, Layers, Pin};
use super::spine::Spines;

/// The wish that `lower`'s axis be `offset` to the right of `upper`'s.
#[derive(Clone, Copy)]
pub struct Tie {
    pub upper: usize,
    pub lower: usize,
    pub offset: i32,
    pub weight: i64,
}

pub struct Alignment {
    /// For each item, the tie to the rank above that holds exactly. No two of them cross.
    pub straight: Vec<Option<Tie>>,
    /// For each join, the branch on whose spine it lies.
    pub resumes: Vec<Option<usize>>,
    /// The ties that only pull.
    pub loose: Vec<Tie>,
}

pub fn align(layers: &Layers, frames: &[Frame], spines: &Spines) -> Alignment {
    let mut position = vec![0; layers.items.len()];
    for (index, &item) in layers.ranks.iter().flat_map(|row| row.iter().enumerate()) {
        position[item] = index;
    }
    let mut straight = vec![None; layers.items.len()];
    let (mut resumes, mut loose) = (spines.resumes.clone(), Vec::new());
    for channel in &layers.channels {
        let mut links: Vec<_> = channel.iter().filter_map(|link| link.ends()).collect();
        links.sort_by_key(|&(from, to)| (spines.claim(layers, from, to), position[from.item]));
        let mut taken: Vec<(usize, usize)> = Vec::new();
        for (from, to) in links {
            let (top, bottom) = (position[from.item], position[to.item]);
            let index = taken.partition_point(|other| other.0 < top);
            let is_free = taken[..index].last().is_none_or(|left| left.1 < bottom)
                && taken.get(index).is_none_or(|right| right.0 > top && right.1 > bottom);
            let tie = tie(layers, frames, from, to);
            if is_free && spines.claim(layers, from, to).is_some() {
                taken.insert(index, (top, bottom));
                straight[to.item] = Some(tie);
                resumes[to.item] = None;
            } else {
                loose.push(tie);
            }
        }
    }
    for (lower, upper) in resumes.iter().enumerate() {
        loose.extend(upper.map(|upper| Tie { upper, lower, offset: 0, weight: 32 }));
    }
    Alignment { straight, resumes, loose }
}

fn tie(layers: &Layers, frames: &[Frame], from: Pin, to: Pin) -> Tie {
    let (upper, lower) = (&layers.items[from.item], &layers.items[to.item]);
    let start = match upper.kind {
        Kind::Region(inner) => {
            // An exit that ran down beside its loop returns to the spine.
            let exit = &frames[inner].exits[from.slot];
            if exit.x < frames[inner].border.x && lower.is_solid() { 0 } else { exit.x }
        }
        _ => 0,
    };
    let end = match lower.kind {
        Kind::Region(inner) => frames[inner].entries[to.slot].x,
        _ => 0,
    };
    let weight = if upper.is_solid() && lower.is_solid() { 16 } else { 1 };
    Tie { upper: from.item, lower: to.item, offset: start - end, weight }
}
