B1: x ← a + b
    if x < 0 goto B3
B2: y ← x
    goto B4
B3: y ← 0 - x
B4: return y
