; A phi has an entry for each edge, from unreachable blocks too, and stands ahead of a pad.
@target = global ptr blockaddress(@edges, %5)

define ptr @edges(i32 %x) personality ptr null {
  %1 = alloca ptr
  store ptr getelementptr (i8, ptr @target, i64 4), ptr %1
  switch i32 %x, label %2 [ i32 0, label %5  i32 1, label %5 ]
2:
  store ptr null, ptr %1
  %3 = invoke ptr @edges(i32 0) to label %"go on" unwind label %pad
"go on":
  store ptr %3, ptr %1
  invoke void null() to label %5 unwind label %pad
4:
  br label %5
5:
  %6 = load ptr, ptr %1
  ret ptr %6
pad:
  %7 = landingpad i32 cleanup
  %8 = load ptr, ptr %1
  ret ptr %8
}
