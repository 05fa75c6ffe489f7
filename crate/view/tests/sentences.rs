//! What each lesson says. `UPDATE_EXPECT=1 cargo test` rewrites the files in sentences/.

mod reader;

use expect_test::expect_file;
use phiscope_view::prose::to_text;
use reader::Reader;

const NESTED_SUM: &str = "int f(int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    int k = 0;
    for (int j = 0; j < 3; j++)
      k += i;
    s += k;
  }
  return s;
}";

const ONE_BRANCH: &str = "int f(int c) {
  int x, y, t, dead = 1;
  use(dead);
  if (c) { t = c * 2; x = t; dead = 2; }
  use(dead);
  if (c > 1) dead = 3;
  return x + y;
}";

const IRREDUCIBLE: &str = "A -> B, C\nB -> D\nC -> E, C\nD -> E\nE -> D, F\nU -> F";
const ENDLESS: &str = "A -> B, E\nB -> C, D\nC -> D\nD -> B";
const EDGE_KINDS: &str = "A -> B, D, C\nB -> C\nC -> B, E\nD -> E\nE -> A, F";

const SWAP: &str = "int f(int n, int a, int b) {
  int last, x = 1;
  do { last = x; x++; int t = a; a = b; b = t; } while (x < n);
  return last + a;
}";

/// Each step's key and sentence, and then the rows as the lesson leaves them.
fn transcript(source: &str, words: &str) -> String {
    let mut reader = Reader::open(source, words);
    assert_eq!(reader.workspace.outline().problems, []);
    let line = |step| {
        let frame = reader.step(step);
        format!("{}\n    {}\n", frame.key, to_text(&frame.sentence).replace('\u{a0}', " "))
    };
    let steps: String = (0..Reader::open(source, words).steps()).map(line).collect();
    format!("== {}\n{steps}\n{}\n", words.replace('\n', " "), reader.cards())
}

#[track_caller]
fn check(name: &str, lessons: &[(&str, &str)]) {
    let text: String = lessons.iter().map(|(source, words)| transcript(source, words)).collect();
    expect_file![format!("sentences/{name}.txt")].assert_eq(&text);
}

#[test]
fn dominators() {
    check(
        "dominators",
        &[
            (IRREDUCIBLE, "dominators pick=block:C"),
            (ENDLESS, "dominators direction=backward pick=block:C"),
        ],
    );
}

#[test]
fn loops() {
    check("loops", &[(EDGE_KINDS, "loops"), (NESTED_SUM, "loops")]);
}

#[test]
fn construction() {
    check("construction", &[(NESTED_SUM, "ssa"), (ONE_BRANCH, "ssa flavor=minimal subscripts=1")]);
}

#[test]
fn liveness() {
    check("liveness", &[(NESTED_SUM, "ssa lesson=liveness pick=variable:k")]);
}

#[test]
fn why() {
    let ask = |flavor: &str, variable: &str, block: &str| {
        format!("ssa lesson=why flavor={flavor} pick=variable:{variable}\nblock:{block}")
    };
    let questions = [
        ask("pruned", "x", "if.end"),
        ask("minimal", "t", "if.end"),
        ask("semi-pruned", "t", "if.end"),
        ask("pruned", "t", "if.end"),
        ask("pruned", "c", "if.end"),
        ask("pruned", "x", "if.then"),
    ];
    check("why", &questions.each_ref().map(|words| (ONE_BRANCH, &words[..])));
}

#[test]
fn chains() {
    check("chains", &[(SWAP, "ssa lesson=chains pick=value:x#2")]);
}

#[test]
fn loop_closed() {
    check("loop-closed", &[(NESTED_SUM, "ssa lesson=loop-closed")]);
}

#[test]
fn leaving() {
    check("leaving", &[(SWAP, "ssa lesson=leaving"), (SWAP, "ssa lesson=leaving copies=keep")]);
}

#[test]
fn run() {
    let reads = "void f() { int n; scanf(\"%d\", &n); printf(\"%d\", n * n); if (more()) n = 0; }";
    check(
        "run",
        &[
            (SWAP, "run input:a=7"),
            ("int f(int n) { return 6 / n; }", "run input:n=0"),
            (reads, "run stdin=12"),
            ("A -> B\nB -> B, C", "run"),
        ],
    );
}

#[test]
fn a_run_reads_what_it_stores_and_returns_with_the_sign_of_its_place() {
    for (source, number) in [
        ("unsigned f(int n, unsigned *p) { *p = n - 4; return n - 4; }", "4294967295"),
        ("int f(unsigned n, int *p) { *p = n - 4; return n - 4; }", "-1"),
    ] {
        let told = transcript(source, "run input:n=3");
        assert!(told.contains(&format!("stores {number} in memory")), "{told}");
        assert!(told.contains(&format!("returns {number}.")), "{told}");
    }
}

const EITHER: &str = "int f(int x, int n) {
  if (x < 0) use(0);
  if (x == 1 || x + 2 == n) return x;
  if (x > 9) do x--; while (more());
  return x;
}";

