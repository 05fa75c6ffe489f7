int f(void) {
  int i;
  for (i = 0; i < 100; i++)
    use(i);
  return i;
}
