  %3 = icmp sgt i32 %0, 0
  br i1 %3, label %4, label %8

4:
  %5 = phi i32 [ 0, %2 ], [ %6, %4 ]
  %6 = add nuw nsw i32 %5, %1
  %7 = icmp eq i32 %6, %0
  br i1 %7, label %8, label %4

8:
  ret void