const FINDINGS: &str = "void f(int n, unsigned u, char *p) {
  int m[3][4], s = 0, big = 2147483647;
  for (int i = 0; i < 100; i++) s += 3;
  if (s > 300) m[3][n & 3] = 0;
  if (p && u < 3) m[u][4] = u - 3;
  switch (n & 1) { case 0: case 1: case 2: break; default: use(1); }
  if (n) use(big + 1);
}";

#[test]
fn pis() {
    let counting = "int f(int n) { int i = 0; while (i < n) i++; return i + n; }";
    let values = "define i8 @f(i8 %x) {\n%c = icmp ult i8 %x, 9\nbr i1 %c, label %a, label %b\na:\nret i8 %x\nb:\nret i8 0\n}";
    check(
        "pis",
        &[
            (EITHER, "ssa pis=on"),
            (counting, "ssa pis=on"),
            (counting, "ssa lesson=chains pis=on pick=value:n#0"),
            (values, "ssa pis=on"),
        ],
    );
}

#[test]
fn ranges() {
    let counting = include_str!("../../../public/examples/count-to-100.c");
    let optimism = include_str!("../../../public/examples/optimism.c");
    let summing = "int f(void) { int s = 0; for (int i = 0; i < 100; i++) s += 3; return s; }";
    check("ranges", &[(counting, "ranges"), (optimism, "ranges"), (summing, "ranges")]);
}

#[test]
fn a_count_names_the_range_that_settles_it() {
    let bodies = [
        "if (u == 3 || u == 7) for (unsigned i = 0; i <= u; i++) use(i);",
        "int by = 1; while (more()) if (by < 8) by *= 2; for (int i = 0; i < n; i += by) use(i);",
        "int x = 1; while (more()) if (x != 1) x = 2; for (int i = 0; i < n; i += x) use(i);",
        "for (unsigned i = 0; i < 100;) if (p[i]) i += 1; else i += 2;",
        "int s = 0; for (int i = 0; i < 100; i++) { if (s > 1000) break; if (p[i]) s += 3; }",
        "for (u &= 3; u < 10;) u = (u * u + 1) % 7;",
        "if (u == 3 || u == -1) for (unsigned i = 0; i <= u; i++) use(i);",
        "for (int x = 1; x > 0; x *= 2) use(x);",
    ];
    let mut text = String::new();
    for body in bodies {
        let source = format!("void f(int n, unsigned u, char *p) {{ {body} }}");
        let f = phiscope_parse::parse(&source, phiscope_ir::Language::C).module.functions.remove(0);
        let report = phiscope_view::report::text(phiscope_view::Subject::new(f, true));
        let last = report.rsplit("headed by").next().unwrap().lines();
        let facts = last.filter(|line| line.contains("Trips:") || line.contains("range"));
        text += &format!("{body}\n{}\n", Vec::from_iter(facts).join("\n"));
    }
    expect_file!["sentences/settled.txt"].assert_eq(&text);
}

#[test]
fn each_finding_has_its_reason() {
    use phiscope_view::page::Content;
    let operands = "void f(int n, unsigned u) {
      int a[300], s = 0;
      for (int i = 0; i < 100; i++) { a[s] = 9 / (n & 3); s += 3; }
      use(1 << (n & 7), 1 << (n & 63), n % (u % 5 + 1));
      if (u < 0) use(0); else use(n / (n & 0), n >> 32);
    }";
    let signless = "define i8 @f(i8 %i, i8 %n) {\n%c = icmp ult i8 %i, %n\nbr i1 %c, label %a, label %b\na:\nret i8 %i\nb:\nret i8 0\n}";
    let fields = "struct S { int n, d[4], z; };
    void f(int n) {
      struct S s[3]; union { char c[2]; long l[4]; } u; int v[n];
      use(s[2].d[4], s->z, u.c[5]);
    }";
    let conversions = "void f(char c, unsigned u, int n, int k) {
      if ((unsigned char)c > 127) use(c);
      if ((int)(u + 1) < 0) use(u);
      if (u < n) use(u);
      if (n < (k | 1)) use(n);
    }";
    let trusting = "void f(void) { for (int i = 1; i > 0; i++) use(i); }";
    let ragged = "define i8 @f(i64 %n) {\n%a = alloca [10 x i8]\n%z = and i64 %n, 0\n%i = or i64 %z, 2\n%p = getelementptr i32, ptr %a, i64 %i\n%v = load i8, ptr %p\nret i8 %v\n}";
    let bounds = include_str!("../../../public/examples/bounds.c");
    let sources = [FINDINGS, bounds, operands, signless, fields, conversions, trusting, ragged];
    let mut text = String::new();
    for source in sources {
        let mut reader = Reader::open(source, "ranges");
        for content in reader.step(0).panel.sections.into_iter().flat_map(|it| it.contents) {
            let lines = match content {
                Content::Verdict { text, .. } => vec![text],
                Content::Paragraph(text) if to_text(&text).contains("assume") => vec![text],
                Content::Chips(bounds) => bounds,
                _ => continue,
            };
            text.extend(lines.iter().map(|line| to_text(line).replace('\u{a0}', " ") + "\n"));
        }
        text += &format!("\n{}\n", reader.cards());
    }
    expect_file!["sentences/findings.txt"].assert_eq(&text);
}
