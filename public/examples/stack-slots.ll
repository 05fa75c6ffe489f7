; As clang writes it at -O0.
define i32 @power(i32 %b, i32 %n) {
entry:
  %p = alloca i32
  %i = alloca i32
  store i32 1, ptr %p
  store i32 0, ptr %i
  br label %cond
cond:
  %0 = load i32, ptr %i
  %cmp = icmp slt i32 %0, %n
  br i1 %cmp, label %body, label %end
body:
  %1 = load i32, ptr %p
  %mul = mul nsw i32 %1, %b
  store i32 %mul, ptr %p
  %2 = load i32, ptr %i
  %inc = add nsw i32 %2, 1
  store i32 %inc, ptr %i
  br label %cond
end:
  %3 = load i32, ptr %p
  ret i32 %3
}
