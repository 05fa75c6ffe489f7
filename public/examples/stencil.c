void stencil(int n, int m,
             int A[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m-1; j++)
      A[i][j] = A[i-1][j+1] + 1;
}
