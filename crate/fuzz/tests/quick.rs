//! A seeded part of what `npm run fuzz` does, and the examples as they are while being typed.

use std::collections::BTreeSet;
use std::panic::{UnwindSafe, catch_unwind};

use fastrand::Rng;
use phiscope_fuzz::mutation::mutate;
use phiscope_fuzz::reader::Reader;
use phiscope_fuzz::reading::read;
use phiscope_fuzz::rng_for;
use phiscope_fuzz::samples::{Target, examples, mended};
use phiscope_view::Workspace;
use phiscope_view::page::Request;

const MUTANTS: usize = 40;
const LONGEST: usize = 800;

#[track_caller]
fn check(text: &str, exercise: impl FnOnce() + UnwindSafe) {
    assert!(catch_unwind(exercise).is_ok(), "in\n{text}");
}

#[test]
fn mutants_are_handled() {
    for (_, target) in Target::ALL {
        let (mut seeds, rng) = (target.seeds(), &mut Rng::with_seed(1));
        seeds.retain(|seed| seed.len() <= LONGEST);
        for seed in seeds.iter().cycle().take(MUTANTS) {
            let donor = rng.choice(&seeds).unwrap();
            let text = (0..rng.u8(1..3)).fold(seed.clone(), |text, _| mutate(&text, donor, rng));
            check(&text, || target.exercise(&text, &mut rng_for(&text)));
        }
    }
}

#[test]
fn what_was_mended_stays_so() {
    for (target, text) in mended() {
        check(&text, || target.exercise(&text, &mut rng_for(&text)));
        (0..8).for_each(|seed| check(&text, || target.exercise(&text, &mut Rng::with_seed(seed))));
    }
}

#[test]
fn what_is_cut_off_at_either_end_is_read() {
    for (_, target) in Target::ALL {
        let Target::Source(language) = target else { continue };
        for seed in target.seeds() {
            for (at, _) in seed.char_indices().step_by(1 + seed.len() / 8) {
                for text in [&seed[..at], &seed[at..]] {
                    check(text, || _ = read(text, language));
                }
            }
        }
    }
}

/// Shows each prefix of each example in so many views, which take turns.
fn type_the_examples(views: usize) {
    let examples = examples();
    let prefixes = examples.iter().flat_map(|it| it.char_indices().map(|(at, _)| &it[..at]));
    let mut prefixes = BTreeSet::from_iter(prefixes).into_iter().zip(0..).collect::<Vec<_>>();
    prefixes.retain(|&(text, turn)| catch_unwind(|| half_typed(text, turn..turn + views)).is_err());
    assert!(prefixes.is_empty(), "in {prefixes:#?}");
}

fn half_typed(text: &str, turns: std::ops::Range<usize>) {
    let mut reader = Reader::new(Workspace::open(text.into(), None));
    let outline = reader.outline.clone();
    let length = text.encode_utf16().count() as u32;
    assert!(
        outline.problems.iter().all(|it| it.range.from <= it.range.to && it.range.to <= length)
    );
    // The page says that there is no function, where there are only comments and declarations.
    let is_blank = |line: &str| {
        line.is_empty()
            || line.ends_with(';')
            || ["//", ";", "#"].iter().any(|it| line.starts_with(it))
    };
    let Some(function) = outline.functions.len().checked_sub(1) else {
        let is_told = !outline.problems.is_empty() || text.lines().map(str::trim).all(is_blank);
        return assert!(is_told, "there is neither a picture nor a message");
    };
    for turn in turns {
        let (view, round) =
            (outline.views[turn % outline.views.len()].id, turn / outline.views.len());
        let mode = (round % 2 == 1).then(|| ("mode".into(), "predict".into()));
        let choices = mode.into_iter().collect();
        reader.request =
            Request { function: function as u32, view: view.into(), choices, ..Request::default() };
        reader.look(&mut Rng::with_seed(turn as u64));
    }
}

#[test]
fn every_prefix_of_an_example_has_a_picture_or_a_message() {
    type_the_examples(1);
}

#[test]
#[ignore = "it takes minutes"]
fn every_prefix_is_handled_in_every_view_and_quiz() {
    type_the_examples(2 * phiscope_view::view_names().len());
}
