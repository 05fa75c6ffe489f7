//! Questions about random counted loops, whose numbers the test works out for itself.

use phiscope_view::page::ReplyKind;
use proptest::prelude::*;

use crate::Student;
use crate::programs::config;

/// The whole numbers in a reason, in order.
fn numbers(reason: &str) -> Vec<i64> {
    let reason = reason.replace('−', "-").replace("once", "1").replace("first trip", "0");
    reason.split([' ', ',', '.']).filter_map(|word| word.parse().ok()).collect()
}

fn source(start: i64, step: i64, bound: &str) -> String {
    format!(
        "int f(int n) {{ int s = 0; for (int i = {start}; i < {bound}; i += {step}) s += i; return s + n; }}"
    )
}

const LONG: &str =
    "int f(int n, int m) { int s = 0; for (int i = 0; i < n; i++) s += i * m; return s; }";
const INNER: &str = "void f(int n) { for (int i = 0; i < n; i++) for (int j = i; j < n; j += 2); }";

#[test]
fn a_formula_that_differs_on_rare_inputs_is_not_right() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            LONG,
            "trips",
            &[
                "min(max(n, 0), 10^7)",
                "max(n, 0) + (n == 2^20 + 7)",
                "max(n, 0) + (n*n == 1522756)",
                "max(n, 0) + (3n + m == 70001)",
                "max(n, 0) + (n == 1200 + 34) * (m == 500 + 67)",
                "max(n, 0) + (n mod (1000 + 9) == 700 + 77)",
                "max(n, 0) + (n % (99990 + 1) == 99989 + 1)",
                "max(n, 0) + floor(1 / (1 + (n - 7^6)^2))",
                "max(n, 0) - max(n, 0) // 10^8",
                "n < -(2^30) ? 1 : max(n, 0)",
                "n == 60 + 1 ? n^99 : max(n, 0)",
            ],
        ),
        (LONG, "chain/i", &["t + (t == 50)", "t % 10^5", "{0,+,1} + t // 10^6", "min(t, 3000)"]),
        (LONG, "chain/s", &["{0,+,0,+,m} + (t == 37) * (m == 5 * 9)", "{0,+,0,+,min(m, 2^29)}"]),
        (INNER, "trips/L2", &["ceil((n - i) / 2) + (i == 7 * 11)", "ceil((n - i % 2^12) / 2)"]),
        (
            "void f(int *a) { int n = a[0]; for (int i = 0; i < n; i++); }",
            "trips",
            &["max(n, 0) + (n == 1234)"],
        ),
        ("int f(int *a) { int i = 0; while (a[i]) i++; return i; }", "chain/i", &["t % 100"]),
        (
            "void f(int n, int m) { if (m % 8 == 5) for (int i = 0; i < n; i++); }",
            "trips",
            &["max(n, 0) + (n == 4 * 303)"],
        ),
        (LONG, "range/i1", &["[0, 500000] ∪ [500002, max]"]),
    ];
    for &(source, question, answers) in cases {
        let mut student = Student::new(source, question);
        let key = student.quiz().key;
        for answer in answers {
            let (verdict, reason) = student.check(&key, answer);
            let is_refused = matches!(verdict, ReplyKind::Wrong | ReplyKind::Close);
            assert!(is_refused, "{answer}: {verdict:?} {reason}");
        }
    }
}

