int f(int c) {
  int x;
  if (c > 0)
    x = c * 2;
  return x;
}
