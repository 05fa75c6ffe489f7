//! Nesting up to the limit fits a small stack, and more is refused. Length has no limit.

use phiscope_ir::Language;
use phiscope_transform::Flavor;

use crate::{in_ssa, read, read_clean, written};

/// As much as WebAssembly has. An unoptimised build needs far more of it than the product does.
const STACK: usize = 1 << 20;

/// Each is what goes before, what is repeated on the left, the middle, the right, and what follows.
const NESTS: &[[&str; 5]] = &[
    ["x = ", "(", "1", ")", ";"],
    ["x = ", "- ", "x", "", ";"],
    ["x = ", "(char)", "x", "", ";"],
    ["x = ", "", "x", " + 1.0 * x", ";"],
    ["x = ", "", "x", " && x", ";"],
    ["x = ", "", "x", ", x++", ";"],
    ["", "x = ", "1", "", ";"],
    ["x = ", "x ? 1 : ", "0", "", ";"],
    ["x = ", "f(", "x", ")", ";"],
    ["x = ", "a[", "x", "]", ";"],
    ["x = ", "sizeof(char[", "1", "])", ";"],
    ["x = ", "(int){", "1", "}", ";"],
    ["struct s { struct s *n; } *p = 0; p = p", "", "", "->n", ";"],
    ["", "{", "x = 1;", "}", ""],
    ["", "if (x) ", "x = 1;", "", ""],
    ["", "for (;x;) ", "x = 1;", "", ""],
    ["", "do ", "x = 1;", " while (x);", ""],
    ["", "switch (x) case 1: ", "x = 1;", "", ""],
    ["int ", "(*", "p", ")", " = 0;"],
    ["int y = ", "{", "1", "}", ";"],
    ["", "struct { ", "int x;", " } s;", " x = 1;"],
    ["#define F(a) a\nx = ", "F(", "1", ")", ";"],
];

const PSEUDOCODE_NESTS: &[[&str; 5]] = &[
    ["", "while x do ", "x = 1", "", ""],
    ["", "if x {\n", "x = 1", "\n}", ""],
    ["", "for i = 1 to x {\n", "x = 1", "\n}", ""],
    ["", "repeat {\n", "x = 1", "\n} until x", ""],
];

#[test]
fn the_deepest_nests_fit_the_stack_and_deeper_ones_are_refused() {
    let check = |[before, left, middle, right, after]: [&str; 5], language| {
        let source =
            |depth| [before, &left.repeat(depth), middle, &right.repeat(depth), after].concat();
        let is_read = |&depth: &usize| read(&source(depth), language).diagnostics.is_empty();
        let deepest = (0..300).collect::<Vec<_>>().partition_point(is_read) - 1;
        assert!((30..299).contains(&deepest), "{} nests {deepest} deep", source(1));
        written(&in_ssa(&read_clean(&source(deepest), language), Flavor::Pruned));
        assert!(!is_read(&5000));
    };
    let thread = std::thread::Builder::new().stack_size(STACK);
    let check_all = move || {
        NESTS.iter().for_each(|&nest| check(nest, Language::C));
        PSEUDOCODE_NESTS.iter().for_each(|&nest| check(nest, Language::Tac));
    };
    thread.spawn(check_all).unwrap().join().unwrap();
}

#[test]
fn long_chains_are_not_nests() {
    let numbered =
        |line: &str| (0..1000).map(|n| line.replace('N', &n.to_string())).collect::<String>();
    read_clean(&(numbered("if (x == N) y = N; else ") + ";"), Language::C);
    read_clean(&format!("switch (x) {{ {} y = 1; }}", numbered("case N: ")), Language::C);
    read_clean(&format!("int a[] = {{ {} }};", numbered("N, ")), Language::C);
}

#[test]
fn a_macro_that_doubles_is_refused() {
    let doubling: String = (1..60).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let faults = read(&(doubling + "M59"), Language::C).diagnostics;
    assert!(faults[0].message.starts_with("macros may expand to"));
}
