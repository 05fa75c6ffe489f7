/* What every program may use, with LP64's sizes. A program's own declarations take precedence. */
typedef _Bool bool;
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, intmax_t, intptr_t, ptrdiff_t, ssize_t, time_t, clock_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t, uintmax_t, uintptr_t, size_t;
typedef struct FILE FILE;
#define INT32_C(n) ((int32_t)(n))
#define UINT32_C(n) ((uint32_t)(n))
#define INT64_C(n) ((int64_t)(n))
#define UINT64_C(n) ((uint64_t)(n))
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIx64 "lx"

void *const NULL = 0;
const int true = 1, false = 0, EOF = -1, EXIT_SUCCESS = 0, EXIT_FAILURE = 1, RAND_MAX = 0x7fffffff;
const int CHAR_BIT = 8, CHAR_MIN = -128, CHAR_MAX = 127, SCHAR_MIN = -128, SCHAR_MAX = 127;
const int UCHAR_MAX = 255, SHRT_MIN = -32768, SHRT_MAX = 32767, USHRT_MAX = 65535;
const int INT8_MIN = -128, INT8_MAX = 127, UINT8_MAX = 255;
const int INT16_MIN = -32768, INT16_MAX = 32767, UINT16_MAX = 65535;
const int INT_MAX = 0x7fffffff, INT_MIN = ~INT_MAX, INT32_MAX = INT_MAX, INT32_MIN = INT_MIN;
const unsigned UINT_MAX = -1, UINT32_MAX = -1;
const long LONG_MAX = 0x7fffffffffffffff, LLONG_MAX = LONG_MAX, INT64_MAX = LONG_MAX;
const long LONG_MIN = ~LONG_MAX, LLONG_MIN = LONG_MIN, INT64_MIN = LONG_MIN, CLOCKS_PER_SEC = 1000000;
const unsigned long ULONG_MAX = -1, ULLONG_MAX = -1, UINT64_MAX = -1, SIZE_MAX = -1;
const float FLT_MAX = 3.40282347e38f, FLT_MIN = 1.17549435e-38f, FLT_EPSILON = 1.1920929e-7f;
const float INFINITY = 1e999, NAN = 0.0 / 0.0;
const double DBL_MAX = 1.7976931348623157e308, DBL_MIN = 2.2250738585072014e-308;
const double DBL_EPSILON = 2.220446049250313e-16, M_PI = 3.141592653589793, M_E = 2.718281828459045;
FILE *const stdin = 1, *const stdout = 2, *const stderr = 3;

int printf(const char *, ...), fprintf(FILE *, const char *, ...), sprintf(char *, const char *, ...);
int scanf(const char *, ...), puts(const char *), putchar(int), getchar(void), fflush(FILE *);
int snprintf(char *, size_t, const char *, ...), fputs(const char *, FILE *);
int putc(int, FILE *), fputc(int, FILE *);
char *fgets(char *, int, FILE *);
FILE *fopen(const char *, const char *);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
void exit(int), abort(void), srand(unsigned);
int rand(void), abs(int), atoi(const char *);
long labs(long), llabs(long), atol(const char *), time(long *), clock(void);
double atof(const char *);
void *memset(void *, int, size_t), *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strdup(const char *), *strtok(char *, const char *);
char *strchr(const char *, int), *strstr(const char *, const char *);
int isdigit(int), isalpha(int), isalnum(int), isspace(int), isupper(int), islower(int);
int toupper(int), tolower(int);
double sqrt(double), fabs(double), floor(double), ceil(double), round(double), trunc(double);
double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double);
double exp(double), log(double), log2(double), log10(double), cbrt(double), tanh(double);
double pow(double, double), fmod(double, double), fmin(double, double), fmax(double, double);
double atan2(double, double), hypot(double, double);
float sqrtf(float), fabsf(float), floorf(float), ceilf(float), sinf(float), cosf(float);
float expf(float), logf(float), powf(float, float), fminf(float, float), fmaxf(float, float);
