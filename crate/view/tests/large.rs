//! What keeps a large function readable: folds, the search, and following one variable.

mod reader;

use expect_test::expect;
use phiscope_view::prose::to_text;
use reader::Reader;

const NEST: &str = "int f(int n) {
  int s = 0, last;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) s += j;
    last = i;
  }
  return s + last;
}";

#[test]
fn a_folded_loop_is_one_card_with_its_caption() {
    let cards = |folds| Reader::open(NEST, &format!("loops fold={folds}")).cards() + "\n";
    let all = ["for2.head", "for.head", "*", "*,for.head", "no.such.block"].map(cards);
    assert!(all[1] == all[2] && all[0] == all[3] && all[4] == cards(""));
    expect![[r#"
        B0: s = 0; i = 0
        B1: if i < n
        B2: j = 0
        L2: i₁ trips
        B5: last = i; i = i + 1
        B6: return s + last

        B0: s = 0; i = 0
        L1: max(n, 0) trips
        B6: return s + last

    "#]]
    .assert_eq(&all[..2].concat());
}

#[test]
fn a_step_inside_a_folded_loop_marks_its_card() {
    let mut reader = Reader::open(NEST, "ssa fold=for.head");
    let focus = reader.go_to("enter/for2.body").focus.unwrap();
    let current: Vec<&str> = reader.card_parts().filter(|it| it.contains(" current")).collect();
    let place = format!(r#"data-box="{} {} "#, focus.x, focus.y);
    assert!(matches!(current[..], [card] if card.contains("folded") && card.contains(&place)));
}

#[test]
fn a_search_knows_every_block_loop_and_row_and_the_folds_around_it() {
    let found = Reader::open(NEST, "graph form=ssa fold=for2.head").workspace.landmarks().0;
    let line = |it: &phiscope_view::page::Landmark| {
        format!("{} | {} | {}", it.title, it.detail, it.folds.join(" ")).trim_end().to_owned()
            + "\n"
    };
    expect![[r#"
        B0 entry | block |
        B1 for.head | block |
        B2 for.body | block |
        B3 for2.head | block | for2.head
        B4 for2.body | block | for2.head
        B5 for2.end | block |
        B6 exit | block |
        L1 | loop at B1 |
        L2 | loop at B3 | for2.head
        s₀ = 0 | B0 |
        i₀ = 0 | B0 |
        s₁ = φ(s₀, s₂) | B1 |
        last₀ = φ(⊥, last₁) | B1 |
        i₁ = φ(i₀, i₂) | B1 |
        if i₁ < n₀ | B1 |
        j₀ = 0 | B2 |
        s₂ = φ(s₁, s₃) | B3 | for2.head
        j₁ = φ(j₀, j₂) | B3 | for2.head
        if j₁ < i₁ | B3 | for2.head
        s₃ = s₂ + j₁ | B4 | for2.head
        j₂ = j₁ + 1 | B4 | for2.head
        last₁ = i₁ | B5 |
        i₂ = i₁ + 1 | B5 |
        return s₁ + last₀ | B6 |
    "#]]
    .assert_eq(&found.iter().map(line).collect::<String>());
    let hidden: Vec<_> = found.iter().filter(|it| !it.folds.is_empty()).collect();
    assert!(hidden.iter().all(|it| it.area == hidden[0].area));
}

#[test]
fn following_a_variable_leaves_its_own_steps_and_the_same_pictures() {
    let (mut whole, mut one) = (Reader::open(NEST, "ssa"), Reader::open(NEST, "ssa follow=last"));
    let mut told = String::new();
    for step in 0..one.steps() {
        let frame = one.step(step);
        told += &format!("{}: {}\n", frame.key, to_text(&frame.sentence));
        whole.go_to(&frame.key);
        assert_eq!(one.cards(), whole.cards(), "{}", frame.key);
    }
    expect![[r#"
        assign/last: last is assigned only in B5. It may still need a φ, where a path through there meets one on which it is unset.
        place/last/for2.end: Two values of last can meet in B1, in the frontier of B5, so a φ goes there. That assigns last too, so the worklist gets B1.
        place/last/for.head: The frontier of B1, {B1}, has already been looked at for last, and a block needs at most one φ for it.
        enter/entry: Renaming walks the dominator tree from B0, with a stack of names for each variable. At first they hold only what comes in: n₀.
        fill/entry/0: Nothing has assigned last on the way to the end of B0, so along this edge the φ in B1 gets ⊥: undefined.
        rename/for.head/φlast: A φ is an assignment like any other, so last gets a new name, last₀. The operands are filled in at the ends of the predecessors, not here.
        rename/for2.end/last=i: This instruction assigns last, so we name the result last₁ and push it on last’s stack, where later uses will find it.
        fill/for2.end/0: When B5 ends, last₁ is on top of last’s stack, so that is what the φ in B1 gets along this edge.
        leave/for2.end: B5 and all that it dominates are done, so we pop last₁: the blocks still to come can be reached without B5.
        rename/exit/returns+last;: A use reads the top of its stack, last₀: the nearest assignment that dominates it.
        leave/entry: No block is left, so the walk returns to the root and pops the rest: i₁, last₀, s₁, i₀ and s₀.
        result: Each name is now assigned once, with 5 φs placed. Minimal SSA would have 1 more, which no instruction needs.
    "#]].assert_eq(&told);
}

#[test]
fn the_pis_of_a_variable_are_followed_with_it() {
    let mut one = Reader::open(NEST, "ssa follow=j pis=on");
    let keys: Vec<String> = (0..one.steps()).map(|step| one.step(step).key).collect();
    let pis = keys.iter().filter(|key| key.starts_with("pi/"));
    assert!(pis.clone().count() > 0 && pis.clone().all(|key| key.starts_with("pi/j/")), "{keys:?}");
}

#[test]
fn a_name_that_is_no_variable_is_refused() {
    let reader = Reader::open(NEST, "ssa follow=lost");
    assert!(reader.page.panel.accepts("follow", "lost").is_err());
    assert_eq!(reader.steps(), Reader::open(NEST, "ssa").steps());
}

const DEEP: &str = "int f(int n, int m, int k, unsigned u) {
  int s = 0, t = 1;
  for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) for (int l = 0; l < k; l++)
    for (unsigned q = j; q <= u + m * k; q += 2) { s += q; t *= 2; }
  return s + t;
}";

#[test]
fn a_long_caption_says_that_it_has_a_condition_and_is_not_cut() {
    let reader = Reader::open(DEEP, "recurrences");
    let innermost = reader.parts.iter().find(|part| part.contains("region depth4")).unwrap();
    assert!(innermost.contains("on a condition") && !innermost.contains('…'), "{innermost}");
}

/// It cannot avoid the arcs around the φ that it leaves, as those close on both sides.
#[test]
fn an_outer_arc_crosses_only_the_inner_arcs_that_enclose_its_start() {
    let reader = Reader::open(DEEP, "recurrences");
    let figure = reader.workspace.figure().unwrap();
    let layout = phiscope_figure::Layout::new(figure);
    let lines = Vec::from_iter(
        figure.arcs.iter().enumerate().map(|(i, arc)| (arc, layout.arc_line(i, arc))),
    );
    let is_between = |at: i32, a: i32, b: i32| a.min(b) < at && at < a.max(b);
    for (arc, line) in &lines {
        for (other, across) in &lines {
            let cuts = |level: &[phiscope_figure::Point]| {
                across.windows(2).any(|upright| {
                    is_between(upright[0].x, level[0].x, level[1].x)
                        && is_between(level[0].y, upright[0].y, upright[1].y)
                })
            };
            let encloses = other.phi.card == arc.update.card && other.phi.row < arc.update.row;
            assert_eq!(line.windows(2).any(cuts), encloses, "{:?} and {:?}", arc.phi, other.phi);
        }
    }
}
