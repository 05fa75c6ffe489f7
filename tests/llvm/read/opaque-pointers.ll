; What a recent clang writes at -O0 with -g: numbers, `optnone` and debug records.
source_filename = "count.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

; Function Attrs: noinline nounwind optnone
define dso_local i32 @count(i32 noundef %0) #0 !dbg !3 {
  %2 = alloca i32, align 4
    #dbg_declare(ptr %2, !4, !DIExpression(), !5)
  store i32 0, ptr %2, align 4, !dbg !5
  br label %3, !dbg !5

3:                                                ; preds = %6, %1
  %4 = load i32, ptr %2, align 4
  %5 = icmp slt i32 %4, %0
  br i1 %5, label %6, label %8

6:                                                ; preds = %3
  %7 = add nsw i32 %4, 1
    #dbg_value(!DIArgList(i32 %7, i32 %0), !4, !DIExpression(DW_OP_LLVM_arg, 0), !5)
  store i32 %7, ptr %2, align 4
  br label %3, !llvm.loop !6

8:                                                ; preds = %3
  ret i32 %4
}

attributes #0 = { noinline nounwind optnone "frame-pointer"="all" }

!3 = distinct !DISubprogram(name: "count", line: 1)
!4 = !DILocalVariable(name: "i", scope: !3, line: 2)
!5 = !DILocation(line: 2, column: 7, scope: !3)
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.mustprogress"}
