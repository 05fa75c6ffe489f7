//! What holds of every step of every lesson, on the examples and on random programs.

#[path = "../../transform/tests/programs/mod.rs"]
mod programs;
mod reader;

use std::collections::HashSet;

use phiscope_ir::Language;
use phiscope_view::Subject;
use phiscope_view::page::Rect;
use phiscope_view::prose::to_text;
use programs::{config, programs};
use proptest::prelude::*;
use reader::{LESSONS, Reader};

/// A run takes thousands.
const MAX_STEPS: u32 = 150;

fn in_ssa(source: &str) -> String {
    let function = phiscope_parse::parse(source, Language::Llvm).module.functions.remove(0);
    phiscope_transform::llvm::write(source, &[Subject::new(function, true).function])
}

/// Steps through the lesson, and then jumps backwards through it.
fn walk(source: &str, words: &str) {
    let mut reader = Reader::open(source, words);
    let (steps, mut keys, mut pictures) = (reader.steps(), HashSet::new(), Vec::new());
    assert!(reader.workspace.step(steps).is_none());
    for step in (0..steps).filter(|&step| step < MAX_STEPS || step + 1 == steps) {
        let frame = reader.step(step);
        let sentence = to_text(&frame.sentence);
        assert!(sentence.ends_with('.') && !sentence.contains("  "), "{words}: {sentence}");
        assert!(keys.insert(frame.key.clone()), "{words}: two steps are {}", frame.key);
        pictures.push((step, frame, reader.parts.clone()));
    }
    for (step, frame, parts) in pictures.into_iter().rev().step_by(7) {
        assert_eq!(reader.go_to(&frame.key).panel, frame.panel);
        assert!(reader.parts == parts, "{words}: a jump to step {step} draws another picture");
        // Only a card of the greatest width may cut a row.
        let is_cut = |card: &str| card.contains('…') && !card.contains(r#"width="480""#);
        assert!(!reader.card_parts().any(is_cut), "{words}");
    }
}

#[test]
fn every_example_can_be_stepped_through_every_lesson() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| !path.ends_with("index.json")) {
        let source = std::fs::read_to_string(path).unwrap();
        LESSONS.iter().for_each(|words| walk(&source, words));
        walk(&source, "ssa as-written");
    }
}

/// Whether the `data-box` of a part overlaps `area`.
fn overlaps(part: &str, area: &Rect) -> bool {
    let Some((_, rest)) = part.split_once("data-box=\"") else { return false };
    let numbers: Vec<f32> = rest.split([' ', '"']).take(4).map(|it| it.parse().unwrap()).collect();
    let [x, y, width, height] = numbers[..] else { unreachable!() };
    (x < area.x + area.width && area.x < x + width)
        && (y < area.y + area.height && area.y < y + height)
}

#[test]
fn a_jump_draws_only_what_is_near_and_the_rest_follows_on_request() {
    let body = "for (int i = 0; i < n; i++) if (i & 1) s += i; ".repeat(40);
    let source = format!("int f(int n) {{ int s = 0; {body} return s; }}");
    for words in ["ssa", "dominators", "loops", "ssa lesson=liveness"] {
        let (mut whole, mut near) = (Reader::open(&source, words), Reader::open(&source, words));
        let (steps, height) = (whole.steps(), whole.page.graph.height);
        let mut has_lagged = false;
        for turn in 1..20 {
            let (step, y) = (turn * steps * 5 / 13 % steps, height * (turn * 3 % 7) as f32 / 7.0);
            let sight = Rect { x: 0.0, y, width: 600.0, height: 500.0 };
            whole.step(step);
            let frame = near.workspace.step_near(step, sight).unwrap();
            assert!(frame.patches.len() < 80, "{words}: {} patches", frame.patches.len());
            let fresh = near.apply(frame).fresh;
            has_lagged |= fresh.is_some();
            for (part, _) in whole.parts.iter().zip(&near.parts).filter(|(a, b)| a != b) {
                let mut areas = fresh.as_ref().expect("it says so").iter().chain([&sight]);
                assert!(!areas.any(|area| overlaps(part, area)), "{words}: {part}");
            }
        }
        assert!(has_lagged || words != "ssa");
        assert!(whole.step(1).fresh.is_none() && near.step(1).fresh.is_none());
        assert!(whole.parts == near.parts, "{words}");
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn a_jump_shows_what_stepping_does(source in programs()) {
        for source in [in_ssa(&source), source] {
            LESSONS.iter().for_each(|words| walk(&source, words));
        }
    }

    #[test]
    fn every_block_says_why_it_has_a_phi_or_none(source in programs()) {
        for flavor in ["minimal", "semi-pruned", "pruned"] {
            let mut graph = Reader::open(&source, &format!("ssa flavor={flavor}"));
            graph.go_to("result");
            for (block, card) in graph.cards().lines().enumerate() {
                for variable in ["x0", "x1", "x3"] {
                    let pick = format!("pick=variable:{variable}\nblock:block{block}");
                    let mut reader = Reader::open(&source, &format!("ssa lesson=why flavor={flavor} {pick}"));
                    let has_phi = card.split([':', ';']).any(|row| row.trim().starts_with(variable) && row.contains('φ'));
                    prop_assert_eq!(reader.step(0).key.ends_with("/none"), !has_phi);
                }
            }
        }
    }
}
