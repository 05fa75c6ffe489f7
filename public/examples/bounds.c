int a[10];

void f(int n) {
  if (n < 0 || n > 10)
    return;
  for (int i = 0; i < n; i++)
    a[i] = a[i + 1];
}
