// Normals of a fractal terrain by forward mode, for shading along a marched ray.
// sum: 55073.4944
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

float lattice(int2 cell)
{
    return inputs[uint(cell.x * 31 + cell.y * 57) % 1024];
}

[Differentiable]
float noise(float2 p)
{
    int2 cell = int2(no_diff floor(p));
    float2 f = p - float2(cell);
    float2 u = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    return lerp(lerp(no_diff lattice(cell), no_diff lattice(cell + int2(1, 0)), u.x),
                lerp(no_diff lattice(cell + int2(0, 1)), no_diff lattice(cell + int2(1, 1)), u.x), u.y);
}

[Differentiable]
float height(float2 p, int octaves)
{
    float sum = 0.0;
    float amplitude = 0.5;
    [MaxIters(8)]
    for (int i = 0; i < octaves; i++)
    {
        sum += amplitude * noise(p);
        p = mul(float2x2(1.6, 1.2, -1.2, 1.6), p);
        amplitude *= 0.5;
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float2 p = (float2(id.x % 128, id.x / 128) + 0.5) / 16.0;
    int octaves = int(inputs[1] * 10.0);
    float light = 0.0;
    for (int step = 0; step < 4; step++)
    {
        float2 slope = float2(fwd_diff(height)(diffPair(p, float2(1.0, 0.0)), octaves).d,
                              fwd_diff(height)(diffPair(p, float2(0.0, 1.0)), octaves).d);
        light += normalize(float3(-slope, 1.0)).z;
        p += float2(0.11, 0.07);
    }
    result[id.x] = light;
}
