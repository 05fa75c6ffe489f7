//! The command as a user calls it: its output, its messages and its exit status.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use expect_test::{Expect, expect, expect_file};
use serde_json::{Value, json};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/llvm");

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

#[test]
fn ssa_of_each_file_is_its_snapshot_and_is_final() {
    for entry in fs::read_dir(format!("{CASES}/ssa")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(stem) = name.strip_suffix(".ll") else { continue };
        let Outcome { status, output, messages } = run(&format!("ssa ssa/{name}"), b"");
        assert_eq!((status, &*messages), (0, ""));
        expect_file![format!("{CASES}/ssa/{stem}.txt")].assert_eq(&output);
        assert_eq!(run("ssa - --language llvm", output.as_bytes()).output, output);

        let windows = case(&format!("ssa/{name}")).replace('\n', "\r\n");
        assert_eq!(run("ssa -", windows.as_bytes()).output, output.replace('\n', "\r\n"));
    }
}

#[test]
fn flavors_differ_in_their_phis() {
    let source = "define void @f(i1 %c) {
        entry:
          %local = alloca i8
          %dead = alloca i8
          %live = alloca i8
          br i1 %c, label %then, label %join
        then:
          %a = load i8, ptr %dead
          store i8 1, ptr %local
          store i8 1, ptr %dead
          store i8 1, ptr %live
          br label %join
        join:
          %b = load i8, ptr %live
          ret void
        }";
    let phis =
        |flag| run(&format!("ssa - {flag}"), source.as_bytes()).output.matches("phi").count();
    assert_eq!(["--flavor minimal", "--flavor semi-pruned", ""].map(phis), [3, 2, 1]);
}

#[test]
fn json_has_blocks_and_loops() {
    let outcome = run("analyze ssa/loop.ll --json", b"");
    let [function] = &functions(&outcome)[..] else { panic!("{}", outcome.output) };
    let idoms = function["blocks"].as_array().unwrap().iter().map(|it| [&it["name"], &it["idom"]]);
    let want = json!([["1", null], ["4", "1"], ["7", "4"], ["9", "4"]]);
    assert_eq!(json!(idoms.collect::<Vec<_>>()), want);
    assert_eq!(function["loops"][0]["blocks"], json!(["4", "7"]));
}

#[test]
fn functions_come_in_source_order() {
    let want: Vec<String> = (0..300).map(|n| format!("f{n}")).collect();
    let source = want.iter().map(|name| format!("define void @{name}() {{\nret void\n}}\n"));
    assert_eq!(names(&run("analyze - --json", source.collect::<String>().as_bytes())), want);
}

#[test]
fn a_function_of_a_dump_comes_once_for_each_pass() {
    let outcome = run("analyze read/dump.ll --json --function @f", b"");
    let passes: Vec<_> = functions(&outcome).iter().map(|it| it["pass"].clone()).collect();
    assert_eq!(passes, ["before SROAPass", "after SROAPass"]);
}

#[test]
fn every_encoding_of_the_text_gives_the_same() {
    let source = case("ssa/loop.ll");
    let utf16: Vec<u8> =
        format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"; caf\xE9\n", source.as_bytes()].concat();
    let want = run("analyze ssa/loop.ll", b"").output;
    for bytes in [format!("\u{feff}{source}").into_bytes(), utf16, latin1] {
        assert_eq!(run("analyze -", &bytes).output, want);
    }
}

