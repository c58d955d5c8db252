// Whether `<` opens generic arguments, and whether `(x)` is a cast, depends on what the name means.
// expect: 1 -4 3 8
RWStructuredBuffer<int> result;

typedef int Whole;
int twice<let N : int>() { return 2 * N; }
int both(bool first, bool second) { return first && second ? 1 : 0; }

[numthreads(1, 1, 1)]
void computeMain() {
    int low = 1, middle = 2, high = 7;
    result[0] = both(low < middle, high > (middle));
    result[1] = (Whole) - 4.5;
    result[2] = (high) - 4;
    result[3] = twice<(2 != 3) ? 4 : 5>();
}
