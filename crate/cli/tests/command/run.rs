//! `phiscope run`

use super::*;

#[test]
fn a_run_finds_what_globals_hold() {
    let main = "define i16 @main() {
          %text = load ptr, ptr getelementptr ([2 x %entry], ptr @entries, i32 0, i32 1, i32 1)
          call i32 (ptr, ...) @printf(ptr %text)
          %second = load i16, ptr getelementptr (i16, ptr @numbers, i64 1)
          ret i16 %second
        }";
    let source = case("read/globals.ll") + main;
    assert_eq!(run("run -", source.as_bytes()).output, "\"\n-2\n");
}

#[test]
fn a_run_prints_the_output_and_then_the_result() {
    let output = |arguments: &str, source: &str| {
        run(&format!("run - {arguments}"), source.as_bytes()).output
    };
    let sum =
        "int sum(int n, long *a) { int s = 0; while (n--) s += a[n]; printf(\"s\"); return s; }";
    assert_eq!(output("-- 2 [3,-5,9]", sum), "s\n-2\n");
    assert_eq!(output("--ssa -- a=[4;9] 9", sum), "s\n36\n");
    assert_eq!(output("--function g", "void f() {} unsigned g() { return -1; }"), "4294967295\n");
    assert_eq!(
        output("-- 7 x", "int main(int n, char **words) { exit(n + atoi(words[1])); }"),
        "10\n"
    );
    assert_eq!(output("-- 1 -2", "print(b - a);"), "-3\n");
    assert_eq!(output("-- 3", "i := 2 * n\nprint i\nreturn i"), "6\n");
    assert_eq!(
        output("--ssa -- 2", "define i8 @f(i8 %x) {\n%y = sub i8 0, %x\nret i8 %y\n}"),
        "-2\n"
    );
}

#[test]
fn a_run_says_why_it_stops() {
    check_refusal(
        "run - -- 1",
        b"x = a + b;",
        expect![[r#"
        error: `main` takes a value for each of a, b, but was given 1
    "#]],
    );
    check_refusal(
        "run - -- many",
        b"x = a;",
        expect![[r#"
        error: expected an integer of 32 bits for `a`, but found `many`
    "#]],
    );
    check_refusal(
        "run - -- 0",
        b"x = 1 / a;",
        expect![[r#"
        error: this divides by zero
         --> <stdin>:1:5
          |
        1 | x = 1 / a;
          |     ^^^^^
    "#]],
    );
    check_refusal(
        "run - --steps 99",
        b"for (;;) x = 1;",
        expect![[r#"
        error: the run used up its steps, and may never end
         --> <stdin>:1:10
          |
        1 | for (;;) x = 1;
          |          ^^^^^
    "#]],
    );
}
