// Control-point gradients of the soft distance from a pixel to a Bezier curve.
// sum: 3374.8902
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kPoints = 5;

struct Curve : IDifferentiable
{
    float2 points[kPoints];

    [Differentiable]
    float2 at(no_diff float t)
    {
        float2 blend[kPoints] = points;
        [MaxIters(kPoints - 1)]
        for (int level = 1; level < kPoints; level++)
        {
            [MaxIters(kPoints)]
            for (int i = 0; i < kPoints - level; i++)
                blend[i] = lerp(blend[i], blend[i + 1], float2(t));
        }
        return blend[0];
    }
}

[Differentiable]
float loss(Curve curve, no_diff float2 pixel, no_diff float target)
{
    float sum = 0.0;
    [MaxIters(24)]
    for (int i = 0; i < 24; i++)
        sum += exp(-12.0 * distance(curve.at(i / 23.0), pixel));
    float error = -log(sum) / 12.0 - target;
    return error * error;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Curve curve;
    for (int i = 0; i < kPoints; i++)
        curve.points[i] = float2(inputs[i * 3 + id.x / 1024], inputs[i * 7 + 40]);
    var pair = diffPair(curve);
    bwd_diff(loss)(pair, (float2(id.x % 128, id.x / 128) + 0.5) / 128.0, 0.05, 1.0);
    float norm = 0.0;
    for (int i = 0; i < kPoints; i++)
        norm += length(pair.d.points[i]);
    result[id.x] = norm;
}
