int f(int c, int n) {
  int t, x, y;
  if (c) {
    t = n + 1; x = t; y = t;
  } else {
    t = n - 1; x = t; y = 0;
  }
  if (x > 0)
    return x;
  y = x * x;
  if (n) use(y);
  return 0;
}
