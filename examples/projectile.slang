// Aims a ball by gradient descent through a simulation with drag, which ends when the ball lands.

static const float kStep = 0.02;

/// How far from `goal` a ball lands, squared.
// example: miss(float2(5, 5), 8) ~= 9.696
[Differentiable]
float miss(float2 launch, no_diff float goal)
{
    float2 position = float2(0.0, 1.0);
    float2 velocity = launch;
    [MaxIters(200)]
    for (int step = 0; step < 200; step++)
    {
        velocity -= kStep * (float2(0.0, 9.81) + 0.05 * length(velocity) * velocity);
        position += kStep * velocity;
        if (position.y < 0.0)
            break;
    }
    // Back along the last step to where it met the ground.
    let landing = position.x - position.y * velocity.x / velocity.y;
    return (landing - goal) * (landing - goal);
}

RWStructuredBuffer<float> result;

// example: aim()
[shader("compute")]
[numthreads(1, 1, 1)]
void aim()
{
    float2 launch = float2(5.0, 5.0);
    for (int round = 0; round < 40; round++)
    {
        var pair = diffPair(launch);
        bwd_diff(miss)(pair, 8.0, 1.0);
        launch -= 0.2 * pair.d;
    }
    result[0] = launch.x;
    result[1] = launch.y;
    result[2] = miss(launch, 8.0);
}
