//! Syntax that is deep or long means what it would if it were not. `../limits.rs` has the refusals.

use phiscope_ir::Language;

use crate::{outcome, outcome_in_every_form, read, read_clean};

/// As much as WebAssembly has. An unoptimised build needs far more of it than the product does.
const STACK: usize = 1 << 20;

#[track_caller]
fn check_value(source: String, wanted: i32) {
    let run = move || outcome_in_every_form(&read_clean(&source, Language::C));
    let thread = std::thread::Builder::new().stack_size(STACK).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), Some(format!("returns {wanted}\n")));
}

/// Each of the random steps wraps the expression so far, and is also done to its value.
#[test]
fn a_tall_expression_keeps_its_value_and_its_effects() {
    type Step = (&'static str, &'static str, fn(i32, i32) -> (i32, i32));
    const STEPS: &[Step] = &[
        ("(", " * 3 + x) % 1009", |e, n| ((e * 3 + 7) % 1009, n)),
        ("(x - ", ")", |e, n| (7 - e, n)),
        ("(char)", "", |e, n| (i32::from(e as i8), n)),
        ("(x ? ", " : n++)", |e, n| (e, n)),
        ("(!x ? n++ : ", ")", |e, n| (e, n)),
        ("(n++, ", ")", |e, n| (e, n + 1)),
        ("((x && (y = ", ")) ? y : 0)", |e, n| (e, n)),
        ("twice(", ") % 997", |e, n| (2 * e % 997, n)),
        ("a[", " & 3]", |e, n| ([5, 60, 700, 11][(e & 3) as usize], n)),
        ("(*(int[]){ ", ", 1 })", |e, n| (e, n)),
    ];
    for seed in 0..3 {
        let (mut random, mut text, mut state) =
            (fastrand::Rng::with_seed(seed), "x".into(), (7, 0));
        for _ in 0..250 {
            let (before, after, apply) = STEPS[random.usize(..STEPS.len())];
            (text, state) = (format!("{before}({text}){after}"), apply(state.0, state.1));
        }
        let source = format!(
            "int twice(int v) {{ return 2 * v; }}
             int main() {{ int x = 7, y, n = 0, a[] = {{5, 60, 700, 11}};
               int e = {text}; if (!x && {text}) n = 0; return e * 1000 + n; }}"
        );
        check_value(source, state.0 * 1000 + state.1);
    }
}

#[test]
fn a_tall_constant_is_constant() {
    let sum = "1".to_owned() + &" + 1".repeat(999);
    let source = format!(
        "int g = {sum}; enum {{ E = {sum} }}; char a[{sum}];
         int main() {{ switch (g) {{ case {sum}: return E + sizeof a; }} return 0; }}"
    );
    check_value(source, 2000);
}

#[test]
fn deep_types_keep_their_layout_and_their_initialisers() {
    let (open, close, zeros) = ("{".repeat(1000), "}".repeat(1000), "[0]".repeat(1000));
    let array = format!("int a[2]{} = {open}5{close};", "[1]".repeat(999));
    check_value(format!("{array} int main() {{ return a{zeros} + sizeof a; }}"), 13);
    let (inner, outer) = ("struct { char c; ".repeat(300), "} s;".repeat(300));
    let path = "s.".repeat(300);
    let body = format!("{path}x = 4; return {path}x + sizeof s;");
    check_value(format!("{inner} int x; {outer} int main() {{ {body} }}"), 1208);
}

#[test]
fn macros_may_stand_for_each_other() {
    let links: String = (1..1000).map(|n| format!("#define M{n} M{} + 1\n", n - 1)).collect();
    check_value(format!("#define M0 1\n{links} int main() {{ return M999; }}"), 1000);
}

#[test]
fn pseudocode_may_be_indented_deep() {
    let line = |depth| format!("{}if x > {depth} then\n", "  ".repeat(depth));
    let tests: String = (0..1000).map(line).collect();
    let module = read_clean(&format!("{tests}{}x = 0\nreturn x", "  ".repeat(1000)), Language::Tac);
    assert_eq!(module.functions[0].blocks.len(), 1002);
}

#[test]
fn types_and_expressions_inside_each_other_are_bounded() {
    for (left, right) in [("sizeof(char[", "])"), ("sizeof(struct { char c[", "]; })")] {
        let source = |depth| format!("x = {}1{};", left.repeat(depth), right.repeat(depth));
        read_clean(&source(2), Language::C);
        assert!(read(&source(1000), Language::C).diagnostics[0].message.contains("so deep a nest"));
    }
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
fn work_on_large_objects_uses_up_the_steps() {
    let before =
        "struct big { char a[64000]; } x, y; void local(void) { char a[64000]; a[0] = 1; }";
    for work in [
        "free(malloc(64000));",
        "free(calloc(64000, 1));",
        "p = realloc(p, 64000);",
        "local();",
        "char a[n]; a[0] = 1;",
        "x = y;",
        "memset(p, 1, n);",
        "strncpy(p, \"\", n);",
    ] {
        let start = "int n = 64000; char *p = malloc(n);";
        let run = |trips| {
            let main =
                format!("int main() {{ {start} for (int i = 0; i < {trips}; i++) {{ {work} }} }}");
            outcome(&read_clean(&format!("{before} {main}"), Language::C), 20_000).unwrap()
        };
        assert_eq!(run(2), "returns 0\n", "{work}");
        assert!(run(100).contains("used up its steps"), "{work}");
    }
}
