//! The project's own programs, and the targets that they seed.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use phiscope_ir::Language;

use crate::place;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// A longer text is split into its paragraphs.
const LONGEST: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Source(Language),
    BrilJson,
    /// See [`place`].
    Place,
}

impl Target {
    pub const ALL: [(&str, Target); 6] = [
        ("llvm", Target::Source(Language::Llvm)),
        ("c", Target::Source(Language::C)),
        ("tac", Target::Source(Language::Tac)),
        ("bril", Target::Source(Language::Bril)),
        ("bril-json", Target::BrilJson),
        ("place", Target::Place),
    ];

    pub fn named(name: &str) -> Target {
        Target::ALL.into_iter().find(|target| target.0 == name).expect("there is such a target").1
    }

    fn of(text: &str, language: Language) -> Target {
        let is_json = language == Language::Bril && text.trim_start().starts_with('{');
        if is_json { Target::BrilJson } else { Target::Source(language) }
    }

    pub fn exercise(self, text: &str, rng: &mut Rng) {
        match self {
            Target::Source(language) => crate::exercise(text, language, rng),
            Target::BrilJson => crate::exercise(text, Language::Bril, rng),
            Target::Place => place::exercise(text, rng),
        }
    }

    pub fn seeds(self) -> Vec<String> {
        if self == Target::Place {
            let (examples, rng) = (examples(), &mut Rng::with_seed(0));
            let sources = examples.iter().cycle().take(4 * examples.len());
            return sources.map(|source| place::reached(source, rng)).collect();
        }
        let folders = ["public/examples", "tests"].into_iter();
        let programs = folders.flat_map(programs).filter(|it| Target::of(&it.0, it.1) == self);
        let pieces = |(text, _): (String, Language)| {
            let paragraphs = text.split("\n\n").filter(|_| text.len() > LONGEST).map(String::from);
            Vec::from_iter(paragraphs.chain([text.clone()]))
        };
        programs.flat_map(pieces).collect()
    }
}

/// The texts that once showed a fault.
pub fn mended() -> Vec<(Target, String)> {
    let case = |path: PathBuf| {
        let folder = path.parent().unwrap().file_name().unwrap().to_str().unwrap();
        (Target::named(folder), fs::read_to_string(&path).unwrap())
    };
    files(&Path::new(ROOT).join("tests/faults")).into_iter().map(case).collect()
}

/// The gallery, and the programs in the course notes.
pub fn examples() -> Vec<String> {
    let mut texts = Vec::from_iter(programs("public/examples").into_iter().map(|it| it.0));
    for path in files(&Path::new(ROOT).join("web/public/notes")) {
        let page = fs::read_to_string(path).unwrap();
        let listings = page.split("<pre>\n").skip(1).filter_map(|rest| rest.split_once("</pre>"));
        texts.extend(listings.map(|(markup, _)| {
            markup.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        }));
    }
    texts.sort();
    texts.dedup();
    texts
}

fn programs(folder: &str) -> Vec<(String, Language)> {
    let program = |path: PathBuf| {
        let language = match path.extension()?.to_str()? {
            "c" => Language::C,
            "tac" => Language::Tac,
            "bril" => Language::Bril,
            "ll" => Language::Llvm,
            _ => return None,
        };
        Some((fs::read_to_string(path).unwrap(), language))
    };
    files(&Path::new(ROOT).join(folder)).into_iter().filter_map(program).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let mut found = Vec::from_iter(entries.flat_map(|entry| files(&entry.unwrap().path())));
    found.sort();
    found
}
