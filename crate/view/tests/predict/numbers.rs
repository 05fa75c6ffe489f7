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
