// Atomic updates by four threads, through each kind of memory.
// targets: spirv hlsl glsl metal cuda
// input: bytes=0,0
RWStructuredBuffer<int> result;
RWByteAddressBuffer bytes;
groupshared Atomic<int> total;

// expect: 10 3 15 14
[shader("compute")]
[numthreads(4, 1, 1)]
void computeMain(uint lane : SV_GroupIndex)
{
    if (lane == 0) total.store(0);
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(result[0], int(lane) + 1);
    InterlockedMax(result[1], int(lane));
    bytes.InterlockedOr(4, 1u << lane);
    total += int(lane);
    total++;
    total.add(1, MemoryOrder.AcquireRelease);
    AllMemoryBarrierWithGroupSync();
    result[2] = bytes.Load(4);
    result[3] = total.load();
}
