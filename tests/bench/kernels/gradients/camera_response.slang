// Parameter gradients of a camera's exposure, vignetting, colour matrix and response, over a patch.
// sum: 8882.5979
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Sensor : IDifferentiable
{
    float exposure;
    float2 opticalCenter;
    float3 falloff;
    float3x3 colorMatrix;
    float3 gamma;
}

[Differentiable]
float3 develop(Sensor sensor, no_diff float3 radiance, no_diff float2 uv)
{
    float2 offset = uv - sensor.opticalCenter;
    float r2 = dot(offset, offset);
    float vignette = saturate(1.0 + r2 * (sensor.falloff.x + r2 * (sensor.falloff.y + r2 * sensor.falloff.z)));
    float3 color = mul(sensor.colorMatrix, radiance * exp2(sensor.exposure) * vignette);
    color = color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
    return pow(clamp(color, 1e-3, 1.0), sensor.gamma);
}

float3 load3(uint at)
{
    return float3(inputs[at % 1024], inputs[(at + 1) % 1024], inputs[(at + 2) % 1024]);
}

[Differentiable]
float loss(Sensor sensor, uint2 corner)
{
    float sum = 0.0;
    [MaxIters(16)]
    for (uint i = 0; i < 16; i++)
    {
        uint2 pixel = corner + uint2(i % 4, i / 4);
        uint at = pixel.y * 512 + pixel.x * 3;
        float3 error = develop(sensor, no_diff load3(at), float2(pixel) / 512.0) - no_diff load3(at + 77);
        sum += dot(error, error);
    }
    return sqrt(sum / 16.0);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Sensor sensor = { inputs[2], float2(inputs[4], inputs[9]), -0.3 * load3(5),
                      float3x3(load3(1), load3(11), load3(21)) * 0.2 + float3x3(0.7, 0, 0, 0, 0.7, 0, 0, 0, 0.7),
                      0.4 + 0.1 * load3(30) };
    var pair = diffPair(sensor);
    bwd_diff(loss)(pair, 4 * uint2(id.x % 128, id.x / 128), 1.0);
    let d = pair.d;
    result[id.x] = abs(d.exposure) + length(d.opticalCenter) + length(d.falloff) + length(d.gamma) +
                   length(d.colorMatrix[0]) + length(d.colorMatrix[1]) + length(d.colorMatrix[2]);
}
