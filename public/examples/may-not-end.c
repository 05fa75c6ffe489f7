void evens(unsigned n) {
  unsigned i;
  for (i = 0; i != n; i += 2)
    use(i);
}
