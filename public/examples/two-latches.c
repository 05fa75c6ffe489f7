int collatz(unsigned n) {
  int steps = 0;
  while (n > 1) {
    steps++;
    if (n % 2 == 0) {
      n = n / 2;
      continue;
    }
    n = 3 * n + 1;
  }
  return steps;
}
