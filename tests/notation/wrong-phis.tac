A: x1 = φ(x0)
   if c goto C
B: x2 = 1
   y1 = 2
C: x3 = φ(x2, x1)
   x4 = φ(x1)
   x5 = φ(A: x1, D: x2)
   z1 = y1
   x6 = φ(x1, x2)
   x2 = 3
