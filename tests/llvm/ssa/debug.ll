; A phi takes the variable's name in the source. Records follow the values that they mention.
define i32 @pick(i1 %0) !dbg !3 {
  %2 = alloca i32, align 4
    #dbg_declare(ptr %2, !4, !DIExpression(), !5)
  store i32 1, ptr %2, align 4, !dbg !5
  br i1 %0, label %3, label %4

3:
  store i32 2, ptr %2, align 4
  br label %4

4:
  %5 = load i32, ptr %2, align 4
    #dbg_value(i32 %5, !4, !DIExpression(), !5)
  ret i32 %5
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "pick.c", directory: "")
!3 = distinct !DISubprogram(name: "pick", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "choice", scope: !3)
!5 = !DILocation(line: 2, scope: !3)
