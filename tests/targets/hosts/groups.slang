// Threads that wait for each other, some of which end early, with parameters of every kind of layout.
struct Nothing {}
uniform Nothing nothing;
RWStructuredBuffer<int> inputs[];
RWByteAddressBuffer bytes;
ConstantBuffer<row_major float2x3> offsets;
groupshared int partial[8];

[shader("compute")]
[numthreads(4, 2, 1)]
void sum(uint index: SV_GroupIndex, uint3 group: SV_GroupID, uniform float2x3 weights)
{
    partial[index] = inputs[group.x][index];
    for (uint reach = 4; reach > 0; reach /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (index >= reach)
            return;
        partial[index] += partial[index + reach];
    }
    bytes.Store(4 + group.x * 12, weights[group.x] * partial[0] + offsets[group.x]);
}
