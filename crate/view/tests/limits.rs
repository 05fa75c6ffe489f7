//! What is past a limit is refused by name, and the rest of the source is still shown.

use phiscope_view::page::Request;
use phiscope_view::{Subject, Workspace, report};

fn chain(blocks: usize) -> String {
    let links: String = (1..blocks).map(|n| format!("  br label %b{n}\nb{n}:\n")).collect();
    format!("define void @f() {{\n{links}  ret void\n}}\n")
}

fn nest(depth: usize) -> String {
    let heads: String = (0..depth).map(|n| format!("  br label %h{n}\nh{n}:\n")).collect();
    let latch = |n| format!("  br i1 %c, label %h{n}, label %x{n}\nx{n}:\n");
    let latches: String = (0..depth).rev().map(latch).collect();
    format!("define void @f(i1 %c) {{\n{heads}{latches}  ret void\n}}\n")
}

fn problems(workspace: &Workspace) -> Vec<String> {
    workspace.outline().problems.into_iter().map(|problem| problem.message).collect()
}

#[test]
fn a_function_at_a_limit_is_read() {
    for source in [chain(100_000), nest(1000)] {
        assert_eq!(problems(&Workspace::open(source, None)), [""; 0]);
    }
}

#[test]
fn a_function_past_a_limit_is_refused_and_its_neighbour_is_not() {
    for (source, message) in [
        (chain(100_001), "`f` has 100001 blocks, over the limit of 100000"),
        (nest(1001), "the loops of `f` nest over the limit of 1000 deep"),
    ] {
        let mut workspace = Workspace::open(source + &nest(2).replace("@f", "@g"), None);
        assert_eq!(problems(&workspace), [message]);
        for view in workspace.outline().views {
            workspace.show(&Request { view: view.id.into(), ..Request::default() });
        }
        let subjects = workspace.into_functions().into_iter().map(|f| Subject::new(f, true));
        let reports = Vec::from_iter(subjects.map(report::json));
        assert!(reports[0].contains(r#""missing":"edges""#));
        assert!(reports[1].contains(r#""header":"h1""#));
    }
}

#[test]
fn a_source_past_the_limit_is_not_read() {
    let workspace = Workspace::open(chain(1) + &" ".repeat(128 << 20), Some("llvm"));
    assert_eq!(problems(&workspace), ["the source is over the limit of 128 MB"]);
    assert_eq!(workspace.outline().functions, []);
}

fn numbered(count: usize, line: &str) -> String {
    (0..count).map(|n| line.replace('#', &n.to_string()) + "\n").collect()
}

/// How many reasons the lesson gives for leaving out steps, and whether it still has some.
fn declines(workspace: &mut Workspace, view: &str, lesson: &str) -> (usize, bool) {
    let choices = [("lesson".into(), lesson.into())].into_iter().collect();
    let page = workspace.show(&Request { view: view.into(), choices, ..Request::default() });
    let reasons = page.panel.sections.iter().filter(|it| it.title == "Too large to step through");
    (reasons.count(), page.lesson.is_some())
}

#[test]
fn every_view_shows_a_deep_nest_and_quadratic_lessons_decline() {
    let source = numbered(600, "for (int i# = 0; i# < n; i#++)") + "s++;";
    let workspace = &mut Workspace::open(source, Some("c"));
    for lesson in ["construction", "why", "liveness"] {
        assert_eq!(declines(workspace, "ssa", lesson), (1, false), "{lesson}");
    }
    for view in ["dominators", "ranges", "loops", "nests", "run"] {
        assert_eq!(declines(workspace, view, "").0, 0, "{view}");
    }
}

#[test]
fn the_frontiers_of_a_deep_nest_are_shown_without_their_steps() {
    assert_eq!(declines(&mut Workspace::open(nest(400), None), "dominators", ""), (1, true));
}

#[test]
fn closing_declines_when_many_values_stay_live() {
    let loops = numbered(1800, "while (v# < n) v#++;") + &numbered(1800, "s += v#;");
    assert_eq!(declines(&mut Workspace::open(loops, Some("c")), "ssa", "loop-closed"), (1, false));
}
