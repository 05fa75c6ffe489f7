; What globals hold at the start of a run.
%entry = type { i8, ptr, double }

@text = private constant [5 x i8] c"a\\\22\0A\00"
@numbers = dso_local global [3 x i16] [i16 1, i16 -2, i16 3], align 2
@entries = global [2 x %entry] [%entry zeroinitializer, %entry { i8 7, ptr getelementptr (i8, ptr @text, i64 2), double 1.0 }]
@padded = global <{ i8, [9 x i8] }> <{ i8 1, [9 x i8] zeroinitializer }>
@elsewhere = external global i32
@unknown = global i64 ptrtoint (ptr @text to i64)
@other = alias i16, ptr @numbers
