void stencil(int n, int m, int A[n][m]) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++) A[i][j] = A[i - 1][j + 1];
}

void flat_table(int n, int m, int *D) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) D[i * (m + 1) + j] = D[(i - 1) * (m + 1) + j - 1];
}

void flat_in_size_t(size_t n, double *A) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 1; j < n; j++) A[i * n + j] = A[i * n + j - 1];
}

void flat_in_unsigned(unsigned n, int *A) {
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < n; j++) A[i * n + j] = 0;
}

void unrelated_stride(int n, int stride, int *A) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) A[i * stride + j] = 0;
}

void asserted_stride(int n, int stride, int *A) {
  assert(n <= stride);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) A[i * stride + j] = 0;
}

void past_the_row(int A[8][8]) {
  for (int i = 0; i < 7; i++)
    for (int j = 0; j < 8; j++) A[i][j] = A[i][j + 1];
}

void one_of_each_test(int n, int *A, int *restrict B) {
  for (int i = 0; i < n; i++) A[0] = A[1] + B[i];
  for (int i = 0; i < n; i++) A[2 * i] = A[2 * i + 1];
  for (int i = 0; i < n; i++) A[i] = A[n];
  for (int i = 0; i < n / 2; i++) A[i] = A[n - 1 - i];
  for (int i = 0; i < n; i++) A[4 * i] = A[2 * i + 1];
  for (int i = 0; i < 10; i++) A[i] = A[2 * i + 10];
  for (int i = 0; i < n; i++) A[i] = A[2 * i + n];
}

void strided_and_falling(int n, int *A) {
  for (int i = 0; i < n; i += 2) A[i] = A[i + 1] + A[i + 4];
  for (int i = n; i > 0; i--) A[i] = A[i + 3];
}

void guarded(int n, int A[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j < i) A[i][j] = A[j][i];
}

void widths(int n, int *A) {
  for (int i = 0; i < n; i++) A[i] = ((char *)A)[4 * i + 7];
}

void wraps(int n, long *A) {
  for (int i = 0; i < n; i++) A[(unsigned char)i] = 0;
  for (size_t i = 0; i < 4; i++) A[i << 60] = 0;
}

void data(int n, int A[n][n], int *restrict B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) A[i][B[j]] = 0;
}
