void show(long);

/* Chains */

int stairs(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) sum += 2;
  return sum;
}

int through_rows(int n, int c) {
  int x = 5;
  for (int i = 0; i < n; i++) {
    int k = 1;
    for (int j = 0; j < 4; j++) k += i;
    if (c) x += 3; else { x += 4; x--; }
    x += k;
  }
  return x;
}

void powers(int n) {
  unsigned x = 1, y = 0, z = 2;
  for (int i = 0; i < n; i++) { show(x + y + z); x = 3 * x + 1; y = 2 * y + i; z *= i + 3; }
}

void lagging(int n, int t) {
  int before = t;
  for (int i = 0; i < n; i++) { show(before); before = 2 * i; }
}

void rotation(int n) {
  unsigned char a = 200, b = 2, c = 3;
  while (n-- > 0) { show(a); unsigned char first = a; a = b; b = c; c = first; }
}

void draining(unsigned left) {
  while (left) { show(left); left -= left < 4 ? left : 4; }
}

void scaled(int n, int a, int *p) {
  for (int i = 0; i < n; i++) {
    int at = 4 * i + a, fixed = a * n, data = p[i] + i;
    p[2 * i + 1] = at + fixed + data;
    show(i * i);
  }
}

/* No chain */

int counting(int n, int *a) {
  int odd = 0, top = 0, sum = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] & 1) odd += 2;
    if (a[i] > top) top = a[i];
    sum ^= a[i];
  }
  return odd + top + sum;
}

int pell(int n) {
  int p = 1, q = 0;
  for (int i = 0; i < n; i++) { int next = p + 2 * q + 1; q += p; p = next; }
  return p;
}

/* Counts */

int at_the_bottom(int n, int m) {
  int i = 0;
  do i++; while (i < n && i < m);
  return i;
}

void by_fours(unsigned n) { for (unsigned i = 0; i != n; i += 4) show(i); }

void by_threes(unsigned char n) { for (unsigned char i = 0; i != n; i += 3) show(i); }

void up_to_the_top(unsigned low, unsigned high) { for (unsigned i = low; i <= high; i++) show(i); }

void nibbles(unsigned x) { while (x) { show(x & 15); x >>= 4; } }

int finding(int n, int *a) {
  for (int i = n - 1; i >= 0; i--) if (a[i] < 0) return i;
  return -1;
}

void clearing(int *box, int *a) { for (int i = 0; i < box[1]; i++) a[i] = 0; }

/* The two loads of *p are different numbers, and must not cancel. */
void read_twice(int *p, int *q) {
  int from = *p - 1;
  *q = 9;
  for (int i = from; i < *p; i++) {}
}

void endless(void) { for (unsigned i = 1; i != 8; i += 2) show(i); }

/* The division in the bound still rounds. */
int half_way(unsigned n) { int j = 0; for (unsigned i = 0; i != n / 2; i++) j += 2; return j; }

/* If the call changes the bound, the loop may end after all. */
void inclusive_load(unsigned *n) { for (unsigned i = 0; i <= *n; i++) show(i); }

/* A step of 200 is no descent by 56. */
int leaps(int n, int *a) { unsigned char k = 0; for (int i = 0; i < n; i++) if (a[i]) k += 200; return k; }

void from_the_square(int n) {
  for (int i = 2; i < n; i++)
    for (int j = i * i; j < n; j++) show(j);
}

void asserting(int n) { for (int i = 0;; i++) assert(i < n); }