#[test]
fn a_fault_is_shown_and_the_rest_is_analysed() {
    let source = b"define void @a() {\n  %x = add i32 1 2\n  ret void\n}\n\
                   define void @b() {\n  %y = add i32 %y, 1\n  ret void\n}\n";
    let outcome = run("analyze - --json", source);
    assert_eq!((outcome.status, names(&outcome)), (1, vec![json!("a"), json!("b")]));
    expect![[r#"
        error: expected `,`, found `2`
         --> <stdin>:2:18
          |
        2 |   %x = add i32 1 2
          |                  ^
        error: expected a value that is defined on every path to here, but `y` is this instruction's own result
         --> <stdin>:6:16
          |
        6 |   %y = add i32 %y, 1
          |                ^^
    "#]]
    .assert_eq(&outcome.messages);
    assert_eq!(run("ssa -", source).output, "");
}

#[test]
fn a_value_may_reach_its_use_through_a_missing_block() {
    let source = b"top:\n%x = add i8 %n, 1\nbr label %gap\nend: ; preds = %gap\nret i8 %x";
    let Outcome { status, messages, .. } = run("analyze - --language llvm", source);
    assert_eq!((status, &*messages), (0, ""));
}

#[test]
fn a_run_finds_what_globals_hold() {
    let main = "define i16 @main() {
          %text = load ptr, ptr getelementptr ([2 x %entry], ptr @entries, i32 0, i32 1, i32 1)
          call i32 (ptr, ...) @printf(ptr %text)
          %second = load i16, ptr getelementptr (i16, ptr @numbers, i64 1)
          ret i16 %second
        }";
    let source = case("read/globals.ll") + main;
    assert_eq!(run("run -", source.as_bytes()).output, "\"\n-2\n");
}

#[test]
fn an_extension_names_the_language_whatever_the_text_looks_like() {
    let Outcome { status, output, .. } = run("analyze read/comments.ll", b"");
    assert_eq!((status, &*output), (0, "No function is defined.\n"));
}

#[test]
fn refusals_give_their_reason() {
    check_refusal(
        "analyze read/terminators.ll --function jump",
        b"",
        expect![[r#"
        error: read/terminators.ll defines no function `jump`; the nearest names are
                 jumps
                 funclets
    "#]],
    );
    check_refusal(
        "analyze -",
        b"BC\xC0\xDE\x35\x14",
        expect![[r#"
        error: cannot read <stdin>: it is LLVM bitcode, which `llvm-dis` turns into text
    "#]],
    );
    check_refusal(
        "analyze -",
        b"\x7FELF\0\0",
        expect![[r#"
        error: cannot read <stdin>: it has NUL bytes, so it is not text in UTF-8
    "#]],
    );
    check_refusal(
        "ssa - --language llvm",
        b"; caf\xE9\n",
        expect![[r#"
        error: expected UTF-8, as this text could not be written back unchanged
         --> <stdin>:1:6
          |
        1 | ; caf�
          |      ^
    "#]],
    );
    let coloured = run("analyze - --language llvm", b"\x1b[31mdefine void @f()");
    assert!(coloured.messages.contains("found a terminal's colour code"));
    let missing = run("analyze missing.ll", b"");
    assert!(missing.status == 1 && missing.messages.starts_with("error: cannot read missing.ll"));
}

#[test]
fn a_wrong_call_ends_with_status_2() {
    for arguments in ["", "analyze", "analyse -", "ssa - --flavor best", "ssa - --language go"] {
        let Outcome { status, output, messages } = run(arguments, b"");
        assert!(status == 2 && output.is_empty() && !messages.is_empty(), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let mut child = start("analyze -", Stdio::piped());
    drop(child.stdout.take());
    let Outcome { status, messages, .. } = finish(child, case("ssa/loop.ll").as_bytes());
    assert_eq!((status, &*messages), (0, ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let Outcome { status, messages, .. } = finish(start("ssa ssa/loop.ll", full.into()), b"");
    assert!(status == 1 && messages.starts_with("error: cannot write the result"), "{messages}");
}

#[test]
fn a_figure_shows_the_function_and_step_that_were_asked_for() {
    let source = b"void f() {} int g(int n) { while (n > 9) n--; return n; }";
    let figure =
        |options: &str| run(&format!("figure - --function g --view ssa {options} -o -"), source);
    let (first, last) = (figure("--step 1"), figure(""));
    assert_eq!((first.status, last.status), (0, 0));
    assert!(first.output.starts_with("<svg") && first.output.contains("data-loop=\"while.head\""));
    assert!(!first.output.contains(">φ<") && last.output.contains(">φ<"));
    assert_eq!((figure("--step 0").status, figure("--step 999").status), (2, 1));
    check_refusal(
        "figure - -o out.png",
        b"",
        expect![[r#"
        error: cannot write out.png: a figure is SVG or PDF
    "#]],
    );
}

const HOSTILE: &[u8] = br#"define void @"</script>"(i1 %c) {
"<img src=x onerror=alert(1)>":
  br i1 %c, label %"]]>&", label %"]]>&"
"]]>&":
  ret void
}"#;

#[test]
fn a_figure_needs_no_font_or_style_sheet_and_names_stay_text() {
    let svg = run("figure - -o -", HOSTILE).output;
    let document = svg2pdf::usvg::roxmltree::Document::parse(&svg).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        let tag = node.tag_name().name();
        assert!(["svg", "g", "rect", "path", "text", "tspan", "title"].contains(&tag), "{tag}");
        assert!(node.attributes().all(|it| !it.value().contains("var(")));
        if tag == "text" {
            let letters = node.next_sibling_element().unwrap();
            assert_eq!(node.attribute("fill-opacity"), Some("0"));
            assert!(letters.has_tag_name("path") && letters.attribute("class").is_none());
        }
    }
    let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
    assert!(texts.contains(&"<img src=x onerror=alert(1)>") && texts.contains(&"]]>&"));
    assert!(!run("figure - --editable -o -", HOSTILE).output.contains("fill-opacity"));
}

#[test]
fn outlines_turn_with_their_text() {
    let source = b"void f(int A[9][9]) { for (int i = 1; i < 5; i++) for (int j = 0; j < 5; j++) A[i][j] = 0; }";
    let svg = run("figure - --view nests -o -", source).output;
    assert!(svg.contains(r#">i</text><g transform="rotate(-90)"><path"#));
    assert!(!svg.contains(r#"font-weight="650""#));
}

#[test]
fn a_figure_can_be_a_pdf_with_its_fonts() {
    let path = format!("{}/figure.pdf", env!("CARGO_TARGET_TMPDIR"));
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_phiscope"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples/nested-sum.c");
    assert!(
        command.args(["figure", source, "--view", "ssa", "-o", &path]).status().unwrap().success()
    );
    let pdf = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF"));
    for font in ["+Inter-400", "+Inter-700", "+JetBrainsMono-400", "+STIXTwoText-700"] {
        assert!(pdf.contains(font), "{font}");
    }
}

#[test]
fn a_figure_can_be_a_diagram_a_selection_or_a_question() {
    let figure = |options: &str| {
        run(&format!("figure - {options} -o -"), b"void f(int n) { while (n) n--; }")
    };
    let tree = figure("--view dominators --diagram").output;
    assert!(tree.contains("class=\"twig\"") && !tree.contains("data-edge"));
    assert!(figure("--view loops --select loop:while.head").output.contains(" selected\""));
    assert!(figure("--choose mode=predict --choose questions=loop").output.contains("tick-box"));
    assert_eq!((figure("--diagram").status, figure("--select block:x").status), (1, 1));
}

#[test]
fn a_run_prints_the_output_and_then_the_result() {
    let output = |arguments: &str, source: &str| {
        run(&format!("run - {arguments}"), source.as_bytes()).output
    };
    let sum =
        "int sum(int n, long *a) { int s = 0; while (n--) s += a[n]; printf(\"s\"); return s; }";
    assert_eq!(output("-- 2 [3,-5,9]", sum), "s\n-2\n");
    assert_eq!(output("--ssa -- a=[4;9] 9", sum), "s\n36\n");
    assert_eq!(output("--function g", "void f() {} unsigned g() { return -1; }"), "4294967295\n");
    assert_eq!(
        output("-- 7 x", "int main(int n, char **words) { exit(n + atoi(words[1])); }"),
        "10\n"
    );
    assert_eq!(output("-- 1 -2", "print(b - a);"), "-3\n");
    assert_eq!(output("-- 3", "i := 2 * n\nprint i\nreturn i"), "6\n");
    assert_eq!(
        output("--ssa -- 2", "define i8 @f(i8 %x) {\n%y = sub i8 0, %x\nret i8 %y\n}"),
        "-2\n"
    );
}

#[test]
fn a_run_says_why_it_stops() {
    check_refusal(
        "run - -- 1",
        b"x = a + b;",
        expect![[r#"
        error: `main` takes a value for each of a, b, but was given 1
    "#]],
    );
    check_refusal(
        "run - -- many",
        b"x = a;",
        expect![[r#"
        error: expected an integer of 32 bits for `a`, but found `many`
    "#]],
    );
    check_refusal(
        "run - -- 0",
        b"x = 1 / a;",
        expect![[r#"
        error: this divides by zero
         --> <stdin>:1:5
          |
        1 | x = 1 / a;
          |     ^^^^^
    "#]],
    );
    check_refusal(
        "run - --steps 99",
        b"for (;;) x = 1;",
        expect![[r#"
        error: the run used up its steps, and may never end
         --> <stdin>:1:10
          |
        1 | for (;;) x = 1;
          |          ^^^^^
    "#]],
    );
}

#[test]
fn an_assumption_simplifies_the_count() {
    let source = b"void f(int n) { for (int i = 0; i < n; i++); }";
    let outcome = run("analyze - --json --assume n>0", source);
    assert_eq!(functions(&outcome)[0]["loops"][0]["backedge_taken"]["expr"], "%n");
    let want = expect![[r#"
        error: cannot assume that in `f`: “m” is not an integer input. This function has n.
    "#]];
    check_refusal("analyze - --assume m>0", source, want);
}

const COUNTING: &[u8] = b"int f() { int i; for (i = 0; i < 100; i++) use(i); return i; }";

#[test]
fn json_has_ranges() {
    let report = functions(&run("analyze - --json --language c", COUNTING));
    let ranges = report[0]["values"].as_array().unwrap().iter().map(|value| &value["range"]);
    assert_eq!(
        json!(Vec::from_iter(ranges)),
        json!([["0", "0"], ["0", "100"], null, ["1", "100"]])
    );
}

#[test]
fn ssa_with_pis_is_in_textbook_notation() {
    expect![[r#"
        int f() {
          int i
        entry:
          i.0 = 0
        for.head:
          i.1 = φ(entry: i.0, for.body: i.3)
          if i.1 < 100 goto for.body else goto exit
        for.body:
          i.2 = π(i.1 < 100)
          use(i.2)
          i.3 = i.2 + 1
          goto for.head
        exit:
          i.4 = π(i.1 ≥ 100)
          return i.4
        }
    "#]]
    .assert_eq(&run("ssa - --pi --language c", COUNTING).output);
    let switch = b"define i8 @g(i8 %x) {\nswitch i8 %x, label %b [i8 1, label %a]\na:\nret i8 %x\nb:\nret i8 0\n}";
    expect![[r#"
        function g
        0:
          switch x { default: b, 1: a }
        a:
          x′ = π(x = 1)
          return x′
        b:
          return 0
    "#]]
    .assert_eq(&run("ssa - --pi --language llvm", switch).output);
}

#[test]
fn a_pi_with_casts_reads_back() {
    let source = b"void main() { char c = -2; unsigned u = -9;
      if ((unsigned char)c > 127 && (int)(u + 1) < 0) print(c, u); }";
    let printed = run("ssa - --pi --language c", source).output;
    assert!(printed.contains("π((unsigned char)c.0 > 127)"), "{printed}");
    assert!(printed.contains("π((int)(u.0 + 1) < 0)"), "{printed}");
    assert_eq!(run("run - --language tac", printed.as_bytes()).output, "-2 4294967287\n");
}

#[test]
fn transform_prints_only_what_is_legal_or_promised() {
    let copy = b"int one(void) { return 1; }
void f(int A[9][9], int B[9][9]) {
  for (int i = 0; i < 9; i++) for (int j = 0; j < 8; j++) A[i][j] = B[i][j];
}";
    let with = |options: &str| run(&format!("transform - --language c {options}"), copy);
    let refused = with("--matrix 0,1;1,0");
    assert_eq!((refused.status, &*refused.output), (1, ""));
    assert!(refused.messages.contains("legal only if A and B do not overlap"));
    let promised = with("--matrix 0,1;1,0 --assume-no-overlap");
    assert!(promised.output.contains("j < 8; j++)\n    for (int i"), "{}", promised.output);
    assert!(with("--matrix -1 --loop L2 --assume-no-overlap").output.contains("j = 7; j >= 0"));
    assert_eq!(with("--perfect").output.as_bytes(), copy);

    let faults =
        ["--matrix 2,0;0,1", "--matrix 1", "--perfect --function one", "--perfect --loop L3"];
    assert_eq!(faults.map(|options| with(options).status), [1; 4]);
    let wrong_calls = ["", "--matrix 1,x", "--matrix 1,0", "--matrix 1 --perfect"];
    assert_eq!(wrong_calls.map(|options| with(options).status), [2; 4]);
    assert_eq!(run("transform ssa/loop.ll --perfect", b"").status, 1);
}
