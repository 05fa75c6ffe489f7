//! Holds the bounds and dependences of nests against runs. `PHISCOPE_ROUNDS=100` runs a hundred
//! times as many random ones.

mod programs;
mod reductions;
mod witness;

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use fastrand::Rng;
use phiscope_analysis::dependence::{Through, outside_nests};
use phiscope_analysis::nest::Detail;
use phiscope_analysis::{Dominators, Evolutions, Loops, Nest};
use phiscope_ir::{Flags, Function, Language, Module, Type, Value};
use phiscope_run::{Datum, Machine, Options};
use phiscope_transform::{Flavor, into_ssa, promote_slots};
use witness::{Claims, Witness};

#[derive(Debug, Default)]
struct Tally {
    functions: usize,
    /// Pairs of runs that touched the same byte.
    meetings: usize,
    /// Pairs of accesses whose subscripts were found never to meet.
    independent: usize,
    /// Dependences through memory that are in no doubt, and those of them that a run showed.
    claimed: usize,
    shown: usize,
    /// Stores whose iterations were compared with the bounds.
    bounded: usize,
    /// Pairs of iterations that were found as the sample gave them. Only plain nests have a count.
    instances: Option<usize>,
}

/// Each pointer leads to the middle of an array of so many `long`s.
const LENGTH: usize = 1 << 12;

/// Runs `f` with each list of numbers as its integers. In every third run the pointers overlap.
fn hold(
    module: &Module,
    f: &Function,
    inputs: &[Vec<i128>],
    length: usize,
    tally: &mut Tally,
) -> Result<(), String> {
    let mut f = f.clone();
    let dominators = Dominators::new(&f);
    promote_slots(&mut f, &dominators);
    into_ssa(&mut f, &dominators, Flavor::Pruned);
    let (f, loops) = (&f, &Loops::new(&f, &dominators));
    let evolutions = &Evolutions::for_nests(f, &dominators, loops);
    let nests = &Nest::all(f, &dominators, loops, evolutions, Detail::Whole);
    let outside =
        outside_nests(f, &dominators, loops, evolutions, Detail::Whole, 100).map(|it| it.1);
    let claims = Claims { f, loops, evolutions, nests, outside: outside.as_ref() };
    // An optimiser puts a whole nest under a guard, and so a store is sure to run only in C.
    let is_on_every_trip = |store: Value| {
        let mut block = f[store].block.unwrap();
        let mut sources = Vec::new();
        for id in loops.around(block) {
            sources.extend(loops[id].back_edges.iter().map(|&edge| (block, f[edge].from)));
            block = loops[id].header;
        }
        sources
            .extend(f.blocks.keys().filter(|&it| f[it].succs.is_empty()).map(|end| (block, end)));
        let is_sure = sources.into_iter().all(|(above, below)| dominators.dominates(above, below));
        let nest = nests.iter().find(|nest| nest.access(store).is_some()).unwrap();
        let innermost = &loops[loops.innermost(f[store].block.unwrap()).unwrap()];
        let is_in_body = innermost
            .back_edges
            .iter()
            .all(|&it| dominators.dominates(f[store].block.unwrap(), f[it].from));
        let is_entered = f
            .blocks
            .keys()
            .filter(|&it| f[it].succs.is_empty())
            .all(|end| dominators.dominates(block, end));
        is_sure || nest.is_perfect() && is_in_body && is_entered
    };
    let (mut machine, mut shown) = (
        Machine::new(module, Options { steps: 20_000, memory: 1 << 28, skip_unknown_calls: true }),
        HashSet::new(),
    );
    let items = [3, 1 << 32 | 2, 5].map(Datum::Int).to_vec();
    let mut array = || {
        machine.array(Type::Int(64), items.clone(), length / 3).unwrap().int().unwrap()
            + 4 * length as u128
    };
    let arrays: Vec<u128> =
        f.params.iter().map(|&it| if f[it].ty.is_pointer() { array() } else { 0 }).collect();
    let is_free =
        |param: Value| f[param].ty.is_pointer() && !f[param].flags.contains(Flags::NO_ALIAS);
    let shared = f.params.iter().position(|&param| is_free(param)).map(|place| arrays[place]);
    for (round, input) in inputs.iter().enumerate() {
        let mut numbers = input.iter().cycle();
        let argument = |(place, &param): (usize, &Value)| match f[param].ty {
            Type::Pointer { .. } if round % 3 == 2 && is_free(param) => {
                Datum::Int(shared.unwrap() + 8 * place as u128)
            }
            Type::Pointer { .. } => Datum::Int(arrays[place]),
            ty => ty.width().map_or(Datum::Float(1.0), |it| {
                Datum::Int(it.wrap(*numbers.next().unwrap() as u128))
            }),
        };
        let arguments: Vec<Datum> = f.params.iter().enumerate().map(argument).collect();
        let mut witness = Witness::new(&claims);
        let ending = machine.call(f, &arguments, &mut witness);
        if ending.is_ok() {
            tally.bounded += witness.check_bounds(&is_on_every_trip);
            if let Some(instances) = tally.instances.as_mut().filter(|_| round == 0) {
                *instances += witness.check_instances();
            }
        }
        // Undefined behaviour that is still to come voids a count, and so may a run without end.
        let needs_an_end = loops
            .ids()
            .flat_map(|id| &evolutions.trips(id).exits)
            .filter_map(|it| it.limit())
            .any(|it| it.premises.always_hold() && !it.premises.is_past_fact());
        // Nor does a loop have 2⁶³ trips.
        let is_huge = |(&param, it): (&Value, &Datum)| {
            f[param].ty == Type::Int(64) && it.int().unwrap() >> 63 == 1
        };
        let is_fair =
            ending.is_ok() || !needs_an_end && !f.params.iter().zip(&arguments).any(is_huge);
        if let Some(fault) = witness.fault.filter(|_| is_fair) {
            return Err(format!("with {input:?} in run {round}, {fault}"));
        }
        tally.meetings += witness.meetings;
        shown.extend(witness.shown);
    }
    for all in nests.iter().map(|nest| &nest.dependences) {
        tally.independent +=
            all.pairs.iter().filter(|it| it.is_independent && !it.equations.is_empty()).count();
        for it in all
            .found
            .iter()
            .filter(|it| it.doubt.is_none() && matches!(it.through, Through::Memory(_)))
        {
            tally.claimed += 1;
            tally.shown += usize::from(shown.contains(&(it.source, it.sink, it.carrier)));
        }
    }
    tally.functions += 1;
    Ok(())
}

