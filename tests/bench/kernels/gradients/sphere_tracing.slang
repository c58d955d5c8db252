// Shape gradient of a signed distance field, through sphere tracing and shading.
// sum: 3406.8760
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Scene : IDifferentiable
{
    float3 sphereCenter;
    float sphereRadius;
    float3 boxSize;
    float2 torusRadii;
    float blend;
}

[Differentiable]
float smoothUnion(float a, float b, float k)
{
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return lerp(b, a, h) - k * h * (1.0 - h);
}

[Differentiable]
float roundBox(float3 p, float3 size)
{
    float3 q = abs(p) - size;
    return length(max(q, 1e-4)) + min(max(q.x, max(q.y, q.z)), 0.0) - 0.05;
}

[Differentiable]
float torus(float3 p, float2 radii)
{
    return length(float2(length(p.xz) - radii.x, p.y)) - radii.y;
}

[Differentiable]
float field(Scene scene, float3 p)
{
    float d = length(p - scene.sphereCenter) - scene.sphereRadius;
    d = smoothUnion(d, roundBox(p - float3(0.6, -0.2, 0.0), scene.boxSize), scene.blend);
    d = smoothUnion(d, torus(p + float3(0.0, 0.5, 0.0), scene.torusRadii), scene.blend);
    return smoothUnion(d, 1.5 - p.z, scene.blend);
}

[Differentiable]
float3 normalAt(Scene scene, float3 p)
{
    const float e = 0.05;
    return normalize(float3(field(scene, p + float3(e, 0, 0)) - field(scene, p - float3(e, 0, 0)),
                            field(scene, p + float3(0, e, 0)) - field(scene, p - float3(0, e, 0)),
                            field(scene, p + float3(0, 0, e)) - field(scene, p - float3(0, 0, e))));
}

[Differentiable]
float render(Scene scene, no_diff float3 origin, no_diff float3 direction)
{
    float t = 0.0;
    [MaxIters(48)]
    for (int i = 0; i < 48; i++)
    {
        float d = field(scene, origin + t * direction);
        t += d;
        if (d < 1e-3 || t > 10.0)
            break;
    }
    float3 n = normalAt(scene, origin + t * direction);
    return (0.5 + 0.5 * dot(n, normalize(float3(1.0, 2.0, -2.0)))) * exp(-0.2 * t);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Scene scene = { float3(-inputs[1], inputs[2], inputs[5]), inputs[4], float3(inputs[7], inputs[2], inputs[12]),
                    float2(inputs[3], inputs[10]), inputs[15] };
    float2 uv = (float2(id.x % 128, id.x / 128) + 0.5) / 64.0 - 1.0;
    var pair = diffPair(scene);
    bwd_diff(render)(pair, float3(0.0, 0.0, -3.0), normalize(float3(uv, 2.0)), 1.0);
    let d = pair.d;
    result[id.x] = atan(length(d.sphereCenter) + abs(d.sphereRadius) + length(d.boxSize) + length(d.torusRadii) + abs(d.blend));
}
