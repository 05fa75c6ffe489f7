(1) p = 1
(2) k = n
(3) if k <= 0 goto (8)
(4) t = p * b
(5) p = t
(6) k = k - 1
(7) goto (3)
(8) return p
