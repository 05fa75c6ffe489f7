//! The command at each limit of docs/limits.md and past it, under a cap on its memory and processor
//! time. The caps are generous: it takes a blow-up to reach one.
#![cfg(unix)]

use std::io::Write;
use std::process::{Command, Stdio};

/// A language, what goes before, what is repeated on the left, the middle, the right, and the rest.
type Nest = [String; 6];

fn listed(key: &str) -> Vec<Nest> {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/nesting.json")).unwrap();
    serde_json::from_value(all[key].clone()).unwrap()
}

fn nested([_, before, left, middle, right, after]: &Nest, depth: usize) -> String {
    format!("{before}{}{middle}{}{after}", left.repeat(depth), right.repeat(depth))
}

/// `line` for each number below `count`, which stands for its `#`.
fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string()) + "\n").collect()
}

/// The exit status, unless a cap or a full stack has ended it, and the messages.
fn run(arguments: &str, language: &str, source: &str) -> (Option<i32>, String) {
    let script = format!(
        "ulimit -t 30; ulimit -s 2048; ulimit -v 800000; exec \"$0\" {arguments} --language {language} -"
    );
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_phiscope")]).env("RAYON_NUM_THREADS", "2");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // It stops reading a source that is too long.
    _ = child.stdin.take().unwrap().write_all(source.as_bytes());
    let done = child.wait_with_output().unwrap();
    (done.status.code(), String::from_utf8_lossy(&done.stderr).into())
}

#[track_caller]
fn check_read(language: &str, source: &str) {
    for arguments in ["analyze --json", "ssa"] {
        let start = &source[..source.len().min(200)];
        assert_eq!(
            run(arguments, language, source),
            (Some(0), String::new()),
            "{arguments}: {start}"
        );
    }
}

#[track_caller]
fn check_refused(arguments: &str, language: &str, source: &str, reason: &str) {
    let (status, messages) = run(arguments, language, source);
    let [start, first] = [source, &messages].map(|it| &it[..it.floor_char_boundary(200)]);
    assert!(status == Some(1) && messages.contains(reason), "{status:?}: {first}\nfor {start}");
}

#[test]
fn every_nest_may_be_a_thousand_deep() {
    listed("nests").iter().for_each(|nest| check_read(&nest[0], &nested(nest, 1000)));
}

#[test]
fn a_far_deeper_nest_is_refused() {
    for nest in listed("nests") {
        check_refused("analyze", &nest[0], &nested(&nest, 20_000), "over the limit of 1024 deep");
    }
}

#[test]
fn a_chain_may_be_longer() {
    listed("chains").iter().for_each(|chain| check_read(&chain[0], &nested(chain, 3000)));
}

#[test]
fn a_source_that_is_too_long_is_refused() {
    check_refused("analyze", "llvm", &" ".repeat(129 << 20), "over the limit of 128 MB");
}

#[test]
fn a_function_of_too_many_blocks_is_refused() {
    let source = format!("@main {{\n{}}}", numbered(120_000, ".b#: nop;"));
    for arguments in ["analyze", "ssa", "run"] {
        check_refused(arguments, "bril", &source, "blocks, over the limit of 100000");
    }
}

#[test]
fn loops_that_nest_too_deep_are_refused() {
    let latches: String = (0..20_000).rev().map(|n| format!("if (x) goto h{n};\n")).collect();
    let source = numbered(20_000, "h#: x++;") + &latches;
    check_refused("analyze", "c", &source, "nest over the limit of 1000 deep");
}

#[test]
fn a_macro_that_doubles_is_refused() {
    let doubling: String = (0..60).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    check_refused("analyze", "c", &(doubling + "M60"), "macros may expand to");
}

#[test]
fn an_ssa_form_that_is_too_large_is_refused() {
    let cases = format!("switch (n) {{\n{}}}\n", numbered(10_000, "case #: v# = 1; break;"));
    check_refused("ssa --flavor minimal", "c", &cases, "million φ operands");
    check_refused("analyze", "c", &(cases + &numbered(10_000, "n += v#;")), "million φ operands");
}

/// Its frontiers have 200 million members, and a sweep for its dominators climbs as many blocks.
#[test]
fn a_ladder_of_joins_takes_no_quadratic_time_or_room() {
    check_read("c", &(numbered(20_000, "s++; if (n) goto r#;") + &numbered(20_000, "r#: t += s;")));
}

/// A bit for each variable in each block would take 900 MB.
#[test]
fn many_variables_in_many_blocks_take_no_quadratic_room() {
    let variables = numbered(40_000, "int u# = 0, v#, w#;") + &numbered(40_000, "if (n) u# = n;");
    let source = format!("int f(int n) {{\n{variables}{}}}", numbered(40_000, "n += u#;"));
    assert_eq!(run("ssa", "c", &source), (Some(0), String::new()));
}

/// A search for each of them, from its read back to the entry, would take a billion steps.
#[test]
fn many_inputs_of_the_notation_take_no_search_each() {
    let source = numbered(20_000, "if n goto L#\nv# = n\nL#:") + &numbered(20_000, "n = n + v#");
    assert_eq!(run("ssa", "tac", &source), (Some(0), String::new()));
}
