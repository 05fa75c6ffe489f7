; Only `through`, `pointer` and `bytes` are promoted.
define i64 @slots(i1 %c) {
entry:
  %through = alloca i64
  %pointer = alloca ptr
  %bytes = alloca [8 x i8]
  %two_types = alloca [8 x i8]
  %narrower = alloca i64
  %volatile = alloca i64
  %passed = alloca i64
  call void @llvm.lifetime.start.p0(ptr %bytes)
  store ptr %through, ptr %pointer
  %address = load ptr, ptr %pointer
  store i64 1, ptr %address
  store i64 2, ptr %bytes
  store i32 3, ptr %two_types
  store i32 4, ptr %narrower
  store volatile i64 5, ptr %volatile
  call void @use(ptr %passed)
  br i1 %c, label %then, label %join
then:
  %late = alloca i64
  store i64 6, ptr %late
  %one = load i64, ptr %through
  store i64 %one, ptr %bytes
  br label %join
join:
  %a = load i64, ptr %bytes
  %b = load i64, ptr %two_types
  call void @llvm.lifetime.end.p0(ptr %bytes)
  ret i64 %a
}

declare void @use(ptr)
