top -> A
A: -> B, C
B: y ← 0; x ← 0 -> D
C: t ← x
   x ← y
   if t < x
   -> D, E
D: x ← f(x, y) → A, E
E: ret x
1 -> 2 -> E
