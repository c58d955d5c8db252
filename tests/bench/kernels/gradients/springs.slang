// Launch-velocity and stiffness gradients of a chain of masses and springs.
// sum: 91.4292
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kMasses = 5;
static const int kSteps = 20;

struct Chain : IDifferentiable
{
    float2 positions[kMasses];
    float2 velocities[kMasses];

    [mutating, Differentiable]
    void advance(float stiffness, no_diff float dt)
    {
        [MaxIters(kMasses - 1)]
        for (int i = 0; i < kMasses - 1; i++)
        {
            float2 delta = positions[i + 1] - positions[i];
            float stretch = length(delta);
            float2 force = stiffness * (stretch - 0.25) * delta / stretch;
            velocities[i] += dt * force;
            velocities[i + 1] -= dt * force;
        }
        [MaxIters(kMasses)]
        for (int i = 0; i < kMasses; i++)
        {
            velocities[i].y -= 9.81 * dt;
            positions[i] += dt * velocities[i];
        }
    }
}

[Differentiable]
float miss(float2 launch, float stiffness)
{
    Chain chain;
    [MaxIters(kMasses)]
    for (int i = 0; i < kMasses; i++)
    {
        chain.positions[i] = float2(0.3 * i, 1.0);
        chain.velocities[i] = i == 0 ? launch : float2(0.0);
    }
    [MaxIters(kSteps)]
    for (int step = 0; step < kSteps; step++)
        chain.advance(stiffness, 0.02);
    return distance(chain.positions[kMasses - 1], float2(2.0, 0.0));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var launch = diffPair(float2(-inputs[id.x % 1024], 2.0 * inputs[id.x / 16]));
    var stiffness = diffPair(60.0);
    bwd_diff(miss)(launch, stiffness, 1.0);
    result[id.x] = length(launch.d) + abs(stiffness.d);
}
