// Warp gradient of the structural similarity of a window and its bilinearly sampled match.
// sum: 44221.8735
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

interface IWarp : IDifferentiable
{
    [Differentiable]
    float2 apply(no_diff float2 position);
}

struct Affine : IWarp
{
    float2x2 linearPart;
    float2 shift;

    [Differentiable]
    float2 apply(no_diff float2 position)
    {
        return mul(linearPart, position) + shift;
    }
}

float texel(int2 at)
{
    return inputs[(at.y & 31) * 32 + (at.x & 31)];
}

[Differentiable]
float bilinear(float2 position)
{
    int2 corner = int2(no_diff floor(position));
    float2 f = position - float2(corner);
    return lerp(lerp(no_diff texel(corner), no_diff texel(corner + int2(1, 0)), f.x),
                lerp(no_diff texel(corner + int2(0, 1)), no_diff texel(corner + int2(1, 1)), f.x), f.y);
}

struct Moments : IDifferentiable
{
    float2 mean;
    float2 square;
    float product;

    [mutating, Differentiable]
    void add(float2 pair, no_diff float weight)
    {
        mean += weight * pair;
        square += weight * pair * pair;
        product += weight * pair.x * pair.y;
    }
}

[Differentiable]
float similarity<W : IWarp>(W warp, int2 center)
{
    Moments m = { float2(0.0), float2(0.0), 0.0 };
    [MaxIters(5)]
    for (int y = -2; y <= 2; y++)
    {
        [MaxIters(5)]
        for (int x = -2; x <= 2; x++)
            m.add(float2(no_diff texel(center + int2(x, y)), bilinear(float2(center) + warp.apply(float2(x, y)))), 0.04);
    }
    float2 variance = m.square - m.mean * m.mean;
    float covariance = m.product - m.mean.x * m.mean.y;
    return (2.0 * m.mean.x * m.mean.y + 1e-4) * (2.0 * covariance + 9e-4) /
           ((dot(m.mean, m.mean) + 1e-4) * (variance.x + variance.y + 9e-4));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var warp = diffPair(Affine(float2x2(1.03, 0.1 * inputs[1], -0.1 * inputs[2], 0.96), float2(inputs[4], inputs[7])));
    bwd_diff(similarity)(warp, int2(id.x % 128, id.x / 128), 1.0);
    result[id.x] = length(warp.d.linearPart[0]) + length(warp.d.linearPart[1]) + length(warp.d.shift);
}
