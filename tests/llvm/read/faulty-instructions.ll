; Each fault costs one instruction. The blocks, the edges and the next function are kept.
define i32 @slips(i32 %n, ptr %p) {
entry:
  %a = add i32 %n 1
  %b = ad i32 %n, 1
  %c = add i64 %n, 1
  %d = add i32 %missing, 1
  %e = icmp lt i32 %n, 0
  %f = zext i32 %n to i8
  %g = load i32 %p
  stor i32 1, ptr %p
  %h = store i32 1, ptr %p
  %i = call i32 @slips(i32 1, ptr %p
  %j = getelementptr { i32 }, ptr %p, i32 0, i32 5
  %k = add i32 %n, 1.5
  %fine = add i32 %a, 1
  br label %next
next:
  %l = phi i32 [ 0, %next ]
  %twice = add i32 1, 1
  %twice = add i32 2, 2
  %late = phi i32 [ 0, %entry ]
  ret i32 %fine
}

define void @sound() {
  ret void
}

fragment:
  br i1 %c, label %elsewhere, label %join
join:
  junk
  %one_edge = phi i32 [ 0, %elsewhere ], [ 1, %fragment ]
  ret void
