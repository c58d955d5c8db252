// `no_diff` detaches a call that slangc cannot differentiate, also in a generic, and no other call.
// expect: 0 0 0 4
[Differentiable] float ofFabs(float x) { return no_diff fabs(x); }
[Differentiable] float ofScalars(float x) { return no_diff dot(x, x); }
[Differentiable] T ofAnyScalars<T : __BuiltinFloatingPointType>(T x) { return no_diff dot(x, x); }
[Differentiable] float ofVectors(float x) { return no_diff dot(float2(x, 0), float2(x, 0)); }

RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    let x = diffPair(2.0, 1.0);
    result[0] = fwd_diff(ofFabs)(x).d;
    result[1] = fwd_diff(ofScalars)(x).d;
    result[2] = fwd_diff(ofAnyScalars<float>)(x).d;
    result[3] = fwd_diff(ofVectors)(x).d;
}
