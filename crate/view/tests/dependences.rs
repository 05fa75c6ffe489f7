//! Each file in `tests/dependences` has what the reports say of its nests beside it, as `.found`.

use std::path::Path;

use expect_test::expect_file;
use phiscope_view::{Subject, Workspace, report};
use serde_json::{Value, json};

fn json_of(subject: Subject) -> Value {
    serde_json::from_str(&report::json(subject)).unwrap()
}

fn subjects(source: &str) -> impl Iterator<Item = Subject> {
    Workspace::open(source.into(), None).into_functions().into_iter().map(|f| Subject::new(f, true))
}

fn analyze(source: &str) -> Value {
    json_of(subjects(source).next().unwrap())
}

fn found(subject: Subject) -> String {
    let (text, json) = (report::text(subject.clone()), json_of(subject));
    let is_other = |line: &&str| !line.contains("nest at") && !line.contains("dependences in");
    let lines = text.lines().take(1).chain(text.lines().skip_while(is_other));
    let pairs = json["independent"].as_array().into_iter().flatten();
    let pairs =
        pairs.filter(|pair| pair[0] != pair[1]).map(|pair| format!("  independent: {pair}"));
    lines.map(String::from).chain(pairs).map(|line| line + "\n").collect()
}

#[test]
fn each_case_has_its_answer() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/dependences");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().unwrap() != "found" {
            let text: String =
                subjects(&std::fs::read_to_string(&path).unwrap()).map(found).collect();
            expect_file![path.with_extension("found")].assert_eq(&text);
        }
    }
}

#[test]
fn the_json_has_bounds_accesses_and_distances() {
    let found = analyze("for (i = 1; i < n; i++) for (j = i; j < m; j++) A[i][j] = A[i-1][j+1];");
    assert_eq!(found["nests"][0]["loops"][1]["lower"], json!(["i"]));
    assert_eq!(found["accesses"][0]["subscripts"], json!(["i − 1", "j + 1"]));
    let flow = json!({
        "kind": "flow", "accesses": [1, 0], "carried_by": "for.head",
        "direction": ["<", ">"], "distance": [1, -1], "test": "strong SIV"
    });
    assert_eq!(found["dependences"], json!([flow]));
}

#[test]
fn past_a_limit_no_loop_is_parallel() {
    let deep: String = (0..13).map(|it| format!("for (i{it} = 0; i{it} < n; i{it}++) ")).collect();
    let long: String = (0..150).map(|it| format!("A[150 * i + {it}] = 0;")).collect();
    let huge = "void f(long n, char *A) { for (long i = 0; i < n; i++) for (long j = 0; j < i; j++) \
                A[4611686018427387903 * i + 4611686018427387901 * j] = A[3 * i + 5 * j]; }";
    for source in
        [deep + "A[i0] = 0;", format!("for (i = 0; i < n; i++) {{ {long} }}"), huge.into()]
    {
        let found = analyze(&source);
        assert_eq!(found["nests"][0]["loops"][0]["parallel"], "unknown", "{source}");
        assert_eq!(found["dependences"][0]["unknown"], json!(["limit"]), "{source}");
    }
}
