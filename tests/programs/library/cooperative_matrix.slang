// A product of cooperative matrices, from memory to memory.
// targets: spirv
using namespace linalg;

StructuredBuffer<half> factors;
RWStructuredBuffer<float> sums;

[shader("compute")]
[numthreads(32, 1, 1)]
void computeMain()
{
    let a = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixA>.Load<CoopMatMatrixLayout.RowMajor>(factors, 0, 16);
    let b = CoopMat<half, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixB>(2.0h);
    let c = CoopMat<float, MemoryScope.Subgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>(0.0);
    let sum = coopMatMulAdd<float, false>(a, b, c);
    (sum * 0.5 + c).Store<CoopMatMatrixLayout.ColumnMajor>(sums, 0, 16);
}
