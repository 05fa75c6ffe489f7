//! Folds in rotated loops that look like reductions, though their order matters.

use phiscope_analysis::dependence::Parallel;
use phiscope_analysis::nest::Detail;
use phiscope_analysis::{Dominators, Evolutions, Loops, Nest};
use phiscope_ir::Language;

/// Of a loop in which `update` makes `%next` of `%s` and `%x`, and after which `result` is read.
fn parallel(update: &str, result: &str) -> Parallel {
    let text = format!(
        "define i32 @f(ptr %a) {{
        entry:
          br label %loop
        loop:
          %i = phi i64 [ 0, %entry ], [ %j, %loop ]
          %s = phi i32 [ 0, %entry ], [ %next, %loop ]
          %p = getelementptr inbounds i32, ptr %a, i64 %i
          %x = load i32, ptr %p
          {update}
          %j = add nuw nsw i64 %i, 1
          %done = icmp eq i64 %j, 100
          br i1 %done, label %exit, label %loop
        exit:
          ret i32 {result}
        }}"
    );
    let f = &phiscope_parse::parse(&text, Language::Llvm).module.functions[0];
    let dominators = &Dominators::new(f);
    let loops = &Loops::new(f, dominators);
    let swept = &Evolutions::for_nests(f, dominators, loops);
    let nest = &Nest::all(f, dominators, loops, swept, Detail::Whole)[0];
    nest.dependences.parallel(nest.levels[0].id)
}

#[test]
fn the_value_before_the_last_trip_depends_on_the_order() {
    for update in ["%next = add i32 %s, %x", "%next = call i32 @llvm.smax.i32(i32 %s, i32 %x)"] {
        assert_eq!(parallel(update, "%next"), Parallel::AsReduction, "{update}");
        assert_eq!(parallel(update, "%s"), Parallel::No, "{update}");
    }
}

#[test]
fn a_maximum_needs_one_sign_and_one_width() {
    let signs = "%m = call i32 @llvm.smax.i32(i32 %s, i32 %x)
        %next = call i32 @llvm.umax.i32(i32 %m, i32 7)";
    let widths = "%wide = sext i32 %s to i64
        %y = load i64, ptr %p
        %m = call i64 @llvm.smax.i64(i64 %wide, i64 %y)
        %next = trunc i64 %m to i32";
    assert_eq!([signs, widths].map(|it| parallel(it, "%next")), [Parallel::No; 2]);
}
