//! What every command shares: reading the source, its faults, and writing the result.

use super::*;

#[test]
fn every_encoding_of_the_text_gives_the_same() {
    let source = case("ssa/loop.ll");
    let utf16: Vec<u8> =
        format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"; caf\xE9\n", source.as_bytes()].concat();
    let want = run("analyze ssa/loop.ll", b"").output;
    for bytes in [format!("\u{feff}{source}").into_bytes(), utf16, latin1] {
        assert_eq!(run("analyze -", &bytes).output, want);
    }
}

#[test]
fn a_fault_is_shown_and_the_rest_is_analysed() {
    let source = b"define void @a() {\n  %x = add i32 1 2\n  ret void\n}\n\
                   define void @b() {\n  %y = add i32 %y, 1\n  ret void\n}\n";
    let outcome = run("analyze - --json", source);
    assert_eq!((outcome.status, names(&outcome)), (1, vec![json!("a"), json!("b")]));
    expect![[r#"
        error: expected `,`, found `2`
         --> <stdin>:2:18
          |
        2 |   %x = add i32 1 2
          |                  ^
        error: expected a value that is defined on every path to here, but `y` is this instruction's own result
         --> <stdin>:6:16
          |
        6 |   %y = add i32 %y, 1
          |                ^^
    "#]]
    .assert_eq(&outcome.messages);
    assert_eq!(run("ssa -", source).output, "");
}

#[test]
fn an_extension_names_the_language_whatever_the_text_looks_like() {
    let Outcome { status, output, .. } = run("analyze read/comments.ll", b"");
    assert_eq!((status, &*output), (0, "No function is defined.\n"));
}

#[test]
fn refusals_give_their_reason() {
    check_refusal(
        "analyze read/terminators.ll --function jump",
        b"",
        expect![[r#"
        error: read/terminators.ll defines no function `jump`; the nearest names are
                 jumps
                 funclets
    "#]],
    );
    check_refusal(
        "analyze -",
        b"BC\xC0\xDE\x35\x14",
        expect![[r#"
        error: cannot read <stdin>: it is LLVM bitcode, which `llvm-dis` turns into text
    "#]],
    );
    check_refusal(
        "analyze -",
        b"\x7FELF\0\0",
        expect![[r#"
        error: cannot read <stdin>: it has NUL bytes, so it is not text in UTF-8
    "#]],
    );
    check_refusal(
        "ssa - --language llvm",
        b"; caf\xE9\n",
        expect![[r#"
        error: expected UTF-8, as this text could not be written back unchanged
         --> <stdin>:1:6
          |
        1 | ; caf�
          |      ^
    "#]],
    );
    let coloured = run("analyze - --language llvm", b"\x1b[31mdefine void @f()");
    assert!(coloured.messages.contains("found a terminal's colour code"));
    let missing = run("analyze missing.ll", b"");
    assert!(missing.status == 1 && missing.messages.starts_with("error: cannot read missing.ll"));
}

#[test]
fn a_wrong_call_ends_with_status_2() {
    for arguments in ["", "analyze", "analyse -", "ssa - --flavor best", "ssa - --language go"] {
        let Outcome { status, output, messages } = run(arguments, b"");
        assert!(status == 2 && output.is_empty() && !messages.is_empty(), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let mut child = start("analyze -", Stdio::piped());
    drop(child.stdout.take());
    let Outcome { status, messages, .. } = finish(child, case("ssa/loop.ll").as_bytes());
    assert_eq!((status, &*messages), (0, ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let Outcome { status, messages, .. } = finish(start("ssa ssa/loop.ll", full.into()), b"");
    assert!(status == 1 && messages.starts_with("error: cannot write the result"), "{messages}");
}
