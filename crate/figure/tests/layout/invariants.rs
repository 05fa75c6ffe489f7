//! What must hold of every layout, checked by comparing everything with everything.

use phiscope_figure::*;

pub fn holds(figure: &Figure, region: usize, card: usize) -> bool {
    std::iter::successors(figure.cards[card].region, |&inner| figure.regions[inner].parent)
        .any(|around| around == region)
}

/// Whether two rectangles share more than a border. One may be a line.
pub fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.x < inner.x
        && inner.right() < outer.right()
        && outer.y < inner.y
        && inner.bottom() < outer.bottom()
}

fn segments(line: &[Point]) -> impl Iterator<Item = Rect> {
    line.windows(2).map(|pair| {
        let (a, b) = (pair[0], pair[1]);
        assert!(a.x == b.x || a.y == b.y, "a slanted line from {a:?} to {b:?}");
        Rect {
            x: a.x.min(b.x),
            y: a.y.min(b.y),
            width: (a.x - b.x).abs(),
            height: (a.y - b.y).abs(),
        }
    })
}

fn run_together(a: Rect, b: Rect) -> bool {
    let both_vertical = a.width + b.width == 0 && (a.x - b.x).abs() < 3;
    let both_level = a.height + b.height == 0 && (a.y - b.y).abs() < 3;
    both_vertical && a.y < b.bottom() && b.y < a.bottom()
        || both_level && a.x < b.right() && b.x < a.right()
}

pub fn check(figure: &Figure) -> Layout {
    let layout = Layout::new(figure);
    boxes_keep_apart(figure, &layout);
    edges_join_their_cards(figure, &layout);
    lines_avoid_cards(figure, &layout);
    unrelated_edges_keep_apart(figure, &layout);
    words_avoid_cards(figure, &layout);
    layout
}

fn page(layout: &Layout) -> Rect {
    Rect { x: 0, y: 0, width: layout.width(), height: layout.height() }
}

fn boxes_keep_apart(figure: &Figure, layout: &Layout) {
    for card in 0..figure.cards.len() {
        let rect = layout.card_rect(card);
        assert!(encloses(page(layout), rect), "card {card} is off the page");
        for other in 0..card {
            assert!(!overlap(rect, layout.card_rect(other)), "cards {card} and {other} overlap");
        }
        for region in 0..figure.regions.len() {
            let area = layout.region_rect(region);
            let is_right = if holds(figure, region, card) {
                encloses(area, rect)
            } else {
                !overlap(area, rect)
            };
            assert!(is_right, "card {card} is on the wrong side of region {region}");
        }
    }
    for (index, region) in figure.regions.iter().enumerate() {
        let area = layout.region_rect(index);
        let around = region.parent.map_or(page(layout), |parent| layout.region_rect(parent));
        assert!(encloses(around, area), "region {index} sticks out");
        for other in (0..index).filter(|&other| figure.regions[other].parent == region.parent) {
            assert!(
                !overlap(area, layout.region_rect(other)),
                "regions {index} and {other} overlap"
            );
        }
    }
}

fn edges_join_their_cards(figure: &Figure, layout: &Layout) {
    for (index, edge) in figure.edges.iter().enumerate() {
        let line = layout.edge_line(index);
        let (from, to) = (layout.card_rect(edge.from), layout.card_rect(edge.to));
        let (start, end) = (line[0], line[line.len() - 1]);
        let leaves_bottom = start.y == from.bottom() && from.x < start.x && start.x < from.right();
        let leaves_left = start.x == from.x && from.y < start.y && start.y < from.bottom();
        assert!(leaves_bottom || leaves_left, "edge {index} starts off its card");
        assert!(
            end.y == to.y && to.x < end.x && end.x < to.right(),
            "edge {index} ends off its card"
        );
        assert!(line[line.len() - 2].y <= end.y - 10, "edge {index} has no room for its arrowhead");

        for region in 0..figure.regions.len() {
            let area = layout.region_rect(region);
            match (holds(figure, region, edge.from), holds(figure, region, edge.to)) {
                (true, true) => {
                    assert!(segments(&line).all(|s| encloses(area, s)), "edge {index} strays")
                }
                (false, false) => {
                    assert!(segments(&line).all(|s| !overlap(area, s)), "edge {index} intrudes")
                }
                (true, false) if edge.kind == EdgeKind::Forward => {
                    assert!(
                        to.y > area.bottom(),
                        "exit {index} lands beside or above region {region}"
                    );
                }
                _ => {}
            }
        }
    }
}

