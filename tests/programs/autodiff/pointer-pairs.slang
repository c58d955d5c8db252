// The differential of a pointer type travels forwards, through locals and loops, to the rule that uses it.
// expect: 2 3 4 6
RWStructuredBuffer<float> result;

struct Slice : IDifferentiablePtrType
{
    typealias Differential = Slice;
    int start;
}

[BackwardDerivative(readBackward)]
float read(Slice slice, int i) { return result[slice.start + i]; }

void readBackward(DifferentialPtrPair<Slice> slice, int i, float d) { result[slice.d.start + i] += d; }

[Differentiable]
float squares(Slice slice)
{
    Slice both[2] = { slice, slice };
    float sum = 0.0;
    [MaxIters(2)]
    for (int i = 0; i < 2; i++)
        sum += read(both[i], i) * read(slice, i);
    return sum;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    result[0] = 2.0;
    result[1] = 3.0;
    bwd_diff(squares)(DifferentialPtrPair<Slice>({ 0 }, { 2 }), 1.0);
}
