int f(int n) {
  int x = n;
  goto done;
never:
  x = x * 2;
done:
  return x;
}
