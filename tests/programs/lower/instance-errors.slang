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
bool isSmall(int n) { return n < 4; }
int guardedByCall<let N : int>() {
    static_assert(isSmall(N - 2), "holds once the call is folded");
    if (isSmall(N)) static_assert(false, "not reached");
    static_assert(result[0] == 0, "depends on a buffer");  // error E41402
    return N;
}

[numthreads(1, 1, 1)]
void computeMain() { result[0] = small<2>() + small<5>() + guarded<5>() + guardedByCall<5>(); }
