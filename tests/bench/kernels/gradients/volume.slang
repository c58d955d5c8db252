// Ray and transfer-function gradients of emission and absorption through a voxel grid.
// sum: 21307.5776
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kSamples = 40;

struct Ray : IDifferentiable
{
    float3 origin;
    float3 direction;

    [Differentiable]
    float3 at(float t)
    {
        return origin + t * direction;
    }
}

struct Transfer : IDifferentiable
{
    float3 cold;
    float3 hot;
    float absorption;
}

float voxel(int3 cell)
{
    int3 c = clamp(cell, 0, 9);
    return inputs[(c.z * 10 + c.y) * 10 + c.x];
}

[Differentiable]
float density(float3 position)
{
    float3 p = position * 9.0;
    int3 c = int3(no_diff floor(p));
    float3 f = p - float3(c);
    float x00 = lerp(no_diff voxel(c), no_diff voxel(c + int3(1, 0, 0)), f.x);
    float x10 = lerp(no_diff voxel(c + int3(0, 1, 0)), no_diff voxel(c + int3(1, 1, 0)), f.x);
    float x01 = lerp(no_diff voxel(c + int3(0, 0, 1)), no_diff voxel(c + int3(1, 0, 1)), f.x);
    float x11 = lerp(no_diff voxel(c + int3(0, 1, 1)), no_diff voxel(c + int3(1, 1, 1)), f.x);
    return lerp(lerp(x00, x10, f.y), lerp(x01, x11, f.y), f.z);
}

[Differentiable]
float3 integrate(Ray ray, Transfer transfer)
{
    const float step = 1.0 / kSamples;
    float3 color = float3(0.0);
    float transmittance = 1.0;
    [MaxIters(kSamples)]
    for (int i = 0; i < kSamples; i++)
    {
        float value = density(ray.at((i + 0.5) * step));
        float alpha = 1.0 - exp(-transfer.absorption * value * step);
        color += transmittance * alpha * lerp(transfer.cold, transfer.hot, float3(value));
        transmittance *= 1.0 - alpha;
        if (transmittance < 0.01)
            break;
    }
    return color + transmittance * float3(0.1, 0.2, 0.4);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float2 uv = (float2(id.x % 128, id.x / 128) + 0.37) / 128.0;
    var ray = diffPair(Ray(float3(uv, 0.0), normalize(float3(0.5 - uv, 2.0))));
    var transfer = diffPair(Transfer(float3(0.1, 0.3, inputs[3]), float3(1.0, inputs[1], 0.1), 8.0 * inputs[4]));
    bwd_diff(integrate)(ray, transfer, float3(0.3, 0.6, 0.1));
    result[id.x] = length(ray.d.origin) + length(ray.d.direction) + length(transfer.d.cold) + length(transfer.d.hot) +
                   abs(transfer.d.absorption);
}
