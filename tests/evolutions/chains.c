void use(long);

int squares(int n) { int s = 0; for (int i = 0; i < n; i++) s += i * i; return s; }
void tetrahedron(int n) { int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) for (int k = 0; k < j; k++) s++; use(s); }
void widened(unsigned n) { long s = 0; for (unsigned i = 0; i < n; i++) s += i; use(s); }
void horner(int n, unsigned x) { unsigned h = 1; for (int i = 0; i < n; i++) h = h * x + 7; use(h); }
void mixed(int n) { unsigned x = 0; for (int i = 0; i < n; i++) x = 2 * x + i; use(x); }
void ring_index(int n) { int at = 0; for (int i = 0; i < n; i++) { use(at); at = (at + 1) & 63; } }
void thirds(int n) { int at = 0; for (int i = 0; i < n; i++) { use(at); at = (at + 1) % 3; } }
void rotation(int n, int a, int b, int c) { for (int i = 0; i < n; i++) { int t = a; a = b; b = c; c = t; use(a); } }
void one_behind(int n) { int last = -1; for (int i = 0; i < n; i++) { use(last); last = i; } }
void largest(int n, int *a) { int m = 0; for (int i = 0; i < n; i++) { int x = a[i]; if (x > m) m = x; } use(m); }
void checksum(int n, unsigned *a) { unsigned x = 0; for (int i = 0; i < n; i++) x ^= a[i]; use(x); }
void countdown(int n, int *a) { int k = n; for (int i = 0; i < n; i++) if (a[i]) k -= 2; use(k); }
void spiral(int n, int x, int y) { for (int i = 0; i < n; i++) { int t = x - 2 * y + 1; y = x + y; x = t; } use(x); }
void squaring(int n, unsigned x) { for (int i = 0; i < n; i++) x = x * x; use(x); }
void least(int n, double *a) { double m = a[0]; for (int i = 1; i < n; i++) if (m > a[i]) m = a[i]; use(m); }
void steered(int n, int *a) { int s = 0; for (int i = 0; i < n; i++) if (s > 9) s -= a[i]; else s += a[i]; use(s); }
void clipped(int n, int *a) { int s = 0; for (int i = 0; i < n; i++) s = (char)s + a[i]; use(s); }
void bytes(int n, char *a) { char s = 0; for (int i = 0; i < n; i++) if (a[i]) s += a[i]; use(s); }
