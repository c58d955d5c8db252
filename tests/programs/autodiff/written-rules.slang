// A rule may be generic or a member, may call its own primal, and is itself differentiable.
// expect: 16 5 14 3
RWStructuredBuffer<float> result;

[ForceInline] [BackwardDerivative(cubeBackward)]
float cube(float x) { return x * x * x; }

// Twice the value, which is not the derivative, so that inlining the function would show.
void cubeBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2.0 * cube(x.p) * d); }

struct Scale<let N : int>
{
    float offset;
    float apply(float x) { return x; }

    [BackwardDerivativeOf(apply)]
    void applyBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, (N + offset) * d); }
}

[ForwardDifferentiable]
DifferentialPair<float> waveForward(DifferentialPair<float> x) { return diffPair(wave(x.p), 7.0 * x.p * x.p * x.d); }

[ForwardDerivative(waveForward)]
float wave(float x) { return x; }

[Differentiable] float viaCube(float x) { return cube(x); }
[Differentiable] float viaMember(float x) { Scale<4> scale = { 1.0 }; return scale.apply(x); }
[ForwardDifferentiable] float waveSlope(float x) { return fwd_diff(wave)(diffPair(x, 1.0)).d; }
[Differentiable] float plusCube(float x) { return cube(x) + 3.0 * x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(2.0);
    bwd_diff(viaCube)(x, 1.0);
    result[0] = x.d;
    bwd_diff(viaMember)(x, 1.0);
    result[1] = x.d;
    result[2] = fwd_diff(waveSlope)(diffPair(1.0, 1.0)).d;
    // A backward rule alone leaves the tangent zero.
    result[3] = fwd_diff(plusCube)(diffPair(2.0, 1.0)).d;
}
