// Each statement is one row, and a temporary appears only where C needs one.
struct point { int x, y; };

int rows(int n, int *restrict a, struct point *p, unsigned u) {
  int s = 0, i = 0;
  s = s + a[i] * 2;
  a[i++] = -s;
  p[i].x += (*p).y - -1;
  a[next()] += 1;
  s = i = u > 3u ? 1 : 2;
  i = twice(i++);
  s = (char)s + (int)sizeof *p + !s + (a + 1)[-1];
  assert(n > 0 && (s == 1 || s == 2));
  return max(s, abs(i));
}

// No block is empty, but for one that keeps two loops apart.
void blocks(int n) {
  if (n) {} else {}
  while (1) {
    do n--; while (n % 2);
    if (n < 0) break;
  }
  do { n++; } while (0);
again:
  for (int i = 0; i < n; i++) { continue; }
  if (--n) goto again;
  return;
  n = 1;
}
