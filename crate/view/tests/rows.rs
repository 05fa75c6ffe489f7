//! What the rows of the graph say.

mod reader;

use expect_test::{Expect, expect};
use reader::Reader;

/// The rows as the lesson leaves them, if there is one.
#[track_caller]
fn check(source: &str, words: &str, want: Expect) {
    let mut reader = Reader::open(source, words);
    assert_eq!(reader.workspace.outline().problems, []);
    if let Some(last) = reader.steps().checked_sub(1) {
        reader.step(last);
    }
    want.assert_eq(&reader.cards().replace("  ; ", " // ").replace("; ", "\n    "));
}

const UNOPTIMISED: &str = r#"
define i32 @f(ptr %0) {
  %2 = alloca ptr
  %3 = alloca i32
  store ptr %0, ptr %2
    #dbg_declare(ptr %2, !1, !DIExpression(), !3)
    #dbg_declare(ptr %3, !2, !DIExpression(), !3)
  %4 = load ptr, ptr %2
  %5 = load i32, ptr %3, align 4, !dbg !3
  %6 = getelementptr i32, ptr %4, i32 %5
  %7 = load i32, ptr %6
  %8 = add i32 %7, -1
  store i32 %8, ptr %3
  ret i32 %5
}
!1 = !DILocalVariable(name: "a", arg: 1)
!2 = !DILocalVariable(name: "i")
"#;

#[test]
fn slots_go_by_their_source_names() {
    check(
        UNOPTIMISED,
        "graph",
        expect![[r#"
        B0: a = %0
            %5 = i
            i = a[%5] - 1
            return %5
    "#]],
    );
    check(
        UNOPTIMISED,
        "graph form=ssa",
        expect![[r#"
        B0: a₀ = %0
            %5 = ⊥
            i₀ = a₀[%5] - 1
            return %5
    "#]],
    );
    check(
        UNOPTIMISED,
        "graph form=ssa as-written",
        expect![[r#"
            B0: %2 = alloca ptr
                %3 = alloca i32
                store ptr %0, ptr %2 // a₀
                %4 = load ptr, ptr %2 // a₀
                %5 = load i32, ptr %3, align 4 // ⊥
                %6 = getelementptr i32, ptr %4, i32 %5
                %7 = load i32, ptr %6
                %8 = add i32 %7, -1
                store i32 %8, ptr %3 // i₀
                ret i32 %5
        "#]],
    );
}

#[test]
fn nothing_folds_past_a_write_that_it_depends_on() {
    let source = "define i32 @f(ptr %p, i32 %x, i32 %y) {
      %old = load i32, ptr %p
      %field = getelementptr { i64, i32 }, ptr %p, i64 0, i32 1
      %sum = add i32 %x, %y
      %half = udiv i32 %sum, 2
      store i32 %half, ptr %field
      %low = sub i32 %x, %y
      %all = sub i32 %old, %low
      %big = icmp ugt i32 %all, 9
      %pick = select i1 %big, i32 %x, i32 0
      %lane = insertelement <2 x i32> poison, i32 %pick, i64 0
      ret i32 %y
    }";
    check(
        source,
        "graph",
        expect![[r#"
        B0: old = *p
            *(p + 8) = (x + y) /ᵤ 2
            pick = old - (x - y) >ᵤ 9 ? x : 0
            lane = insertelement <2 x i32> poison, i32 pick, i…
            return y
    "#]],
    );
}

#[test]
fn c_reads_like_its_source() {
    let source = "int f(int *a, int i) { int s = 0; s = s + a[i] * 2; if (s) s += i--; return s; }";
    check(
        source,
        "graph",
        expect![[r#"
        B0: s = 0
            s = s + a[i] * 2
            if s
        B1: s = s + i
            i = i - 1
        B2: return s
    "#]],
    );
    check(
        source,
        "graph form=ssa as-written",
        expect![[r#"
            B0: s = 0 // s₀
                s = s + a[i] * 2 // s₁
                if s
            B1: s += i-- // s₂
                i-- // i₁
            B2: s₃ = φ(s₁, s₂)
                return s
        "#]],
    );
}

#[test]
fn the_options_match_the_readers_notes() {
    let source = "x = x + 1\ny = x\ny = y + 1\nreturn y";
    check(
        source,
        "ssa",
        expect![[r#"
        B1: x₁ = x₀ + 1
            y₀ = x₁
            y₁ = y₀ + 1
            return y₁
    "#]],
    );
    check(
        source,
        "ssa subscripts=1",
        expect![[r#"
        B1: x₁ = x₀ + 1
            y₁ = x₁
            y₂ = y₁ + 1
            return y₂
    "#]],
    );
    check(
        source,
        "ssa subscripts=1 unset=undefined",
        expect![[r#"
        B1: x₁ = ⊥ + 1
            y₁ = x₁
            y₂ = y₁ + 1
            return y₂
    "#]],
    );
}

#[test]
fn hand_written_ssa_goes_back_to_variables() {
    let source = "A: i3 = 0\nB: i5 = φ(i3, i9)\ni9 = i5 + 1\nif i9 < n goto B\nC: return i9";
    check(
        source,
        "graph",
        expect![[r#"
        A: i₃ = 0
        B: i₅ = φ(i₃, i₉)
            i₉ = i₅ + 1
            if i₉ < n goto B
        C: return i₉
    "#]],
    );
    check(
        source,
        "ssa lesson=liveness",
        expect![[r#"
        A: in ∅
            i = 0
            out {i}
        B: in {i}
            i = i + 1
            if i < n goto B
            out {i}
        C: in {i}
            return i
            out ∅
    "#]],
    );
    check(
        source,
        "ssa",
        expect![[r#"
        A: i₀ = 0
        B: i₁ = φ(i₀, i₂)
            i₂ = i₁ + 1
            if i₂ < n goto B
        C: return i₂
    "#]],
    );
}

#[test]
fn values_that_are_needed_at_once_get_variables_of_their_own() {
    let source = "define i32 @f(i32 %n) {
    entry:
      br label %loop
    loop:
      %i.0 = phi i32 [ 0, %entry ], [ %next, %loop ]
      %next = add i32 %i.0, 1
      %more = icmp slt i32 %next, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret i32 %i.0
    }";
    check(
        source,
        "ssa",
        expect![[r#"
        B0: i₀ = 0
        B1: i₁ = φ(i₀, i₂)
            i.0 = i₁
            i₂ = i.0 + 1
            if i₂ < n
        B2: return i.0
    "#]],
    );
}
