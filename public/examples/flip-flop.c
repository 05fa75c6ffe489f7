void stripes(int n, int *a) {
  int on = 0, last = n;
  for (int i = 0; i < n; i++) {
    a[i] = on + last;
    on = 1 - on;
    last = i;
  }
}
