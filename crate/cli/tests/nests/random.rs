//! Every accepted transformation of a random nest visits each iteration once, in the order that the
//! matrix gives, and leaves memory the same: in the interpreter, and under gcc.
//!
//! `NESTS=5000 cargo test --test nests random` tries more.

use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use phiscope_run::{Datum, Machine, Options, Reason};
use phiscope_transform::nests::Matrix;

use crate::generator::{self, HEADER, Program, Shape};
use crate::{read, transformed};

const SMALL: [(i64, i64); 4] = [(4, 5), (6, 3), (1, -2), (-3, 2)];

const HARNESS: &str = r#"
unsigned visit(int statement, long i, long j, long k, long l) {
  printf("%d %ld %ld %ld %ld\n", statement, i, j, k, l);
  return 0;
}
void show(void) {
  unsigned hash = total;
  for (int i = 0; i < 72; i++) for (int j = 0; j < 72; j++) hash = hash * 31 + A[i][j];
  for (int at = 0; at < 256; at++) hash = hash * 31 + B[at];
  printf("%u\n", hash);
}
"#;

fn seeds() -> std::ops::Range<u64> {
    let first = env::var("FIRST_NEST").map_or(0, |first| first.parse().unwrap());
    first..first + env::var("NESTS").map_or(120, |count| count.parse().unwrap())
}

fn watched(text: &str) -> String {
    text.replace("/*@", "visit(").replace("@*/", ") + ")
}

/// What each call of the kernel prints, and after several calls the memory.
fn run(text: &str, ty: &str, arguments: &[(i64, i64)], steps: u64) -> Result<Vec<String>, Reason> {
    let module = read(&(watched(text) + HARNESS));
    let function = |name: &str| module.functions.iter().find(|it| it.name == name).unwrap();
    let mut machine = Machine::new(&module, Options { steps, ..Options::default() });
    let bits = |it: i64| {
        Datum::Int(if ty.contains("long") { u128::from(it as u64) } else { u128::from(it as u32) })
    };
    let calls = arguments.iter().map(|&(n, m)| ("kernel", vec![bits(n), bits(m)]));
    let last = (arguments.len() > 1).then(|| ("show", Vec::new()));
    let mut outputs = Vec::new();
    for (name, arguments) in calls.chain(last) {
        machine.call(function(name), &arguments, &mut ()).map_err(|stop| stop.reason)?;
        outputs.push(String::from_utf8(std::mem::take(&mut machine.output)).unwrap());
    }
    Ok(outputs)
}

/// The same visits, each once; and with a matrix, in its order.
fn compare(
    old: &[String],
    new: &[String],
    order: Option<(&Matrix, &Program)>,
) -> Result<(), String> {
    for (old, new) in old.iter().zip(new) {
        let [mut wanted, mut found] = [old, new].map(|it| Vec::from_iter(it.lines()));
        if let Some((matrix, program)) = order.filter(|_| new.contains(' ')) {
            let number = |word: &str| match word.parse::<i64>().unwrap() {
                number if program.ty == "unsigned long" => i128::from(number as u64),
                number => number.into(),
            };
            let time = |line: &&str| {
                let indices = Vec::from_iter(line.split(' ').skip(1).map(number));
                let entry = |row: &Vec<i64>| {
                    (0..row.len())
                        .map(|at| i128::from(row[at] * program.ways[at]) * indices[at])
                        .sum::<i128>()
                };
                Vec::from_iter(matrix.rows().iter().map(entry))
            };
            if !found.is_sorted_by_key(time) {
                return Err(format!("the order is not the matrix's: {found:?}"));
            }
        }
        wanted.sort_unstable();
        found.sort_unstable();
        if wanted != found {
            return Err(format!("expected {wanted:?}, found {found:?}"));
        }
    }
    Ok(())
}

/// The accepted kernels, each with what the interpreter says that it prints.
#[derive(Default)]
struct Accepted(Vec<(String, String)>);

impl Accepted {
    fn check(&mut self, seed: u64, program: &Program, matrix: Option<Matrix>) -> Option<String> {
        let text = HEADER.to_owned() + &program.text;
        let new = transformed(&text, matrix.clone()).ok().filter(|new| *new != text)?;
        let wanted = run(&text, program.ty, &SMALL, 400_000).ok()?;
        let found = run(&new, program.ty, &SMALL, 100_000_000).map_err(|it| it.to_string());
        let outcome = found.and_then(|found| {
            compare(&wanted, &found, matrix.as_ref().map(|it| (it, program))).map(|()| found)
        });
        let matrix = matrix.map(|it| it.to_string());
        let found = outcome
            .unwrap_or_else(|fault| panic!("seed {seed}, {matrix:?}\n{text}\n{new}\n{fault}"));
        self.0.push((new.replace(HEADER, ""), found.concat()));
        Some(new)
    }

