int f(int n) {
  int x = 1;
  for (int i = 0; i < n; i++)
    if (x != 1)
      x = 2;
  return x;
}
