// A function that is passed a known type is specialized on it, so this is no recursion.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

interface IStep { int run(int x); }
int apply(IStep step, int x) { return step.run(x); }
struct Inner : IStep { int run(int x) { return x + 1; } }
struct Outer : IStep { int run(int x) { return apply(Inner(), x) * 10; } }
// It holds the interface that it conforms to, which is fine while no variable of that interface holds it.
struct Twice : IStep { IStep step; int run(int x) { return step.run(step.run(x)); } }

[numthreads(1, 1, 1)]
void computeMain() {
    put(apply(Outer(), 2));  // expect: 30
    put(apply(Twice(Inner()), 2));  // expect: 4
}
