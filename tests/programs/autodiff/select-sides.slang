// A gradient goes to the chosen side only, and a constant side is a zero of the operands' type.
// expect: 4 0 0 1 4
RWStructuredBuffer<float> result;

[Differentiable] float2 pick(float2 v) { return select(v > 1.0, v * v, float2(5.0, 6.0)); }
[Differentiable] float2 pickWhole(bool first, float2 v) { return first ? float2(0.0) : v; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var v = diffPair(float2(2.0, 0.5));
    bwd_diff(pick)(v, float2(1.0));
    result[0] = v.d.x;
    result[1] = v.d.y;
    bwd_diff(pickWhole)(true, v, float2(1.0));
    result[2] = v.d.x;
    bwd_diff(pickWhole)(false, v, float2(1.0));
    result[3] = v.d.x;
    result[4] = fwd_diff(pick)(diffPair(v.p, float2(1.0))).d.x;
}
