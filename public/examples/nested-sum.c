int f(int n) {
  int s = 0;
  for (int i = 0; i < n; i++) {
    int k = 0;
    for (int j = 0; j < 3; j++)
      k += i;
    s += k;
  }
  return s;
}
