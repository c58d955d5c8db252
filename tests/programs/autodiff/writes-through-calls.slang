// The backward sweep sees the value that a local had then, not one that a later call or a rule wrote.
// expect: 32 1024
RWStructuredBuffer<float> result;

[Differentiable] [noinline] void square(inout float v) { v = v * v; }

[BackwardDerivative(squareAgainBackward)]
void squareAgain(inout float v) { v = v * v; }

// It also spoils the primal half of its pair.
void squareAgainBackward(inout DifferentialPair<float> v) { v = diffPair(-1.0, 2.0 * v.p * v.d); }

[Differentiable] float fourth(float x) { square(x); square(x); return x; }
[Differentiable] float eighth(float x) { square(x); squareAgain(x); squareAgain(x); return x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(2.0);
    bwd_diff(fourth)(x, 1.0);
    result[0] = x.d;
    bwd_diff(eighth)(x, 1.0);
    result[1] = x.d;
}
