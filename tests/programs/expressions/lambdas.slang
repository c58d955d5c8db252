// A lambda copies what it captures when it is made.
// expect: 12 25 17 9
RWStructuredBuffer<int> result;

int apply<F : IFunc<int, int>>(F function, int value) { return function(value); }
int square(int value) { return value * value; }

struct Counter {
    int step;
    int after(int start) { return apply((int value) => value + step, start); }
};

[numthreads(1, 1, 1)]
void computeMain() {
    int offset = 10;
    let shift = (int value) => value + offset;
    offset = 20;
    result[0] = shift(2);
    result[1] = apply((int outer) => apply((int inner) => inner + outer + offset, 2), 3);
    result[2] = Counter(7).after(10);
    result[3] = apply((int value) => square(value), 3);
}
