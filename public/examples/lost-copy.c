int f(int n) {
  int x = 1, y;
  do {
    y = x;
    x = x + 1;
  } while (x < n);
  return y;
}
