//! Takes cut and mutated LLVM IR through all that the commands do with it.
//!
//! `PROPTEST_CASES=1000000 cargo test --release --test damaged_llvm` searches further.

mod mutation;

use std::fs;
use std::sync::LazyLock;

use mutation::mutate;
use phiscope_analysis::verify::violations;
use phiscope_ir::{Language, Reading};
use phiscope_parse::parse;
use phiscope_transform::llvm;
use phiscope_view::{Subject, check, report};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

static SOURCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/llvm");
    let entries = ["read", "ssa"].map(|folder| fs::read_dir(format!("{cases}/{folder}")).unwrap());
    let mut paths: Vec<_> = entries.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == "ll"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
});

/// Returns the SSA form if the source has no fault and no fragment, whose numbering is a guess.
fn exercise(source: &str) -> Option<String> {
    let mut parsed = parse(source, Language::Llvm);
    let mut functions = Vec::new();
    for mut function in parsed.module.functions {
        parsed.diagnostics.extend(check(&mut function));
        let is_whole = function.reading == Reading::Whole;
        assert!(is_whole || !parsed.diagnostics.is_empty(), "a part is unread, with no message");
        let subject = Subject::new(function, true);
        report::json(subject.clone());
        report::text(subject.clone());
        if subject.function.reading != Reading::EdgesMissing {
            assert_eq!(violations(&subject.function, &subject.dominators), []);
        }
        for span in subject.function.values.values().map(|value| value.span) {
            assert!(source.get(span.range()).is_some(), "{span:?} is not in the source");
        }
        functions.push(subject.function);
    }
    for fault in &parsed.diagnostics {
        assert!(source.get(fault.span.range()).is_some(), "{fault:?} is not in the source");
    }
    let ssa = parsed.diagnostics.is_empty().then(|| llvm::write(source, &functions));
    ssa.filter(|_| functions.iter().all(|f| source[f.span.range()].starts_with("define")))
}

#[test]
fn every_prefix_and_every_tail_is_handled() {
    for source in SOURCES.iter() {
        for (at, character) in source.char_indices() {
            exercise(&source[..at]);
            if character == '\n' {
                exercise(&source[at..]);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(4000),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutants_are_handled(
        source in any::<Index>(),
        donor in any::<Index>(),
        changes in prop::collection::vec((0..15u8, any::<Index>(), any::<Index>()), 1..5),
    ) {
        let change = |text: String, change| mutate(&text, donor.get::<String>(&SOURCES), change);
        let mutant = changes.into_iter().fold(source.get(&SOURCES).clone(), change);
        let outcome = std::panic::catch_unwind(|| exercise(&mutant));
        prop_assert!(outcome.is_ok(), "in\n{mutant}");
        if let Ok(Some(ssa)) = outcome {
            prop_assert!(exercise(&ssa).is_some(), "a faulty SSA form\n{ssa}\nof\n{mutant}");
        }
    }
}
