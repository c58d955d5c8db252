// Matrices keep their rows in every target, and a value keeps what its variable held when it was read.
// expect: 14 32 9 15 6 3 1 8 2
// targets: spirv hlsl glsl metal wgsl cuda cpp
RWStructuredBuffer<float> result;

struct Span { float ends[2]; }

static float tally = 1;

void twice(inout float x) { x *= 2; tally += 1; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float one = id.x + 1;
    float2x3 m = float2x3(one, 2, 3, 4, 5, 6);
    float2 right = mul(m, float3(1, 2, 3));
    float3 left = mul(float2(1, 2), m);
    result[0] = right.x;
    result[1] = right.y;
    result[2] = left.x;
    result[3] = left.z;
    result[4] = transpose(m)[2][id.x + 1];
    Span a = { { one, 2 } }, b = { { 3, 4 } };
    result[5] = (one > 1 ? a : b).ends[id.x];
    float before = tally;
    float3 v = float3(one, 4, 0);
    twice(v[id.x + 1]);
    result[6] = before;
    result[7] = select(v > 2, v, float3(0)).y;
    result[8] = tally;
}
