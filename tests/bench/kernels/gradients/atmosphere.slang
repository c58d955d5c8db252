// Gradients of the sky's colour for its scale heights and the sun's angle, by single scattering.
// sum: 54901.6990
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Atmosphere : IDifferentiable
{
    float2 scaleHeights;
    float3 rayleigh;
    float mie;
    float anisotropy;

    [Differentiable]
    float2 densities(float3 p)
    {
        return exp(-max(length(p) - 1.0, 0.0) / scaleHeights);
    }

    [Differentiable]
    float2 depthTowards(float3 p, float3 direction)
    {
        float b = dot(p, direction);
        float step = (sqrt(b * b - dot(p, p) + 1.44) - b) / 4.0;
        float2 depth = float2(0.0);
        [MaxIters(4)]
        for (int i = 0; i < 4; i++)
            depth += densities(p + direction * step * (i + 0.5)) * step;
        return depth;
    }
}

[Differentiable]
float loss(Atmosphere air, float sunAngle, no_diff float3 view)
{
    float3 sun = float3(0.0, sin(sunAngle), cos(sunAngle));
    float2 depth = float2(0.0);
    float3 rayleighSum = float3(0.0);
    float3 mieSum = float3(0.0);
    [MaxIters(10)]
    for (int i = 0; i < 10; i++)
    {
        float3 p = float3(0.0, 1.001, 0.0) + view * 0.018 * (i + 0.5);
        float2 density = air.densities(p) * 0.018;
        depth += density;
        float2 total = depth + air.depthTowards(p, sun);
        float3 attenuation = exp(-(air.rayleigh * total.x + air.mie * total.y));
        rayleighSum += attenuation * density.x;
        mieSum += attenuation * density.y;
    }
    float mu = dot(view, sun);
    float g = air.anisotropy;
    float3 color = 0.75 * (1.0 + mu * mu) * air.rayleigh * rayleighSum +
                   (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * mu, 1.5) * air.mie * mieSum;
    float3 error = color - float3(0.2, 0.4, 0.9);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var air = diffPair(Atmosphere(0.1 * float2(inputs[3], inputs[2]), 8.0 * float3(inputs[2], inputs[4], inputs[8]), inputs[1], inputs[6]));
    var sunAngle = diffPair(inputs[9]);
    bwd_diff(loss)(air, sunAngle, normalize(float3(id.x % 128 / 64.0 - 1.0, id.x / 128 / 128.0, 1.0)), 1.0);
    result[id.x] = length(air.d.scaleHeights) + length(air.d.rayleigh) + abs(air.d.mie) + abs(air.d.anisotropy) + abs(sunAngle.d);
}
