s ← 0
for i ← 1 to 4
    do s ← s + i
       if i = 2 then do
          s ← s * 2
          print s
       end
       else print i
while s > 5 do
begin
  s ← s - 3
  print s
end
print 0
