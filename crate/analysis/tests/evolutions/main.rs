//! Holds every evolution and count of random loops against runs. `PHISCOPE_ROUNDS=100` runs a
//! hundred times as many.

mod c_nests;
mod llvm_loops;
mod witness;

use fastrand::Rng;
use phiscope_analysis::guards::Guards;
use phiscope_analysis::ranges::Program;
use phiscope_analysis::{Dominators, Evolutions, Loops, Pis, Ranges};
use phiscope_ir::{Language, Module};
use phiscope_run::{Datum, Machine, Options};
use phiscope_transform::{Flavor, into_ssa, promote_slots};
use witness::{Tally, Witness};

/// Runs the last function of each program on each of its inputs.
fn check(
    programs: u64,
    language: Language,
    steps: u64,
    write: impl Fn(&mut Rng) -> (String, Vec<Vec<u128>>),
) {
    let rounds: u64 = std::env::var("PHISCOPE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..programs * rounds {
        let (source, inputs) = write(&mut Rng::with_seed(seed));
        let parsed = phiscope_parse::parse(&source, language);
        assert!(parsed.diagnostics.is_empty(), "{:?}\n{source}", parsed.diagnostics);
        let outcome = std::panic::catch_unwind(|| hold(&parsed.module, &inputs, steps));
        match outcome.unwrap_or(Err("a panic".into())) {
            Ok(more) => tally.add(more),
            Err(fault) => panic!("seed {seed}: {fault}\n{source}"),
        }
    }
    println!("{tally:?}");
    let least =
        tally.chains.min(tally.counts).min(tally.conditional).min(tally.bounds).min(tally.growths);
    assert!(least > 100, "too few claims were put to the test: {tally:?}");
    assert!(tally.sharpened > 0, "the ranges settled nothing");
}

fn hold(module: &Module, inputs: &[Vec<u128>], steps: u64) -> Result<Tally, String> {
    let mut f = module.functions.last().unwrap().clone();
    let dominators = Dominators::new(&f);
    promote_slots(&mut f, &dominators);
    into_ssa(&mut f, &dominators, Flavor::Pruned);
    let loops = Loops::new(&f, &dominators);
    let first = Evolutions::new(&f, &dominators, &loops);
    let pis = &Pis::new(Guards { f: &f, dominators: &dominators, origins: &first.origins });
    let program =
        Program { f: &f, dominators: &dominators, loops: &loops, evolutions: &first, pis };
    let second = first.sharpened(&f, &dominators, &loops, &Ranges::new(program).hints(program));
    let (mut machine, mut tally) =
        (Machine::new(module, Options { steps, ..Options::default() }), Tally::default());
    tally.sharpened = second.is_some().into();
    let sweeps = [Some(&first), second.as_ref()].into_iter().flatten();
    for (evolutions, input) in sweeps.flat_map(|it| inputs.iter().map(move |input| (it, input))) {
        let mut witness = Witness::new(&f, &loops, evolutions);
        let arguments: Vec<Datum> = input.iter().copied().map(Datum::Int).collect();
        let ending = machine.call(&f, &arguments, &mut witness);
        tally.add(
            witness.verdict(ending.err()).map_err(|fault| format!("with {input:?}, {fault}"))?,
        );
    }
    Ok(tally)
}

/// Every list of numbers with these widths.
fn all_inputs(widths: &[u32]) -> Vec<Vec<u128>> {
    widths.iter().fold(vec![Vec::new()], |lists, bits| {
        lists
            .iter()
            .flat_map(|list| (0..1 << bits).map(move |next| [&list[..], &[next]].concat()))
            .collect()
    })
}

#[test]
fn claims_hold_at_8_bits_for_all_inputs() {
    check(120, Language::Llvm, 5000, |rng| {
        (llvm_loops::function(rng, 8, &[8], 1), all_inputs(&[8]))
    });
}

/// Narrower numbers have the same edge cases, and leave time for more inputs and for nests.
#[test]
fn claims_hold_at_4_bits_for_all_inputs() {
    check(250, Language::Llvm, 800, |rng| {
        (llvm_loops::function(rng, 4, &[4, 4], 2), all_inputs(&[4, 4]))
    });
}

/// Here the analysis's own arithmetic could overflow.
#[test]
fn claims_hold_for_wide_numbers() {
    check(400, Language::Llvm, 800, |rng| {
        let bits = [62, 64, 64, 118, 121][rng.usize(..5)];
        let mut number =
            || ((rng.u128(..2) << (bits - 1)).wrapping_add_signed(rng.i128(-9..12))) % (1 << bits);
        let inputs = (0..24).map(|_| vec![number(), number()]).collect();
        (llvm_loops::function(rng, bits, &[bits, bits], 2), inputs)
    });
}

#[test]
fn claims_hold_in_c_nests() {
    check(400, Language::C, 3000, |rng| {
        (c_nests::function(rng), (0..30).map(|_| c_nests::input(rng)).collect())
    });
}
