// A training step for a network whose weights come from a tensor with a written rule.
// sum: 587783.0898
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static float gradientSum = 0.0;

struct Tensor
{
    int offset;
    int stride;

    [BackwardDerivative(getBackward)]
    float get(int row, int column)
    {
        return inputs[offset + row * stride + column] - 0.48;
    }

    void getBackward(int row, int column, float gradient)
    {
        gradientSum += abs(gradient);
    }
}

struct Layer<let In : int, let Out : int>
{
    Tensor weights;

    [Differentiable, NoDiffThis]
    float[Out] forward(float x[In])
    {
        float y[Out];
        [ForceUnroll]
        for (int row = 0; row < Out; row++)
        {
            float sum = weights.get(row, In);
            [ForceUnroll]
            for (int column = 0; column < In; column++)
                sum += weights.get(row, column) * x[column];
            y[row] = sum / (1.0 + exp(-sum));
        }
        return y;
    }
}

struct Network
{
    Layer<6, 10> first;
    Layer<10, 10> hidden;
    Layer<10, 3> last;
}

[Differentiable]
float loss(Network network, no_diff float2 uv)
{
    float encoded[6] = { uv.x, uv.y, sin(3.0 * uv.x), cos(3.0 * uv.x), sin(3.0 * uv.y), cos(3.0 * uv.y) };
    let output = network.last.forward(network.hidden.forward(network.first.forward(encoded)));
    float3 error = float3(output[0], output[1], output[2]) - float3(uv, 0.5);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Network network = { { { 0, 7 } }, { { 100, 11 } }, { { 300, 11 } } };
    for (uint sample = 0; sample < 4; sample++)
        bwd_diff(loss)(network, (float2(id.x % 128, id.x / 128) + 0.25 * sample) / 128.0, 1.0);
    result[id.x] = gradientSum;
}
