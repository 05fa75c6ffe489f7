   n := 0
L: x := x / 2
   n := n + 1
   if x > 0 goto L
   return n
