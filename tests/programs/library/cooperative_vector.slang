// A layer of a network on cooperative vectors, and its derivative.
RWStructuredBuffer<float> result;
RWByteAddressBuffer weights;

[Differentiable]
float squaredFirst(CoopVec<float, 2> v) { return (v * v)[0]; }

// input: weights=0,0,0,0
// targets: spirv hlsl
// expect: 17 39 23 34 10
[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    CoopVec<float, 4>(1.0, 2.0, 3.0, 4.0).store(weights, 0);
    let x = CoopVec<float, 2>(5.0, 6.0);
    let rows = coopVecMatMul<float, 2, 2>(x, CoopVecComponentType.Float32, weights, 0, CoopVecComponentType.Float32,
                                          CoopVecMatrixLayout.RowMajor, false, 8);
    let columns = coopVecMatMul<float, 2, 2>(x, CoopVecComponentType.Float32, weights, 0, CoopVecComponentType.Float32,
                                             CoopVecMatrixLayout.ColumnMajor, false, 8);
    rows.store(result, 0);
    columns.store(result, 8);
    var pair = diffPair(x);
    bwd_diff(squaredFirst)(pair, 1.0);
    result[4] = pair.d[0];
}
