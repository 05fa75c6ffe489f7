void relax(int n, int m,
           int A[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      A[i][j] = A[i-1][j]
              + A[i][j-1];
}
