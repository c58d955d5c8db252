// Initial-state and gain gradients of a gated recurrent cell, over a sequence.
// sum: 47163.0567
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kHidden = 6;

struct State : IDifferentiable
{
    float values[kHidden];
}

struct Gate
{
    int offset;

    [Differentiable, NoDiffThis]
    float sum(State state, int row, float input)
    {
        int at = offset + row * (kHidden + 1);
        float total = (no_diff inputs[at] - 0.5) * input;
        [MaxIters(kHidden)]
        for (int i = 0; i < kHidden; i++)
            total += (no_diff inputs[at + 1 + i] - 0.5) * state.values[i];
        return total;
    }
}

[Differentiable]
State advance(State state, float input)
{
    Gate update = { 0 };
    Gate candidate = { 64 };
    State next;
    [MaxIters(kHidden)]
    for (int row = 0; row < kHidden; row++)
    {
        float share = 1.0 / (1.0 + exp(-update.sum(state, row, input)));
        next.values[row] = lerp(state.values[row], tanh(candidate.sum(state, row, input)), share);
    }
    return next;
}

[Differentiable]
float loss(State start, float gain, uint sequence)
{
    State state = start;
    float sum = 0.0;
    [MaxIters(12)]
    for (uint t = 0; t < 12; t++)
    {
        state = advance(state, gain * no_diff inputs[(sequence + t) % 1024]);
        float error = state.values[0] - no_diff inputs[(sequence + t + 1) % 1024];
        sum += error * error;
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    State start;
    for (int i = 0; i < kHidden; i++)
        start.values[i] = inputs[200 + i];
    var state = diffPair(start);
    var gain = diffPair(1.0 + inputs[id.x / 16]);
    bwd_diff(loss)(state, gain, id.x, 1.0);
    float norm = abs(gain.d);
    for (int i = 0; i < kHidden; i++)
        norm += abs(state.d.values[i]);
    result[id.x] = norm;
}
