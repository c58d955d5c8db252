// Filter gradients of two convolutions over a patch of an image, with pooling.
// sum: 347996.4232
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Filter : IDifferentiable
{
    float taps[3][3];
    float bias;
}

struct Image<let Size : int> : IDifferentiable
{
    float pixels[Size * Size];

    [Differentiable]
    float at(int x, int y)
    {
        return pixels[y * Size + x];
    }
}

[Differentiable]
Image<Out> convolve<let In : int, let Out : int>(Image<In> image, Filter filter)
{
    Image<Out> output;
    [MaxIters(Out)]
    for (int y = 0; y < Out; y++)
    {
        [MaxIters(Out)]
        for (int x = 0; x < Out; x++)
        {
            float sum = filter.bias;
            [MaxIters(9)]
            for (int tap = 0; tap < 9; tap++)
                sum += filter.taps[tap / 3][tap % 3] * image.at(x + tap % 3, y + tap / 3);
            output.pixels[y * Out + x] = max(sum, 0.1 * sum);
        }
    }
    return output;
}

[Differentiable]
float loss(Filter first, Filter second, no_diff Image<7> patch, no_diff float label)
{
    let features = convolve<5, 3>(convolve<7, 5>(patch, first), second);
    float pooled = 0.0;
    [MaxIters(9)]
    for (int i = 0; i < 9; i++)
        pooled += features.pixels[i] / 9.0;
    return (pooled - label) * (pooled - label);
}

Filter loadFilter(int offset)
{
    Filter filter;
    for (int tap = 0; tap < 9; tap++)
        filter.taps[tap / 3][tap % 3] = inputs[offset + tap] - 0.4;
    filter.bias = 0.1 * inputs[offset + 9];
    return filter;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Image<7> patch;
    for (uint i = 0; i < 49; i++)
        patch.pixels[i] = inputs[(id.x + i / 7 * 128 + i % 7) % 1024];
    var first = diffPair(loadFilter(10));
    var second = diffPair(loadFilter(30));
    bwd_diff(loss)(first, second, patch, 2.0 + float(id.x % 2), 1.0);
    float norm = abs(first.d.bias) + abs(second.d.bias);
    for (int tap = 0; tap < 9; tap++)
        norm += abs(first.d.taps[tap / 3][tap % 3]) + abs(second.d.taps[tap / 3][tap % 3]);
    result[id.x] = norm;
}
