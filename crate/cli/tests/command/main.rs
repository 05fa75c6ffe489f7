//! The command as a user calls it: its output, its messages and its exit status.

mod analyze;
mod figure;
mod run;
mod shared;
mod ssa;
mod transform;

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use expect_test::{Expect, expect, expect_file};
use serde_json::{Value, json};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/llvm");
const COUNTING: &[u8] = b"int f() { int i; for (i = 0; i < 100; i++) use(i); return i; }";

struct Outcome {
    status: i32,
    output: String,
    messages: String,
}

fn start(arguments: &str, output: Stdio) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
    command.args(arguments.split_whitespace()).current_dir(CASES).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child, input: &[u8]) -> Outcome {
    child.stdin.take().unwrap().write_all(input).unwrap();
    let done = child.wait_with_output().unwrap();
    let [output, messages] = [done.stdout, done.stderr].map(|it| String::from_utf8(it).unwrap());
    Outcome { status: done.status.code().unwrap(), output, messages }
}

fn run(arguments: &str, input: &[u8]) -> Outcome {
    finish(start(arguments, Stdio::piped()), input)
}

#[track_caller]
fn check_refusal(arguments: &str, input: &[u8], want: Expect) {
    let Outcome { status, output, messages } = run(arguments, input);
    assert_eq!((status, &*output), (1, ""));
    want.assert_eq(&messages);
}

fn case(name: &str) -> String {
    fs::read_to_string(format!("{CASES}/{name}")).unwrap()
}

fn functions(outcome: &Outcome) -> Vec<Value> {
    let report: Value = serde_json::from_str(&outcome.output).unwrap();
    report["functions"].as_array().unwrap().clone()
}

fn names(outcome: &Outcome) -> Vec<Value> {
    functions(outcome).iter().map(|function| function["name"].clone()).collect()
}
