//! What links and markup store: picks, choices and the keys of steps.

mod reader;

use expect_test::expect;
use phiscope_view::Workspace;
use phiscope_view::page::{Action, Content, Page, Request};
use reader::{LESSONS, Reader, request};

const SOURCE: &str = "
int f(int n, int A[n][n]) {
  int s = 0;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      A[i][j] = A[i - 1][j] + A[i][j - 1] + g(3 * j);
      s += 2 * j + 1;
      s += 2 * j + 1;
    }
  return s;
}";

fn show(source: &str, request: &Request) -> Page {
    Workspace::open(source.into(), None).show(request)
}

/// All that a click in the graph or in the panel can ask for.
fn actions(words: &str) -> Vec<Action> {
    let mut reader = Reader::open(SOURCE, words);
    let panel = reader.steps().checked_sub(1).map(|last| reader.step(last).panel);
    let panel = panel.unwrap_or(reader.page.panel);
    let picks = reader.page.graph.svg.split("data-pick=\"").skip(1);
    let picks = picks.map(|rest| rest[..rest.find('"').unwrap()].replace("&lt;", "<"));
    let mut actions = Vec::from_iter(picks.map(Action::Pick));
    let mut choices = Vec::from_iter(panel.menu.into_iter().chain(panel.choice));
    for content in panel.sections.into_iter().flat_map(|section| section.contents) {
        match content {
            Content::List(items) => actions.extend(items.into_iter().filter_map(|it| it.action)),
            Content::Choice(choice) => choices.push(choice),
            _ => {}
        }
    }
    actions.extend(choices.into_iter().flat_map(|it| it.options).map(|it| it.action));
    actions
}

#[test]
fn all_that_a_reader_can_click_is_stored_by_name_and_found_again() {
    let mut kinds = std::collections::BTreeSet::new();
    for words in LESSONS.iter().filter(|words| !words.contains("matrix")) {
        for action in actions(words) {
            let mut request = request(words);
            match action.clone() {
                Action::Pick(pick) => {
                    kinds.extend(pick.split(':').next().map(String::from));
                    request.pick = Some(pick);
                }
                Action::Choose { control, value } => _ = request.choices.insert(control, value),
                Action::Open { .. } => continue,
            }
            assert_eq!(show(SOURCE, &request).ignored, [], "{words}: {action:?}");
        }
    }
    kinds.remove("");
    assert_eq!(Vec::from_iter(kinds), ["block", "code", "dependence", "loop", "value", "variable"]);
}

#[test]
fn what_has_no_name_outlasts_new_rows_and_indentation() {
    let edited = SOURCE.replace("      A[i][j] =", "s -= A[0][0] * g(n); A[i][j] =");
    for (view, pick, shown) in [
        ("recurrences", "code:for2.body/2*j+1 2", "2 * j + 1"),
        ("recurrences", "code:for2.body/3*j", "3 * j"),
        ("nests", "dependence:for.head/flow/A[i][j]→A[i][j-1]", "A[i][j - 1]"),
    ] {
        for source in [SOURCE, &edited] {
            let page = show(source, &Request { pick: Some(pick.into()), ..request(view) });
            let marked = |it: &phiscope_view::page::Mark| {
                &source[it.range.from as usize..it.range.to as usize]
            };
            assert_eq!(page.ignored, [], "{pick}");
            let told =
                format!("{:?} {:?}", page.panel, Vec::from_iter(page.marks.iter().map(marked)));
            assert!(told.contains(shown), "{pick}");
        }
    }
    for words in ["ssa", "ssa as-written flavor=minimal", "ssa pis=on"] {
        let step = |source| Reader::open(source, words).go_to("rename/for2.body/s+=2*j+1 2");
        for source in [SOURCE, &edited] {
            let second = source.rfind("s += 2").unwrap() as u32;
            assert!(step(source).marks.iter().any(|it| it.range.from == second), "{words}");
        }
    }
}

#[test]
fn what_names_nothing_is_reported() {
    let mut text = String::new();
    for words in [
        "recurrences pick=s",
        "ranges pick=s₁",
        "loops flavor=minimal fold=*,for.head pick=L2",
        "ssa mode=predict pick=value:s#1",
        "graph pick=12",
        "recurrences pick=value:z#1",
        "nests pick=dependence:for.head/anti/x",
        "ssa flavour=minimal",
        "ssa flavor=least",
        "loops fold=while.head",
        "nests nest=L7",
        "nests parameter:m=4",
        "run input:m=4",
        "ssa mode=quiz",
        "loops mode=predict question=loop/exit",
    ] {
        let ignored = show(SOURCE, &request(words)).ignored;
        let reasons = Vec::from_iter(ignored.iter().map(|it| &it.reason[..]));
        text += &format!(
            "{words}: {}\n",
            if reasons.is_empty() { "fine".into() } else { reasons.join(" ") }
        );
    }
    expect![[r#"
        recurrences pick=s: fine
        ranges pick=s₁: fine
        loops flavor=minimal fold=*,for.head pick=L2: fine
        ssa mode=predict pick=value:s#1: fine
        graph pick=12: There is no “12” to select in this view.
        recurrences pick=value:z#1: There is no “value:z#1” to select in this view.
        nests pick=dependence:for.head/anti/x: There is no “dependence:for.head/anti/x” to select in this view.
        ssa flavour=minimal: There is no option “flavour”. Is it “flavor”?
        ssa flavor=least: There is no option “flavor=least”, only flavor=pruned, flavor=minimal, flavor=semi-pruned.
        loops fold=while.head: There is no loop at “while.head”, only for.head, for2.head.
        nests nest=L7: There is no option “nest=L7”, only nest=for.head, nest=for2.head, nest=L1, nest=L2.
        nests parameter:m=4: There is no option “parameter:m”, only parameter:n.
        run input:m=4: There is no option “input:m”, only input:n, input:A.
        ssa mode=quiz: There is no option “mode=quiz”, only mode=watch, mode=predict.
        loops mode=predict question=loop/exit: There is no option “question=loop/exit”, only question=loop/for.head, question=loop/for2.head.
    "#]].assert_eq(&text);
}
