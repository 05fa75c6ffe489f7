//! `phiscope ssa`

use super::*;

#[test]
fn ssa_of_each_file_is_its_snapshot_and_is_final() {
    for entry in fs::read_dir(format!("{CASES}/ssa")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(stem) = name.strip_suffix(".ll") else { continue };
        let Outcome { status, output, messages } = run(&format!("ssa ssa/{name}"), b"");
        assert_eq!((status, &*messages), (0, ""));
        expect_file![format!("{CASES}/ssa/{stem}.txt")].assert_eq(&output);
        assert_eq!(run("ssa - --language llvm", output.as_bytes()).output, output);

        let windows = case(&format!("ssa/{name}")).replace('\n', "\r\n");
        assert_eq!(run("ssa -", windows.as_bytes()).output, output.replace('\n', "\r\n"));
    }
}

#[test]
fn flavors_differ_in_their_phis() {
    let source = "define void @f(i1 %c) {
        entry:
          %local = alloca i8
          %dead = alloca i8
          %live = alloca i8
          br i1 %c, label %then, label %join
        then:
          %a = load i8, ptr %dead
          store i8 1, ptr %local
          store i8 1, ptr %dead
          store i8 1, ptr %live
          br label %join
        join:
          %b = load i8, ptr %live
          ret void
        }";
    let phis =
        |flag| run(&format!("ssa - {flag}"), source.as_bytes()).output.matches("phi").count();
    assert_eq!(["--flavor minimal", "--flavor semi-pruned", ""].map(phis), [3, 2, 1]);
}

#[test]
fn ssa_with_pis_is_in_textbook_notation() {
    expect![[r#"
        int f() {
          int i
        entry:
          i.0 = 0
        for.head:
          i.1 = φ(entry: i.0, for.body: i.3)
          if i.1 < 100 goto for.body else goto exit
        for.body:
          i.2 = π(i.1 < 100)
          use(i.2)
          i.3 = i.2 + 1
          goto for.head
        exit:
          i.4 = π(i.1 ≥ 100)
          return i.4
        }
    "#]]
    .assert_eq(&run("ssa - --pi --language c", COUNTING).output);
    let switch = b"define i8 @g(i8 %x) {\nswitch i8 %x, label %b [i8 1, label %a]\na:\nret i8 %x\nb:\nret i8 0\n}";
    expect![[r#"
        function g
        0:
          switch x { default: b, 1: a }
        a:
          x′ = π(x = 1)
          return x′
        b:
          return 0
    "#]]
    .assert_eq(&run("ssa - --pi --language llvm", switch).output);
}

#[test]
fn a_pi_with_casts_reads_back() {
    let source = b"void main() { char c = -2; unsigned u = -9;
      if ((unsigned char)c > 127 && (int)(u + 1) < 0) print(c, u); }";
    let printed = run("ssa - --pi --language c", source).output;
    assert!(printed.contains("π((unsigned char)c.0 > 127)"), "{printed}");
    assert!(printed.contains("π((int)(u.0 + 1) < 0)"), "{printed}");
    assert_eq!(run("run - --language tac", printed.as_bytes()).output, "-2 4294967287\n");
}
