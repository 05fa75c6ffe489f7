; The data layout gives pointers their width, and fields their offsets.
target datalayout = "e-p:32:32-p1:16:16-i64:32"

%mixed = type { i8, i64 }
%packed = type <{ i8, i32 }>

define void @offsets(ptr %p, ptr addrspace(1) %near, i32 %i) {
  %a = getelementptr %mixed, ptr %p, i32 %i, i32 1
  %b = getelementptr %packed, ptr %p, i32 %i, i32 1
  %c = getelementptr [3 x [5 x i16]], ptr addrspace(1) %near, i32 0, i32 %i, i32 %i
  %scalable = getelementptr <vscale x 4 x i32>, ptr %p, i32 %i
  ret void
}
