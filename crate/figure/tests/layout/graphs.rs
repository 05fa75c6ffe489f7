//! Figures to test on: a graph's edges, with its regions found the slow and plain way.

use phiscope_figure::*;
use proptest::prelude::*;

use crate::invariants::holds;

pub fn card(index: usize, rows: usize) -> Card {
    let text = vec![Run::plain("x = y + 1;".repeat(1 + index * 7 % 11 / 4))];
    Card {
        name: format!("b{index}"),
        label: format!("B{index}"),
        rows: vec![Row { text, ..Row::default() }; rows],
        ..Card::default()
    }
}

pub fn edge(from: usize, to: usize) -> Edge {
    Edge { from, to, ..Edge::default() }
}

/// Cards and edges, with no regions.
pub fn plain(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Figure {
    let mut edges: Vec<Edge> = edges.into_iter().map(|(from, to)| edge(from, to)).collect();
    edges.sort_by_key(|edge| edge.from);
    for branch in edges.chunk_by_mut(|a, b| a.from == b.from).filter(|branch| branch.len() > 1) {
        let is_switch = branch.len() > 2;
        for (index, edge) in branch.iter_mut().enumerate() {
            edge.label = if is_switch { index.to_string() } else { ["T", "F"][index].into() };
        }
    }
    let cards = (0..count).map(|index| card(index, 1 + index * 5 % 4)).collect();
    Figure { cards, edges, ..Figure::default() }
}

/// Each strongly connected part is a region: a loop if it has one entry, and otherwise an
/// irreducible cycle. Without the edges to its first entry, it is searched again.
pub fn with_regions(count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Figure {
    let mut figure = plain(count, edges);
    let live = reached(&figure, 0, |_| true);
    let mut pending: Vec<Option<usize>> = vec![None];
    while let Some(parent) = pending.pop() {
        for seed in (0..count).filter(|&card| card == 0 || live[card]) {
            let onward = |from| reached(&figure, from, |card| figure.cards[card].region == parent);
            let after = onward(seed);
            if !after[seed] {
                continue;
            }
            let inside: Vec<bool> =
                (0..count).map(|card| after[card] && onward(card)[seed]).collect();
            let is_entry = |&card: &usize| {
                let enters =
                    |e: &Edge| e.to == card && !inside[e.from] && (e.from == 0 || live[e.from]);
                inside[card] && (card == 0 || figure.edges.iter().any(enters))
            };
            let entries: Vec<usize> = (0..count).filter(is_entry).collect();
            let header = (entries.len() == 1).then(|| entries[0]);
            for edge in figure.edges.iter_mut().filter(|e| inside[e.from] && e.to == entries[0]) {
                edge.kind = if header.is_some() { EdgeKind::Back } else { EdgeKind::Retreating };
            }
            let region = Some(figure.regions.len());
            (0..count)
                .filter(|&card| inside[card])
                .for_each(|card| figure.cards[card].region = region);
            figure.regions.push(Region { parent, header, label: "L".into(), ..Region::default() });
            pending.push(region);
        }
    }
    figure
}

/// The allowed cards that one or more forward edges lead to.
fn reached(figure: &Figure, from: usize, is_allowed: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; figure.cards.len()];
    let mut stack = vec![from];
    while let Some(card) = stack.pop() {
        for edge in figure.edges.iter().filter(|e| e.from == card && e.kind == EdgeKind::Forward) {
            if is_allowed(edge.to) && !std::mem::replace(&mut is_reached[edge.to], true) {
                stack.push(edge.to);
            }
        }
    }
    is_reached
}

/// Adds an arc from each of the given cards to the header of each loop around it.
pub fn add_arcs(figure: &mut Figure, updates: impl Iterator<Item = usize>) {
    for card in updates {
        for region in 0..figure.regions.len() {
            if let Some(header) =
                figure.regions[region].header.filter(|_| holds(figure, region, card))
            {
                let color = figure.arcs.len();
                let place =
                    |card: usize| Place { card, row: color % figure.cards[card].rows.len() };
                let (chain, step) = (vec![Run::plain("{0,+,1}")], vec![Run::plain("+ 1")]);
                figure.arcs.push(Arc {
                    update: place(card),
                    phi: place(header),
                    color,
                    chain,
                    step,
                    ..Arc::default()
                });
            }
        }
    }
}

/// Graphs of every shape: a chain with gaps, short jumps both ways, and some far ones.
pub fn any_figure() -> impl Strategy<Value = Figure> {
    let jump = prop_oneof![4 => 2..5i32, 2 => -3..1i32, 1 => -30..30i32];
    let block =
        (prop::bool::weighted(0.85), prop::collection::vec(jump, 0..3), prop::bool::weighted(0.2));
    prop::collection::vec(block, 1..30).prop_map(|blocks| {
        let count = blocks.len();
        let edges = blocks.iter().enumerate().flat_map(|(from, (falls, jumps, _))| {
            let jumps = falls.then_some(&1).into_iter().chain(jumps);
            let targets = jumps.filter_map(move |&jump| from.checked_add_signed(jump as isize));
            targets.filter(|&to| to < count).map(move |to| (from, to))
        });
        let mut figure = with_regions(count, edges);
        add_arcs(&mut figure, (0..count).filter(|&card| blocks[card].2));
        figure
    })
}
