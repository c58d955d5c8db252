// Pose gradient of a robust reprojection error, with the pose's gradient added up by a written rule.
// sum: 1800.8146
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Pose : IDifferentiable
{
    float4 rotation;
    float3 translation;

    [Differentiable]
    float3 apply(float3 point)
    {
        float3 twice = 2.0 * cross(rotation.xyz, point);
        return point + rotation.w * twice + cross(rotation.xyz, twice) + translation;
    }
}

static float gradientNorm = 0.0;

float3 load3(uint at)
{
    return float3(inputs[at], inputs[at + 1], inputs[at + 2]);
}

[BackwardDerivative(loadPoseBackward)]
Pose loadPose(uint index)
{
    return { float4(0.3 * load3(index % 1000), 1.0), load3(index / 17) + float3(-0.5, -0.5, 3.0) };
}

void loadPoseBackward(uint index, Pose.Differential gradient)
{
    gradientNorm += length(gradient.rotation) + length(gradient.translation);
}

[Differentiable]
float huber(float2 error)
{
    float size = length(error);
    if (size < 0.3)
        return 0.5 * size * size;
    return 0.3 * (size - 0.15);
}

[Differentiable]
float loss(uint index, float focal, float distortion)
{
    Pose pose = loadPose(index);
    pose.rotation = normalize(pose.rotation);
    float sum = 0.0;
    float visible = 0.0;
    [MaxIters(40)]
    for (uint i = 0; i < 40; i++)
    {
        float3 seen = pose.apply(no_diff load3(i * 5) - 0.5);
        if (seen.z < 2.9)
            continue;
        float2 uv = seen.xy / seen.z;
        uv *= focal * (1.0 + distortion * dot(uv, uv));
        sum += huber(uv - (no_diff load3(i * 5 + 2)).yz + 0.5);
        visible += 1.0;
    }
    return log(1.0 + sum / (visible + 1.0));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var focal = diffPair(1.0 + inputs[3]);
    var distortion = diffPair(-0.2 * inputs[4]);
    bwd_diff(loss)(id.x, focal, distortion, 1.0);
    result[id.x] = gradientNorm + abs(focal.d) + abs(distortion.d);
}
