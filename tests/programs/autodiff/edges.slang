// The values at ties and at the edges of domains.
// expect: 0.5 0.5 1 0 0 1 0 0 0 0 1
RWStructuredBuffer<float> result;

[Differentiable] float larger(float x, float y) { return max(x, y); }
[Differentiable] float power(float x, float y) { return pow(x, y); }
[Differentiable] float norm(float x, float y) { return length(float2(x, y)); }
[Differentiable] float normByRoot(float x, float y) { return sqrt(x * x + y * y) + abs(y) + atan2(x, y); }
[Differentiable] float limited(float x, float y) { return saturate(x) + y; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    let zero = result[0];
    var x = diffPair(zero);
    var y = diffPair(zero);
    bwd_diff(larger)(x, y, 1.0);
    result[0] = x.d;
    result[1] = y.d;
    var one = diffPair(zero + 1.0);
    bwd_diff(power)(x, one, 1.0);
    result[2] = x.d;
    result[3] = one.d;
    var two = diffPair(zero + 2.0);
    bwd_diff(power)(x, two, 1.0);
    result[4] = x.d;
    bwd_diff(limited)(x, y, 1.0);
    result[5] = x.d;
    bwd_diff(norm)(x, y, 1.0);
    result[6] = x.d;
    result[7] = y.d;
    bwd_diff(normByRoot)(x, y, 1.0);
    result[8] = x.d;
    result[9] = y.d;
    bwd_diff(limited)(one, y, 1.0);
    result[10] = one.d;
}
