// Shading by a list of lights of five kinds, which an array of interface values holds.
// sum: 659970.3133
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

interface ILight
{
    float3 shade(float3 position, float3 normal);
}

struct PointLight : ILight
{
    float3 center;
    float3 color;

    float3 shade(float3 position, float3 normal)
    {
        float3 offset = center - position;
        return color * max(dot(normal, offset), 0.0) / (1.0 + dot(offset, offset));
    }
}

struct Sun : ILight
{
    float3 direction;
    float3 color;

    float3 shade(float3 position, float3 normal) { return color * max(dot(normal, direction), 0.0); }
}

struct Spot : ILight
{
    float3 center;
    float3 axis;
    float cutoff;

    float3 shade(float3 position, float3 normal)
    {
        float3 direction = normalize(center - position + 1e-3);
        return float3(smoothstep(cutoff, 1.0, dot(direction, axis)) * max(dot(normal, direction), 0.0));
    }
}

struct Ambient : ILight
{
    float3 sky;
    float3 ground;

    float3 shade(float3 position, float3 normal) { return lerp(ground, sky, 0.5 + 0.5 * normal.y); }
}

struct Tube : ILight
{
    float3 from;
    float3 to;

    float3 shade(float3 position, float3 normal) { return float3(1.0 / (1.0 + distance(position, from) + distance(position, to))); }
}

float3 load3(uint at)
{
    return float3(inputs[at % 1024], inputs[(at + 1) % 1024], inputs[(at + 2) % 1024]);
}

ILight loadLight(uint index)
{
    float3 a = load3(index * 6);
    float3 b = load3(index * 6 + 3);
    switch (index % 5)
    {
    case 0: return PointLight(a, b);
    case 1: return Sun(a, b);
    case 2: return Spot(a, normalize(b), 0.3);
    case 3: return Ambient(a, b);
    default: return Tube(a, b);
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    ILight lights[12];
    uint count = uint(inputs[3] * 14.0);
    for (uint i = 0; i < count; i++)
        lights[i] = loadLight(i + id.x / 64);
    float3 sum = float3(0.0);
    for (uint sample = 0; sample < 4; sample++)
    {
        float3 position = load3(id.x + sample * 9);
        for (uint i = 0; i < count; i++)
            sum += lights[i].shade(position, normalize(position + 0.1));
    }
    result[id.x] = sum.x + sum.y + sum.z;
}