/// `compile` gives the text to analyse and its language.
fn check(programs: u64, is_plain: bool, compile: impl Fn(String) -> (String, Language)) -> Tally {
    let rounds: u64 = std::env::var("PHISCOPE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut tally = Tally { instances: is_plain.then_some(0), ..Tally::default() };
    for seed in 0..programs * rounds {
        let rng = &mut Rng::with_seed(seed);
        let (source, language) = compile(programs::nest(rng, is_plain));
        let parsed = phiscope_parse::parse(&source, language);
        assert!(parsed.diagnostics.is_empty(), "{:?}\n{source}", parsed.diagnostics);
        let mut inputs = vec![vec![9, 8], vec![4, 9], vec![7, 2]];
        inputs.extend((0..5).map(|_| vec![rng.i128(-2..7), rng.i128(-2..7)]));
        let f = parsed.module.functions.last().unwrap();
        if let Err(fault) = hold(&parsed.module, f, &inputs, LENGTH, &mut tally) {
            panic!("seed {seed}: {fault}\n{source}");
        }
    }
    println!("{tally:?}");
    let least = tally.meetings.min(tally.independent).min(tally.shown).min(tally.bounded);
    assert!(
        least > 30 && tally.instances.is_none_or(|it| it > 30),
        "too few claims were put to the test: {tally:?}"
    );
    tally
}

#[test]
fn no_dependence_is_missed_in_affine_nests() {
    check(100, true, |source| (source, Language::C));
}

/// One run then shows all there are.
#[test]
fn with_constant_bounds_hardly_any_dependence_is_made_up() {
    let tally = check(100, true, |source| {
        (source.replacen(") {\n", ") {\nn = 4, m = 3;\n", 1), Language::C)
    });
    assert!(tally.shown * 100 >= tally.claimed * 93, "{tally:?}");
}

#[test]
fn no_dependence_is_missed_with_wrapping_guards_casts_and_overlap() {
    check(300, false, |source| (source, Language::C));
}

#[test]
#[ignore = "needs clang-22"]
fn no_dependence_is_missed_in_optimised_ir() {
    check(150, false, |source| {
        let flags = "-O2 -w -fno-vectorize -fno-slp-vectorize -fno-strict-aliasing -S -emit-llvm -o - -x c -";
        let mut clang = Command::new("clang-22");
        let mut clang = clang
            .args(flags.split(' '))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        clang.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
        (String::from_utf8(clang.wait_with_output().unwrap().stdout).unwrap(), Language::Llvm)
    });
}

#[test]
#[ignore = "needs a folder of LLVM IR in PHISCOPE_CORPUS"]
fn no_dependence_is_missed_in_a_corpus() {
    let (mut tally, rng) = (Tally::default(), &mut Rng::with_seed(0));
    let mut inputs: Vec<Vec<i128>> = (0..6).map(|number| vec![number]).collect();
    inputs.extend((0..12).map(|_| (0..4).map(|_| rng.i128(-2..12)).collect()));
    for entry in std::fs::read_dir(std::env::var("PHISCOPE_CORPUS").unwrap()).unwrap() {
        let path = entry.unwrap().path();
        let module =
            phiscope_parse::parse(&std::fs::read_to_string(&path).unwrap(), Language::Llvm).module;
        for f in &module.functions {
            if let Err(fault) = hold(&module, f, &inputs, 64 * LENGTH, &mut tally) {
                panic!("{}, {}: {fault}", path.display(), f.name);
            }
        }
    }
    println!("{tally:?}");
    assert!(tally.meetings > 0);
}
