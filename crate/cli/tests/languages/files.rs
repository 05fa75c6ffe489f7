//! Each program in `tests/c`, `tests/notation` and `tests/bril` has a `.out` file beside it. That
//! holds its faults, or else its SSA form and its run. `UPDATE_EXPECT=1` rewrites them.

use std::fmt::Write;

use expect_test::expect_file;
use phiscope_ir::{Flags, Language, line_ends};
use phiscope_parse::recognize;
use phiscope_transform::Flavor;

use crate::{Sample, in_ssa, outcome_in_every_form, read, read_clean, samples, written};

/// All but the first have `.out` files.
const FOLDERS: &[&str] = &["public/examples", "tests/c", "tests/notation", "tests/bril"];

fn report(source: &str, language: Language) -> String {
    let (parsed, mut report) = (read(source, language), String::new());
    for fault in &parsed.diagnostics {
        let line = 1 + line_ends(&source[..fault.span.start as usize]).count();
        let place = source[fault.span.range()].split(['\n', '\r']).next().unwrap_or_default();
        writeln!(report, "{line}: `{place}`: {}", fault.message).unwrap();
    }
    if report.is_empty() {
        report = written(&in_ssa(&parsed.module, Flavor::Pruned)).0;
        report.extend(outcome_in_every_form(&parsed.module).map(|run| format!("\n--- run\n{run}")));
    }
    report
}

#[test]
fn each_gives_its_out_file() {
    for Sample { path, text, language } in samples(&FOLDERS[1..]) {
        expect_file![path.with_extension("out")].assert_eq(&report(&text, language));
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for Sample { text, language, .. } in samples(&FOLDERS[1..]) {
        let text = text.replace("  ", "\t");
        for end in ["\r\n", "\r"] {
            let as_saved = format!("\u{feff}{}", text.replace('\n', end));
            assert_eq!(report(&as_saved, language), report(&text, language));
        }
    }
}

#[test]
fn the_gallery_has_no_faults() {
    for Sample { text, language, .. } in samples(&["public/examples"]) {
        assert_eq!(read_clean(&text, language).functions.len(), 1);
    }
}

#[test]
fn each_language_is_recognised() {
    for Sample { path, text, language } in
        samples(&[FOLDERS, &["tests/llvm/read", "tests/llvm/ssa"]].concat())
    {
        assert_eq!(recognize(&text), language, "{path:?}");
        let parsed = read(&text, language);
        if language != Language::Llvm && parsed.diagnostics.is_empty() {
            let (text, language) = written(&in_ssa(&parsed.module, Flavor::Pruned));
            assert_eq!(recognize(&text), language, "{text}");
        }
    }
    for c in [
        "x = 1;",
        "int f(int n) {",
        "for (i = 0; i < n; i++)",
        "if (a) b = p->x;",
        "target = ptr % 2;",
    ] {
        assert_eq!(recognize(c), Language::C, "{c}");
    }
    for notation in [
        "x = 1",
        "A -> B;",
        "L: goto L",
        "if x < 1 goto L;",
        "x := 1;",
        "while k < 100\n  k++",
        "x = 1\nwhile (x < n) {\n  x = 2 * x\n}",
        "x = f();\nif (x)\nthen\n  y = 1;\nelse\n  y = 2;\nend",
        "a = 1; b = 2\nc = 3\nd = 4",
    ] {
        assert_eq!(recognize(notation), Language::Tac, "{notation}");
    }
}

#[test]
fn only_a_loop_with_a_real_condition_must_end() {
    let flagged = |body: &str| {
        let module = read_clean(&format!("void f(int a, int b) {{ {body} }}"), Language::C);
        let f = &module.functions[0];
        let latches = f
            .blocks
            .keys()
            .filter(|&it| f[f.terminator(it).unwrap()].flags.contains(Flags::MUST_PROGRESS));
        latches.map(|block| f.block_name(block)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(flagged("while (a) b++;"), "while.body");
    assert_eq!(flagged("do a++; while (a < b);"), "do.body");
    assert_eq!(flagged("while (a) ;"), "while.head");
    for endless in
        ["for (;;) a++;", "while (1 == 1) a++;", "while (1 ? 1 : 0) a++;", "L: if (a) goto L;"]
    {
        assert_eq!(flagged(endless), "", "{endless}");
    }
    // The inner loop's test closes the outer loop too.
    assert_eq!(flagged("while (1) { a++; while (b) ; }"), "");
}

#[test]
fn undefined_behaviour_stops_a_run() {
    let stop = |body: &str| {
        let run =
            outcome_in_every_form(&read_clean(&format!("int main() {{ {body} }}"), Language::C));
        run.unwrap().trim().replace("stops: this ", "")
    };
    for (body, reason) in [
        ("int x = INT_MAX; x++;", "arithmetic overflows"),
        ("int x = INT_MIN; return -x;", "arithmetic overflows"),
        ("int x = INT_MIN; return x % -1;", "arithmetic overflows"),
        ("int x = 1; return x << 31;", "arithmetic overflows"),
        ("unsigned x = 1; return x >> 32;", "shifts by"),
        ("long n = 0x100000000; return 1 >> n;", "stops: the value does not fit"),
        ("int x = 0; return 1 / x;", "divides by zero"),
        ("int a[3] = {0}; return a[3];", "address is outside"),
        ("int a[3], *p = a - 1;", "address is outside"),
        ("int *p = NULL; return *p;", "goes through a null"),
        ("int *p = malloc(4); free(p); *p = 1;", "points to no object"),
        ("char *s = \"a\"; *s = 0;", "writes to a constant"),
        ("int n = 99999; for (int i = 0; i < 99; i++) { int a[n]; } return 0;", "returns 0"),
        ("int x; if (x) return 1;", "depends on a value that was never set"),
        ("int n = 0; assert(n < 5 && n > 0);", "assertion"),
        ("unsigned x = UINT_MAX; char c = 127; c++; return ++x + c;", "returns -128"),
        ("enum e { A, B }; enum e x = A; x--; return (x > B) + 2 * (A - 1 < 0);", "returns 3"),
        ("typedef enum { A = -1, B } e; e x = B; x--; return x < B;", "returns 1"),
        ("enum e { A }; enum f { B = -1 }; return (enum e)-2 / 2;", "returns 2147483647"),
    ] {
        assert!(stop(body).starts_with(reason), "{body}: {}", stop(body));
    }
}
