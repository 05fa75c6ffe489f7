#include <iostream>
#include "mine.h"
#define GLUE(a, b) a##b
#if VERSION > 2
#endif
using namespace std;
struct flags { int on : 1; };
long double precise;
int apply(int (*f)(int), int x) { return f(x); }
int sum(int count, ...) { return count; }
void swap(int &a, int &b) { }
int one(void) { return 1; }
void more(void) {
  use(one);
  __int128 wide;
  uint128 wider;
  cout << 1;
}
int old(a) int a; { return a; }
int again[1][2] = {[0] = {1, 2}, [0] = {3}};
struct { char s[4]; } word = {.s = "abc", .s = "x"};
