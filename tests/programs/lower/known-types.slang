// A function that is passed a known type is specialized on it, so this is no recursion.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

interface IStep { int run(int x); }
int apply(IStep step, int x) { return step.run(x); }
struct Inner : IStep { int run(int x) { return x + 1; } }
struct Outer : IStep { int run(int x) { return apply(Inner(), x) * 10; } }

[numthreads(1, 1, 1)]
void computeMain() {
    put(apply(Outer(), 2));  // expect: 30
}
