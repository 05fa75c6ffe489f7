#define INC(x) x++
#define BUMP INC
#define ID(x) x
#define TWICE(x) (2 * (x))
#define LATER() TWICE
int n = 1;
#define n (n + 1)

int main(void) {
  int trips = 0, INC = 7;
  for (int i = 0; i < 10; i++) {
    BUMP(i);
    trips++;
  }
  printf("%d %d %d\n", trips, ID(TWICE)(3), LATER()(LATER()(1)));
  printf("%d %d\n", ID(ID(n)), BUMP + ID(BUMP));
  return 0;
}