    /// They all go in one file, as gcc takes longer to start than to compile one.
    fn check_with_gcc(&self, name: &str) {
        let binary = format!("{}/{name}{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
        let (mut file, mut main) =
            (format!("#include <stdio.h>\n#include <string.h>\n{HEADER}{HARNESS}"), String::new());
        for (place, (text, _)) in self.0.iter().enumerate() {
            file += &watched(text).replace("kernel", &format!("kernel{place}"));
            main += "memset(A, 0, sizeof A); memset(B, 0, sizeof B); total = 0;\n";
            main.extend(SMALL.map(|(n, m)| format!("kernel{place}({n}, {m});\n")));
            main += "show(); puts(\"--\");\n";
        }
        let path = format!("{binary}.c");
        fs::write(&path, format!("{file}int main(void) {{\n{main}}}\n")).unwrap();
        let flags = ["-std=c99", "-pedantic-errors", "-ftrapv", &path, "-o", &binary];
        assert!(Command::new("gcc").args(flags).status().unwrap().success(), "{path}");
        let output = String::from_utf8(Command::new(&binary).output().unwrap().stdout).unwrap();
        assert_eq!(output.matches("--\n").count(), self.0.len(), "{path}");
        for ((text, wanted), found) in self.0.iter().zip(output.split("--\n")) {
            assert!(wanted == found, "gcc differs on\n{text}");
        }
        [path, binary].iter().try_for_each(fs::remove_file).unwrap();
        println!("{name}: {} accepted", self.0.len());
    }
}

#[test]
fn a_matrix_keeps_the_iterations_and_the_memory() {
    let mut accepted = Accepted::default();
    for seed in seeds() {
        let (program, mut rng) = (generator::program(seed, Shape::Perfect), Rng::with_seed(!seed));
        for _ in 0..3 {
            accepted.check(seed, &program, Some(generator::matrix(&mut rng, program.ways.len())));
        }
    }
    assert!(accepted.0.len() > seeds().count() / 2, "only {} are accepted", accepted.0.len());
    accepted.check_with_gcc("matrices");
}

#[test]
fn distribution_keeps_them_and_leaves_perfect_nests() {
    let mut accepted = Accepted::default();
    for seed in seeds().flat_map(|seed| [2 * seed, 2 * seed + 1]) {
        let Some(new) = accepted.check(seed, &generator::program(seed, Shape::Imperfect), None)
        else {
            continue;
        };
        let subject = phiscope_view::Subject::new(read(&new).functions.pop().unwrap(), true);
        assert!(subject.nests().iter().all(|nest| nest.is_perfect()), "seed {seed}\n{new}");
    }
    assert!(accepted.0.len() > seeds().count() / 8, "only {} are accepted", accepted.0.len());
    accepted.check_with_gcc("distribution");
}

/// The interpreter stops at signed overflow, and a wrap would change the visits.
#[test]
fn new_bounds_do_not_overflow_at_the_ends_of_a_type() {
    let mut compared = 0;
    for seed in seeds() {
        let (program, mut rng) = (generator::program(seed, Shape::Far), Rng::with_seed(!seed));
        let (text, matrix) =
            (HEADER.to_owned() + &program.text, generator::matrix(&mut rng, program.ways.len()));
        let Ok(new) = transformed(&text, Some(matrix.clone())) else { continue };
        let most = if program.ty.contains("long") { i64::MAX } else { i32::MAX.into() };
        for _ in 0..12 {
            let ends = [most, -most - 1, 0, most / 2];
            let (first, second) = (*rng.choice(&ends).unwrap(), *rng.choice(&ends).unwrap());
            let second = if rng.u8(..3) == 0 { second } else { first };
            let arguments =
                [(first.wrapping_add(rng.i64(-3..=5)), second.wrapping_add(rng.i64(-5..=3)))];
            let Ok(wanted) = run(&text, program.ty, &arguments, 5_000) else { continue };
            let outcome = match run(&new, program.ty, &arguments, 100_000) {
                // An outer loop may make many trips around an inner one that makes none.
                Err(Reason::OutOfSteps) => continue,
                Err(reason) => Err(reason.to_string()),
                Ok(found) => compare(
                    &wanted,
                    &found,
                    Some((&matrix, &program)).filter(|_| !new.contains("else")),
                ),
            };
            outcome.unwrap_or_else(|fault| {
                panic!("seed {seed}, {matrix}, {arguments:?}\n{text}\n{new}\n{fault}")
            });
            compared += 1;
        }
    }
    assert!(compared > seeds().count(), "only {compared} runs are compared");
    println!("far: {compared} runs compared");
}
