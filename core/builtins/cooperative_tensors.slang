// Cooperative matrices in tensors, and functions over their elements. Code that uses these is checked, but no target
// compiles it yet.

#define UNCOMPILED { __target_switch {} }
#define SHAPE let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse
#define LAYOUT let Dim : uint, let ClampMode : CoopMatClampMode
#define VIEW let DimView : uint, let HasDimensions : bool, \
    let p0 : uint, let p1 : uint, let p2 : uint, let p3 : uint, let p4 : uint
#define IN_LAYOUT TensorLayout<Dim, ClampMode> tensorLayout
#define IN_VIEW IN_LAYOUT, TensorView<DimView, HasDimensions, p0, p1, p2, p3, p4> tensorView
#define DECODED functype(U*, uint[int(Dim)], uint[int(Dim)]) -> T decodeFunc
#define SIZES(name) This name(uint d0, uint d1 = 0, uint d2 = 0, uint d3 = 0, uint d4 = 0) UNCOMPILED

namespace linalg {

/// Where the elements of a tensor lie in memory.
struct TensorLayout<let Dim : uint, let ClampMode : CoopMatClampMode = CoopMatClampMode.Undefined> {
    __init() {}
    /// The layout with these sizes, one for each dimension.
    SIZES(Dimension)
    /// The layout with these strides.
    SIZES(Stride)
    /// The layout with blocks of these sizes.
    SIZES(BlockSize)
    /// A part of the tensor: an offset and a span for each dimension.
    This Slice(uint offset0, uint span0, uint offset1 = 0, uint span1 = 0, uint offset2 = 0, uint span2 = 0,
               uint offset3 = 0, uint span3 = 0, uint offset4 = 0, uint span4 = 0) UNCOMPILED
    /// The layout that gives these bits outside the tensor.
    This ClampValue(int value) UNCOMPILED
}

/// Another shape or order of dimensions for a tensor.
struct TensorView<let Dim : uint, let HasDimensions : bool, let p0 : uint = 255, let p1 : uint = 255,
                  let p2 : uint = 255, let p3 : uint = 255, let p4 : uint = 255> {
    __init() {}
    /// The view with these sizes, one for each dimension.
    SIZES(Dimension)
    /// The view with these strides.
    SIZES(Stride)
    /// The view that reaches only these rows and columns of a matrix.
    This Clip(uint clipRowOffset, uint clipRowSpan, uint clipColOffset, uint clipColSpan) UNCOMPILED
}

#define LOADS(Memory, ...) \
    static This Load<LAYOUT, Memory>(__VA_ARGS__, IN_LAYOUT) UNCOMPILED \
    static This Load<LAYOUT, VIEW, Memory>(__VA_ARGS__, IN_VIEW) UNCOMPILED \
    static This Load<U, LAYOUT, Memory>(__VA_ARGS__, IN_LAYOUT, DECODED) UNCOMPILED \
    static This Load<U, LAYOUT, VIEW, Memory>(__VA_ARGS__, IN_VIEW, DECODED) UNCOMPILED
#define STORES(Memory, ...) \
    void Store<LAYOUT, Memory>(__VA_ARGS__, IN_LAYOUT) UNCOMPILED \
    void Store<LAYOUT, VIEW, Memory>(__VA_ARGS__, IN_VIEW) UNCOMPILED
#define REDUCED(rows, columns) CoopMat<T, S, rows, columns, CoopMatMatrixUse.MatrixAccumulator>
#define COMBINED (functype(T, T) -> T combineOp) UNCOMPILED

extension<T : ICoopElement, SHAPE> CoopMat<T, S, M, N, R> {
    /// Reads a matrix from a tensor.
    LOADS(B : __ICoopMemory, B buffer, uint element) LOADS(P, P* pointerIn, This clippedValue)
    /// Writes the matrix to a tensor.
    STORES(B : __IWritableCoopMemory, B buffer, uint element) STORES(P, P* dest)
    /// Combines the elements of each row.
    REDUCED(M, RN) ReduceRow<let RN : int> COMBINED
    /// Combines the elements of each column.
    REDUCED(RM, N) ReduceColumn<let RM : int> COMBINED
    /// Combines all the elements.
    REDUCED(RM, RN) ReduceRowAndColumn<let RM : int, let RN : int> COMBINED
    /// Combines each block of 2 by 2 elements.
    REDUCED(M / 2, N / 2) Reduce2x2 COMBINED
    /// A function of each element's row, column and value.
    This MapElement(functype(uint, uint, T) -> T mapOp) UNCOMPILED
    This MapElement<F : IFunc<T, uint, uint, T>>(F mapOp) UNCOMPILED
    /// An accumulator as a factor of a product.
    CoopMat<T, S, M, N, R1> convertUse<let R1 : CoopMatMatrixUse>() UNCOMPILED
}

}  // namespace linalg
