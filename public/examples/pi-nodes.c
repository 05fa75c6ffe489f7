int search(int a[], int n, int x) {
  if (x == 0 || x + 2 == n)
    return x;
  int i = 0;
  while (i < n && a[i] != x)
    i++;
  return i;
}
