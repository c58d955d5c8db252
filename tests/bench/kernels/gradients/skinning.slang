// Pose gradient of a vertex that is skinned to four joints of a chain.
// sum: 613590.0875
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kJoints = 8;

struct Pose : IDifferentiable
{
    float3 angles[kJoints];
    float3 root;
}

struct Vertex
{
    float3 position;
    int4 joints;
    float4 weights;
}

[Differentiable]
float4x4 jointTransform(float3 angles, float3 offset)
{
    float3 s = sin(angles);
    float3 c = cos(angles);
    float3x3 x = float3x3(1, 0, 0, 0, c.x, -s.x, 0, s.x, c.x);
    float3x3 y = float3x3(c.y, 0, s.y, 0, 1, 0, -s.y, 0, c.y);
    float3x3 z = float3x3(c.z, -s.z, 0, s.z, c.z, 0, 0, 0, 1);
    float3x3 r = mul(z, mul(y, x));
    return float4x4(float4(r[0], offset.x), float4(r[1], offset.y), float4(r[2], offset.z), float4(0, 0, 0, 1));
}

float3 load3(uint at)
{
    return float3(inputs[at], inputs[at + 1], inputs[at + 2]);
}

[Differentiable]
float loss(Pose pose, Vertex vertex, no_diff float3 target)
{
    float4x4 world[kJoints];
    world[0] = jointTransform(pose.angles[0], pose.root);
    [MaxIters(kJoints - 1)]
    for (int joint = 1; joint < kJoints; joint++)
        world[joint] = mul(world[joint - 1], jointTransform(pose.angles[joint], no_diff load3(joint * 3)));
    float3 skinned = float3(0.0);
    [ForceUnroll]
    for (int i = 0; i < 4; i++)
        skinned += vertex.weights[i] * mul(world[vertex.joints[i]], float4(vertex.position, 1.0)).xyz;
    float3 error = skinned - target;
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Pose pose;
    pose.root = load3(40);
    for (int joint = 0; joint < kJoints; joint++)
        pose.angles[joint] = load3(50 + (id.x / 256) * 7 + joint * 3) - 0.5;
    Vertex vertex = { load3(id.x % 1000), (int4(0, 1, 3, 4) + int(id.x / 32)) % kJoints, float4(0.4, 0.3, 0.2, 0.1) };
    var pair = diffPair(pose);
    bwd_diff(loss)(pair, vertex, load3((id.x * 7) % 1000), 1.0);
    float norm = length(pair.d.root);
    for (int joint = 0; joint < kJoints; joint++)
        norm += length(pair.d.angles[joint]);
    result[id.x] = norm;
}
