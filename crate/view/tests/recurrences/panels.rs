//! What the view and the report say of the loops in cases.c. `UPDATE_EXPECT=1 cargo test` rewrites
//! the files in expected/.

use expect_test::{expect, expect_file};
use phiscope_figure::RowState;
use phiscope_view::page::{Action, Content, Panel, Request};
use phiscope_view::{Subject, Workspace, report};

use crate::reader::{Reader, request};
use crate::transcript::{text, transcript};

const CASES: &str = include_str!("cases.c");

/// The sections of the first step. A case is a function, and then words as for [`request`].
fn show(cases: &[&str], titles: &[&str]) -> String {
    let mut workspace = Workspace::open(CASES.into(), None);
    let outline = workspace.outline();
    assert_eq!(outline.problems, []);
    let show = |case: &&str| {
        let name = case.split(' ').next().unwrap();
        let function = outline.functions.iter().position(|it| it.name == name).unwrap() as u32;
        workspace.show(&Request { function, ..request(&format!("{case} recurrences")) });
        format!("== {case}\n{}\n", transcript(&workspace.step(0).unwrap().panel, titles))
    };
    cases.iter().map(show).collect()
}

#[test]
fn the_report() {
    let functions = Workspace::open(CASES.into(), None).into_functions().into_iter();
    let report = Vec::from_iter(functions.map(|f| report::text(Subject::new(f, true)))).join("\n");
    expect_file!["expected/report.txt"].assert_eq(&report);
}

#[test]
fn derivations_of_values() {
    let cases = [
        "stairs",
        "through_rows",
        "powers",
        "powers pick=value:z#1",
        "lagging",
        "rotation",
        "draining",
        "counting",
        "counting pick=value:top#1",
        "pell",
        "scaled pick=value:at#0",
        "scaled pick=value:fixed#0",
        "scaled pick=value:data#0",
    ];
    let titles = ["About", "Matrix", "Strength", "Derivation", "Check"];
    expect_file!["expected/values.txt"].assert_eq(&show(&cases, &titles));
}

#[test]
fn derivations_of_counts() {
    let cases = [
        "at_the_bottom pick=loop:do.body",
        "by_fours pick=loop:for.head",
        "by_threes pick=loop:for.head",
        "nibbles pick=loop:while.head",
        "finding pick=loop:for.head",
        "clearing pick=loop:for.head",
        "endless pick=loop:for.head",
        "stairs pick=loop:for2.head spelling=llvm",
    ];
    expect_file!["expected/counts.txt"].assert_eq(&show(&cases, &["About", "Derivation", "Check"]));
}

