; Numbers close up, in labels and their comments too. A read of an unset variable is `undef`.
define i32 @sum(i32 %0) {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 0, ptr %2, align 4
  br label %4

4:                                                ; preds = %7, %1
  %5 = load i32, ptr %2, align 4
  %6 = icmp slt i32 %5, %0
  br i1 %6, label %7, label %9

7:                                                ; preds = %4
  %8 = add nsw i32 %5, 1
  store i32 %8, ptr %2, align 4
  store i32 %5, ptr %3, align 4
  br label %4

9:                                                ; preds = %4
  %10 = load i32, ptr %3, align 4
  ret i32 %10
}
