#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdbool.h>
#define N 5
#define SQ(x) ((x)*(x))
typedef struct node { int v; struct node *next; } Node;
typedef struct { double x, y; char name[8]; } P;
enum color { RED, GREEN = 5, BLUE };
int g[N] = {1,2,3}, total; const char *names[] = {"a", "bb"};
static P mid(P a, P b) { P r = {(a.x+b.x)/2, (a.y+b.y)/2, "m"}; return r; }
int counter(void) { static int c = 10; return c++; }
void mm(int n, int m, double A[restrict n][m]) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) A[i][j] = i*j + 0.5; }
void duff(char *to, const char *from, int count) {
  int n = (count + 3) / 4;
  switch (count % 4) { case 0: do { *to++ = *from++; case 3: *to++ = *from++; case 2: *to++ = *from++; case 1: *to++ = *from++; } while (--n > 0); }
}
int main(void) {
  Node *head = NULL;
  for (int i = 0; i < N; i++) { Node *n = malloc(sizeof *n); n->v = SQ(i); n->next = head; head = n; }
  for (Node *p = head; p; p = p->next) total += p->v;
  int n = 3, k = 0; double A[n][n+1]; mm(n, n+1, A);
  P m = mid((P){1,2}, (P){.y = 4, .x = 3});
  char buf[16] = {0}; duff(buf, "hello world", 11);
  bool ok = n > 2 && k == 0 || counter();
  while (n--) g[k++] += ok ? -n : ~n;
  unsigned char c = 250; c += 10;
  int a[2][3] = {{1,2,3},{4,5,6}}, *q = &a[1][0];
  for (int i = 0; i < 2; i++) { if (i == 1) continue; printf("%d\n", q[i] + (int)(q - a[0])); }
  switch (c) { case RED: puts("r"); break; case 4: puts("4"); default: puts("d"); }
  printf("%d %.2f %g %s %s %d %d %s %zu\n", total, A[2][3], m.x, m.name, buf, g[0], counter(), names[1], sizeof A);
  if (!ok) exit(1);
  return BLUE;
}
