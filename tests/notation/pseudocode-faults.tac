while x < 1
x = 1
od
else
if x then a = 1; b = 2
while x
  A -> B
repeat
 x = 1
