int f(int n, int c) {
  if (c) goto odd;
even:
  n = n - 2;
odd:
  n = n + 1;
  if (n > 0) goto even;
  return n;
}
