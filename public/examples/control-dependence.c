int f(int a, int b) {
  int r = 0;
  if (a > 0) {
    if (b > 0)
      return 1;
    r = a;
  }
  return r + b;
}
