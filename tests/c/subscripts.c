int v[2];
for (i = 1; i < n; i++)
  if (?) A[i, j] = A[i - 1, j] + v[f(), 1];
