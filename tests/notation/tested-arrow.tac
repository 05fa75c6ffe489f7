A: x = 1 -> B
B: x = x + x
   (x < 9) → B, C
C: print x
