//! Takes cut and mutated programs through all that the commands do with them.
//!
//! `PROPTEST_CASES=1000000 cargo test --release --test languages damaged` searches further.

use std::sync::LazyLock;

use phiscope_ir::{Language, Reading};
use phiscope_transform::{Flavor, spell};
use phiscope_view::{Subject, report};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::mutation::mutate;
use crate::{Sample, files, in_ssa, outcome, read, read_clean, samples, written};

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    samples(&files::FOLDERS).into_iter().filter(|it| it.language != Language::Llvm).collect()
});

fn exercise(source: &str, language: Language) {
    phiscope_parse::recognize(source);
    let parsed = read(source, language);
    for fault in &parsed.diagnostics {
        assert!(source.get(fault.span.range()).is_some(), "{fault:?} is not in the source");
    }
    for f in &parsed.module.functions {
        assert!(
            f.reading == Reading::Whole || !parsed.diagnostics.is_empty(),
            "a part is unread, with no message"
        );
        let values =
            f.instructions().flat_map(|it| f.mentions(it).iter().copied().chain([f[it].span]));
        for span in values.chain(f.blocks.values().map(|block| block.span)).chain([f.span]) {
            assert!(source.get(span.range()).is_some(), "{span:?} is not in the source");
        }
        let folded = spell::folded(f, &phiscope_analysis::Uses::new(f));
        let rows = f.instructions().filter(|&it| !folded[it] && spell::has_short_form(f, it));
        rows.for_each(|row| _ = spell::row(f, row, &folded, false));
        report::text(Subject::new(f.clone(), true));
    }
    outcome(&parsed.module, 2000);
    if parsed.diagnostics.is_empty() {
        let (text, language) = written(&in_ssa(&parsed.module, Flavor::Pruned));
        read_clean(&text, language);
    }
}

#[test]
fn half_typed_programs_are_handled() {
    for Sample { text, language, .. } in SAMPLES.iter() {
        let stride = 1 + text.len() / 60;
        text.char_indices().step_by(stride).for_each(|(at, _)| exercise(&text[..at], *language));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(1000),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutants_are_handled(
        sample in any::<Index>(),
        donor in any::<Index>(),
        changes in prop::collection::vec((0..15u8, any::<Index>(), any::<Index>()), 1..4),
    ) {
        let (sample, donor) = (sample.get::<Sample>(&SAMPLES), &donor.get::<Sample>(&SAMPLES).text);
        let mutant = changes.into_iter().fold(sample.text.clone(), |text, change| mutate(&text, donor, change));
        let language = sample.language;
        prop_assert!(std::panic::catch_unwind(|| exercise(&mutant, language)).is_ok(), "in\n{mutant}");
    }
}
