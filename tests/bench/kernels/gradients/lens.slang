// Curvature gradients of where a fan of rays lands behind a stack of lens surfaces.
// sum: 265383.6487
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kSurfaces = 6;

struct Ray : IDifferentiable
{
    float3 origin;
    float3 direction;
}

struct Lens : IDifferentiable
{
    float curvatures[kSurfaces];
    float sensorDistance;
}

[Differentiable]
bool pass(inout Ray ray, float curvature, no_diff float depth, no_diff float ratio)
{
    float3 o = ray.origin - float3(0.0, 0.0, depth);
    float f = curvature * dot(o, o) - 2.0 * o.z;
    float g = ray.direction.z - curvature * dot(o, ray.direction);
    float discriminant = g * g - curvature * f;
    if (discriminant < 1e-3)
        return false;
    float t = f / (g + sqrt(discriminant));
    float3 normal = curvature * (o + t * ray.direction) - float3(0.0, 0.0, 1.0);
    float cosine = -dot(normal, ray.direction);
    float k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if (k < 1e-3)
        return false;
    ray.origin += t * ray.direction;
    ray.direction = ratio * ray.direction + (ratio * cosine - sqrt(k)) * normal;
    return true;
}

[Differentiable]
float spotSize(Lens lens, no_diff float2 pupil)
{
    float sum = 0.0;
    [MaxIters(5)]
    for (int field = 0; field < 5; field++)
    {
        Ray ray = { float3(pupil, -1.0), normalize(float3(0.0, 0.04 * field, 1.0)) };
        bool isAlive = true;
        [MaxIters(kSurfaces)]
        for (int i = 0; i < kSurfaces; i++)
        {
            float index = 1.4 + 0.3 * no_diff inputs[20 + i / 2];
            isAlive = pass(ray, lens.curvatures[i], 0.3 * i, i % 2 == 0 ? 1.0 / index : index);
            if (!isAlive)
                break;
        }
        if (isAlive)
        {
            float2 spot = ray.origin.xy + ray.direction.xy * (lens.sensorDistance - ray.origin.z) / ray.direction.z;
            sum += distance(spot, float2(0.0, 0.15 * field + 0.4));
        }
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Lens lens;
    for (int i = 0; i < kSurfaces; i++)
        lens.curvatures[i] = (i % 2 == 0 ? 0.2 : -0.15) * inputs[1 + i];
    lens.sensorDistance = 4.0 + inputs[9];
    var pair = diffPair(lens);
    bwd_diff(spotSize)(pair, float2(id.x % 128, id.x / 128) / 128.0 - 0.5, 1.0);
    float norm = abs(pair.d.sensorDistance);
    for (int i = 0; i < kSurfaces; i++)
        norm += abs(pair.d.curvatures[i]);
    result[id.x] = norm;
}
