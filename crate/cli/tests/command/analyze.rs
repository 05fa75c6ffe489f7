//! `phiscope analyze`

use super::*;

#[test]
fn json_has_blocks_and_loops() {
    let outcome = run("analyze ssa/loop.ll --json", b"");
    let [function] = &functions(&outcome)[..] else { panic!("{}", outcome.output) };
    let idoms = function["blocks"].as_array().unwrap().iter().map(|it| [&it["name"], &it["idom"]]);
    let want = json!([["1", null], ["4", "1"], ["7", "4"], ["9", "4"]]);
    assert_eq!(json!(idoms.collect::<Vec<_>>()), want);
    assert_eq!(function["loops"][0]["blocks"], json!(["4", "7"]));
}

#[test]
fn functions_come_in_source_order() {
    let want: Vec<String> = (0..300).map(|n| format!("f{n}")).collect();
    let source = want.iter().map(|name| format!("define void @{name}() {{\nret void\n}}\n"));
    assert_eq!(names(&run("analyze - --json", source.collect::<String>().as_bytes())), want);
}

#[test]
fn a_function_of_a_dump_comes_once_for_each_pass() {
    let outcome = run("analyze read/dump.ll --json --function @f", b"");
    let passes: Vec<_> = functions(&outcome).iter().map(|it| it["pass"].clone()).collect();
    assert_eq!(passes, ["before SROAPass", "after SROAPass"]);
}

#[test]
fn a_value_may_reach_its_use_through_a_missing_block() {
    let source = b"top:\n%x = add i8 %n, 1\nbr label %gap\nend: ; preds = %gap\nret i8 %x";
    let Outcome { status, messages, .. } = run("analyze - --language llvm", source);
    assert_eq!((status, &*messages), (0, ""));
}

#[test]
fn an_assumption_simplifies_the_count() {
    let source = b"void f(int n) { for (int i = 0; i < n; i++); }";
    let outcome = run("analyze - --json --assume n>0", source);
    assert_eq!(functions(&outcome)[0]["loops"][0]["backedge_taken"]["expr"], "%n");
    let want = expect![[r#"
        error: cannot assume that in `f`: “m” is not an integer input. This function has n.
    "#]];
    check_refusal("analyze - --assume m>0", source, want);
}

#[test]
fn json_has_ranges() {
    let report = functions(&run("analyze - --json --language c", COUNTING));
    let ranges = report[0]["values"].as_array().unwrap().iter().map(|value| &value["range"]);
    assert_eq!(
        json!(Vec::from_iter(ranges)),
        json!([["0", "0"], ["0", "100"], null, ["1", "100"]])
    );
}
