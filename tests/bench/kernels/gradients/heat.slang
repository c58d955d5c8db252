// Gradient of a rod's final temperatures, through 12 steps of a nonlinear diffusion stencil.
// sum: 80413.0106
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kCells = 16;
static const int kSteps = 12;

[Differentiable]
void advance(inout float heat[kCells], float conductivity, float cooling)
{
    float next[kCells];
    [MaxIters(kCells)]
    for (int i = 0; i < kCells; i++)
    {
        float left = i > 0 ? heat[i - 1] : 1.0;
        float right = i + 1 < kCells ? heat[i + 1] : 0.0;
        next[i] = heat[i] + conductivity * (left - 2.0 * heat[i] + right) - cooling * heat[i] * heat[i];
    }
    heat = next;
}

[Differentiable]
float loss(float initial[kCells], float conductivity, float cooling)
{
    float heat[kCells] = initial;
    [MaxIters(kSteps)]
    for (int step = 0; step < kSteps; step++)
        advance(heat, conductivity, cooling);
    float sum = 0.0;
    [MaxIters(kCells)]
    for (int i = 0; i < kCells; i++)
    {
        float error = heat[i] - no_diff inputs[900 + i];
        sum += error * error;
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    float initial[kCells];
    for (int i = 0; i < kCells; i++)
        initial[i] = inputs[(id.x + 5 * i) % 1024];
    var heat = diffPair(initial);
    var conductivity = diffPair(0.1 + 0.2 * inputs[id.x / 16]);
    var cooling = diffPair(0.02);
    bwd_diff(loss)(heat, conductivity, cooling, 1.0);
    float norm = abs(conductivity.d) + abs(cooling.d);
    for (int i = 0; i < kCells; i++)
        norm += abs(heat.d[i]);
    result[id.x] = norm;
}
