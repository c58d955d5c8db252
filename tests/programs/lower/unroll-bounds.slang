// The bound of a loop that must be unrolled is folded through operators, but not through `min` or a parameter.
// check-targets: spirv
RWStructuredBuffer<float> result;
static const int least = min(3, 4);
static const int chosen = 3 < 4 ? 3 : 4;
#define ENTRY [shader("compute")] [numthreads(1, 1, 1)] void

void capped<let N : int>() {
    [ForceUnroll] for (int i = 0; i < min(N, 4); i++) result[i] += 1; // error E40020
    [ForceUnroll] for (int i = 0; i < mad(N, 2, 1); i++) result[i] += 1; // error E40020
    [ForceUnroll] for (int i = 0; i < select(N > 1, 2, 1); i++) result[i] += 1;
}
void counted(constexpr int count) {
    [ForceUnroll] for (int i = 0; i < count; i++) result[i] += 1; // error E40020
}
ENTRY byGeneric() { capped<3>(); }
ENTRY byParameter() { counted(3); }
ENTRY byLocal() {
    int count = clamp(3, 1, 2);
    [ForceUnroll] for (int i = 0; i < count + 1; i++) result[i] += 1; // error E40020
}
ENTRY byGlobal() {
    [ForceUnroll] for (int i = 0; i < least; i++) result[i] += 1; // error E40020
}
ENTRY byStart() {
    [ForceUnroll] for (int i = abs(-1); i < 3; i++) result[i] += 1; // error E40020
}
ENTRY folded() {
    [ForceUnroll] for (int i = 0; i < chosen; i++) result[min(i, 1)] += 1;
    [ForceUnroll] for (int i = 0; i < select(true, 3, 4); i++) result[i] += 1;
    int count = min(3, 4);
    count = 2;
    [ForceUnroll] for (int i = 0; i < count; i++) result[i] += 1;
}
