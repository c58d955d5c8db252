// Wind and choppiness gradients of the glint on a sum of Gerstner waves.
// sum: 57223.9098
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Sea : IDifferentiable
{
    float windAngle;
    float choppiness;
    float amplitude;
    float decay;
}

struct Wave
{
    float spread;
    float frequency;
    float phase;
}

Wave loadWave(int index)
{
    return { inputs[index * 3] - 0.5, 1.0 + 0.6 * index, 6.28 * inputs[index * 3 + 1] };
}

[Differentiable]
void addWave(Sea sea, Wave wave, float height, no_diff float2 position, inout float3 tangent, inout float3 binormal)
{
    float angle = sea.windAngle + wave.spread;
    float2 d = float2(cos(angle), sin(angle));
    float f = wave.frequency * dot(d, position) + wave.phase;
    float steep = sea.choppiness * height * sin(f);
    float rise = height * cos(f);
    tangent += float3(-d.x * d.x * steep, d.x * rise, -d.x * d.y * steep);
    binormal += float3(-d.x * d.y * steep, d.y * rise, -d.y * d.y * steep);
}

[Differentiable]
float glint(Sea sea, no_diff float2 position, int waveCount)
{
    float3 tangent = float3(1.0, 0.0, 0.0);
    float3 binormal = float3(0.0, 0.0, 1.0);
    float height = sea.amplitude;
    [MaxIters(32)]
    for (int i = 0; i < waveCount; i++)
    {
        addWave(sea, no_diff loadWave(i), height, position, tangent, binormal);
        height *= sea.decay;
    }
    float3 normal = normalize(cross(binormal, tangent));
    float angle = acos(clamp(dot(normal, normalize(float3(0.2, 1.0, 0.6))), -1.0, 1.0));
    return exp(-4.0 * angle * angle);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var sea = diffPair(Sea(inputs[1], inputs[3], 0.5 * inputs[2], inputs[8]));
    bwd_diff(glint)(sea, float2(id.x % 128, id.x / 128) / 32.0, int(inputs[1] * 40.0), 1.0);
    result[id.x] = abs(sea.d.windAngle) + abs(sea.d.choppiness) + abs(sea.d.amplitude) + abs(sea.d.decay);
}
