s = 0;
for (i = 0; i < n; i++)
  for (j = 0; j < m; j++)
    if (A[i][j] > max) {
      max = A[i][j];
      s = s + a[i] * 2;
    }
...
if (...) t = ...;
print(s, t);
