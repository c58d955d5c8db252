// Tensor addressing and functions over a cooperative matrix are checked, and refused when compiled.
// check-targets: spirv
using namespace linalg;

typealias Sum = CoopMat<float, MemoryScope.Workgroup, 16, 16, CoopMatMatrixUse.MatrixAccumulator>;
RWByteAddressBuffer bytes;
RWStructuredBuffer<float> floats;

float larger(float a, float b) { return max(a, b); }
float diagonal(uint row, uint column, float value) { return row == column ? value : 0.0; }
float decode(uint* block, uint blockAt[2], uint within[2]) { return float(*block); }

void neverCompiled()
{
    TensorLayout<2, CoopMatClampMode.Constant> layout;
    let part = layout.Dimension(64, 64).Stride(64, 1).Slice(0, 16, 16, 16).ClampValue(0);
    linalg.TensorView<2, false, 1, 0> transposed;
    let m = Sum.Load(bytes, 0, part, transposed.Clip(0, 8, 0, 8)) + Sum.Load<uint>(floats, 0, part, decode);
    m.MapElement(diagonal).ReduceRow<16>(larger).Store(floats, 0, part);
    CoopMat<float, MemoryScope.Workgroup, 8, 8, CoopMatMatrixUse.MatrixAccumulator> pooled = m.Reduce2x2(larger);
    m.MapElement((uint row, uint column, float value) => value + 1.0).Store(bytes, 0, part, transposed);
}

[shader("compute")]
[numthreads(32, 1, 1)]
void computeMain()
{
    Sum(1.0).ReduceRow<16>(larger).Store<CoopMatMatrixLayout.RowMajor>(floats, 0, 16); // error L5002
}
