declare void @use(i64)
declare i32 @personality(...)

; The counter has no flag, but the bound's keeps it from wrapping.
define void @flag_on_the_bound(i32 %a) {
entry:
  %end = add nsw i32 %a, 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %i, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The first test is of poison.
define void @poison_at_once() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 200, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 100
  %more = icmp ult i8 %next, 50
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The header can run 256 times, so the count needs a ninth bit.
define void @needs_a_wider_count(i8 %from, i8 %to, i1 %stop) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %next = add nuw i8 %i, 1
  %more = icmp ule i8 %i, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @rotated(i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %before, label %exit
before:
  %end = zext nneg i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @undefined_bound() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, undef
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @may_throw(i64 %n) personality ptr @personality {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  invoke void @use(i64 %i) to label %latch unwind label %caught
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
caught:
  %pad = landingpad { ptr, i32 } cleanup
  br label %exit
exit:
  ret void
}

define void @checked_counter(i8 %from) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 1)
  %next = extractvalue { i8, i1 } %pair, 0
  %over = extractvalue { i8, i1 } %pair, 1
  br i1 %over, label %exit, label %loop
exit:
  ret void
}

; As rustc checks an addition.
define void @compared_with_its_successor(i8 %from) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %over = icmp ult i8 %next, %i
  br i1 %over, label %exit, label %loop
exit:
  ret void
}

define void @by_progress(i8 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @endless_despite_progress() mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 10, %entry ], [ %next, %loop ]
  %next = add i8 %i, -1
  %more = icmp uge i8 %i, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; What wraps is not what is compared.
define void @wraps_below_its_test(i8 %n) {
entry:
  %from = add i8 %n, -6
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %next = add i8 %i, -1
  %ahead = add nuw i8 %i, 5
  %more = icmp ult i8 %ahead, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

@limit = global i32 0
@other_name = internal alias i32, ptr @limit

define void @stored_through_an_alias() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %i, ptr @other_name
  %end = load i32, ptr @limit
  %more = icmp ult i32 %i, %end
  br i1 %more, label %loop, label %exit
exit:
  unreachable
}

; As rustc steps through a range when it optimises little.
define void @steps_by_its_test(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  %step = zext i1 %more to i64
  %next = add nuw i64 %i, %step
  br i1 %more, label %body, label %exit
body:
  call void @use(i64 %i)
  br label %loop
exit:
  ret void
}
