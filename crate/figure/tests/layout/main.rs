mod graphs;
mod invariants;
mod markup;
mod trees;

use graphs::{add_arcs, any_figure, card, edge, plain, with_regions};
use invariants::holds;
use invariants::{check, check_legible};
use phiscope_figure::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn middle(layout: &Layout, card: usize) -> i32 {
    layout.card_rect(card).x + layout.card_rect(card).width / 2
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_graph_is_laid_out_cleanly(figure in any_figure()) {
        check(&figure);
    }

    #[test]
    fn a_folded_graph_keeps_its_ways_and_is_laid_out_cleanly(whole in any_figure(), seed: u64) {
        let names = whole.cards.iter().enumerate().filter(|(index, _)| seed >> (index % 64) & 1 == 1);
        let list = Vec::from_iter(names.map(|(_, card)| &*card.name)).join(",");
        let mut figure = whole.clone();
        let folding = figure.fold(&list);
        check(&figure);
        let folded = |region: &usize| {
            whole.regions[*region].header.is_some_and(|header| seed >> (header % 64) & 1 == 1)
        };
        for card in 0..whole.cards.len() {
            let is_inside = (0..whole.regions.len()).filter(folded).any(|it| holds(&whole, it, card));
            prop_assert_eq!(folding.hides(card), is_inside);
        }
        for (index, edge) in whole.edges.iter().enumerate() {
            let ends = (folding.card(edge.from), folding.card(edge.to));
            let shown = folding.edge(index).map(|it| (figure.edges[it].from, figure.edges[it].to));
            let is_inner = folding.hides(edge.from) && ends.0 == ends.1;
            prop_assert_eq!(shown, (!is_inner).then_some(ends));
        }
        let mut unfolded = whole.clone();
        unfolded.fold("");
        prop_assert_eq!(unfolded, whole);
    }

    #[test]
    fn sizes_and_arcs_do_not_change_the_arrangement(figure in any_figure()) {
        let mut bare = Figure { arcs: Vec::new(), ..figure.clone() };
        bare.cards.iter_mut().for_each(|card| card.rows.clear());
        let (full, bare) = (Layout::new(&figure), check(&bare));
        for a in 0..figure.cards.len() {
            for b in (0..a).filter(|&b| figure.cards[a].region == figure.cards[b].region) {
                let order = |layout: &Layout| {
                    let (a, b) = (layout.card_rect(a), layout.card_rect(b));
                    (a.y.cmp(&b.y), a.y == b.y && a.x < b.x)
                };
                prop_assert_eq!(order(&full), order(&bare));
            }
        }
    }
}

#[test]
fn nested_loops_have_one_spine_and_exits_on_the_left() {
    let figure = with_regions(7, [(0, 1), (1, 2), (1, 6), (2, 3), (3, 4), (3, 5), (4, 3), (5, 1)]);
    let layout = check_legible(&figure);
    assert!((1..7).all(|card| middle(&layout, card) == middle(&layout, 0)));
    for (exit, region) in [(2, 0), (5, 1)] {
        assert!(layout.edge_line(exit)[1].x < layout.region_rect(region).x);
    }
    for (back, header) in [(7, 1), (6, 3)] {
        assert!(layout.edge_line(back)[2].x > layout.card_rect(header).right());
    }
}

#[test]
fn diamonds_are_symmetric_with_true_on_the_left() {
    let diamond =
        |top: usize| [(top, top + 1), (top, top + 2), (top + 1, top + 3), (top + 2, top + 3)];
    let layout = check_legible(&plain(61, (0..20).flat_map(|index| diamond(3 * index))));
    for top in (0..60).step_by(3) {
        let [branch, yes, no, join] = [0, 1, 2, 3].map(|step| middle(&layout, top + step));
        assert!(
            branch == join && yes < no && (yes + no - 2 * branch).abs() <= 2,
            "diamond at {top}"
        );
    }
}

#[test]
fn early_returns_leave_the_spine_straight() {
    let step = |test: usize| [(test, test + 1), (test, test + 2), (test + 1, 41)];
    let layout =
        check_legible(&plain(42, (0..20).flat_map(|index| step(2 * index)).chain([(40, 41)])));
    assert!((0..36).step_by(2).all(|card| middle(&layout, card) == middle(&layout, 0)));
}

#[test]
fn awkward_shapes_are_laid_out_cleanly() {
    let switch =
        (2..102).flat_map(|case| [(1, case), (case, if case % 3 == 0 { case + 1 } else { 102 })]);
    check_legible(&with_regions(104, switch.chain([(0, 1), (1, 2), (1, 2), (102, 1), (102, 103)])));
    let complete = (0..8).flat_map(|from| (1..8).map(move |to| (from, to)));
    check(&with_regions(8, complete));
    check(&with_regions(5, [(0, 0), (1, 2), (2, 1), (2, 0), (3, 3)]));
    check(&Figure::default());
}

#[test]
fn the_side_entries_of_a_cycle_come_in_on_the_left() {
    let duff = [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3), (3, 1), (3, 4)];
    let layout = check_legible(&with_regions(5, duff));
    assert!((1..5).all(|card| middle(&layout, card) == middle(&layout, 0)));
    let lane = |edge| layout.edge_line(edge)[2].x;
    assert!(lane(2) < lane(1) && lane(1) < layout.card_rect(1).x);
}

#[test]
fn an_exit_takes_the_left_from_an_edge_that_skips_a_block() {
    let figure = with_regions(6, [(0, 1), (1, 2), (1, 3), (2, 3), (2, 5), (3, 4), (4, 1)]);
    let layout = check_legible(&figure);
    assert!(layout.edge_line(4)[1].x < layout.region_rect(0).x);
    assert!(layout.edge_line(2)[2].x > layout.card_rect(2).right());
}

