// Query gradient of one head of attention over keys and values in a buffer.
// sum: 10808.9270
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kDepth = 8;
static const int kTokens = 24;

struct Vector<let N : int> : IDifferentiable
{
    float values[N];

    [Differentiable]
    float dotWith(int offset)
    {
        float sum = 0.0;
        [MaxIters(N)]
        for (int i = 0; i < N; i++)
            sum += values[i] * (no_diff inputs[offset + i] - 0.5);
        return sum;
    }
}

[Differentiable]
float[N] softmax<let N : int>(float scores[N])
{
    no_diff float largest = -1e9;
    [MaxIters(N)]
    for (int i = 0; i < N; i++)
        largest = max(largest, detach(scores[i]));
    float powers[N];
    float total = 0.0;
    [MaxIters(N)]
    for (int i = 0; i < N; i++)
    {
        powers[i] = exp(scores[i] - largest);
        total += powers[i];
    }
    float weights[N];
    [MaxIters(N)]
    for (int i = 0; i < N; i++)
        weights[i] = powers[i] / total;
    return weights;
}

[Differentiable]
float mix(float weights[kTokens], int channel)
{
    float mixed = 0.0;
    [MaxIters(kTokens)]
    for (int token = 0; token < kTokens; token++)
        mixed += weights[token] * no_diff inputs[400 + token * kDepth + channel];
    return mixed;
}

[Differentiable]
float loss(Vector<kDepth> query)
{
    float scores[kTokens];
    [MaxIters(kTokens)]
    for (int token = 0; token < kTokens; token++)
        scores[token] = 3.0 * query.dotWith(token * kDepth);
    let weights = softmax(scores);
    float sum = 0.0;
    [MaxIters(kDepth)]
    for (int channel = 0; channel < kDepth; channel++)
    {
        float mixed = mix(weights, channel);
        sum += mixed * mixed;
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Vector<kDepth> query;
    for (int i = 0; i < kDepth; i++)
        query.values[i] = inputs[(id.x * 3 + i * 7) % 1024];
    var pair = diffPair(query);
    bwd_diff(loss)(pair, 1.0);
    float norm = 0.0;
    for (int i = 0; i < kDepth; i++)
        norm += abs(pair.d.values[i]);
    result[id.x] = norm;
}
