void sum_rows(int n, int m,
    int A[n][m],
    int S[restrict n]) {
  for (int i = 0; i < n; i++) {
    int w = 2 * i + 1;
    S[i] = 0;
    for (int j = 0; j < m; j++)
      S[i] += w * A[i][j];
  }
}