#[test]
fn the_classical_terms() {
    expect![[r#"
        == scaled
        Values of L1
          Basic induction variables
            i₁  {0,+,1}_L1
          Derived induction variables
            at₀  {a₀,+,4}_L1
            &p₀[i₁]  {p₀,+,4}_L1
            at₀ + fixed₀  {a₀ + n₀·a₀,+,4}_L1
            &p₀[2 * i₁ + 1]  {p₀ + 4,+,8}_L1
          Other derived values
            i₁ * i₁  {0,+,1,+,2}_L1
          Invariants
            n₀  from outside
            a₀  from outside
            fixed₀  n₀·a₀
            p₀  from outside

    "#]]
    .assert_eq(&show(&["scaled"], &["Values"]));
}

#[test]
fn a_run_says_why_it_shows_nothing() {
    let cases = [
        "stairs input:n=x",
        "stairs pick=value:j#1 input:n=0",
        "stairs assume=n>9 input:n=2",
        "stairs input:n=1000",
        "clearing pick=loop:for.head input:box=null",
    ];
    let shown = show(&cases, &["Check"]);
    let verdicts =
        shown.split_terminator("\n\n").map(|it| format!("{}\n", it.lines().last().unwrap().trim()));
    expect![[r#"
        The run starts once each input has a value.
        The run gives it no value. stairs(0) returns 0.
        The run gives it no value. The inputs do not satisfy what you assume.
        ✓ All 134 values agree. The run stops at line 8: the run used up its steps, and may never end.
        There is nothing to compare. The run stops at line 89: this goes through a null pointer.
    "#]].assert_eq(&verdicts.collect::<String>());
}

#[test]
fn what_is_in_the_way_is_marked_in_the_graph_and_the_source() {
    let source = "int f(int n, int *a) {\n  int k = 0;\n  for (; n; n--)\n    if (a[n] > 0)\n      k++;\n  return k;\n}";
    let mut reader = Reader::open(source, "recurrences pick=value:k#1");
    let marks = reader.step(0).marks;
    let marked = marks.iter().filter(|mark| mark.obstacle);
    let marked = marked.map(|mark| &source[mark.range.from as usize..mark.range.to as usize]);
    assert_eq!(Vec::from_iter(marked), ["a[n] > 0"]);
    let rows = reader.workspace.figure().unwrap().cards.iter().flat_map(|card| &card.rows);
    let rows = rows.filter(|row| row.state == RowState::Obstacle);
    let rows = rows.map(|row| String::from_iter(row.text.iter().map(|run| &*run.text)));
    assert_eq!(Vec::from_iter(rows), ["if a[n] > 0", "k = φ(k, k)"]);
}

#[test]
fn thirty_phis_get_thirty_chips_but_few_arcs() {
    let each = |line: fn(usize) -> String| (0..29).map(line).collect::<String>();
    let source = format!(
        "void f(int n) {{ {} for (int i = 0; i < n; i++) {{ {} }} }}",
        each(|k| format!("int v{k} = 0; ")),
        each(|k| format!("v{k} += {k} + 2; "))
    );
    let reader = Reader::open(&source, "recurrences pick=value:v28#1");
    let arcs = &reader.workspace.figure().unwrap().arcs;
    let drawn = Vec::from_iter(arcs.iter().filter(|arc| arc.update != arc.phi));
    assert_eq!((arcs.len(), drawn.len()), (30, 7));
    assert!(drawn.iter().any(|arc| arc.selected));
}

/// Each link and each line of a list in the panel.
fn picks(mut panel: Panel) -> Vec<String> {
    let mut picks = Vec::new();
    for content in panel.sections.iter_mut().flat_map(|section| &mut section.contents) {
        picks.extend(content.prose_mut().into_iter().flatten().filter_map(|run| run.pick.clone()));
        let (items, steps) = match content {
            Content::List(items) => (&items[..], &[][..]),
            Content::Derivation(steps) => (&[][..], &steps[..]),
            _ => continue,
        };
        let runs = steps.iter().flat_map(|step| step.text.iter().chain(&step.formula));
        picks.extend(runs.filter_map(|run| run.pick.clone()));
        picks.extend(items.iter().filter_map(|item| match &item.action {
            Some(Action::Pick(pick)) => Some(pick.clone()),
            _ => None,
        }));
    }
    picks
}

#[test]
fn every_link_leads_to_its_subject_and_no_run_contradicts_it() {
    let mut workspace = Workspace::open(CASES.into(), None);
    for function in 0..workspace.outline().functions.len() as u32 {
        let mut found = vec![None];
        for place in 0.. {
            let Some(pick) = found.get(place).cloned() else { break };
            let page =
                workspace.show(&Request { function, pick: pick.clone(), ..request("recurrences") });
            for step in 0..page.lesson.unwrap().steps {
                let sentence = text(&workspace.step(step).unwrap().sentence);
                assert!(sentence.ends_with('.') && !sentence.contains("  "), "{sentence}");
            }
            let panel = workspace.step(0).unwrap().panel;
            let shown = transcript(&panel, &[""]);
            assert!(!shown.contains('✕'), "{shown}");
            if let (Some(pick), Some(choice)) = (&pick, &panel.choice) {
                let chosen = choice.options.iter().find(|option| option.selected).unwrap();
                assert_eq!(chosen.action, Action::Pick(pick.clone()), "{shown}");
            }
            for pick in picks(panel).into_iter().map(Some) {
                found.extend((!found.contains(&pick)).then_some(pick));
            }
        }
    }
}

#[test]
fn arithmetic_at_128_bits_wraps_too() {
    let source = "define void @f(i64 %a, i64 %b) {
        %x = zext i64 %a to i128\n  %y = zext i64 %b to i128\n  %d = sub i128 %x, %y
        %top = lshr i128 %d, 120\n  %n = trunc i128 %top to i32\n  br label %head
      head:
        %i = phi i32 [0, %0], [%next, %head]\n  %next = add i32 %i, 1
        %more = icmp ne i32 %i, %n\n  br i1 %more, label %head, label %done
      done:
        ret void\n}";
    let shown =
        transcript(&Reader::open(source, "recurrences pick=loop:head").page.panel, &["About"]);
    assert!(shown.contains("⌊((aᵤ − bᵤ) mod 2^128)/2^120⌋"), "{shown}");
}
