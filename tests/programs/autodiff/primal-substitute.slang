// Derivative code uses a substitute's value as well as its slope, also in a callee.
// expect: 162 9 81
RWStructuredBuffer<float> result;

[PrimalSubstitute(smooth)]
float rough(float x) { return x; }

[Differentiable] float smooth(float x) { return x * x; }
[Differentiable] [noinline] float inner(float x) { return rough(x); }
[Differentiable] float outer(float x) { let y = inner(x); return y * y; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(3.0);
    bwd_diff(outer)(x, 1.5);
    result[0] = x.d;
    result[1] = outer(3.0);
    result[2] = fwd_diff(outer)(diffPair(3.0, 1.0)).p;
}
