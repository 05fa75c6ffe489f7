B1: x1 = 0
B2: x2 = φ(x1: B1, x2: B2)
    goto B2
