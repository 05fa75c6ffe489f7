100: x := 3
101: x := x - 1
102: if x <> 0 and x < 9 then goto 101
103: p = &y
104: *p = x
105: write y, "done"
