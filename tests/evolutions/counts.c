void use(long);

void down_by_three(int n) { for (int i = n; i >= 0; i -= 3) use(i); }
void through_a_short(short n) { for (short i = 0; i < n; i++) use(i); }
void short_against_int(int n) { for (short i = 0; i < n; i++) use(i); }
void unsigned_stride(unsigned n) { for (unsigned i = 0; i < n; i += 4) use(i); }
void rounded_bound(unsigned n) { for (unsigned i = 0; i < (n & ~3u); i += 4) use(i); }
void without_effects(unsigned n) { for (unsigned i = 0; i <= n; i++); }
void inverse(void) { for (unsigned char i = 0; i != 10; i += 3) use(i); }
void misses(void) { for (unsigned i = 0; i != 7; i += 2) use(i); }
void steps_over(void) { for (int i = 0; i != 7; i += 2) use(i); }
void never_negative(unsigned n) { for (unsigned i = n; i >= 0; i--) use(i); }
void until_it_wraps(unsigned n) { for (unsigned i = n - 1; i < n; i--) use(i); }
void wrong_way(int n) { for (int i = 0; i < n; i--) use(i); }
void at_the_bottom(int n) { int i = 0; do use(i); while (++i < n); }
void both(int n, int m) { for (int i = 0; i < n && i < m; i++) use(i); }
void either(int n, int m) { for (int i = 0; i < n || i < m; i++) use(i); }
void asserted(int n) { assert(n > 0); for (int i = 0; i < n; i++) use(i); }
void pinned(int n) { if (n == 12) for (int i = 0; i < n; i += 5) use(i); }
void needless_check(int n) { for (int i = 0; i < n; i++) { if (i > n) return; use(i); } }
void by_switch(void) { for (int i = 0;; i += 2) switch (i) { case 9: case 12: return; } }
void pointers(int *a, int n) { for (int *p = a; p < a + n; p++) use(*p); }
void pointers_meet(int *p, int *end) { for (; p != end; p++) *p = 0; }
void either_direction(int n, int up) { int d = up ? 1 : -1; for (unsigned i = 0; i != n; i += d) use(i); }
void chunks(unsigned long left) { while (left) { unsigned long n = left < 512 ? left : 512; use(n); left -= n; } }
void nibbles(unsigned x) { do use(x); while (x >>= 4); }
void signed_halves(int x) { while (x) x /= 2; }
void triples(void) { for (int i = 1; i < 1000; i *= 3) use(i); }
void collatz(void) { for (int x = 27; x != 1; x = x % 2 * (5 * x + 3) / 2 + x / 2) use(x); }
void tenths(void) { for (float x = 0; x < 1; x += 0.1f) use(0); }
void root(int n) { for (int i = 0; i * i < n; i++) use(i); }
void skipping(int n, int *a) { for (int i = 0; i < n; i++) if (a[i]) i++; }
void unset(int n) { for (int i; i < n; i++) use(i); }
void few_digits(unsigned x) { assert(x < 1000); while (x) x /= 10; }
void two_at_the_bottom(int a, int b) { int i = 0; do i++; while (i < a && i < b); }
void computed_bound(int n, int m) { for (int i = 0; i < (n & m); i++) use(i); }
void capped(int n) { if (n < 100) for (int i = 0; i < n; i += 2) use(i); }
void close_together(int a, int b) { if (b - a <= 8) for (int i = a; i < b; i++) use(i); }
void two_inequalities(int n, int m) { for (unsigned char i = 0; i != n || i != m; i++) use(i); }
void counts_in_its_test(int n, int *a) { while (n-- > 0) if (a[n]) return; }
void all_in_its_test(int n) { int i = 0; while (i++ < n); }
void quiet_and_endless(int *a) { for (unsigned i = 10; i >= 0; i--) a[i & 7] = 0; }
void never_reaches_256(int *a) { for (unsigned char i = 0; i < 256; i++) a[i] = 0; }
void doubled_first(int n) { int i = 1; do i *= 2; while (i < n); }
void power_by_shift(unsigned n) { for (int k = 0; 1u << k < n; k++) use(k); }
void shifted_by_counter(unsigned n) { for (int k = 0; n >> k; k++) use(k); }
void until_equal(int n) { for (int i = 0; i != n; i++) use(i); }
void asks_at_the_bottom(int n, int m) { int i = 0; do use(i++); while (i < n && --m > 0); }
void ray(int x, int dx) { while (x >= 0 && x < 8) { use(x); x += dx; } }
void down_by_some(unsigned n, unsigned s) { for (unsigned i = n; i > 0; i -= s) use(i); }
void down_by_four(unsigned n) { for (unsigned i = n; i > 0; i -= 4) use(i); }
void either_way(unsigned char i, unsigned char b) { do i += b; while (2 * i <= b || 2 * i > 0); }
void stride_from_anywhere(unsigned a, unsigned n) { for (unsigned i = a; i < n; i += 4) use(i); }
void any_unsigned_stride(unsigned n, unsigned s) { for (unsigned i = 0; i < n; i += s) use(i); }
void stuck_half_way(void) { for (int i = 0; i < 10; i++) while (i >= 5) use(i); }
