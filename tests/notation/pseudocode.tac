s := 0
for i := 1 to 10 do
  for j := i downto 1 do
    if j = 2 then continue
    if j mod 2 = 0 then s := s + j else s := s + 1
  end for
  if i > 8 {
     break
  } else if i = 1 {
     s := 100
  }
  else
  {
     s++
  }
end
while s > 50:
   s -= 7
   if s < 60
       goto out
out: print s
end
