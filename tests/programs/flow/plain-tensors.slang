// A result that goes into a TensorView takes no gradient back.

[CUDAKernel] [Differentiable]
void halve(DiffTensorView values, TensorView<float> halves)
{
    let i = cudaThreadIdx().x;
    let value = values[i];
    halves[i] = 0.5 * value; // warning L4013
}

[CUDAKernel] [Differentiable]
void allPlain(TensorView<float> values, TensorView<float> squares, TensorView<int> counts)
{
    let value = values[0];
    squares[0] = value * value; // warning L4013
    squares[1] = detach(value);
    squares[2] = 0.0;
    counts[0] = 1;
}

[CUDAKernel] [Differentiable]
void twoResults(DiffTensorView values, DiffTensorView sines, TensorView<float> extras, TensorView<float> scales)
{
    let sine = sin(values[0]);
    sines[0] = sine;
    extras[0] = sine;
    extras[1] = detach(cos(values[0]));
    extras[2] = 2.0 * scales[0];
    extras[3] = cos(values[0]); // warning L4013
}

[Differentiable]
void helper(float x, DiffTensorView values, TensorView<float> results, TensorView<float2> pairs)
{
    pairs[0].x = x; // error E41031
    results.store(2, x); // warning L4013
    results[0] = x * x; // warning L4013
    results.store(1, values[0]); // warning L4013
}

[CUDAKernel]
void notDifferentiable(DiffTensorView values, TensorView<float> copies) { copies[0] = values[0]; }
