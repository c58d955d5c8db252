// Three bounces through shapes of two kinds behind an interface, with optional hits.
// sum: 7786.4407
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Ray
{
    float3 origin;
    float3 direction;
}

struct Hit
{
    float t;
    float3 normal;
}

interface IShape
{
    Optional<Hit> intersect(Ray ray);
}

struct Sphere : IShape
{
    float3 center;
    float radius;

    Optional<Hit> intersect(Ray ray)
    {
        float3 offset = ray.origin - center;
        float b = dot(offset, ray.direction);
        float discriminant = b * b - dot(offset, offset) + radius * radius;
        if (discriminant < 0.0)
            return none;
        float t = -b - sqrt(discriminant);
        if (t < 1e-3)
            return none;
        return Hit(t, (offset + t * ray.direction) / radius);
    }
}

struct Box : IShape
{
    float3 low;
    float3 high;

    Optional<Hit> intersect(Ray ray)
    {
        float3 a = (low - ray.origin) / ray.direction;
        float3 b = (high - ray.origin) / ray.direction;
        float3 near = min(a, b);
        float3 far = max(a, b);
        float enter = max(near.x, max(near.y, near.z));
        if (enter < 1e-3 || enter > min(far.x, min(far.y, far.z)))
            return none;
        return Hit(enter, -float3(sign(ray.direction)) * step(enter, near));
    }
}

struct Random
{
    uint state;

    [mutating]
    float next()
    {
        state = state * 747796405u + 2891336453u;
        uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
        return float((word >> 22) ^ word) / 4294967296.0;
    }
}

IShape loadShape(uint index)
{
    float3 center = 4.0 * float3(inputs[index * 3], inputs[index * 7 + 1], inputs[index * 11 + 2]) - 2.0;
    float size = 0.3 + 0.4 * inputs[index + 500];
    if (inputs[index + 600] < 0.5)
        return Sphere(center, size);
    return Box(center - size, center + size);
}

Optional<Hit> trace(Ray ray)
{
    Optional<Hit> nearest = none;
    for (uint i = 0; i < 16; i++)
    {
        if (let hit = loadShape(i).intersect(ray))
        {
            if (!nearest.hasValue || hit.t < nearest.value.t)
                nearest = hit;
        }
    }
    return nearest;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Random random = { id.x };
    Ray ray = { float3(0.0, 0.0, -6.0), normalize(float3((float2(id.x % 128, id.x / 128) + 0.5) / 64.0 - 1.0, 2.5)) };
    float throughput = 1.0;
    for (int bounce = 0; bounce < 3; bounce++)
    {
        let hit = trace(ray);
        if (hit == none)
            break;
        float3 jitter = float3(random.next(), random.next(), random.next()) - 0.5;
        ray = { ray.origin + hit.value.t * ray.direction, normalize(hit.value.normal + jitter) };
        throughput *= 0.7;
    }
    result[id.x] = throughput * (0.6 + 0.4 * ray.direction.y);
}
