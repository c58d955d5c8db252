// A kernel on differentiable tensors, with its backward derivative.
// targets: cuda spirv
[Differentiable]
void square(DiffTensorView input, DiffTensorView output, uint2 index)
{
    output[index] = input[index] * input.loadOnce(index);
}

[shader("compute")]
[numthreads(8, 8, 1)]
void computeMain(uniform DiffTensorView input, uniform DiffTensorView output, uint3 id : SV_DispatchThreadID)
{
    if (id.x >= input.size(0)) return;
    fwd_diff(square)(input, output, id.xy);
    bwd_diff(square)(input, output, id.xy);
}
