; A[i * m + j] = A[(i - 1) * m + j] as an optimiser leaves it: guarded, tested at the bottom, with the rows hoisted.
define void @rotated(i32 %n, i32 %m, ptr %A) {
entry:
  %wide.n = sext i32 %n to i64
  %stride = sext i32 %m to i64
  %wide.m = zext i32 %m to i64
  %has.rows = icmp sgt i32 %n, 1
  br i1 %has.rows, label %outer, label %done
outer:
  %i = phi i64 [ 1, %entry ], [ %i.next, %latch ]
  %at = mul nsw i64 %i, %stride
  %above = sub nsw i64 %at, %stride
  %row = getelementptr i32, ptr %A, i64 %at
  %row.above = getelementptr i32, ptr %A, i64 %above
  %has.columns = icmp sgt i32 %m, 0
  br i1 %has.columns, label %inner, label %latch
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %from = getelementptr i32, ptr %row.above, i64 %j
  %x = load i32, ptr %from
  %to = getelementptr i32, ptr %row, i64 %j
  store i32 %x, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %row.ends = icmp eq i64 %j.next, %wide.m
  br i1 %row.ends, label %latch, label %inner
latch:
  %i.next = add nuw nsw i64 %i, 1
  %ends = icmp eq i64 %i.next, %wide.n
  br i1 %ends, label %done, label %outer
done:
  ret void
}

; `inbounds` lets j run on into the next row.
define void @long_rows(i64 %m, ptr %A) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %to = getelementptr inbounds [8 x i32], ptr %A, i64 %i, i64 %j
  store i32 0, ptr %to
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, %m
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 8
  br i1 %again, label %outer, label %done
done:
  ret void
}

define void @vectors(ptr %A) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %to = getelementptr inbounds i32, ptr %A, i64 %i
  %from = getelementptr inbounds i8, ptr %to, i64 20
  %x = load <4 x i32>, ptr %from
  store <4 x i32> %x, ptr %to
  %i.next = add nuw i64 %i, 4
  %ends = icmp eq i64 %i.next, 64
  br i1 %ends, label %done, label %body
done:
  ret void
}
