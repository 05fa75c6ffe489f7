int square(int n) {
  int s = 0, odd = 1;
  for (int i = 0; i < n; i++) {
    s += odd;
    odd += 2;
  }
  return s;
}
