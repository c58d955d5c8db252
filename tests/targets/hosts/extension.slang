// The ways in which Python reaches a kernel, each with its derivative.
[Differentiable]
float wave(float x, float rate, int steps)
{
    float sum = x;
    [MaxIters(8)]
    for (int i = 0; i < steps; i++)
        sum = sum > 0.5 ? sin(sum * rate) + x : sum * sum + 0.25;
    return sum;
}

uint3 here() { return cudaBlockIdx() * cudaBlockDim() + cudaThreadIdx(); }

struct Settings
{
    int steps;
    float2 range;
}

[AutoPyBindCUDA] [CudaKernel] [Differentiable]
void ripple(DiffTensorView input, DiffTensorView rates, no_diff Settings settings, DiffTensorView output)
{
    uint2 at = here().xy;
    if (at.x >= input.size(0) || at.y >= input.size(1))
        return;
    output[at] = lerp(settings.range.x, settings.range.y, wave(input[at], rates[at.y], settings.steps));
}

static uint calls = 0;
void count() { calls++; }

[AutoPyBindCUDA] [CudaKernel]
void transform(float2x3 matrix, TensorView<float3> points, half gain, TensorView<half> output, TensorView<int> total)
{
    uint at = here().x;
    float2 moved = mul(matrix, points[at]);
    output[at] = half(moved.x - moved.y) * gain;
    for (uint i = 0; i <= at; i++)
        count();
    int before;
    total.InterlockedAdd(0, int(calls), before);
}

[CudaKernel]
void slopeKernel(TensorView<float> input, float rate, TensorView<float> values, TensorView<float> slopes)
{
    uint at = here().x;
    if (at >= input.size(0))
        return;
    var x = diffPair(input[at]);
    var r = diffPair(rate);
    bwd_diff(wave)(x, r, 3, 1.0);
    values[at] = wave(x.p, rate, 3);
    slopes[at] = x.d;
}

struct Slopes
{
    TorchTensor<float> values;
    TorchTensor<float> slopes;
    uint count;
}

[TorchEntryPoint]
Slopes slopesOf(TorchTensor<float> input, float rate)
{
    Slopes result;
    result.count = input.size(0);
    result.values = TorchTensor<float>.zerosLike(input);
    result.slopes = TorchTensor<float>.alloc(result.count);
    __dispatch_kernel(slopeKernel, uint3((result.count + 63) / 64, 1, 1), uint3(64, 1, 1))(
        input, rate, result.values, result.slopes);
    return result;
}
