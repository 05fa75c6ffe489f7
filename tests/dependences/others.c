int size;

void parameters(int n, int *A, int *B) {
  for (int i = 0; i < n; i++) A[i] = B[i];
}

void one_of_two(int n, int *A, int *B) {
  int *C = n > 5 ? A : B;
  for (int i = 0; i < n; i++) A[i] = C[i + 1];
}

void rows(int n, int **A) {
  for (int i = 0; i < n; i++) A[i][0] = 0;
}

void global_bound(int *A) {
  for (int i = 0; i < size; i++) A[i] = 0;
}

double scalars(int n, int *A, double *X) {
  int sum = 0, most = 0, last = 0, hash = 0, k = 0;
  double total = 0;
  for (int i = 0; i < n; i++, k += 2) sum += A[k];
  for (int i = 0; i < n; i++) total += X[i];
  for (int i = 0; i < n; i++) last = A[i];
  for (int i = 0; i < n; i++) hash = 31 * hash + A[i];
  for (int i = 0; i < n; i++)
    if (A[i] > most) most = A[i], A[i] = 0;
  return sum + total + last + hash + most;
}

void effects(int n, double *X, volatile int *port) {
  for (int i = 0; i < n; i++) X[i] = sqrt(X[i]);
  for (int i = 0; i < n; i++) printf("%d", i);
  for (int i = 0; i < n; i++) port[i];
}
