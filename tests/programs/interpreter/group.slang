// Threads of a group meet at a barrier, and a wave operation counts only the lanes that reach it.
// expect: 15 12 44 2
RWStructuredBuffer<float> result;
groupshared uint indices[16];

[shader("compute")]
[numthreads(16, 1, 1)]
void computeMain(uint index: SV_GroupIndex)
{
    indices[index] = index;
    GroupMemoryBarrierWithGroupSync();
    if (index == 0)
        result[0] = indices[15];
    if (index % 2 == 0)
    {
        uint sum = WaveActiveSum(index);
        uint before = WavePrefixSum(1u);
        if (WaveIsFirstLane())
            result[1 + index / 8] = sum;
        if (index == 4)
            result[3] = before;
    }
}
