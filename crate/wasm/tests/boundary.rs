//! The handle as JavaScript sees it. `npm test` runs this in a browser.

use js_sys::JSON;
use phiscope_wasm::{Workspace, analyze};
use serde_json::{Value, json};
use tsify::{Ts, Tsify};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const COUNTER: &str = "define void @f() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %old = load i32, ptr %i
  %new = add i32 %old, 1
  store i32 %new, ptr %i
  br label %head
}";

fn send<T: Tsify<JsType: Clone>>(value: Value) -> Ts<T> {
    Ts::new_unchecked(JSON::parse(&value.to_string()).unwrap())
}

fn receive<T: Tsify<JsType: Clone + JsCast>>(value: Ts<T>) -> Value {
    serde_json::from_str(&String::from(JSON::stringify(&value.js_value()).unwrap())).unwrap()
}

fn show(workspace: &mut Workspace, view: &str) -> Value {
    let request = json!({"function": 0, "view": view, "asWritten": false, "choices": {}});
    receive(workspace.show(send(request)).unwrap())
}

#[wasm_bindgen_test]
fn positions_count_utf16_units() {
    let comment = "; φ 😀\n";
    let outline = receive(Workspace::new(format!("{comment}{COUNTER}"), None).outline().unwrap());
    assert_eq!(outline["language"], "llvm");
    assert_eq!(outline["functions"][0]["range"]["from"], comment.encode_utf16().count());
}

#[wasm_bindgen_test]
fn a_lesson_has_as_many_frames_as_it_says() {
    let mut workspace = Workspace::new(COUNTER.into(), None);
    let steps = show(&mut workspace, "ssa")["lesson"]["steps"].as_u64().unwrap() as u32;
    assert!(steps > 1);
    for step in 0..steps {
        assert_ne!(receive(workspace.step(step, None).unwrap().unwrap())["sentence"], json!([]));
    }
}

#[wasm_bindgen_test]
fn a_name_in_the_source_leads_to_its_definition() {
    let source =
        "define i32 @f(i32 %a) {\n %b = add i32 %a, 1\n %c = mul i32 %b, %b\n ret i32 %c\n}";
    let mut workspace = Workspace::new(source.into(), None);
    show(&mut workspace, "graph");
    let offset = source.rfind("%b").unwrap() + 1;
    let mentions = receive(workspace.mentions(send(json!({"offset": offset}))).unwrap().unwrap());
    assert_eq!(mentions["definitions"][0]["from"], source.find("%b").unwrap());
}

#[wasm_bindgen_test]
fn a_malformed_request_is_an_error_and_leaves_the_handle_usable() {
    let mut workspace = Workspace::new(COUNTER.into(), None);
    assert!(workspace.show(send(json!({"function": "f"}))).is_err());
    assert!(show(&mut workspace, "graph")["graph"]["width"].as_f64().unwrap() > 0.0);
}

#[wasm_bindgen_test]
fn the_report_is_json() {
    let report = analyze(COUNTER.into(), None).unwrap();
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["functions"][0]["loops"][0]["header"], "head");
}

/// The stack is far smaller here than in a native test.
#[wasm_bindgen_test]
fn no_view_recurses_along_a_long_path() {
    let blocks: String = (0..5000).map(|n| format!("b{n}:\n  br label %b{}\n", n + 1)).collect();
    let source = format!("define void @f() {{\n{blocks}b5000:\n  ret void\n}}");
    let mut workspace = Workspace::new(source, None);
    for view in receive(workspace.outline().unwrap())["views"].as_array().unwrap() {
        let page = show(&mut workspace, view["id"].as_str().unwrap());
        assert_eq!(page["graph"]["svg"].as_str().unwrap().matches("data-block=").count(), 5001);
    }
}
