// A side effect happens once, and a value read from a buffer is the one that was there then.
// expect: 6 3 1
RWStructuredBuffer<float> result;

[Differentiable]
float step(float x)
{
    result[1] += 1.0;
    return x * result[1];
}

[Differentiable]
float run(float x)
{
    [MaxIters(3)]
    for (int i = 0; i < 3; i++)
        x = step(x);
    result[2] += 1.0;
    return x;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(2.0);
    bwd_diff(run)(x, 1.0);
    result[0] = x.d;
}
