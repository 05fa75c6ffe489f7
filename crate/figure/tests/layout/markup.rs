//! What the page and other readers of the SVG rely on.

use phiscope_figure::*;
use roxmltree::Document;

use crate::graphs::{add_arcs, with_regions};

/// A loop, with `words` wherever a caller can put any.
fn sample(words: &str) -> Figure {
    let mut figure = with_regions(4, [(0, 1), (1, 2), (1, 3), (2, 1)]);
    add_arcs(&mut figure, [2].into_iter());
    let (text, pick) = (vec![Run::plain(words).with_subscript(words)], Some(words.to_string()));
    figure.title = words.into();
    let card = &mut figure.cards[1];
    [card.name, card.label, card.title, card.detail] = [words; 4].map(String::from);
    (card.pick, card.rows[0].pick) = (pick.clone(), pick.clone());
    card.rows[0].text = text.clone();
    figure.edges[1].label = words.into();
    let (region, arc) = (&mut figure.regions[0], &mut figure.arcs[0]);
    (region.label, region.detail, region.pick) = (words.into(), text.clone(), pick.clone());
    (arc.chain, arc.step, arc.pick) = (text.clone(), text.clone(), pick);
    figure.notes.push(Note { lines: vec![text], ..Note::default() });
    figure
}

fn draw(figure: &Figure) -> String {
    Layout::new(figure).svg(figure)
}

fn values(svg: &str, attribute: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document.descendants().filter_map(|node| node.attribute(attribute)).map(String::from).collect()
}

#[test]
fn each_block_loop_and_edge_has_one_hook() {
    let mut figure = sample("head");
    figure.edges[0].mark = Mark::Marked;
    let svg = draw(&figure);
    assert_eq!(values(&svg, "data-block"), ["b0", "head", "b2", "b3"]);
    assert_eq!(values(&svg, "data-loop"), ["head"]);
    assert_eq!(values(&svg, "data-edge"), ["0", "1", "2", "3"]);
}

#[test]
fn each_part_and_each_row_is_one_element() {
    let mut figure = sample("head");
    figure.cards[1].rows[0].disc = Some(1);
    let svg = draw(&figure);
    for part in svg.lines().filter(|line| line.contains("data-key")) {
        let pieces = Vec::from_iter(part.split('\t'));
        let rows = pieces.get(1..pieces.len() - 1).unwrap_or_default();
        for element in rows.iter().chain([&part]) {
            assert!(Document::parse(element).is_ok(), "{element}");
        }
    }
}

#[test]
fn text_stays_text() {
    let words = r#""><b a='1'/>&lt;]]>"#;
    let svg = standalone(&draw(&sample(words)));
    assert_eq!(values(&svg, "data-loop"), [words]);
    assert_eq!(values(&svg, "data-pick"), [words; 5]);
    assert!(!Document::parse(&svg).unwrap().descendants().any(|node| node.has_tag_name("b")));
}

#[test]
fn control_characters_break_neither_the_xml_nor_its_lines() {
    let (odd, plain) = (draw(&sample("a\0\t\r\n\x1b\u{ffff}")), draw(&sample("a")));
    Document::parse(&odd).unwrap();
    for separator in ['\t', '\n'] {
        assert_eq!(odd.matches(separator).count(), plain.matches(separator).count());
    }
}

#[test]
fn a_row_that_is_cut_keeps_its_whole_text_in_a_tooltip() {
    let (mut figure, long) = (sample("a"), "é漢".repeat(200));
    figure.cards[0].rows[0].text = vec![Run::plain(&long)];
    let svg = draw(&figure);
    assert!(Layout::new(&figure).card_rect(0).width < 600);
    assert!(svg.contains(&format!("<title>{long}</title>")) && svg.contains('…'));
}

#[test]
fn patches_give_the_picture_that_drawing_anew_gives() {
    let before = sample("a");
    let layout = Layout::new(&before);
    let mut after = before.clone();
    (after.cards[2].mark, after.cards[2].rows[0].state) = (Mark::Current, RowState::Current);
    (after.edges[3].mark, after.regions[0].selected) = (Mark::Marked, true);
    after.notes.clear();
    let patches = [
        layout.card(2, &after.cards[2]),
        layout.edge(3, &after.edges[3]),
        layout.raised_edges(&after, after.edges.iter().map(|edge| edge.mark)),
        layout.region(&after, 0, true),
        layout.notes(&after.notes),
    ];
    let mut lines: Vec<String> = layout.svg(&before).lines().map(String::from).collect();
    for Patch { key, svg } in patches {
        let line = lines.iter_mut().find(|line| line.contains(&format!(r#"data-key="{key}""#)));
        assert_ne!(std::mem::replace(line.unwrap(), svg.clone()), svg);
    }
    assert_eq!(lines.join("\n"), layout.svg(&after));
}

#[test]
fn a_file_needs_no_css_variables() {
    let svg = standalone(&draw(&sample("a")));
    assert!(!svg.contains("var(") && !svg.contains("inherit"));
    assert!(svg.contains("fill: #14181f;"));
}

#[test]
fn glyphs_are_well_formed() {
    use Glyph::*;
    let marked = [MarkedEdge(Mark::Marked), MarkedCard(Mark::Current), Node(NodeState::Open)];
    let plain = [Edge, BackEdge, RetreatingEdge, Loop, Irreducible, Arc, Disc, Slot, Marker(5)];
    for glyph in plain.into_iter().chain(marked) {
        assert!(values(&glyph.svg(), "class").len() > 2, "{glyph:?}");
    }
}
