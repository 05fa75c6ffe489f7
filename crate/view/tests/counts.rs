//! Each file in `tests/evolutions` has its counts and its phis' evolutions beside it, as `.solved`.

use std::fmt::Write;
use std::path::Path;

use expect_test::expect_file;
use phiscope_view::{Subject, Workspace, report};
use serde_json::Value;

fn count(count: &Value) -> String {
    let mut text = format!("i{} {}", count["bits"], count["expr"].as_str().unwrap());
    for key in ["if", "steady", "assumed_steady"] {
        for item in count[key].as_array().into_iter().flatten() {
            write!(text, ", {key} {}", item.as_str().unwrap()).unwrap();
        }
    }
    text
}

fn solved(function: &Value) -> String {
    let mut text = format!("{}\n", function["name"].as_str().unwrap());
    for found in function["loops"].as_array().unwrap() {
        let most = found["constant_max_backedge_taken"].as_str().unwrap_or("any number of");
        writeln!(text, "  {}; up to {most} back edges", found["trips"].as_str().unwrap()).unwrap();
        text += &match (&found["backedge_taken"], &found["max_backedge_taken"]) {
            (Value::Null, Value::Null) => String::new(),
            (Value::Null, bound) => format!("  at most {}\n", count(bound)),
            (exact, _) => format!("  {}\n", count(exact)),
        };
        for phi in found["recurrences"].as_array().unwrap() {
            let value = function["values"]
                .as_array()
                .unwrap()
                .iter()
                .find(|value| value["name"] == phi["phi"]);
            let evolution =
                value.filter(|_| phi["reason"].is_null()).map(|value| &value["evolution"]);
            let answer = evolution.unwrap_or(&phi["kind"]).as_str().unwrap();
            writeln!(text, "    {} = {answer}", phi["phi"].as_str().unwrap()).unwrap();
        }
    }
    text
}

#[test]
fn each_case_has_its_answer() {
    for entry in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/evolutions").read_dir().unwrap()
    {
        let path = entry.unwrap().path();
        if path.extension().unwrap() != "solved" {
            let workspace = Workspace::open(std::fs::read_to_string(&path).unwrap(), None);
            let text: String = workspace
                .into_functions()
                .into_iter()
                .map(|f| Subject::new(f, true))
                .map(|subject| solved(&serde_json::from_str(&report::json(subject)).unwrap()))
                .collect();
            expect_file![path.with_extension("solved")].assert_eq(&text);
        }
    }
}
