// Three steps of gradient descent on the joints of an arm that reaches past obstacles.
// sum: 34504.4765
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kLinks = 7;

[Differentiable]
float4 compose(float4 a, float4 b)
{
    return float4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

[Differentiable]
float3 rotate(float4 q, float3 v)
{
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

float3 load3(uint at)
{
    return float3(inputs[at], inputs[at + 1], inputs[at + 2]);
}

[Differentiable]
float intrusion(float3 point)
{
    float sum = 0.0;
    [MaxIters(3)]
    for (int obstacle = 0; obstacle < 3; obstacle++)
    {
        float depth = 0.5 - distance(point, no_diff load3(obstacle * 4));
        if (depth > 0.0)
            sum += depth * depth;
    }
    return sum;
}

[Differentiable]
float cost(float angles[kLinks], no_diff float3 goal)
{
    float4 orientation = float4(0.0, 0.0, 0.0, 1.0);
    float3 tip = float3(0.0);
    float penalty = 0.0;
    [MaxIters(kLinks)]
    for (int link = 0; link < kLinks; link++)
    {
        float3 axis = link % 2 == 0 ? float3(0.0, 0.0, 1.0) : float3(0.0, 1.0, 0.0);
        orientation = compose(orientation, float4(axis * sin(0.5 * angles[link]), cos(0.5 * angles[link])));
        tip += rotate(orientation, float3(0.2, 0.0, 0.0));
        penalty += intrusion(tip);
    }
    return dot(tip - goal, tip - goal) + penalty;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float angles[kLinks];
    for (int link = 0; link < kLinks; link++)
        angles[link] = inputs[(id.x / 8 + link * 3) % 1024] - 0.5;
    for (int step = 0; step < 3; step++)
    {
        var pair = diffPair(angles);
        bwd_diff(cost)(pair, load3(id.x % 1000), 1.0);
        for (int link = 0; link < kLinks; link++)
            angles[link] -= 0.1 * pair.d[link];
    }
    float norm = 0.0;
    for (int link = 0; link < kLinks; link++)
        norm += abs(angles[link]);
    result[id.x] = norm;
}
