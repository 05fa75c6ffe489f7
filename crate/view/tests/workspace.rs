//! What the page is told besides the steps: mentions, captions, and what a fault leaves unsaid.

mod reader;

use expect_test::{Expect, expect};
use phiscope_view::page::{SourceRange, Target};
use phiscope_view::prose::to_text;
use reader::Reader;

const COUNT: &str = "int f(int n) { /* é */ int i = 0; while (i < n) i++; return i; }";

/// Points at the first character of `text`, and shows where the source defines and uses that name.
fn point_at(source: &str, words: &str, text: &str) -> String {
    let units: Vec<u16> = source.encode_utf16().collect();
    let offset = source[..source.find(text).unwrap()].encode_utf16().count() as u32;
    let reader = Reader::open(source, words);
    let found = reader.workspace.mentions(&Target::Offset(offset)).unwrap();
    let name = &found.names[0];
    assert!(reader.page.graph.svg.contains(&format!("data-name=\"{name}\"")));
    assert_eq!(reader.workspace.mentions(&Target::Name(name.clone())).unwrap().uses, found.uses);
    let quote = |it: &SourceRange| {
        format!(
            "{}@{}",
            String::from_utf16_lossy(&units[it.from as usize..it.to as usize]),
            it.from
        )
    };
    let [definitions, uses] =
        [found.definitions, found.uses].map(|it| Vec::from_iter(it.iter().map(quote)));
    format!("defined {definitions:?}, used {uses:?}")
}

