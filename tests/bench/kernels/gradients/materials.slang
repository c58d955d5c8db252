// Normal and tint gradients of a surface whose material is chosen at run time, behind an interface.
// sum: 10313.2888
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Surface : IDifferentiable
{
    float3 normal;
    float3 tint;
    no_diff float3 view;
}

interface IMaterial
{
    [Differentiable, NoDiffThis]
    float3 evaluate(Surface surface, no_diff float3 light);
}

struct Diffuse : IMaterial
{
    float3 albedo;

    [Differentiable, NoDiffThis]
    float3 evaluate(Surface surface, no_diff float3 light)
    {
        return albedo * surface.tint * max(dot(surface.normal, light), 0.0) / 3.14159265;
    }
}

struct Phong : IMaterial
{
    float3 specular;
    float shininess;

    [Differentiable, NoDiffThis]
    float3 evaluate(Surface surface, no_diff float3 light)
    {
        float3 mirrored = reflect(-light, surface.normal);
        return specular * surface.tint * pow(max(dot(mirrored, surface.view), 1e-3), shininess);
    }
}

struct Conductor : IMaterial
{
    float3 f0;
    float roughness;

    [Differentiable, NoDiffThis]
    float3 evaluate(Surface surface, no_diff float3 light)
    {
        float cosLight = dot(surface.normal, light);
        float cosView = dot(surface.normal, surface.view);
        if (min(cosLight, cosView) < 1e-3)
            return float3(0.0);
        float3 halfway = normalize(light + surface.view);
        float cosHalf = dot(surface.normal, halfway);
        float a2 = roughness * roughness;
        float d = (cosHalf * a2 - cosHalf) * cosHalf + 1.0;
        float distribution = a2 / (3.14159265 * d * d);
        float masking = 0.5 / (cosLight * sqrt(cosView * cosView * (1.0 - a2) + a2) +
                               cosView * sqrt(cosLight * cosLight * (1.0 - a2) + a2));
        float3 base = f0 * surface.tint;
        float3 fresnel = base + (1.0 - base) * pow(max(1.0 - dot(halfway, light), 0.0), 5.0);
        return fresnel * distribution * masking * cosLight;
    }
}

float3 load3(uint at)
{
    return float3(inputs[at], inputs[at + 1], inputs[at + 2]);
}

IMaterial loadMaterial(uint index)
{
    uint at = index % 200 * 4;
    switch (index % 3)
    {
    case 0:
        return Diffuse(load3(at));
    case 1:
        return Phong(load3(at), 2.0 + 10.0 * inputs[at + 3]);
    default:
        return Conductor(load3(at), 0.3 + 0.5 * inputs[at + 3]);
    }
}

[Differentiable]
float luminance(IMaterial material, Surface surface)
{
    surface.normal = normalize(surface.normal);
    float3 radiance = float3(0.0);
    [MaxIters(24)]
    for (uint i = 0; i < 24; i++)
    {
        float3 light = normalize(no_diff load3(i * 7) - float3(0.5, 0.5, -0.2));
        radiance += material.evaluate(surface, light) * no_diff load3(i * 7 + 3);
    }
    return dot(radiance / (1.0 + radiance), float3(0.2126, 0.7152, 0.0722));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float2 uv = float2(id.x % 128, id.x / 128) / 128.0 - 0.5;
    Surface surface = { float3(uv, 1.0), load3(id.x % 1000), normalize(float3(0.2, 0.1, 1.0)) };
    var pair = diffPair(surface);
    bwd_diff(luminance)(loadMaterial(id.x / 16), pair, 1.0);
    result[id.x] = length(pair.d.normal) + length(pair.d.tint);
}
