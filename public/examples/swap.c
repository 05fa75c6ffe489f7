int f(int a, int b, int n) {
  for (int i = 0; i < n; i++) {
    int t = a;
    a = b;
    b = t;
  }
  return a - b;
}
