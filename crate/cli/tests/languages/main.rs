//! C, textbook notation and Bril, from the text to a run and back to text.

mod bril_dominators;
mod files;
mod generator;
mod limits;
mod random;

use std::fs;
use std::path::PathBuf;

use phiscope_analysis::Dominators;
use phiscope_analysis::verify::violations;
use phiscope_ir::{Language, Module, Type};
use phiscope_parse::Parsed;
use phiscope_run::{Machine, Options, show};
use phiscope_transform::{Flavor, bril, into_ssa, notation};
use phiscope_view::Source;
use phiscope_view::report::extended_ssa;

const FLAVORS: [Flavor; 3] = [Flavor::Minimal, Flavor::SemiPruned, Flavor::Pruned];

struct Sample {
    path: PathBuf,
    text: String,
    language: Language,
}

/// The programs in these folders of the project.
fn samples(folders: &[&str]) -> Vec<Sample> {
    let list =
        |folder| fs::read_dir(format!("{}/../../{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> =
        folders.iter().flat_map(list).map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let sample = |path: PathBuf| {
        let language = match path.extension()?.to_str()? {
            "c" => Language::C,
            "tac" => Language::Tac,
            "bril" => Language::Bril,
            "ll" => Language::Llvm,
            _ => return None,
        };
        Some(Sample { text: fs::read_to_string(&path).unwrap(), path, language })
    };
    paths.into_iter().filter_map(sample).collect()
}

fn read(source: &str, language: Language) -> Parsed {
    let mut parsed = phiscope_parse::parse(source, language);
    parsed.diagnostics.extend(parsed.module.functions.iter_mut().flat_map(phiscope_view::check));
    parsed.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    parsed
}

#[track_caller]
fn read_clean(source: &str, language: Language) -> Module {
    let Parsed { module, diagnostics } = read(source, language);
    if let Some(fault) = diagnostics.first() {
        panic!("{} at `{}` in\n{source}", fault.message, &source[fault.span.range()]);
    }
    module
}

fn in_ssa(module: &Module, flavor: Flavor) -> Module {
    let mut module = module.clone();
    for function in &mut module.functions {
        let dominators = Dominators::new(function);
        into_ssa(function, &dominators, flavor);
        assert_eq!(violations(function, &dominators), []);
    }
    module
}

/// As `phiscope ssa` prints it, and the language of that.
fn written(module: &Module) -> (String, Language) {
    match module.language {
        Language::Bril => (bril::write(module), Language::Bril),
        _ => (notation::write(module), Language::Tac),
    }
}

/// What `main` prints, and then what it returns or why it stops. `None` if it needs inputs.
fn outcome(module: &Module, steps: u64) -> Option<String> {
    let main = module.functions.iter().find(|it| it.name == "main" && it.inputs().count() == 0)?;
    let mut machine = Machine::new(module, Options { steps, ..Options::default() });
    machine.input = Box::new("3 -4 2.5 word".bytes());
    let end = match machine.call(main, &[], &mut ()) {
        Ok(result) => {
            show(result, Type::Int(32), false).map_or(String::new(), |it| format!("returns {it}\n"))
        }
        Err(stop) => format!("stops: {}\n", stop.reason),
    };
    Some(String::from_utf8_lossy(&machine.output).into_owned() + &end)
}

/// The outcome, which must be the same in each SSA form, and once that is written and read back.
#[track_caller]
fn outcome_in_every_form(module: &Module) -> Option<String> {
    const STEPS: u64 = 2_000_000;
    let wanted = outcome(module, STEPS);
    for flavor in FLAVORS {
        let renamed = in_ssa(module, flavor);
        let (text, language) = written(&renamed);
        assert_eq!(outcome(&renamed, STEPS), wanted, "in {flavor:?} form\n{text}");
        assert_eq!(outcome(&read_clean(&text, language), STEPS), wanted, "from\n{text}");
        if language == Language::Tac {
            let text = extended_ssa(&Source::new(String::new()), &renamed);
            assert_eq!(outcome(&read_clean(&text, language), STEPS), wanted, "with pis\n{text}");
        }
    }
    wanted
}
