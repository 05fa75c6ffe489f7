L: x = 1 +
   if x < 3
   if x < 3 y = 1
L: goto M
   while x < 3
   y = call f, 2
   z = φ(x + 1, y)