fn lines_avoid_cards(figure: &Figure, layout: &Layout) {
    let mut lines: Vec<_> = (0..figure.edges.len()).map(|edge| layout.edge_line(edge)).collect();
    for (index, arc) in figure.arcs.iter().enumerate().filter(|(_, arc)| arc.update != arc.phi) {
        let line = layout.arc_line(index, arc);
        for (end, place) in [(line[0], arc.update), (line[line.len() - 1], arc.phi)] {
            let row = layout.row_rect(place);
            assert!(
                end.x == row.right() && row.y <= end.y && end.y < row.bottom(),
                "arc {index} misses its row"
            );
        }
        lines.push(line);
    }
    for (index, line) in lines.iter().enumerate() {
        for segment in segments(line) {
            assert!(encloses(page(layout), segment), "line {index} is off the page");
            let crossed =
                (0..figure.cards.len()).find(|&card| overlap(segment, layout.card_rect(card)));
            assert_eq!(crossed, None, "line {index} crosses a card");
        }
    }
}

fn unrelated_edges_keep_apart(figure: &Figure, layout: &Layout) {
    let lines: Vec<Vec<Rect>> =
        (0..figure.edges.len()).map(|edge| segments(&layout.edge_line(edge)).collect()).collect();
    for (a, first) in figure.edges.iter().enumerate() {
        for (b, second) in figure.edges[..a].iter().enumerate() {
            let meet = || lines[a].iter().any(|&s| lines[b].iter().any(|&t| run_together(s, t)));
            assert!(
                first.from == second.from || first.to == second.to || !meet(),
                "edge {a} lies on edge {b}"
            );
        }
    }
}

/// The boxes of the labels of edges and the chips of regions.
fn words(figure: &Figure, layout: &Layout) -> Vec<Rect> {
    let labels =
        figure.edges.iter().enumerate().map(|(index, edge)| layout.edge_label(index, edge));
    let chips = figure.regions.iter().enumerate();
    let chips = chips.map(|(index, region)| (&region.label[..], layout.chip_rect(index, region)));
    labels.chain(chips).filter(|(text, _)| !text.is_empty()).map(|(_, area)| area).collect()
}

fn words_avoid_cards(figure: &Figure, layout: &Layout) {
    let mut boxes = words(figure, layout);
    for (index, arc) in figure.arcs.iter().enumerate() {
        let (chain, step) = layout.arc_chips(index, arc);
        boxes.extend(step.into_iter().chain([chain]));
    }
    for area in boxes {
        assert!(encloses(page(layout), area), "the words at {area:?} are off the page");
        let covered = (0..figure.cards.len()).find(|&card| overlap(area, layout.card_rect(card)));
        assert_eq!(covered, None, "the words at {area:?} are on a card");
    }
}

/// Also holds that nothing touches a label, which the cases of tangled switches can miss.
pub fn check_legible(figure: &Figure) -> Layout {
    let layout = check(figure);
    let lines: Vec<_> = (0..figure.edges.len()).map(|edge| layout.edge_line(edge)).collect();
    let mut taken: Vec<Rect> = lines.iter().flat_map(|line| segments(line)).collect();
    for area in words(figure, &layout) {
        assert!(!taken.iter().any(|&other| overlap(area, other)), "something touches {area:?}");
        taken.push(area);
    }
    layout
}
