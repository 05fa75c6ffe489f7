//! "What if n > 0?"

use expect_test::expect;
use phiscope_ir::Language;
use phiscope_run::{Datum, Machine, Options};
use phiscope_view::{Subject, Workspace};

use crate::reader::request;
use crate::transcript::transcript;

/// What each text means, in integers.
type Meaning = fn(i128, i128) -> bool;

const MEANINGS: [(&str, Meaning); 16] = [
    ("a > 0", |a, _| a > 0),
    ("a >= -3, b < 100", |a, b| a >= -3 && b < 100),
    ("a<b", |a, b| a < b),
    ("0 < a <= b", |a, b| 0 < a && a <= b),
    ("a == b + 1", |a, b| a == b + 1),
    ("a - 2 ≥ b and b ≠ 0", |a, b| a - 2 >= b && b != 0),
    ("a + 1 > a", |_, _| true),
    ("a % 2 == 0", |a, _| a % 2 == 0),
    ("a % 2 == 1", |a, _| a % 2 == 1),
    ("a is odd && b is a multiple of 3", |a, b| a % 2 != 0 && b % 3 == 0),
    ("a mod 4 < b", |a, b| a % 4 < b),
    ("a < 0x80", |a, _| a < 128),
    ("a != UINT_MAX", |a, _| a != u32::MAX.into()),
    ("b <= 2^63 - 1", |_, b| b <= i64::MAX.into()),
    ("b != ULONG_MAX", |_, b| b != u64::MAX.into()),
    ("−5 < a₀", |a, _| -5 < a),
];

const TYPES: [(&str, i128, i128); 5] = [
    ("signed char", -128, 127),
    ("int", i32::MIN as i128, i32::MAX as i128),
    ("unsigned", 0, u32::MAX as i128),
    ("long", i64::MIN as i128, i64::MAX as i128),
    ("unsigned long", 0, u64::MAX as i128),
];

#[test]
fn a_run_goes_on_exactly_where_the_assumption_holds() {
    let edges = |(_, low, high): (&str, i128, i128)| {
        let numbers = [low, -5, -3, -1, 0, 1, 2, 3, 6, high - 1, high];
        numbers.into_iter().filter(move |&number| number >= low)
    };
    for (first, second) in TYPES.iter().flat_map(|&first| TYPES.map(|second| (first, second))) {
        let source = format!("int f({} a, {} b) {{ return a == b; }}", first.0, second.0);
        let module = phiscope_parse::parse(&source, Language::C).module;
        for (text, meaning) in MEANINGS {
            let subject = Subject::new(module.functions[0].clone(), true).assuming(text).unwrap();
            for (a, b) in edges(first).flat_map(|a| edges(second).map(move |b| (a, b))) {
                let arguments = [a, b].map(|number| Datum::Int(number as u128));
                let mut machine = Machine::new(&module, Options::default());
                let goes_on = machine.call(&subject.function, &arguments, &mut ()).is_ok();
                assert_eq!(goes_on, meaning(a, b), "{text} for {a} and {b} in {source}");
            }
        }
    }
}

/// What the section says of each text.
fn answers(source: &str, texts: &[&str]) -> String {
    let mut workspace = Workspace::open(source.into(), None);
    let answer = |text: &&str| {
        let mut request = request("recurrences");
        request.choices.insert("assume".into(), text.to_string());
        let section = transcript(&workspace.show(&request).panel, &["What if"]);
        let last = section.lines().last().unwrap().trim();
        format!("{text:<22} | {}\n", last.split_once("] ").map_or(last, |(_, problem)| problem))
    };
    texts.iter().map(answer).collect()
}

const STRIDES: &str = "void f(int lo, int hi, int by) { for (int i = lo; i < hi; i += by) g(i); }";

#[test]
fn a_count_simplifies_in_every_language() {
    let llvm = "define void @f(i32 %0) {\n  br label %2\n2:\n  %3 = phi i32 [0, %1], [%4, %2]\n  \
                %4 = add i32 %3, 1\n  %5 = icmp ule i32 %4, %0\n  br i1 %5, label %2, label %6\n\
                6:\n  ret void\n}";
    let bril = "@main(n: int) {\n  i: int = const 0;\n  one: int = const 1;\n.head:\n  \
                go: bool = lt i n;\n  br go .body .done;\n.body:\n  i: int = add i one;\n  \
                jmp .head;\n.done:\n  ret;\n}";
    let notation = "i = 0\nL1: if i >= n goto L2\ni = i + 1\ngoto L1\nL2: return i";
    let all = answers(
        STRIDES,
        &["by > 0", "by > 0, lo < hi", "by == 1 && lo == 0", "hi <= lo", "hi != 7"],
    ) + &answers(llvm, &["0 <= %0 < 100", "unsigned %0 < 100"])
        + &answers(bril, &["n > 0"])
        + &answers(notation, &["n = 12"]);
    expect![[r#"
        by > 0                 | L1 now: ⌈max(hi − lo, 0)/by⌉ trips
        by > 0, lo < hi        | L1 now: ⌈(hi − lo)/by⌉ trips
        by == 1 && lo == 0     | L1 now: max(hi, 0) trips
        hi <= lo               | L1 now: 0 trips
        hi != 7                | That does not change the count of L1.
        0 <= %0 < 100          | L1 now: %0ᵤ + 1 trips
        unsigned %0 < 100      | L1 now: %0ᵤ + 1 trips
        n > 0                  | L1 now: n trips
        n = 12                 | Loop 1 now: 12 trips
    "#]]
    .assert_eq(&all);
}

#[test]
fn a_bad_assumption_gets_its_reason() {
    let many = "hi > 0,".repeat(13);
    let texts = [
        "i > 0",
        "hi",
        "hi >",
        "hi > 0 || lo > 0",
        "hi > 1.5",
        "*p > 0",
        "1 < 2",
        "hi % 0 == 0",
        "hi > 2^200",
        "hi + 1 is even",
        "hi > INT_MAX",
        "lo < hi, hi < lo",
        "0 < by < 2, by != 1",
        "hi % 2 == 2",
        &many,
    ];
    expect![[r#"
        i > 0                  | “i” is not an integer input. This function has lo, hi, by.
        hi                     | Expected a comparison such as “> 0” at the end.
        hi >                   | Expected an input or a whole number at the end.
        hi > 0 || lo > 0       | Expected “&&” or a comma at “|| lo > 0”.
        hi > 1.5               | Expected a whole number at “1.5”.
        *p > 0                 | Expected an input or a whole number at “*p > 0”.
        1 < 2                  | A comparison must name an input.
        hi % 0 == 0            | The divisor of hi must be from 1 to 2147483647.
        hi > 2^200             | A number can have 64 bits at most.
        hi + 1 is even         | Only an input on its own can be called even, odd or a multiple.
        hi > INT_MAX           | No inputs can satisfy that.
        lo < hi, hi < lo       | No inputs can satisfy that.
        0 < by < 2, by != 1    | No inputs can satisfy that.
        hi % 2 == 2            | No inputs can satisfy that.
        hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0,hi > 0, | There can be 12 comparisons at most.
    "#]].assert_eq(&answers(STRIDES, &texts));
}
