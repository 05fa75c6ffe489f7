define void @no_such_block() {
  br label %nowhere
}

define void @no_terminator(i32 %n) {
entry:
  %a = add i32 %n, 1
next:
  ret void
}

define void @faulty_branch(i1 %c) {
entry:
  br i1 %c label %yes, label %no
yes:
  ret void
no:
  ret i32 0
}

define void @back_to_entry() {
entry:
  br label %entry
}

define void @same_case(i8 %x) {
entry:
  switch i8 %x, label %done [ i8 255, label %done  i8 -1, label %done ]
done:
  ret void
}

define void @cut_off(i1 %c) {
entry:
  br i1 %c, label %loop, label %done
loop:
  br label %lo