/// How many pairs of edges to different cards cross.
fn crossings(figure: &Figure) -> usize {
    let layout = check_legible(figure);
    let lines = Vec::from_iter((0..figure.edges.len()).map(|edge| layout.edge_line(edge)));
    let is_between = |a: i32, at: i32, b: i32| a.min(b) < at && at < a.max(b);
    let cross = |level: &[Point], upright: &[Point]| {
        is_between(level[0].x, upright[0].x, level[1].x)
            && is_between(upright[0].y, level[0].y, upright[1].y)
    };
    let pairs = (0..lines.len()).flat_map(|a| (0..lines.len()).map(move |b| (a, b)));
    let pairs = pairs.filter(|&(a, b)| figure.edges[a].to != figure.edges[b].to);
    pairs
        .filter(|&(a, b)| lines[a].windows(2).any(|a| lines[b].windows(2).any(|b| cross(a, b))))
        .count()
}

#[test]
fn cases_that_break_early_cross_no_other_case() {
    let case = |top: usize| [(0, top), (top, top + 1), (top, 13), (top + 1, 13)];
    assert_eq!(crossings(&plain(14, (0..6).flat_map(|index| case(1 + 2 * index)))), 0);
}

#[test]
fn an_edge_passes_above_the_cases_of_a_switch() {
    let cases = (3..8).flat_map(|case| [(2, case), (case, 8)]);
    assert_eq!(crossings(&plain(9, cases.chain([(0, 1), (0, 2), (1, 8)]))), 0);
}

#[test]
fn tall_loops_in_two_arms_stand_abreast() {
    let cycle = |top: usize| (top..top + 7).map(|card| (card, card + 1)).chain([(top + 7, top)]);
    let arms = [(0, 1), (0, 9), (9, 10), (8, 18), (17, 18)];
    let layout = check_legible(&with_regions(19, cycle(1).chain(cycle(10)).chain(arms)));
    assert_eq!(layout.region_rect(0).y, layout.region_rect(1).y);
}

#[test]
fn the_narrow_nodes_of_a_bare_graph_keep_a_straight_spine() {
    let mut figure = with_regions(3, [(0, 1), (1, 1), (1, 2)]);
    figure.cards.iter_mut().for_each(|card| card.rows.clear());
    assert_eq!(check_legible(&figure).edge_line(2).len(), 2);
}

#[test]
fn dead_code_does_not_bend_the_spine() {
    let layout = check_legible(&plain(4, [(0, 1), (1, 2), (3, 2)]));
    assert_eq!(middle(&layout, 2), middle(&layout, 0));
}

#[test]
fn rows_that_have_room_move_nothing() {
    let full = with_regions(4, [(0, 1), (1, 2), (1, 3), (2, 1)]);
    let mut early = full.clone();
    for card in &mut early.cards {
        (card.room, card.rows) = (Room::of(card), Vec::new());
    }
    assert_eq!(Layout::new(&early).svg(&full), Layout::new(&full).svg(&full));
}

#[test]
fn a_step_is_never_written_on_another_arc() {
    let mut figure = with_regions(6, [(0, 1), (1, 2), (1, 5), (2, 3), (2, 4), (3, 2), (4, 1)]);
    add_arcs(&mut figure, [2, 3].into_iter());
    figure.arcs = vec![figure.arcs[0].clone(), figure.arcs[3].clone()];
    // The outer recurrence is updated by the inner one's phi.
    figure.arcs[0].update = figure.arcs[1].phi;
    let layout = check_legible(&figure);
    let step = layout.arc_chips(0, &figure.arcs[0]).1.unwrap();
    assert!(step.x > layout.region_rect(1).right());
    assert_eq!(step.y + step.height / 2, layout.arc_line(0, &figure.arcs[0])[0].y);
}

#[test]
fn thirty_recurrences_get_thirty_lanes() {
    let mut figure = with_regions(4, [(0, 1), (1, 2), (2, 1), (2, 3)]);
    (figure.cards[1].rows, figure.cards[2].rows) = (card(1, 30).rows, card(2, 30).rows);
    add_arcs(&mut figure, std::iter::repeat_n(2, 30));
    let layout = check_legible(&figure);
    let mut lanes: Vec<i32> =
        figure.arcs.iter().enumerate().map(|(i, arc)| layout.arc_line(i, arc)[1].x).collect();
    lanes.sort();
    assert!(lanes.windows(2).all(|pair| pair[1] - pair[0] >= 8));
}

#[test]
fn a_nest_a_thousand_deep_needs_no_stack() {
    let depth = 1000;
    let mut figure = plain(2 * depth + 1, (0..2 * depth).map(|card| (card, card + 1)));
    for level in 0..depth {
        let (header, latch) = (level + 1, 2 * depth - level);
        figure.regions.push(Region {
            parent: level.checked_sub(1),
            header: Some(header),
            ..Region::default()
        });
        (figure.cards[header].region, figure.cards[latch].region) = (Some(level), Some(level));
        figure.edges.push(Edge { kind: EdgeKind::Back, ..edge(latch, header) });
    }
    let draw = move || Layout::new(&figure).svg(&figure);
    let svg = std::thread::Builder::new().stack_size(64 << 10).spawn(draw).unwrap().join().unwrap();
    assert_eq!(svg.matches("data-loop=").count(), depth);
}

#[test]
fn edges_beyond_the_budget_of_lanes_run_down_the_side() {
    let nested_ifs = (0..200).map(|depth| (depth, 400 - depth));
    check(&plain(401, (0..400).map(|card| (card, card + 1)).chain(nested_ifs)));
}
