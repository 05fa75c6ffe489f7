//! The plain figure of a function: a card for each block, and a region for each loop.

use cranelift_entity::EntityRef;
use phiscope_analysis::irreducible_cycles;
use phiscope_figure::{self as figure, Card, CardKind, Figure, Region};
use phiscope_ir::{Block, Edge, EdgeKind, Language, Reading};

use crate::Source;
use crate::listing::Listing;
use crate::prose::{say, to_figure};

pub fn figure(source: &Source, listing: &Listing) -> Figure {
    let f = &listing.function;
    let mut figure = Figure {
        title: format!("Control-flow graph of {}", f.name),
        cards: f.blocks.keys().map(|block| card(source, listing, block)).collect(),
        edges: f.edges.keys().map(|id| edge(listing, id)).collect(),
        ..Figure::default()
    };
    if knows_edges(listing) {
        add_loops(listing, &mut figure);
        add_irreducible_cycles(listing, &mut figure);
    }
    figure
}

/// One more edge could reach any block, or enter any loop in the middle.
fn knows_edges(listing: &Listing) -> bool {
    listing.function.reading != Reading::EdgesMissing
}

fn card(source: &Source, listing: &Listing, block: Block) -> Card {
    let f = &listing.function;
    let kind = if f[block].instructions.is_empty() {
        CardKind::Stub
    } else if knows_edges(listing) && !listing.dominators.is_reachable(block) {
        CardKind::Unreachable
    } else {
        CardKind::Block
    };
    Card {
        name: f.block_name(block).into(),
        label: listing.label(block),
        title: listing.title(block),
        detail: match kind {
            CardKind::Block | CardKind::Folded => source_lines(source, listing, block),
            CardKind::Unreachable => "unreachable".into(),
            CardKind::Stub => "not given".into(),
        },
        rows: listing.rows(block, &|line| listing.row(line)),
        kind,
        pick: listing.block(block).pick,
        leads: leads(listing, block),
        ..Card::default()
    }
}

/// `B2 on T, B6 on F`.
fn leads(listing: &Listing, block: Block) -> String {
    const MAX_EDGES: usize = 12;
    let (f, mut words) = (&listing.function, Vec::new());
    for &id in f[block].succs.iter().take(MAX_EDGES) {
        let (to, label) = (listing.label(f[id].to), edge(listing, id).label);
        words.push(if label.is_empty() { to } else { format!("{to} on {label}") });
    }
    words.extend((f[block].succs.len() > MAX_EDGES).then(|| "and more".into()));
    words.join(", ")
}

fn source_lines(source: &Source, listing: &Listing, block: Block) -> String {
    let f = &listing.function;
    let spans = listing.lines(block).iter().map(|line| listing.span(line.instruction));
    let whole = f[block].span;
    let mut lines: Vec<usize> = match f.language {
        Language::Llvm if !whole.is_empty() => {
            (source.line(whole.start)..=source.line(whole.end - 1)).collect()
        }
        _ => spans.filter(|span| !span.is_empty()).map(|span| source.line(span.start)).collect(),
    };
    lines.sort_unstable();
    lines.dedup();
    match lines[..] {
        [] => String::new(),
        [only] => format!("line {only}"),
        [first, last] if first + 1 < last => format!("lines {first}, {last}"),
        [first, .., last] => format!("lines {first}–{last}"),
    }
}

fn edge(listing: &Listing, id: Edge) -> figure::Edge {
    let (f, dominators) = (&listing.function, &listing.dominators);
    let label = match f[id].kind {
        EdgeKind::Plain | EdgeKind::Normal => String::new(),
        EdgeKind::True => "T".into(),
        EdgeKind::False => "F".into(),
        EdgeKind::Case(value) => listing.value(value).text,
        EdgeKind::Default => "default".into(),
        EdgeKind::Unwind => "unwind".into(),
    };
    let kind = if !knows_edges(listing) || !dominators.search().is_retreating(f, id) {
        figure::EdgeKind::Forward
    } else if dominators.is_back_edge(f, id) {
        figure::EdgeKind::Back
    } else {
        figure::EdgeKind::Retreating
    };
    figure::Edge {
        from: f[id].from.index(),
        to: f[id].to.index(),
        label,
        kind,
        ..Default::default()
    }
}

fn add_loops(listing: &Listing, figure: &mut Figure) {
    let loops = &listing.loops;
    figure.regions.extend(loops.ids().map(|id| {
        let name = listing.loop_name(id);
        let (parent, header) = (loops[id].parent.map(EntityRef::index), loops[id].header.index());
        Region {
            parent,
            header: Some(header),
            label: name.text,
            pick: name.pick,
            ..Region::default()
        }
    }));
    for (block, card) in listing.function.blocks.keys().zip(&mut figure.cards) {
        card.region = loops.innermost(block).map(EntityRef::index);
    }
}

fn add_irreducible_cycles(listing: &Listing, figure: &mut Figure) {
    for cycle in irreducible_cycles(&listing.function, &listing.dominators, &listing.loops) {
        let region = Some(figure.regions.len());
        for &member in &cycle.members {
            match listing.loops.headed_by(member) {
                Some(inner) => figure.regions[inner.index()].parent = region,
                None => figure.cards[member.index()].region = region,
            }
        }
        figure.regions.push(Region {
            parent: cycle.parent.map(EntityRef::index),
            label: "Irreducible".into(),
            detail: to_figure(match cycle.entries.len() {
                2 => say!(listing, "entries {entries}", entries = cycle.entries),
                count => say!(listing, "{count} entries", count),
            }),
            ..Region::default()
        });
    }
}
