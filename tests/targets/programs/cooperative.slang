// Cooperative matrices and vectors.
// targets: spirv glsl
using namespace linalg;
RWStructuredBuffer<half> halves;
RWStructuredBuffer<float> result;
RWByteAddressBuffer bytes;
groupshared half tile[256];
typealias Left = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixA>;
typealias Right = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixB>;
typealias Sum = CoopMat<float, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>;

[shader("compute")] [numthreads(32, 1, 1)] void matrices() {
    let left = Left.Load<CoopMatMatrixLayout.RowMajor>(halves, 0, 16);
    let right = Right.Load<CoopMatMatrixLayout.ColumnMajor>(tile, 0, 16);
    var sum = coopMatMulAdd<float, false>(left, right, Sum(1.0)) * 2.0;
    sum[0] = sum[1] + float(Sum.GetLength());
    (sum + sum).Store<CoopMatMatrixLayout.RowMajor>(result, 0, 16);
    CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>(sum)
        .Store<CoopMatMatrixLayout.RowMajor>(bytes, 0, 16);
}
[shader("compute")] void vectors() {
    let input = CoopVec<half, 4>.load(bytes, 0);
    let product = coopVecMatMul<half, 4, 4>(input, CoopVecComponentType.Float16, bytes, 16, CoopVecComponentType.Float16,
                                            CoopVecMatrixLayout.RowMajor, false, 8);
    tanh(product).store(bytes, 64);
}
