// check-targets: wgsl
RWStructuredBuffer<uint64_t> values; // warning L7008

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() { values[0] += 1; }
