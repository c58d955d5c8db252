// What WGSL has only as an extension of wgpu, and what it lacks.
// check-targets: wgsl
RWStructuredBuffer<uint64_t> values; // warning L7008
RWStructuredBuffer<uint> words;
[SpecializationConstant] const int count = 4;

[shader("compute")] [numthreads(1, 1, 1)]
void wide() { values[0] += 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void specialized(uint index: SV_GroupIndex) {
    uint local[count]; // error L7501
    for (int i = 0; i < count; i++) local[i] = words[i];
    words[0] = local[index];
}
