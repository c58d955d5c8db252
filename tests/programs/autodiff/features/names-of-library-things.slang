// A user's type, attribute or function means nothing special for having the name of one that the compiler knows.
// expect: 6 3
// targets: spirv hlsl
[__AttributeUsage(_AttributeTargets.Function)] struct constantAttribute {}
[__AttributeUsage(_AttributeTargets.Var)] struct tagAttribute { int value; }

struct Optional<T : IDifferentiable> : IDifferentiable {
    [tag(4)] T value;
    float hasValue;
}

struct RayDesc { float origin; }

[constant] [Differentiable] float floor(Optional<float> x) { return x.value * x.hasValue; }

[Differentiable] float square(float x) {
    Optional<float> both = {x, x};
    return floor(both);
}

RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    var x = diffPair(3.0);
    bwd_diff(square)(x, 1.0);
    RayDesc ray = {x.p};
    result[0] = x.d;
    result[1] = ray.origin;
}
