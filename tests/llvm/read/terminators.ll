define i32 @jumps(i32 %x, ptr %target) personality ptr @personality {
entry:
  switch i32 %x, label %computed [
    i32 1, label %join
    i32 -2, label %join
    i32 3, label %call
  ]
computed:
  indirectbr ptr %target, [label %join, label %assembly]
assembly:
  callbr void asm "", "!i"() to label %join [label %dead]
call:
  %result = invoke i32 @work() to label %join
          unwind label %pad
pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %caught
join:
  %r = phi i32 [ %result, %call ], [ 1, %entry ], [ 2, %computed ], [ 1, %entry ], [ 3, %assembly ]
  ret i32 %r
dead:
  unreachable
}

define void @funclets() personality ptr @personality {
entry:
  invoke i32 @work() to label %done unwind label %cleanup
cleanup:
  %clean = cleanuppad within none []
  call i32 @work() [ "funclet"(token %clean) ]
  cleanupret from %clean unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %choice [ptr null, i32 64, ptr null]
  catchret from %catch to label %done
done:
  ret void
}

declare i32 @work()
declare i32 @personality(...)
