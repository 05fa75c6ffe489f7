//! Holds the ranges of random programs against runs. `PHISCOPE_ROUNDS=100` runs a hundred times as
//! many.

#[path = "../evolutions/c_nests.rs"]
mod c_nests;
mod constants;
#[path = "../evolutions/llvm_loops.rs"]
mod llvm_loops;
mod tangles;
mod transfer;
mod witness;

use expect_test::{Expect, expect};
use fastrand::Rng;
use phiscope_analysis::guards::Guards;
use phiscope_analysis::ranges::Program;
use phiscope_analysis::{Dominators, Evolutions, Loops, Pis, Ranges, Sign};
use phiscope_ir::{Function, Language, Module, Op};
use phiscope_run::{Datum, Machine, Options};
use phiscope_transform::{Flavor, into_ssa, promote_slots};
use witness::Witness;

fn solved(source: &str, language: Language) -> (Module, Function, Pis, Ranges) {
    let parsed = phiscope_parse::parse(source, language);
    assert_eq!(parsed.diagnostics, [], "{source}");
    let mut f = parsed.module.functions.last().unwrap().clone();
    let dominators = &Dominators::new(&f);
    promote_slots(&mut f, dominators);
    into_ssa(&mut f, dominators, Flavor::Pruned);
    let loops = &Loops::new(&f, dominators);
    let evolutions = &Evolutions::new(&f, dominators, loops);
    let pis = Pis::new(Guards { f: &f, dominators, origins: &evolutions.origins });
    let ranges = Ranges::new(Program { f: &f, dominators, loops, evolutions, pis: &pis });
    (parsed.module, f, pis, ranges)
}

