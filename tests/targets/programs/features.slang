// These need no feature of the device beyond those that slangc's module asks for.
// targets: spirv glsl
// lacks spirv countLanes: GroupNonUniformArithmetic
// lacks glsl countLanes: subgroup_arithmetic
// lacks spirv castPointer: Int64
RWStructuredBuffer<uint> result;

[shader("compute")] [numthreads(8, 1, 1)]
void countLanes(uint id: SV_DispatchThreadID) {
    result[id] = WaveActiveCountBits(id % 3 == 0) * 10 + WavePrefixCountBits(id % 3 == 0);
}

[shader("compute")] [numthreads(1, 1, 1)]
void castPointer(uniform uint* words) { result[0] = uint(((float3*)(words + 2))[1].y); }
