read n
i <- 0

if i >= n goto 7
i <- i + 1
goto 4
print i
