B1: d1: x = . . .
    d2: y = · · ·
B2: d3: x = x + y
    d4: y = ?
    if False x goto L3
    if y goto d4
    exit
L3
    x = 0
end
