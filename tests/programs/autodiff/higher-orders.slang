// The second derivative of x^4 by a loop in all four mixes, at an adjoint of zero too, and its third derivative.
// expect: 48 48 48 48 48 0.25
RWStructuredBuffer<float> result;

[Differentiable]
float power(float x)
{
    float y = 1.0;
    [MaxIters(4)]
    for (int i = 0; i < 4; i++)
        y *= x;
    return y;
}

[Differentiable] float slope(float x) { return fwd_diff(power)(diffPair(x, 1.0)).d; }
[Differentiable] float gradient(float x) { var p = diffPair(x); bwd_diff(power)(p, 1.0); return p.d; }
[Differentiable] float curvature(float x) { var p = diffPair(x); bwd_diff(gradient)(p, 1.0); return p.d; }

[Differentiable] float root(float x) { return select(x > 0.0, sqrt(x), 0.0); }
[Differentiable] float weighted(float weight) { var p = diffPair(4.0); bwd_diff(root)(p, weight); return p.d; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(2.0, 1.0);
    result[0] = fwd_diff(slope)(x).d;
    result[1] = fwd_diff(gradient)(x).d;
    result[2] = curvature(2.0);
    result[3] = fwd_diff(curvature)(x).d;
    bwd_diff(slope)(x, 1.0);
    result[4] = x.d;
    result[5] = fwd_diff(weighted)(diffPair(0.0, 1.0)).d;
}
