struct s { int x; };
int two(int a, int b) { return a + b; }

int mistakes(int n, const int k, struct s v) {
  int x = 1
  y = 2;
  k++;
  two(1);
  v.z = 0;
  n = v + 1;
  n[0] = 1.5 % 2;
  3 = n;
  if (n > ) n = 1; else n = 2;
  for (int i = 0, i < n; i++) { n--; }
  switch (n) { case 1: case 1: case n: break; }
  continue;
  goto nowhere;
  int x;
  s w;
  char c = 'ab', *t = “text”;
  printf("open);
  return 09;
}

void unclosed(void) {
  while (1) {
}

int after(void) { return 0; }
