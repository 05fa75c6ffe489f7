//! Random programs in LLVM IR, with their variables in stack slots and any shape of graph.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const VARIABLES: usize = 4;

pub fn config(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig { cases, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// Branches depend on a clock, so that unset variables do not stop a run. Each `freeze` shows a
/// variable to whoever watches.
pub fn programs() -> impl Strategy<Value = String> {
    let statement = || (0..5u8, 0..VARIABLES, 0..VARIABLES);
    let block = move |size| {
        (prop::collection::vec(statement(), 0..4), prop::collection::vec(1..size, 0..4), 0..6u8)
    };
    let blocks = (2..10usize).prop_flat_map(move |size| prop::collection::vec(block(size), size));
    (blocks, 0..=VARIABLES).prop_map(|(blocks, initialised)| {
        let mut text = "define void @f(i32 %seed) {\n".to_owned();
        let size = blocks.len();
        for (n, (statements, mut targets, falls)) in blocks.into_iter().enumerate() {
            writeln!(text, "block{n}:").unwrap();
            if n == 0 {
                text += &prologue(initialised);
            }
            for (place, statement) in statements.into_iter().enumerate() {
                text += &assignment(&format!("%t{n}.{place}"), statement);
            }
            if falls > 0 && n + 1 < size && targets.len() < 2 {
                targets.push(n + 1);
            }
            text += &terminator(&format!("%c{n}"), &targets);
        }
        text + "}\n"
    })
}

fn prologue(initialised: usize) -> String {
    let slots = (0..VARIABLES).map(|v| format!("  %x{v} = alloca i32\n"));
    let stores = (0..initialised).map(|v| format!("  store i32 {v}, ptr %x{v}\n"));
    let clock = "  %clock = alloca i32\n  store i32 %seed, ptr %clock\n".to_owned();
    slots.chain([clock]).chain(stores).collect()
}

fn assignment(t: &str, (kind, a, b): (u8, usize, usize)) -> String {
    let load = format!("  {t}a = load i32, ptr %x{a}\n");
    match kind {
        0 => format!("  store i32 {}, ptr %x{a}\n", 10 + b),
        1 => format!("{load}  store i32 {t}a, ptr %x{b}\n"),
        2 => format!("{load}  {t}b = add i32 {t}a, 7\n  store i32 {t}b, ptr %x{b}\n"),
        3 => format!(
            "{load}  {t}b = load i32, ptr %x{b}\n  store i32 {t}a, ptr %x{b}\n  \
             store i32 {t}b, ptr %x{a}\n"
        ),
        _ => format!("{load}  {t}b = freeze i32 {t}a\n"),
    }
}

fn terminator(c: &str, targets: &[usize]) -> String {
    let tick = format!(
        "  {c}a = load i32, ptr %clock\n  {c}b = mul i32 {c}a, 69069\n  {c}c = add i32 {c}b, 1\n  \
         store i32 {c}c, ptr %clock\n  {c}d = lshr i32 {c}c, 30\n"
    );
    match targets {
        [] => "  ret void\n".to_owned(),
        [next] => format!("  br label %block{next}\n"),
        [yes, no] => format!(
            "{tick}  {c} = icmp ult i32 {c}d, 2\n  br i1 {c}, label %block{yes}, label %block{no}\n"
        ),
        [other, cases @ ..] => {
            let case = |(k, target)| format!(" i32 {k}, label %block{target}");
            let cases: String = cases.iter().enumerate().map(case).collect();
            format!("{tick}  switch i32 {c}d, label %block{other} [{cases} ]\n")
        }
    }
}