#[test]
fn a_formula_that_differs_only_where_no_run_can_come_is_right() {
    let cases: &[(&str, &str, &[&str])] = &[
        (LONG, "trips", &["(n + |n|) / 2", "n > 10^6 ? n : max(0, n)", "n * (n > 0)"]),
        (LONG, "chain/s", &["m t (t - 1) / 2", "{0,+,{0,+,m}}", "{0,+,m*t}"]),
        (LONG, "chain/i", &["min(t, max(n, 0))", "t mod 2^31"]),
        (INNER, "trips/L2", &["(n - i + 1) / 2", "max(ceil((n - i) / 2), 1)"]),
        ("void f(int n) { if (n > 10) for (int i = 0; i < n; i++); }", "trips", &["max(n, 5)"]),
        ("void f(int n) { if (n == 3 || n == 5) for (int i = 0; i < n; i++); }", "trips", &["n"]),
        ("void f() { for (int i = 0; i < 10; i++); }", "chain/i", &["t % 11", "min(t, 10)"]),
        (
            "int f(int n) { int x = 0; for (int i = 0; i < n; i++) if (i < 5) x = 2 * i; return x; }",
            "chain/x2",
            &["2 min(t, 4)"],
        ),
        (
            "void f(unsigned n) { unsigned m = n % 7 * 2; for (unsigned i = 0; i < m; i++); }",
            "trips",
            &["m", "2 (n mod 7)", "min(m, 12)"],
        ),
        (
            "void f(int n) { int m = 0; if (n > 0) m = n; for (int i = 0; i < m; i++); }",
            "trips",
            &["m", "max(n, 0)"],
        ),
        (
            "void f(int n) { int i = 0; while (i < n) i++; for (int j = 0; j < i; j++); }",
            "trips/L2",
            &["i", "max(n, 0)"],
        ),
        ("void f(unsigned n) { while (n) n >>= 1; }", "chain/n", &["n0 >> t", "floor(n0 / 2^t)"]),
        ("void f(long n) { for (long i = 1; i < n; i *= 2); }", "trips", &["ceil(lg(max(n, 1)))"]),
        ("void f() { for (int i = 0; i < 6; i += 2); }", "range/i1", &["{0, 2, 4, 6}"]),
    ];
    let mut refused = Vec::new();
    for &(source, question, answers) in cases {
        let mut student = Student::new(source, question);
        let key = student.quiz().key;
        for answer in answers {
            let (verdict, reason) = student.check(&key, answer);
            refused.extend((verdict != ReplyKind::Right).then(|| format!("{answer}: {reason}")));
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn a_count_is_right_in_any_form_and_else_refuted(a in -4..9i64, step in 1..5i64) {
        let mut student = Student::new(&source(a, step, "n"), "trips");
        let key = student.quiz().key;
        let solution = student.solution(&key);
        for answer in [
            solution.clone(),
            format!("max(0, ceil((n - {a}) / {step}))"),
            format!("n > {a} ? (n - {a} - 1) / {step} + 1 : 0"),
            format!("1 + max((n-({a})+{step}-1)/{step}, 0) - 1"),
        ] {
            let (verdict, reason) = student.check(&key, &answer);
            prop_assert_eq!(verdict, ReplyKind::Right, "{}: {}", answer, reason);
        }
        for answer in [
            format!("{solution} + 1"),
            format!("min({solution}, 11)"),
            format!("ceil((n - {a}) / {step})"),
        ] {
            let (verdict, reason) = student.check(&key, &answer);
            prop_assert_eq!(verdict, ReplyKind::Wrong, "{}: {}", answer, reason);
            let [n, trips, given] = numbers(&reason)[..] else { panic!("{reason}") };
            prop_assert_eq!(trips, ((n - a).max(0) + step - 1) / step, "{}", reason);
            prop_assert_ne!(trips, given);
        }
        prop_assert!(!student.turn(&key, "hint", "").graph.svg.contains("class=\"trips\""));
    }

    #[test]
    fn a_chain_may_be_a_closed_form(a in -4..9i64, step in 1..5i64) {
        let mut student = Student::new(&source(a, step, "n"), "chain/s");
        let key = student.quiz().key;
        for answer in [
            format!("{{0,+,{a},+,{step}}}"),
            format!("{{0, +, {{{a}, +, {step}}}}}"),
            format!("{a}t + {step}t(t-1)/2"),
            format!("s1 = {step}*t²/2 + ({a} − {step}/2)·t"),
        ] {
            let (verdict, reason) = student.check(&key, &answer);
            prop_assert_eq!(verdict, ReplyKind::Right, "{}: {}", answer, reason);
        }
        for answer in [format!("{{1,+,{a},+,{step}}}"), format!("{{0,+,{a}}}"), format!("{a}t + {step}t(t+1)/2")] {
            let (verdict, reason) = student.check(&key, &answer);
            prop_assert_eq!(verdict, ReplyKind::Wrong, "{}: {}", answer, reason);
            let [n, t, value, given] = numbers(&reason)[..] else { panic!("{reason}") };
            prop_assert!(t == 0 || a + (t - 1) * step < n, "no run gets so far: {reason}");
            prop_assert_eq!(value, a * t + step * t * (t - 1) / 2, "{}", reason);
            prop_assert_ne!(value, given);
        }
        prop_assert!(!student.turn(&key, "", "").graph.svg.contains(",+,"));
    }

    #[test]
    fn a_range_is_wrong_only_if_a_run_leaves_it(a in -4..9i64, bound in 10..300i64) {
        let mut student = Student::new(&source(a, 1, &bound.to_string()), "range/i1");
        let key = student.quiz().key;
        for low in a - 1..=a + 1 {
            for high in bound - 1..=bound + 1 {
                let (verdict, reason) = student.check(&key, &format!("[{low}, {high}]"));
                if low > a || high < bound {
                    prop_assert_eq!(verdict, ReplyKind::Wrong);
                    let seen = *numbers(&reason).last().unwrap();
                    prop_assert!((a..=bound).contains(&seen) && !(low..=high).contains(&seen));
                } else {
                    let is_tight = (low, high) == (a, bound);
                    prop_assert_eq!(verdict, if is_tight { ReplyKind::Right } else { ReplyKind::Close });
                }
            }
        }
    }
}
