#include<stdio.h>
#include "string.h"
#define DEBUG
#define FOR(i, n) for (int i = 0; i < (n); ++i)
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define PI 3.14159

typedef enum { false, true } bool;
typedef union { float f; unsigned bits; } Pun;
const int SIZE = 4;
int memo[SIZE * 2 > 5 ? 20 : 5], *cursor = memo + 2;

void sort(int a[], int n) {
    FOR(i, n) FOR(j, n - i - 1)
        if (a[j] > a[j+1]) SWAP(a[j], a[j+1]);
}

bool palindrome(const char *s) {
    const char *e = s + strlen(s) - 1;
    for (; s < e; s++, e--) if (tolower(*s) != *e) return false;
    return true;
}

main()
{
    int n, m, a[] = {5, 2, 'a', 010};
    float r;
    char word[10];
    Pun pun = {1.0f};
    scanf("%d %d%f %s", &n, &m, &r, word);
    sort(a, sizeof(a) / sizeof(a[0]));
#ifdef DEBUG
    FOR(i, SIZE) printf("%3d|", a[i]);
#else
    this is not read
#endif
    printf("\n%ld %5.2f %s %d %#x\n", fib(n - m), PI * r * r, strcat(word, "s"), palindrome("Level"), pun.bits);
    printf("%d\n", *cursor);
}

long fib(int n) { return n < 2 ? n : memo[n] ? memo[n] : (memo[n] = fib(n - 1) + fib(n - 2)); }

int phi(int n) { return n - 1; }
void totient(int64_t n) { int y = phi(n); printf("%" PRId64, n + y); }
