// Inference with a network whose layers are generic structs, chained by an interface.
// sum: 67030.8191
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

interface ILayer<let In : int, let Out : int>
{
    float[Out] forward(float x[In]);
}

struct Dense<let In : int, let Out : int> : ILayer<In, Out>
{
    float weights[In * Out];
    float biases[Out];

    __init(int offset)
    {
        for (int i = 0; i < In * Out; i++)
            weights[i] = inputs[offset + i] - 0.47;
        for (int i = 0; i < Out; i++)
            biases[i] = inputs[offset + In * Out + i] - 0.5;
    }

    float weight(int row, int column)
    {
        return weights[row * In + column];
    }

    float[Out] forward(float x[In])
    {
        float y[Out];
        for (int row = 0; row < Out; row++)
        {
            float sum = biases[row];
            for (int column = 0; column < In; column++)
                sum += weight(row, column) * x[column];
            y[row] = sum / (1.0 + abs(sum));
        }
        return y;
    }
}

struct Chain<let In : int, let Middle : int, let Out : int, A : ILayer<In, Middle>, B : ILayer<Middle, Out>> : ILayer<In, Out>
{
    A first;
    B second;

    float[Out] forward(float x[In])
    {
        return second.forward(first.forward(x));
    }
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    Chain<8, 20, 4, Dense<8, 20>, Dense<20, 4>> network = { Dense<8, 20>(0), Dense<20, 4>(300) };
    float sum = 0.0;
    for (uint sample = 0; sample < 4; sample++)
    {
        float x[8];
        for (uint i = 0; i < 8; i++)
            x[i] = inputs[(id.x * 3 + sample * 8 + i) % 1024];
        let y = network.forward(x);
        sum += abs(y[0]) + abs(y[1]) + abs(y[2]) + abs(y[3]);
    }
    result[id.x] = sum;
}
