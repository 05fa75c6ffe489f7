//! What the Nests view says and draws.

mod reader;

use expect_test::expect_file;
use phiscope_view::page::{Content, Panel};
use phiscope_view::prose::to_text;
use reader::Reader;

fn example(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../public/examples");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

/// The verdict, the new code, the facts and the lists.
fn written(panel: &Panel) -> String {
    let content = |content: &Content| match content {
        Content::Banner { title, text, .. } => vec![format!("{title}: {}", to_text(text))],
        Content::Pseudocode { lines, .. } => lines.iter().map(|line| to_text(line)).collect(),
        Content::Facts(facts) => {
            facts.iter().map(|it| format!("{}: {}", it.label, to_text(&it.value))).collect()
        }
        Content::List(items) => items
            .iter()
            .map(|it| format!("{} | {}", to_text(&it.label), to_text(&it.detail)))
            .collect(),
        _ => Vec::new(),
    };
    let contents = panel.sections.iter().flat_map(|section| &section.contents);
    contents.flat_map(content).map(|line| format!("  {line}\n")).collect()
}

const ROTATED: &str = "
define void @f(ptr noalias %a, i64 %n) {
entry:
  %runs = icmp sgt i64 %n, 1
  br i1 %runs, label %outer, label %exit
outer:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %above = add nsw i64 %i, -1
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add nsw i64 %j, 1
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %above, i64 %j.next
  %to = getelementptr inbounds [100 x i32], ptr %a, i64 %i, i64 %j
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %more = icmp slt i64 %j.next, 50
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %outer, label %exit
exit:
  ret void
}";

#[test]
fn the_gallery_and_a_rotated_nest_read_as_they_should() {
    let mut out = String::new();
    for (name, choices) in [
        ("stencil.c", "matrix=0,1;1,0"),
        ("wavefront.c", "matrix=1,1;1,0"),
        ("matrix-product.c", "matrix=1,0,0;0,0,1;0,1,0"),
        ("triangular-solve.c", "matrix=0,1;1,0"),
        ("imperfect.c", "goal=perfect"),
        ("rotated", "matrix=0,1;1,0"),
    ] {
        let source = if name == "rotated" { ROTATED.into() } else { example(name) };
        let mut reader = Reader::open(&source, &format!("nests {choices}"));
        out += &format!("{name} {choices}\n{}", written(&reader.page.panel));
        for entry in &reader.page.legend {
            out += &format!("  key: {}\n", to_text(&entry.meaning));
        }
        for step in 0..reader.steps() {
            let frame = reader.step(step);
            out += &format!("  {}: {}\n", frame.key, to_text(&frame.sentence));
        }
    }
    expect_file!["sentences/nests.txt"].assert_eq(&out);
}

#[test]
fn a_broken_dependence_is_drawn_on_two_iterations() {
    let svg = Reader::open(&example("stencil.c"), "nests matrix=0,1;1,0").page.graph.svg;
    let [before, after] =
        [0, 1].map(|it| svg.lines().find(|line| line.contains(&format!("\"space{it}\""))).unwrap());
    // 3 × 4 arrows, and one on the timeline.
    assert_eq!([before.matches("\"tie").count(), before.matches("tie broken").count()], [13, 0]);
    assert_eq!(after.matches("tie broken").count(), 13);
    assert!(before.contains("The 20 iterations") && after.contains("before "));
}

#[test]
fn a_picture_stays_small_for_any_parameters_and_matrix() {
    let huge = "void f(int A[9999][9999]) { for (int i = 0; i < 9999; i++) for (int j = 0; j < 9999; j++) A[i][j] = A[j][i]; }";
    for source in [example("stencil.c"), huge.into()] {
        for choices in [
            "parameter:n=1000000 parameter:m=1000000",
            "parameter:n=-5 matrix=0,1;1,0",
            "parameter:n=x parameter:m=99999999999999999999",
            "matrix=100,99;1,1",
            "matrix=1,1;1,1",
            "matrix=1 nest=L9 axes=7-9 pick=dependence:L1/99",
        ] {
            let graph = Reader::open(&source, &format!("nests {choices}")).page.graph;
            assert!(
                graph.width < 3000.0 && graph.height < 2000.0 && graph.svg.len() < 300_000,
                "{choices}"
            );
        }
    }
}
