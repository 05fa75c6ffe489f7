//! The words of the questions and the replies.

use std::fmt::Write;

use expect_test::expect_file;
use phiscope_view::page::Content;
use phiscope_view::prose::to_text;

use crate::Student;

const NESTED: &str = include_str!("../../../../public/examples/nested-sum.c");

/// A source, a question, and answers.
const CASES: &[(&str, &str, &[&str])] = &[
    (NESTED, "idom/B5", &["B4", "b1", "B5", "3", "for2.head", "B9", "B3 B1", ""]),
    (NESTED, "frontier/B3", &["B3", "{B3, B1}", "B4", "B6 B0", "none", "B0"]),
    (NESTED, "phis/k", &["B3", "B1 and B3", "B1", "B3 B5"]),
    (NESTED, "loop/L2", &["B4,B3", "B4", "B3", "B2 B3 B4", "B3 B4 B5"]),
    (NESTED, "version/s/B6", &["s1", "s_1", "s₁", "1", "s0", "s2", "s9"]),
    (NESTED, "uses/i1", &["B1 B4 B5", "B1 B4", "B1 B2"]),
    (
        NESTED,
        "trips/L1",
        &["max(0,n)", "max(n-1+1, 0) trips", "n", "n < 0 ? 0 : n", "m", "n +", "i1"],
    ),
    (
        NESTED,
        "chain/k",
        &["{0,+,i1}", "{0,+,i}<%for2.head>", "i*t", "{0,+,{0,+,1}L1}L2", "{0,+,1}", "k1"],
    ),
    (
        NESTED,
        "range/j1",
        &["0..3", "[0,4)", "0 <= j < 4", "{0,1,2,3}", "0-3", "[0,2]", "j >= 0", "[3,0]", "[0,n]"],
    ),
    (NESTED, "range/i1", &["[0, max]", "[0, ∞)", "i ≥ 0", "[0, 500]", "[0, 99999]", "[-1, max]"]),
    // Only what a run can come to counts.
    (
        "void f(int n) { if (n > 0) for (int i = 0; i < n; i++); }",
        "trips",
        &["n", "max(n, 0)", "abs(n)", "n - 1"],
    ),
    (
        "void f(int n) { n = 2 * n; for (int i = 0; i < n; i++); }",
        "trips",
        &["max(2n, 0)", "max(n, 0)", "max(n1, 0)", "max(n0, 0)"],
    ),
    ("void f(int n) { int i = 0; do i++; while (i < n); }", "trips", &["max(n, 1)", "max(n, 0)"]),
    (
        "void f(int n, int m) { for (int i = 0; i < n; i++) if (i == 7) break; }",
        "trips",
        &["min(7, max(n, 0))", "max(n, 0)"],
    ),
    (
        "void f(unsigned n) { while (n) n >>= 1; }",
        "trips",
        &["n == 0 ? 0 : floor(log2(n)) + 1", "ceil(log2(n + 1))", "log2(n)", "log(n)"],
    ),
    ("void f(unsigned n) { for (unsigned i = 0; i != n; i += 2); }", "trips", &["n / 2", "n"]),
    ("void f(int n) { for (int i = 0; i != n; i++); }", "trips", &["n", "max(n, 0)"]),
    ("void f() { for (long i = 0; i < 5000000000; i += 5); }", "trips", &["10^9", "999999999"]),
    (
        "int g(void); void f() { int n = g(); for (int i = 0; i < n; i++); }",
        "trips",
        &["max(n, 0)", "n", "max(n, 0) + 1"],
    ),
    (
        "int f(int n) { int p = 1; for (int i = 0; i < n; i++) p *= 2; return p; }",
        "chain/p",
        &["2^t", "1 << t", "{1,*,2}", "{1,+,1,*,2}", "2t", "1/(t-t)"],
    ),
    (
        "int f(int n) { int p = 1; for (int i = 1; i < n; i++) p *= i; return p; }",
        "chain/p",
        &["t!", "{1,*,1,+,1}"],
    ),
    (
        "int f(int n) { int p = 0; for (int i = 0; i < n; i++) p = 1 - p; return p; }",
        "chain/p",
        &["t % 2", "(1 - (-1)^t)/2", "t"],
    ),
];

#[test]
fn questions_and_replies() {
    let mut text = String::new();
    for &(source, question, answers) in CASES {
        let mut student = Student::new(source, question);
        let quiz = student.quiz();
        if source != NESTED {
            writeln!(text, "{source}").unwrap();
        }
        let (prompt, help) = (to_text(&quiz.prompt), to_text(&quiz.help));
        writeln!(text, "{}: {prompt} {help}\n  = {}", quiz.key, student.solution(&quiz.key))
            .unwrap();
        for answer in answers {
            let (verdict, reason) = student.check(&quiz.key, answer);
            writeln!(text, "  {answer:<24} {verdict:?}: {reason}").unwrap();
        }
        text.push('\n');
    }
    expect_file!["replies.txt"].assert_eq(&text);
}

#[test]
fn the_lecturer_chooses_the_questions_and_their_order() {
    let keys = Student::new(NESTED, "trips/L2, phis idom/B5,phis/s").keys();
    assert_eq!(keys, ["trips/for2.head", "phis/s", "phis/i", "phis/k", "phis/j", "idom/for2.end"]);
    for (questions, problem) in [("phis/x", "no question phis/x"), ("phi", "is none of idom")] {
        let panel = Student::new(NESTED, questions).page().panel;
        let Content::Paragraph(text) = &panel.sections[0].contents[0] else { panic!() };
        assert!(panel.quiz.is_none() && to_text(text).contains(problem));
    }
}

#[test]
fn a_range_that_the_analysis_overstates_is_not_asked() {
    // A square leaves 0 or 1 when divided by 4, and the sum never passes 10.
    let source = "int f(unsigned n) { unsigned r = n * n % 4, s = 0;
                  for (int i = 0; i < 10; i++) if (n >> i & 1) s += i % 2 * 2; return r + s; }";
    assert_eq!(Student::new(source, "range").keys(), ["range/i1", "range/i2"]);
}

#[test]
fn any_text_gets_a_reply() {
    let long = ["(", "-", "2^", "{0,+,", "n+", "9", "n!", "1?", "|", "log2 ", "²"]
        .map(|it| it.repeat(140));
    let odd = [
        "{1,*,99}^99!",
        "0x",
        "1..2",
        "1.",
        "{,}",
        "{1,",
        "[",
        "<",
        "<i<",
        "%",
        "2^-999",
        "()[0]",
        "(1,2)[-1]",
        "∪",
        "{}",
    ];
    for question in ["trips/L1", "chain/s", "range/j1", "version", "idom"] {
        let mut student = Student::new(NESTED, question);
        let key = student.quiz().key;
        for answer in long.iter().map(String::as_str).chain(odd) {
            assert_ne!(
                student.check(&key, answer).0,
                phiscope_view::page::ReplyKind::Right,
                "{answer}"
            );
        }
    }
}
