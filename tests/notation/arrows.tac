      u ← 0
L1 :  v ← u + 1
      w ← w + M[v, u] × 2
      u ← v − 1
      if u ≤ N goto L1
      x' ← …
      … ← x' + w
      if x' ≠ 0 goto L1 else goto L2
L2:   return w
