# Change the last line to
# "return s2" to see it checked.
start: i0 = 0
       s0 = 0
head:  i1 = φ(i0, i2)
       s1 = φ(s0, s2)
       if i1 >= n goto done
body:  s2 = s1 + i1
       i2 = i1 + 1
       goto head
done:  return s1
