target datalayout = "e-p:sixty"
%broken = type { i32, }
@open = global [2 x i32] [i32 1,

Here is my function:

define i32 @faulty_header(i32 %n i32 %m) {
entry:
  ret i32 %n
}

declare void @faulty_declaration(

define void @sound() {
  %no_stride = getelementptr ptr, ptr null, i32 1
  ret void
}
