// The gradient of a damped pendulum's final energy, written by hand to see how fast it can be. With only two inputs it
// needs no tape: one loop carries both tangents. It is timed as a kernel of `time-kernels`; see docs/differentiation.md.
// sum: 38737.3209
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    const float dt = 0.01;
    const float damping = 0.3;
    float angle = 0.2 + inputs[id.x % 1024];
    float velocity = 0.0;
    // By the starting angle, and by the damping.
    float2 dAngle = float2(1.0, 0.0);
    float2 dVelocity = float2(0.0);
    for (int i = 0; i < 120 + int(id.x % 8); i++)
    {
        dVelocity -= dt * (9.81 * cos(angle) * dAngle + damping * dVelocity + float2(0.0, velocity));
        velocity -= dt * (9.81 * sin(angle) + damping * velocity);
        dAngle += dt * dVelocity;
        angle += dt * velocity;
    }
    let gradient = velocity * dVelocity + 9.81 * sin(angle) * dAngle;
    result[id.x] = gradient.x + gradient.y;
}
