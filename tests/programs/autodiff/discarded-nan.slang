// A NaN that the function computes and discards stays out of the gradient: through a select, a variable, a call and a second order.
// expect: 3 3 3 2
RWStructuredBuffer<float> result;

[Differentiable] [noinline] float square(float x) { return x * x; }
[Differentiable] float bySelect(float x) { return select(x > 0.0, log(x) * sqrt(x), 3.0 * x); }
[Differentiable] float byCall(float x) { return select(x > 0.0, square(sqrt(x)), 3.0 * x); }

[Differentiable]
float byVariable(float x)
{
    float y = sin(sqrt(x)) * x;
    if (x < 0.0)
        y = 3.0 * x;
    return y;
}

[Differentiable] float curved(float x) { return select(x > 0.0, x * sqrt(x), x * x); }

[Differentiable]
float slope(float x)
{
    var pair = diffPair(x);
    bwd_diff(curved)(pair, 1.0);
    return pair.d;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(result[0] - 4.0);
    bwd_diff(bySelect)(x, 1.0);
    result[0] = x.d;
    bwd_diff(byCall)(x, 1.0);
    result[1] = x.d;
    bwd_diff(byVariable)(x, 1.0);
    result[2] = x.d;
    bwd_diff(slope)(x, 1.0);
    result[3] = x.d;
}