#[test]
fn a_name_leads_to_its_definitions_and_uses() {
    expect![[r#"defined ["i = 0@27", "i++@48"], used ["i@41", "i@48", "i@60"]"#]]
        .assert_eq(&point_at(COUNT, "graph", "i < n"));
    expect![[r#"defined [], used ["i@41", "i@48", "i@60"]"#]].assert_eq(&point_at(
        COUNT,
        "graph form=ssa",
        "i < n",
    ));
    let llvm =
        "define i32 @f(i32 %a) {\n  %b = mul i32 %a, %a\n  %c = add i32 %b, %b\n  ret i32 %c\n}";
    expect![[r#"defined ["%b@26"], used ["%b@61", "%b@65"]"#]]
        .assert_eq(&point_at(llvm, "graph", "%b, %b"));
}

/// Each region's chip.
fn captions(source: &str, words: &str) -> Vec<String> {
    let reader = Reader::open(source, words);
    let chip = |region: &phiscope_figure::Region| {
        let detail: String =
            region.detail.iter().flat_map(|run| [&*run.text, &*run.subscript]).collect();
        format!("{} {detail}", region.label).trim().replace('\u{a0}', " ")
    };
    reader.workspace.figure().unwrap().regions.iter().map(chip).collect()
}

#[test]
fn a_caption_names_versions_only_in_the_loops_view() {
    let source =
        "void f(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) use(j); }";
    assert_eq!(captions(source, "loops"), ["L1 max(n, 0) trips", "L2 i1 trips"]);
    assert_eq!(captions(source, "ssa flavor=minimal"), ["L1 max(n, 0) trips", "L2"]);
    assert_eq!(captions("A -> B, C\nB -> C\nC -> B", "loops"), ["Irreducible entries B and C"]);
}

#[test]
fn a_faulty_function_claims_nothing_that_rests_on_the_fault() {
    let with = |line: &str| {
        format!(
            "define void @f() {{\nentry:\n  br label %head\nhead:\n  {line}\n  br label %head\n}}"
        )
    };
    let lessons = |source: &str| {
        ["dominators", "loops", "ssa", "run"].map(|view| Reader::open(source, view).steps() > 0)
    };
    let unread = with("%x = add i32 1 2");
    assert_eq!(lessons(&unread), [true, true, false, false]);
    assert_eq!(captions(&unread, "loops"), ["L1"]);
    let cut_off = unread.replace("\n}", "\nmore:\n  br i1");
    assert_eq!(lessons(&cut_off), [false; 4]);
    assert_eq!(captions(&cut_off, "graph"), [""; 0]);
}

#[track_caller]
fn check_ssa(operands: &str, result: &str, want: Expect) {
    let source = format!(
        "A: i0 = 0\nB: i1 = φ({operands})\nif i1 > 9 goto D\nC: i2 = i1 + 1\ngoto B\nD: return {result}"
    );
    let reader = Reader::open(&source, "ssa");
    let phiscope_view::page::Content::Verdict { holds, text } =
        &reader.page.panel.sections[0].contents[0]
    else {
        panic!("the panel opens with a verdict");
    };
    want.assert_eq(&format!("{holds}: {}", to_text(text)));
}

#[test]
fn hand_written_phis_get_a_verdict() {
    check_ssa(
        "i0, i2",
        "i1",
        expect!["true: The source’s φs are sound: each use is dominated by its one definition."],
    );
    check_ssa(
        "i0, i2",
        "i3",
        expect![
            "true: The source’s φs are sound: each use is dominated by its one definition, or is an input (i3)."
        ],
    );
    check_ssa(
        "i0, i2",
        "i2",
        expect![
            "false: Line 6: expected a value that is defined on every path to here, but i2 is defined in C, which A → B → D avoids"
        ],
    );
    check_ssa(
        "i2, i0",
        "i1",
        expect![
            "false: Line 2: expected a value that is defined on every path to the end of A, where the φ reads it, but i2 is only defined further on, in C; the φ's operands are for the edges from A, C, in that order"
        ],
    );
}

#[test]
fn a_step_is_found_again_after_an_edit() {
    let mut reader = Reader::open(COUNT, "ssa");
    let before = reader.go_to("fill/while.body/0");
    let mut edited =
        Reader::open(&COUNT.replace("int i = 0;", "n++; int i = 0;"), "ssa flavor=minimal");
    assert_eq!(edited.go_to(&before.key).sentence, before.sentence);
    assert_ne!(edited.workspace.find_step(&before.key), reader.workspace.find_step(&before.key));
}

#[test]
fn an_export_refuses_what_the_view_lacks() {
    let export = |words, step| {
        Reader::open(COUNT, "graph").workspace.export(&reader::request(words), step, false)
    };
    assert!(export("ssa", None).unwrap().contains('φ'));
    assert!(!export("ssa", Some(0)).unwrap().contains('φ'));
    expect!["the graph view of this function has no steps"]
        .assert_eq(&export("graph", Some(0)).unwrap_err());
    expect!["the ssa view of this function has steps 1 to 22"]
        .assert_eq(&export("ssa", Some(999)).unwrap_err());
    expect![[r#"
        the graph view of this function has no `form=sssa`, only
          form=variables
          form=ssa"#]]
    .assert_eq(&export("graph form=sssa", None).unwrap_err());
    expect!["the run view of this function cannot take `x`. Expected an integer of 32 bits."]
        .assert_eq(&export("run input:n=x", None).unwrap_err());
}

#[test]
fn a_bare_graph_has_its_loop_in_full_and_no_trips() {
    let mut reader =
        Reader::open("1 -> 2 -> 3 -> 4 -> 5 -> 6 -> 7 -> 8 -> 9 -> 10 -> 1, 11", "loops");
    let panel = format!("{:?}", reader.step(0));
    assert!(
        panel.contains("Blocks") && !panel.contains("more") && !panel.contains("trips"),
        "{panel}"
    );
}

#[test]
fn a_parameter_does_not_go_by_the_number_of_its_slot() {
    let source = "define void @f(i32 %0) {\n%2 = alloca i32\nstore i32 %0, ptr %2\nret void\n}";
    let panel = format!("{:?}", Reader::open(source, "graph").page.panel);
    assert!(panel.contains("value:%0#"), "{panel}");
}

#[test]
fn a_run_shows_a_character_that_does_not_print() {
    let mut reader = Reader::open("@main { c: char = const '\\n'; print c; }", "run");
    assert!(format!("{:?}", reader.step(reader.steps() - 1)).contains(r"'\\n'"));
}

#[test]
fn a_loop_of_pseudocode_is_drawn_without_a_goto() {
    let cards = Reader::open("while k < 9\n  k ← k + 1\nreturn k", "graph").cards();
    assert!(cards.contains(": if k < 9\n"), "{cards}");
}

#[test]
fn a_pick_can_be_a_name_as_the_figure_shows_it() {
    let page = |view: &str, pick: &str| {
        let request =
            phiscope_view::page::Request { pick: Some(pick.into()), ..reader::request(view) };
        phiscope_view::Workspace::open(COUNT.into(), None).show(&request)
    };
    for (view, name, exact) in [
        ("graph", "B2", "block:while.body"),
        ("graph", "while.body", "block:while.body"),
        ("graph", "i", "variable:i"),
        ("graph form=ssa", "i2", "value:i#2"),
        ("recurrences", "L1", "loop:while.head"),
    ] {
        assert_eq!(page(view, name), page(view, exact), "{name}");
        assert_ne!(page(view, name), page(view, "nothing"), "{name}");
    }
}