fn rounds() -> u64 {
    std::env::var("PHISCOPE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn check_runs(
    programs: u64,
    language: Language,
    write: impl Fn(&mut Rng) -> (String, Vec<Vec<u128>>),
) {
    let mut telling = 0;
    for seed in 0..programs * rounds() {
        let (source, inputs) = write(&mut Rng::with_seed(seed));
        let (module, f, pis, ranges) = &solved(&source, language);
        let dominators = &Dominators::new(f);
        let mut machine = Machine::new(module, Options { steps: 800, ..Options::default() });
        for input in inputs {
            let mut witness = Witness::new(f, dominators, pis, ranges);
            _ = machine.call(
                f,
                &Vec::from_iter(input.iter().copied().map(Datum::Int)),
                &mut witness,
            );
            assert_eq!(witness.fault, None, "seed {seed}, with {input:?}\n{source}");
            telling += witness.telling;
        }
    }
    assert!(telling > 10 * programs, "too few pis were put to the test: {telling}");
}

#[test]
fn ranges_hold_at_4_bits_for_all_inputs() {
    check_runs(200, Language::Llvm, |rng| {
        (
            llvm_loops::function(rng, 4, &[4, 4], 2),
            (0..256).map(|it| vec![it / 16, it % 16]).collect(),
        )
    });
}

#[test]
fn ranges_hold_for_wide_numbers() {
    check_runs(300, Language::Llvm, |rng| {
        let bits = [62, 64][rng.usize(..2)];
        let mut number =
            || ((rng.u128(..2) << (bits - 1)).wrapping_add_signed(rng.i128(-9..12))) % (1 << bits);
        let inputs = (0..24).map(|_| vec![number(), number()]).collect();
        (llvm_loops::function(rng, bits, &[bits, bits], 2), inputs)
    });
}

#[test]
fn ranges_hold_in_c_nests() {
    check_runs(300, Language::C, |rng| {
        (c_nests::function(rng), (0..20).map(|_| c_nests::input(rng)).collect())
    });
}

#[test]
fn ranges_hold_on_any_graph() {
    check_runs(400, Language::C, |rng| {
        let mut number = || (rng.i32(-4..11) as u32).into();
        let inputs = (0..30).map(|_| vec![number(), number()]).collect();
        (tangles::function(rng), inputs)
    });
}

/// The range of each argument of `use`, in source order.
#[track_caller]
fn check(bodies: &[&str], want: Expect) {
    let line = |body: &&str| {
        let source =
            format!("void f(int n, int k, unsigned u, char *p) {{ int i, s = 0; {body} }}");
        let (_, f, pis, ranges) = solved(&source, Language::C);
        let calls = f.instructions().filter(|&it| f[it].op == Op::Call);
        let range = |call| {
            let pieces = ranges.of(pis.operands(&f, call)[1]).unwrap().pieces(Sign::Signed);
            let pieces = pieces.map(|it| format!("[{}, {}]", it.low, it.high));
            if ranges.can_run(f[call].block.unwrap()) {
                pieces.collect()
            } else {
                "dead".to_owned()
            }
        };
        let text = format!("{body}\n    {}\n", Vec::from_iter(calls.map(range)).join("; "));
        text.replace("2147483647", "max").replace("-2147483648", "min")
    };
    want.assert_eq(&bodies.iter().map(line).collect::<String>());
}

#[test]
fn tests_narrow_what_they_compare() {
    let bodies = [
        "if (n >= 0 && n + 2 < 10) use(n);",
        "if (n == 1 || n == 4) use(n);",
        "if (n > 0 && n < 9 && k > 0 && k < n) { use(k); use(n); }",
        "if ((unsigned) n < 10) use(n);",
        "char c = n; if (c - '0' >= 0 && c <= '9') use(c);",
        "switch (n & 3) { case 0: case 1: case 2: case 3: break; default: use(n); }",
        "switch (n) { case 2: case 5: use(n); }",
        "if (p) { if (!p) use(1); }",
        "assert(n > 3); use(n);",
        "if (i) use(1); else use(2);",
        "if ((n < 0) & (n > 5)) use(n);",
        "if (!((n < 0) | (n > 5) | (k == 0))) use(n);",
    ];
    check(
        &bodies,
        expect![[r#"
            if (n >= 0 && n + 2 < 10) use(n);
                [0, 7]
            if (n == 1 || n == 4) use(n);
                [1, 4]
            if (n > 0 && n < 9 && k > 0 && k < n) { use(k); use(n); }
                [1, 7]; [2, 8]
            if ((unsigned) n < 10) use(n);
                [0, 9]
            char c = n; if (c - '0' >= 0 && c <= '9') use(c);
                [48, 57]
            switch (n & 3) { case 0: case 1: case 2: case 3: break; default: use(n); }
                dead
            switch (n) { case 2: case 5: use(n); }
                [2, 5]
            if (p) { if (!p) use(1); }
                dead
            assert(n > 3); use(n);
                [4, max]
            if (i) use(1); else use(2);
                [1, 1]; [2, 2]
            if ((n < 0) & (n > 5)) use(n);
                dead
            if (!((n < 0) | (n > 5) | (k == 0))) use(n);
                [0, 5]
        "#]],
    );
}

#[test]
fn cycles_are_widened_narrowed_and_bounded_by_their_trips() {
    let bodies = [
        "for (i = 0; use(i), i < 100; i++) use(i); use(i);",
        "for (i = 0; i != 100; i++) use(i);",
        "for (i = 0; i < 100; i++) s += 3; use(s);",
        "for (i = 0; i < 100; i++) { use(s + 1); s += 3; use(s); }",
        "i = 0; do { s += 3; use(s); } while (++i < 100);",
        "if (n <= 10) for (i = 0; i < n; i++) { if (p[i]) s += 2; use(s); }",
        "for (i = 9; i >= 0; i--) for (k = 0; k < i; k++) use(k);",
        "s = 1; while (n--) if (s != 1) { use(s); s = 2; } use(s);",
        "i = 0; if (n) goto b; a: i++; b: if (i < 50) goto a; use(i);",
    ];
    check(
        &bodies,
        expect![[r#"
            for (i = 0; use(i), i < 100; i++) use(i); use(i);
                [0, 100]; [0, 99]; [100, 100]
            for (i = 0; i != 100; i++) use(i);
                [0, 99]
            for (i = 0; i < 100; i++) s += 3; use(s);
                [0, 300]
            for (i = 0; i < 100; i++) { use(s + 1); s += 3; use(s); }
                [1, 298]; [3, 300]
            i = 0; do { s += 3; use(s); } while (++i < 100);
                [3, 300]
            if (n <= 10) for (i = 0; i < n; i++) { if (p[i]) s += 2; use(s); }
                [0, 20]
            for (i = 9; i >= 0; i--) for (k = 0; k < i; k++) use(k);
                [0, 8]
            s = 1; while (n--) if (s != 1) { use(s); s = 2; } use(s);
                dead; [1, 1]
            i = 0; if (n) goto b; a: i++; b: if (i < 50) goto a; use(i);
                [50, 50]
        "#]],
    );
}
