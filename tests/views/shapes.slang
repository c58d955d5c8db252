// The kinds of code whose views have been hard to print.
StructuredBuffer<float> table;
RWByteAddressBuffer sums;

struct Ray : IDifferentiable
{
    float2 center;
    int bounces;
    no_diff float weight;
    float history[2][3];

    [Differentiable] [mutating] void advance(float t) { center = center * t + history[1][2] * weight; bounces++; }
    property float reach { [Differentiable] get { return length(center) * bounces; } }
}

interface IShape : IDifferentiable { [Differentiable] float area(float scale); }
struct Disc : IShape { float radius; [Differentiable] float area(float scale) { return radius * radius * scale; } }
struct Square : IShape { float side; [Differentiable] float area(float scale) { return side * side + scale; } }

[BackwardDerivative(loadBackward)] float load(int i) { return table[i]; }
void loadBackward(int i, float d) { sums.InterlockedAddF32(4 * i, d); }

[Differentiable]
float march(inout Ray ray, float t, out float2 end)
{
    for (int i = 0; i < 3; i++)
    {
        if (ray.reach > 4.0)
            break;
        for (int j = 0; j < 2; j++)
        {
            float step = sin(t) * load(j);
            ray.advance(step);
        }
    }
    end = ray.center;
    return ray.reach;
}

[Differentiable]
float dispatch(float x, float y)
{
    IShape shape;
    if (x > y)
        shape = Disc(x);
    else
        shape = Square(y);
    return shape.area(x * y);
}

[Differentiable]
void transposed(float values[2][3], out float flipped[3][2])
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 3; j++)
            flipped[j][i] = values[i][j] * values[0][j];
}

[Differentiable]
T power<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> v) { return dot(v, v * v); }

[Differentiable] [CudaKernel]
void kernel(DiffTensorView input, DiffTensorView output)
{
    uint i = cudaBlockIdx().x * cudaBlockDim().x + cudaThreadIdx().x;
    if (i < input.size(0))
        output[i] = exp(input[uint2(i, 1)]) * input[i];
}
