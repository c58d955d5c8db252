// Errors that only an instance of a generic has. A branch that is dead in an instance has none.
// check-targets: spirv
RWStructuredBuffer<int> result;

int small<let N : int>() {
    static_assert(N < 4, "too large");  // error E41400
    return N;
}
int guarded<let N : int>() {
    if (N < 4) static_assert(N < 4, "not reached");
    return N;
}

[numthreads(1, 1, 1)]
void computeMain() { result[0] = small<2>() + small<5>() + guarded<5>(); }
