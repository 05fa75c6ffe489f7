struct image { int width, height; int *pixels; };
void use(long);
int limit;

int only_reads(struct image *s) { int sum = 0; for (int i = 0; i < s->width; i++) sum += s->pixels[i]; return sum; }
void other_field(struct image *s) { for (int i = 0; i < s->width; i++) s->height = i; }
void may_overlap(struct image *s) { for (int i = 0; i < s->width; i++) s->pixels[i] = 0; }
void restricted(int *restrict n, int *a) { for (int i = 0; i < *n; i++) a[i] = 0; }
void local_array(int *n) { int a[9]; for (int i = 0; i < *n; i++) a[i] = 0; }
void across_a_call(void) { for (int i = 0; i < limit; i++) use(i); }
void overwritten(struct image *s) { for (int i = 0; i < s->width; i++) s->width--; }
void sentinel(char *s) { while (*s) s++; }
void polled(volatile int *n) { for (int i = 0; i < *n; i++); }
