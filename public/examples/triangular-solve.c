// L has ones on its diagonal.
void solve(int n,
    double L[n][n],
    double x[restrict n]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++)
      x[i] -= L[i][j] * x[j];
}
