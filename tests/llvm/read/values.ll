; Vectors, aggregates, constant expressions, wide integers, flags and intrinsics.
@table = global [8 x { i16, i32 }] zeroinitializer

define void @values(<4 x i32> %v, { i32, [2 x i8] } %pair, i256 %wide, i32 %x, ptr %p, double %d) {
  %sum = add nuw <4 x i32> %v, splat (i32 1)
  %lane = extractelement <4 x i32> %sum, i64 0
  %half = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
  %mask = icmp samesign ult <2 x i32> %half, zeroinitializer
  %first = extractvalue { i32, [2 x i8] } %pair, 0
  %inner = extractvalue { i32, [2 x i8] } %pair, 1, 1
  %big = mul i256 %wide, 1606938044258990275541962092341162602522202993782792835301376
  %top = xor i128 170141183460469231731687303715884105727, -1
  %wraps = or disjoint i8 255, %inner
  %long = zext nneg i32 %x to i64
  %field = load i32, ptr getelementptr inbounds ([8 x { i16, i32 }], ptr @table, i64 0, i64 3, i32 1)
  %number = sub i64 ptrtoint (ptr @table to i64), %long
  %most = tail call i32 @llvm.smax.i32(i32 %x, i32 %lane)
  %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 1)
  %scaled = fmul fast double %d, 1.500000e+00
  %small = fcmp olt double %scaled, 0x3FF0000000000000
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  %seen = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  %"a name" = freeze i32 undef
  %pure = call i32 @pure(i32 %"a name")
  call void asm sideeffect "nop; }", ""()
  ret void
}

declare i32 @pure(i32) nounwind willreturn memory(read)
