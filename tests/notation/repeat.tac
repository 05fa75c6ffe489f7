k ← 0; odd ← 0
repeat
   if (k mod 2 = 1)
      then odd ← odd + 1
      else skip
   if (k = 3) print k
   k ← k + 1
until k ≥ 6
do {
   k ← k − 4
} while k > 0
print odd, k
