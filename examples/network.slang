// Trains a small network whose weights live in a buffer. A written rule sends each weight's gradient to another.

StructuredBuffer<float> weights;
/// In fixed point, since every target can add integers atomically.
RWStructuredBuffer<Atomic<int>> weightGradients;
StructuredBuffer<float4> samples;

// example: weight(1) ~= -0.25 where weights = {0.5, -0.25}
float weight(int index) { return weights[index]; }

// example: weightBackward(1, 0.5)
[BackwardDerivativeOf(weight)]
void weightBackward(int index, float gradient) { weightGradients[index].add(int(gradient * 65536.0)); }

struct Layer<let Inputs : int, let Outputs : int>
{
    int offset;

    // example: Layer<2, 1>(0).apply({0.5, 1}) ~= {0.09967} where weights = {0.4, -0.3, 0.2}
    [Differentiable]
    float[Outputs] apply(float x[Inputs])
    {
        float y[Outputs];
        [MaxIters(Outputs)]
        for (int row = 0; row < Outputs; row++)
        {
            let first = offset + row * (Inputs + 1);
            float sum = weight(first + Inputs);
            [MaxIters(Inputs)]
            for (int column = 0; column < Inputs; column++)
                sum += weight(first + column) * x[column];
            y[row] = tanh(sum);
        }
        return y;
    }
}

// example: loss(float4(0.1, 0.5, 0.9, 0.3)) ~= 0.251
//     where weights = {0.3, 0.5, -0.4, -0.4, 0.5, 0.2, -0.6, -0.1, 0.6, -0.1, -0.6, 0.2, 0.5, -0.3,
//     -0.4, 0.5, 0.3, -0.5, -0.2, 0.6, 0.1, -0.6, 0.1, 0.6, -0.3, -0.5, 0.4, 0.4,
//     -0.5, -0.3, 0.6, 0.1, -0.6, 0.1, 0.6, -0.2, -0.5, 0.3, 0.5, -0.4, -0.3}
[Differentiable]
float loss(no_diff float4 observed)
{
    Layer<3, 8> hidden = { 0 };
    Layer<8, 1> last = { 32 };
    float x[3] = { observed.x, observed.y, observed.z };
    let error = last.apply(hidden.apply(x))[0] - observed.w;
    return error * error;
}

[shader("compute")]
[numthreads(32, 1, 1)]
void train(uint3 thread: SV_DispatchThreadID)
{
    bwd_diff(loss)(samples[thread.x], 1.0);
}
