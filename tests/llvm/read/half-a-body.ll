; The comment shows that missing code jumps to `head`, so the slot cannot be taken to stay 0.
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head

head:                                             ; preds = %latch, %entry
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, 10
  br i1 %more, label %latch, label %done
