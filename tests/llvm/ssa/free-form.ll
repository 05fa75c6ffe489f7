; Line breaks and comments may stand anywhere between the parts of a function.
declare void @use(i8) define void @f(i1 %c) {
  %1 = alloca i8 ; was under old: ; preds = %0
  store i8 1, ptr %1 br i1 %c, label %2, label %3
2: store i8 /* two */ 2, ptr %1 br label %3
3: %4
  = load i8,
    ptr %1 call void @use(i8%4) ret void }
