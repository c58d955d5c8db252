// An inner loop is unrolled first, so its trips cannot depend on an outer counter.
// check-targets: spirv
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    [ForceUnroll] for (int i = 0; i < 3; i++) {
        [ForceUnroll] for (int j = 0; j <= i; j++) result[i] += result[j]; // error E40020
        [ForceUnroll] for (int j = i; j < 3; j++) result[i] += result[j]; // error E40020
        [ForceUnroll] for (int j = 0; j < 3; j++) if (j <= i) result[i] += result[j];
        for (int j = 0; j <= i; j++) result[i] += result[j];
    }
}
