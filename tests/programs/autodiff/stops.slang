// Where a derivative ends, and where `no_diff` does not end it.
// expect: 3 3 6 3 0 1
RWStructuredBuffer<float> result;

struct Sample : IDifferentiable
{
    float values[2];
    float2x2 frame;
    no_diff float weight;
    int count;
}

[Differentiable] float twice(float x) { return 2.0 * x; }
[Differentiable] int whole(float x) { return int(x); }
void replace(out float x) { x = 5.0; }

[Differentiable]
float detached(float x)
{
    Sample sample = { { x, x }, float2x2(x, 0.0, 0.0, x), 1.0, whole(x) };
    let frozen = detach(sample);
    return frozen.values[1] + frozen.frame[1][1] + detach(sample.values)[0] + frozen.count * sample.values[0];
}

[Differentiable] float scaled(no_diff float factor, float x) { return factor * x; }
[Differentiable] float throughPlainParameter(float x) { return scaled(x, x); }
[Differentiable] float silenced(float x) { return 3.0 * (no_diff twice(x)); }
[Differentiable] float stoppedAsInSlangc(float x) { return x + no_diff smoothstep(0.0, 4.0, x); }
[Differentiable] float overwritten(float x) { no_diff replace(x); return x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(3.0);
    bwd_diff(detached)(x, 1.0);
    result[0] = x.d;
    bwd_diff(throughPlainParameter)(x, 1.0);
    result[1] = x.d;
    bwd_diff(silenced)(x, 1.0);
    result[2] = x.d;
    result[3] = fwd_diff(detached)(diffPair(3.0, 1.0)).d;
    bwd_diff(overwritten)(x, 1.0);
    result[4] = x.d;
    bwd_diff(stoppedAsInSlangc)(x, 1.0);
    result[5] = x.d;
}
