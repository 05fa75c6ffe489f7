//! A program without faults does the same in every form: in SSA form, out of it again, written as
//! text and read back, and with a nest rewritten.

use fastrand::Rng;
use phiscope_analysis::{Dominators, Loops};
use phiscope_ir::{Function, Language, Module};
use phiscope_run::Datum;
use phiscope_transform::close_loops::close_loops;
use phiscope_transform::nests::Matrix;
use phiscope_transform::{Flavor, bril, into_ssa, leave, llvm, notation, promote_slots};
use phiscope_view::{Source, Subject, Wish, report};

use crate::any;
use crate::reading::{read, verify};
use crate::runs::{Outcome, Run, STEPS};

const MATRICES: [&str; 7] = [
    "-1",
    "0 1; 1 0",
    "1 0; 1 1",
    "1 1; 0 1",
    "1 0; 0 -1",
    "1 0 0; 0 0 1; 0 1 0",
    "0 0 1; 1 0 0; 0 1 0",
];

/// What one function did as it was written.
struct Original<'a> {
    module: &'a Module,
    function: usize,
    seed: u64,
    /// None if it did not return.
    outcome: Option<Outcome>,
}

impl Original<'_> {
    fn compare(&self, module: &Module, f: &Function, form: &str) {
        verify(f, form);
        let Some(wanted) = &self.outcome else { return };
        let found = Run::new(module, f, self.seed, 100 * STEPS).outcome();
        let found = found.unwrap_or_else(|stop| panic!("{form} stops: {}", stop.reason));
        let is_number = |it| matches!(it, Datum::Int(_)) && !returns_pointer(f);
        if is_number(wanted.result) {
            assert_eq!(found.result, wanted.result, "{form} returns something else");
        }
        assert_eq!(found.output, wanted.output, "{form} prints something else");
        let mut bytes = wanted.memory.iter().zip(&found.memory);
        assert!(
            bytes.all(|(old, new)| old.is_none() || old == new),
            "{form} stores something else"
        );
    }

    fn compare_text(&self, text: &str, language: Language, form: &str) {
        let parsed = read(text, language);
        assert_eq!(parsed.diagnostics, [], "{form} cannot be read back:\n{text}");
        // Bare statements are written last, and a dump has several functions of one name.
        let (earlier, rest) = self.module.functions.split_at(self.function);
        let is_namesake = |f: &&Function| f.name == rest[0].name;
        let namesakes = earlier.iter().filter(is_namesake).count();
        let f = parsed.module.functions.iter().filter(is_namesake).nth(namesakes);
        self.compare(
            &parsed.module,
            f.unwrap_or_else(|| panic!("{form} lacks a function:\n{text}")),
            form,
        );
    }
}

/// Objects move when stack slots are promoted.
fn returns_pointer(f: &Function) -> bool {
    let mut returns = f.instructions().filter(|&it| f[it].op == phiscope_ir::Op::Return);
    returns.any(|it| f.operands(it).iter().any(|&result| f[result].ty.is_pointer()))
}

pub fn compare(text: &str, module: &Module, functions: &[usize], rng: &mut Rng) {
    let flavor = *any(rng, &[Flavor::Minimal, Flavor::SemiPruned, Flavor::Pruned]);
    let mut renamed = module.clone();
    for f in &mut renamed.functions {
        let dominators = Dominators::new(f);
        promote_slots(f, &dominators);
        into_ssa(f, &dominators, flavor);
    }
    for &function in functions {
        let (f, seed) = (&module.functions[function], rng.u64(..));
        let outcome = Run::new(module, f, seed, STEPS).outcome().ok();
        let original = Original { module, function, seed, outcome };
        original.compare(&renamed, &renamed.functions[function], "the SSA form");
        match rng.u8(..3) {
            0 => out_of_ssa(&original, &renamed, rng),
            _ => written(&original, text, &renamed, rng),
        }
        if module.language == Language::C {
            rewritten(&original, text, f, rng);
        }
    }
}

fn out_of_ssa(original: &Original, renamed: &Module, rng: &mut Rng) {
    let mut f = renamed.functions[original.function].clone();
    let dominators = Dominators::new(&f);
    if rng.bool() {
        leave::propagate_copies(&mut f, &dominators);
        original.compare(renamed, &f, "the form without copies");
    }
    if rng.bool() {
        let loops = Loops::new(&f, &dominators);
        close_loops(&mut f, &dominators, &loops, |_| {});
        original.compare(renamed, &f, "the loop-closed form");
    }
    if rng.bool() {
        leave::split_critical_edges(&mut f);
        leave::replace_phis(&mut f, |_| {});
        original.compare(renamed, &f, "the form without phis");
    } else {
        leave::into_variables(&mut f);
        original.compare(renamed, &f, "the coalesced form");
    }
}

fn written(original: &Original, text: &str, renamed: &Module, rng: &mut Rng) {
    let with_pis = rng.bool().then(|| report::extended_ssa(&Source::new(text.into()), renamed));
    match (renamed.language, with_pis) {
        (Language::Llvm, _) => {
            let ssa = llvm::write(text, &renamed.functions);
            // The numbering of a fragment is a guess.
            if renamed.functions.iter().all(|f| text[f.span.range()].starts_with("define")) {
                original.compare_text(&ssa, Language::Llvm, "the written LLVM IR");
            }
        }
        (Language::Bril, _) => {
            original.compare_text(&bril::write(renamed), Language::Bril, "the written Bril")
        }
        (_, Some(text)) => original.compare_text(&text, Language::Tac, "the notation with pis"),
        (_, None) => {
            original.compare_text(&notation::write(renamed), Language::Tac, "the written notation")
        }
    }
}

fn rewritten(original: &Original, text: &str, f: &Function, rng: &mut Rng) {
    let (source, subject) = (Source::new(text.into()), Subject::new(f.clone(), true));
    for _ in 0..subject.loops.ids().count().min(3) {
        let matrix =
            MATRICES.get(rng.usize(..=MATRICES.len())).map(|it| Matrix::parse(it).unwrap());
        let wish = Wish { matrix, outermost: None, assumes_no_overlap: true };
        if let Ok(text) = phiscope_view::transform(&source, subject.clone(), &wish) {
            original.compare_text(&text, Language::C, "the rewritten nest");
        }
    }
}
