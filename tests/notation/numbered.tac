# Line numbers start a block only where a jump leads.
(1)  k = 0
(2)  t1 = 4 * k
(3)  t2 = minus t1
(4)  ifFalse k mod 2 = 0 goto (8)
(5)  param t2
(6)  param k
(7)  call print, 2
(8)  k = k + 1
(9)  if k <= 4 goto (2)
