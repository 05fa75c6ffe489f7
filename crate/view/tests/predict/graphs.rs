//! Questions about random graphs. The reasons are held against the definitions.

use phiscope_ir::{Block, Function, Language};
use phiscope_view::page::{ReplyKind, Target};
use proptest::prelude::*;

use crate::Student;
use crate::programs::{config, programs};

fn block(word: &str) -> Option<Block> {
    word.trim_end_matches([',', '.', ':']).strip_prefix('B')?.parse().ok().map(Block::from_u32)
}

fn reaches(f: &Function, goal: Block, avoided: Option<Block>) -> bool {
    let (mut pending, mut seen) = (vec![Block::ENTRY], Vec::from_iter(avoided));
    while let Some(next) = pending.pop() {
        if !seen.contains(&next) {
            seen.push(next);
            pending.extend(f.successors(next));
        }
    }
    Some(goal) != avoided && seen.contains(&goal)
}

fn dominates(f: &Function, a: Block, b: Block) -> bool {
    reaches(f, b, None) && !reaches(f, b, Some(a))
}

/// Checks each claim about the graph that `reason` makes.
fn verify(f: &Function, reason: &str) {
    let words: Vec<&str> = reason.split(' ').collect();
    for at in 0..words.len() {
        let nth = |offset: usize| words.get(at + offset).copied().and_then(block);
        let holds = match (nth(0), &words[at + 1..]) {
            (Some(a), ["→", _, ..]) => nth(2).is_none_or(|b| f.successors(a).any(|it| it == b)),
            (Some(a), ["dominates", "no", "predecessor", "of", ..]) => {
                f.predecessors(nth(5).unwrap()).all(|it| !dominates(f, a, it))
            }
            (Some(a), ["dominates", ..]) => nth(2).is_none_or(|b| dominates(f, a, b)),
            (Some(a), ["strictly", "dominates", ..]) => dominates(f, a, nth(3).unwrap()),
            (Some(a), ["does", "not", "dominate", ..]) => {
                nth(4).is_none_or(|b| !dominates(f, a, b))
            }
            (_, ["avoids", ..]) => {
                let path = words[..=at].iter().rev().take_while(|word| **word != "path");
                let path = Vec::from_iter(path.filter_map(|word| block(word)));
                path.last() == Some(&Block::ENTRY) && !path.contains(&nth(2).unwrap())
            }
            (_, ["entry", "reaches", ..]) => !reaches(f, nth(3).unwrap(), None),
            (_, ["one", "edge", "enters", ..]) => {
                f.predecessors(nth(4).unwrap()).filter(|&it| reaches(f, it, None)).count() == 1
            }
            _ => true,
        };
        assert!(holds, "at word {at}: {reason}");
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn one_block_more_or_less_is_refused_for_a_true_reason(source in programs()) {
        let f = phiscope_parse::parse(&source, Language::Llvm).module.functions.remove(0);
        for kind in ["idom", "frontier", "loop", "phis", "uses"] {
            let mut student = Student::new(&source, kind);
            student.choose("flavor", "pruned");
            for key in student.keys().into_iter().take(5) {
                let solution = student.solution(&key);
                let wanted = Vec::from_iter(solution.split(' ').filter_map(block));
                let spell = |blocks: &[Block]| {
                    blocks.iter().rev().fold("none".to_owned(), |text, it| format!("{text} {it}"))
                };
                let (verdict, moral) = student.check(&key, &spell(&wanted));
                prop_assert_eq!(verdict, ReplyKind::Right, "{}: {}", key, moral);
                for other in f.blocks.keys() {
                    let mut given = wanted.clone();
                    given.retain(|&it| it != other);
                    given.extend((!wanted.contains(&other)).then_some(other));
                    let (verdict, reason) = student.check(&key, &spell(&given));
                    prop_assert_eq!(verdict, ReplyKind::Wrong, "{}: {}", key, reason);
                    verify(&f, &reason);
                }
            }
        }
    }

    #[test]
    fn the_phis_of_any_flavour_are_right_unless_one_is_chosen(source in programs()) {
        for flavor in ["minimal", "semi-pruned", "pruned"] {
            let (mut strict, mut free) = (Student::new(&source, "phis"), Student::new(&source, "phis"));
            strict.choose("flavor", flavor);
            for key in strict.keys() {
                prop_assert_eq!(free.check(&key, &strict.solution(&key)).0, ReplyKind::Right);
            }
        }
    }

    #[test]
    fn only_one_version_is_read(source in programs()) {
        let f = phiscope_parse::parse(&source, Language::Llvm).module.functions.remove(0);
        let mut student = Student::new(&source, "version");
        for key in student.keys().into_iter().take(6) {
            let (solution, page) = (student.solution(&key), student.turn(&key, "", ""));
            let picks = page.graph.svg.split("data-pick=\"answer:").skip(1);
            for version in picks.map(|rest| rest.split_once('"').unwrap().0) {
                let (verdict, reason) = student.check(&key, version);
                let expected = if version == solution { ReplyKind::Right } else { ReplyKind::Wrong };
                prop_assert_eq!(verdict, expected, "{}: {}", key, reason);
                verify(&f, &reason);
            }
        }
    }

    #[test]
    fn an_open_question_shows_nothing_of_its_answer(source in programs()) {
        for kind in ["idom", "frontier", "phis", "version", "uses", "loop"] {
            let mut student = Student::new(&source, kind);
            for key in student.keys().into_iter().take(3) {
                let page = student.turn(&key, "", "");
                let svg = &page.graph.svg;
                for giveaway in ["data-name", "marked", "contrasted", "ticked", " trip"] {
                    prop_assert!(!svg.contains(giveaway), "{key} shows {giveaway}");
                }
                prop_assert!(page.lesson.is_none() && page.panel.sections.is_empty());
                prop_assert!(page.panel.quiz.as_ref().unwrap().reply.is_none());
                for offset in (0..source.len() as u32).step_by(7) {
                    prop_assert!(student.workspace.mentions(&Target::Offset(offset)).is_none());
                }
                prop_assert!(student.workspace.landmarks().0.iter().all(|it| it.detail == "block"));
                match kind {
                    "loop" => prop_assert!(!svg.contains("region")),
                    "phis" => prop_assert!(!svg.contains('φ')),
                    "version" => {
                        let variable = key.split('/').nth(1).unwrap();
                        let figure = student.workspace.figure().unwrap();
                        let rows = figure.cards.iter().flat_map(|card| &card.rows);
                        let runs = rows.flat_map(|row| &row.text);
                        for run in runs.filter(|run| run.text == variable && !run.is_definition) {
                            prop_assert!(["", "?"].contains(&&run.subscript[..]));
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}
