; Before LLVM 15: typed pointers, debug calls, and a size on lifetime markers.
%struct.node = type { i8, i64, %struct.node* }

@text = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define i64 @walk(%struct.node* noalias %head, i32 (i8*, ...)* %print) {
entry:
  %sum = alloca i64, align 8
  %bytes = bitcast i64* %sum to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %bytes)
  call void @llvm.dbg.declare(metadata i64* %sum, metadata !1, metadata !DIExpression())
  %next = getelementptr inbounds %struct.node, %struct.node* %head, i64 1, i32 2
  %0 = call i32 (i8*, ...) %print(i8* getelementptr inbounds ([4 x i8], [4 x i8]* @text, i64 0, i64 0))
  %1 = load i64, i64* %sum
  ret i64 %1
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

!1 = !DILocalVariable(name: "total", line: 2)
