#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
int size;

void triangle_by_two(int n) {
  for (int i = 0; i < n; i++)
    for (int j = i; j <= n; j += 2) {}
}

void downwards(int n) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = n; j > i; j -= 3) {}
}

void band(int n) {
  for (int i = 0; i < n; i++)
    for (int j = MAX(0, i - 2); j < MIN(n, i + 3); j++) {}
}

void two_tests_and_a_divisor(int n, int m) {
  for (int i = 0; i < n * m && i < size; i++)
    for (int j = 0; 2 * j < i; j++) {}
}

void may_wrap(unsigned n) {
  for (unsigned i = 0; i <= n; i++)
    for (unsigned j = n; j > 0; j--) {}
}

void not_affine(int n, int step, int *rows) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i * i; j++) {}
    for (int j = 0; j < rows[i]; j++) {}
    for (int j = 1; j < n; j *= 2) {}
    for (int j = 0; j < n; j += step) {}
  }
}

void leaves_early(int n, int *restrict A) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      A[j] = i;
      if (j == i) break;
      A[j] = 0;
    }
}

void imperfect(int n, int A[n][n], int *restrict B) {
  for (int i = 0; i < n; i++) {
    int last = i + 1;
    if (i > 2)
      for (int j = 0; j < last; j++) A[i][j] = last;
    B[i] = 0;
  }
}

void harmless_guard(int n, int m, int A[n][m]) {
  for (int i = 0; i < n; i++)
    if (m > 0) {
      int j = 0;
      do A[i][j] = 0;
      while (++j < m);
    }
}

// A skewed nest, as `phiscope transform` writes it: the start is a long that fits an int.
void narrowed(int n, int m, int A[n][m]) {
  for (long t = 1; t < (long)n + m - 2; t++)
    for (int i = max(1, t - m + 2); i < min(n, t + 1); i++) {
      int j = t - i;
      A[i][j] = A[i - 1][j + 1];
    }
}

// Here it may not fit.
void truncated(long n, int A[100]) {
  for (long t = 0; t < n; t++)
    for (int i = max(1, t); i < 100; i++) A[i] = 0;
}

// A narrow bound keeps to the row, as an int does.
void narrow_bound(int n, unsigned char m, int A[n][40]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) A[i][j] = 1;
}
