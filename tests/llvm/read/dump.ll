 Running pass 1 SROAPass on f
; *** IR Dump Before SROAPass on f ***
; Function Attrs: mustprogress nounwind
define void @f() #0 {
  %1 = alloca i32, align 4
  ret void
}
; *** IR Dump After SROAPass on f ***
define void @f() #0 {
  ret void
}
*** IR Dump After EarlyCSEPass on f omitted because no change ***
; *** IR Dump After LICMPass on loop %head in function g ***

; Preheader:
before:                                           ; preds = %entry
  br label %head

; Loop:
head:                                             ; preds = %head, %before
  %i = phi i32 [ %start, %before ], [ %next, %head ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %exit

; Exit blocks
exit:                                             ; preds = %head, %entry
  %last = phi i32 [ 0, %entry ], [ %next, %head ]
  br label %return
 Running pass 3 InlinerPass on (g)
*** IR Dump After Function Integration/Inlining (inline) ***
Printing <null> Function
*** IR Dump After X86 DAG->DAG Instruction Selection (x86-isel) on f ***
# Machine code for function f: IsSSA, TracksLiveness
bb.0 (%ir-block.0):
  RET 0
# *** IR Dump After Finalize ISel and expand pseudo-instructions (finalize-isel) ***:
bb.0 (%ir-block.0):
  RET 0
