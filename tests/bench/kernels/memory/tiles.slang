// A product of two 256 by 256 matrices, through tiles in groupshared memory.
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

groupshared float left[8][8];
groupshared float right[8][8];

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint group: SV_GroupID, uint index: SV_GroupIndex)
{
    uint2 own = uint2(index % 8, index / 8);
    uint2 at = uint2(group % 32, group / 32) * 8 + own;
    float sum = 0;
    for (uint start = 0; start < 256; start += 8)
    {
        left[own.y][own.x] = inputs[(at.y * 259 + start + own.x) % 1024];
        right[own.y][own.x] = inputs[((start + own.y) * 263 + at.x) % 1024];
        GroupMemoryBarrierWithGroupSync();
        for (uint k = 0; k < 8; k++)
            sum += left[own.y][k] * right[k][own.x];
        GroupMemoryBarrierWithGroupSync();
    }
    result[at.y * 256 + at.x] = sum;
}
