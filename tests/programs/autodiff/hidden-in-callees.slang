// An infinity that a callee hides, or that lies in a part which nobody reads, stays out of the gradient.
// input: table=200,0
// expect: 1 3
StructuredBuffer<float> table;
RWStructuredBuffer<float> result;

[Differentiable, noinline]
float reciprocal(float x) { return 1.0 / (1.0 + x); }

[Differentiable]
float flat(float x) { return x + reciprocal(exp(x * table[0])); }

[Differentiable, noinline]
float[2] both(float x) { return { 3.0 * x, x / table[1] }; }

[Differentiable, noinline]
float first(float pair[2]) { return pair[0]; }

[Differentiable]
float partial(float x) { return first(both(x)); }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(1.0);
    bwd_diff(flat)(x, 1.0);
    result[0] = x.d;
    bwd_diff(partial)(x, 1.0);
    result[1] = x.d;
}
