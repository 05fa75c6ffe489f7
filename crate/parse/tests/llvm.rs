//! Each `.ll` file in `tests/llvm/read` is read, and held to the `.txt` file beside it.

use std::fmt::Write;
use std::fs;

use expect_test::expect_file;
use phiscope_ir::{EdgeKind, Function, Language, Op, Type, Value};
use phiscope_parse::{Parsed, parse};

fn cases() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/llvm/read");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|it| it == "ll"));
    sources.map(|path| (path.with_extension("txt"), fs::read_to_string(path).unwrap()))
}

fn operand(f: &Function, value: Value) -> String {
    match (f[value].op, f.operands(value)) {
        (Op::Int(number), _) => number.to_string(),
        (Op::Constant, &[global, offset]) => operand(f, global) + "+" + &operand(f, offset),
        (Op::Constant, _) => format!("`{}`", f.name_of(value)),
        (Op::Global, _) => format!("@{}", f.name_of(value)),
        (op @ (Op::Float(_) | Op::Undef), _) => format!("{op:?}"),
        _ => format!("%{}", f.name_of(value)),
    }
}

fn value(f: &Function, value: Value) -> String {
    let mut words = match f[value].ty {
        Type::Void => vec![],
        Type::Other(_) => vec![format!("%{}: other =", f.name_of(value))],
        Type::Pointer { bits, .. } => vec![format!("%{}: ptr{bits} =", f.name_of(value))],
        ty => vec![format!("%{}: {ty:?} =", f.name_of(value))],
    };
    words.push(format!("{:?}", f[value].op));
    words.extend(f[value].flags.iter_names().map(|(name, _)| name.into()));
    words.extend(f.operands(value).iter().map(|&it| operand(f, it)));
    let source_name = &f[f.source_names[value]];
    words.extend((!source_name.is_empty()).then(|| format!("(called {source_name})")));
    words.join(" ")
}

fn function(f: &Function, text: &mut String) -> std::fmt::Result {
    let pass = f.pass.as_ref().map_or(String::new(), |pass| format!(", {pass}"));
    let progress = if f.must_progress { ", must progress" } else { "" };
    writeln!(text, "function {} ({:?}{pass}{progress})", f.name, f.reading)?;
    for input in f.inputs() {
        writeln!(text, "    {}", value(f, input))?;
    }
    for (block, data) in &f.blocks {
        writeln!(text, "  {}:", f.block_name(block))?;
        for &instruction in &data.instructions {
            writeln!(text, "    {}", value(f, instruction))?;
        }
        for &edge in &data.succs {
            let kind = match f[edge].kind {
                EdgeKind::Plain => String::new(),
                EdgeKind::Case(case) => format!(" on {}", operand(f, case)),
                kind => format!(" on {kind:?}"),
            };
            writeln!(text, "    -> {}{kind}", f.block_name(f[edge].to))?;
        }
    }
    Ok(())
}

fn module(parsed: &Parsed) -> String {
    let mut text = String::new();
    for global in &parsed.module.globals {
        writeln!(text, "{global:?}").unwrap();
    }
    parsed.module.functions.iter().for_each(|f| function(f, &mut text).unwrap());
    text
}

fn faults(source: &str, parsed: &Parsed) -> String {
    let lines = parsed.diagnostics.iter().map(|fault| {
        let before = &source[..fault.span.start as usize];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{column}: {}\n", before.matches('\n').count() + 1, fault.message)
    });
    lines.collect()
}

#[test]
fn files_read_as_their_snapshots_say() {
    for (snapshot, source) in cases() {
        let parsed = parse(&source, Language::Llvm);
        expect_file![snapshot].assert_eq(&(faults(&source, &parsed) + &module(&parsed)));
    }
}

#[test]
fn line_endings_and_blanks_change_nothing() {
    for (path, source) in cases() {
        let read = |text: &str| {
            let parsed = parse(text, Language::Llvm);
            (module(&parsed), parsed.diagnostics.len())
        };
        let indent = |blank| source.lines().map(|line| format!("{blank}{line}\n")).collect();
        let variants: [(&str, String); 8] = [
            ("CRLF", source.replace('\n', "\r\n")),
            ("CR", source.replace('\n', "\r")),
            ("byte order mark", format!("\u{feff}{source}")),
            ("no last line break", source.trim_end().into()),
            ("trailing blanks", source.replace('\n', " \t\n")),
            ("no indentation", source.replace("\n  ", "\n")),
            ("tabs", indent("\t")),
            ("no-break spaces", indent("\u{a0} ")),
        ];
        for (name, variant) in variants {
            assert_eq!(read(&variant), read(&source), "{name} in {}", path.display());
        }
    }
}

#[test]
fn deep_nesting_is_a_fault_or_is_skipped_and_never_overflows_the_stack() {
    let nest = |open: &str, core, close: &str| open.repeat(50_000) + core + &close.repeat(50_000);
    let check = |line: String| {
        let source = format!("define void @f() {{\n{line}\nret void\n}}\n");
        faults(&source, &parse(&source, Language::Llvm))
    };
    let slot = format!("%a = alloca {}", nest("[1 x ", "i8", "]"));
    assert_eq!(check(slot), "2:5138: types nest over the limit of 1024 deep here\n");
    let load = format!("%a = load i8, ptr {}", nest("getelementptr (i8, ptr ", "@g", ", i64 1)"));
    assert_eq!(check(load), "");

    let names = (0..50_000).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1));
    let source = names.collect::<String>() + "@g = global %t0 zeroinitializer";
    assert!(parse(&source, Language::Llvm).module.globals.is_empty());
}
