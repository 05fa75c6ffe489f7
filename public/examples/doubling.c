int bits(int n) {
  int k = 0;
  for (int p = 1; p < n; p *= 2)
    k++;
  return k;
}
