// Weight gradients of a small network whose layers are structs that hold their own weights.
// sum: 55475.9691
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Linear<let In : int, let Out : int> : IDifferentiable
{
    float weights[Out][In];
    float biases[Out];

    static Linear<In, Out> load(int offset)
    {
        Linear<In, Out> layer;
        for (int row = 0; row < Out; row++)
        {
            layer.biases[row] = inputs[offset + row] - 0.5;
            for (int column = 0; column < In; column++)
                layer.weights[row][column] = inputs[offset + Out + row * In + column] - 0.45;
        }
        return layer;
    }

    [Differentiable]
    float[Out] forward(float x[In])
    {
        float y[Out];
        [MaxIters(Out)]
        for (int row = 0; row < Out; row++)
        {
            float sum = biases[row];
            [MaxIters(In)]
            for (int column = 0; column < In; column++)
                sum += weights[row][column] * x[column];
            y[row] = sum;
        }
        return y;
    }
}

[Differentiable]
float[N] leakyRelu<let N : int>(float x[N])
{
    float y[N];
    [ForceUnroll]
    for (int i = 0; i < N; i++)
        y[i] = max(x[i], 0.0) + 0.01 * min(x[i], 0.0);
    return y;
}

struct Network : IDifferentiable
{
    Linear<4, 12> first;
    Linear<12, 12> hidden;
    Linear<12, 3> last;

    [Differentiable]
    float3 evaluate(no_diff float2 uv)
    {
        float encoded[4] = { sin(6.28 * uv.x), cos(6.28 * uv.x), sin(6.28 * uv.y), cos(6.28 * uv.y) };
        let output = last.forward(leakyRelu(hidden.forward(leakyRelu(first.forward(encoded)))));
        return 1.0 / (1.0 + exp(-float3(output[0], output[1], output[2])));
    }
}

[Differentiable]
float loss(Network network, no_diff float2 uv, no_diff float3 reference)
{
    float3 error = network.evaluate(uv) - reference;
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Network network = { Linear<4, 12>.load(0), Linear<12, 12>.load(100), Linear<12, 3>.load(300) };
    float2 uv = float2(id.x % 128, id.x / 128) / 128.0;
    var pair = diffPair(network);
    bwd_diff(loss)(pair, uv, float3(uv, 0.5), 1.0);
    float norm = 0.0;
    for (int row = 0; row < 12; row++)
    {
        norm += abs(pair.d.first.biases[row]) + abs(pair.d.hidden.biases[row]);
        for (int column = 0; column < 12; column++)
            norm += abs(pair.d.hidden.weights[row][column]);
        for (int column = 0; column < 4; column++)
            norm += abs(pair.d.first.weights[row][column]);
        for (int output = 0; output < 3; output++)
            norm += abs(pair.d.last.weights[output][row]);
    }
    result[id.x] = norm;
}
