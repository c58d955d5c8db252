// check-targets: spirv
RWStructuredBuffer<Atomic<int>> counters;

void byValue(Atomic<int> counter) {}
void byReference(__ref Atomic<int> counter) { counter.add(1); }

[numthreads(1, 1, 1)]
void computeMain()
{
    var copy = counters[0]; // error E41403
    let unused = counters[0];
    byValue(counters[0]); // error E41403
    byReference(counters[0]);
}
