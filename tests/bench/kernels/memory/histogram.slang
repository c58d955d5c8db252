// Counts hashed numbers in groupshared memory with atomics, and sums the counts over each wave.
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

groupshared uint counts[64];

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID, uint index: SV_GroupIndex)
{
    counts[index] = 0;
    GroupMemoryBarrierWithGroupSync();
    float total = 0;
    for (uint i = 0; i < 128; i++)
    {
        float value = inputs[(id.x * 7 + i * 13) % 1024];
        InterlockedAdd(counts[uint(value * 64)], 1);
        total += WaveActiveSum(value) / WaveGetLaneCount();
    }
    GroupMemoryBarrierWithGroupSync();
    result[id.x] = counts[index] + total;
}
