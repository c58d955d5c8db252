// More fields with initializers than there are synthesized constructors.
// expect: 2 1 3 1
RWStructuredBuffer<int> result;

#define TEN(p) int p##0 = 1, p##1 = 1, p##2 = 1, p##3 = 1, p##4 = 1, p##5 = 1, p##6 = 1, p##7 = 1, p##8 = 1, p##9 = 1;
#define TWOS 2, 2, 2, 2, 2, 2, 2, 2, 2, 2
struct Settings { TEN(a) TEN(b) TEN(c) TEN(d) TEN(e) TEN(f) TEN(g) TEN(h) }

[numthreads(1, 1, 1)]
void computeMain() {
    let most = Settings(TWOS, TWOS, TWOS, TWOS, TWOS, TWOS, TWOS);
    let few = Settings(3);
    result[0] = most.g9;
    result[1] = most.h0;
    result[2] = few.a0;
    result[3] = few.h9;
}
