//! Takes any text along the whole path from the parser to the picture, and panics at the first
//! answer that an oracle contradicts. The quick tests and the long search both call this. See
//! docs/fuzzing.md.

mod claims;
mod forms;
pub mod mutation;
pub mod place;
pub mod reader;
pub mod reading;
mod runs;
pub mod samples;

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use phiscope_ir::{Language, Reading};
use phiscope_view::{Subject, Workspace, report};

use reader::Reader;

/// How many functions of a text get a closer look, and how many views of each.
const FUNCTIONS: usize = 2;
const VIEWS: usize = 2;

/// All that the commands do with a text, and a few of the pages that a reader could come to.
fn exercise(text: &str, language: Language, rng: &mut Rng) {
    phiscope_parse::recognize(text);
    let parsed = reading::read(text, language);
    let (module, is_clean) = (&parsed.module, parsed.diagnostics.is_empty());
    let mut chosen = Vec::from_iter(0..module.functions.len());
    rng.shuffle(&mut chosen);
    chosen.truncate(FUNCTIONS);
    for f in chosen.iter().map(|&index| &module.functions[index]) {
        let subject = Subject::new(f.clone(), true);
        if is_clean {
            claims::hold(module, &subject, rng);
        }
        serde_json::from_str::<serde_json::Value>(&report::json(subject.clone())).unwrap();
        report::text(subject);
    }
    if is_clean {
        forms::compare(text, module, &chosen, rng);
    }
    let is_whole = Vec::from_iter(module.functions.iter().map(|f| f.reading == Reading::Whole));
    let mut reader = Reader::new(Workspace::new(text.into(), parsed.module, parsed.diagnostics));
    for function in chosen {
        for _ in 0..if is_whole[function] { VIEWS } else { 1 } {
            reader.wander(function as u32, rng);
        }
    }
}

/// The text decides all that is random, so that it alone repeats a fault.
pub fn rng_for(text: &str) -> Rng {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    Rng::with_seed(hasher.finish())
}

fn any<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}
