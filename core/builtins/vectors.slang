// Vectors and matrices. Their constructors, operators, swizzles and indexing are rules of the checker.
#include "numeric_members.slangh"

/// `N` components of the scalar type `T`.
struct vector<T = float, let N : int = 4> : IRWArray<T> {
    /// The number of components.
    int getCount() { return N; }
    /// The component at `index`.
    __subscript(int index) -> T {
        [Differentiable] get { return this[index]; }
        [Differentiable] set { this[index] = newValue; }
    }
}

/// `R` rows and `C` columns of the scalar type `T`. The layout `L` comes from `row_major` and its kin instead.
struct matrix<T = float, let R : int = 4, let C : int = 4, let L : int = 0> : IRWArray<vector<T, C>> {
    /// The number of rows.
    int getCount() { return R; }
    /// The row at `index`.
    __subscript(int index) -> vector<T, C> {
        [Differentiable] get { return this[index]; }
        [Differentiable] set { this[index] = newValue; }
    }
}

// Values are equal when all their components are, and are ordered by their first.
#define COMPARISON_MEMBERS \
    bool equals(This other) { return all(this == other); } \
    bool lessThan(This other) { return FIRST(this) < FIRST(other); } \
    bool lessThanOrEquals(This other) { return FIRST(this) <= FIRST(other); } \
    [__op(Min)] override This __min(This other); \
    [__op(Max)] override This __max(This other);

#define DIFFERENTIAL_MEMBERS \
    typealias Differential = This; \
    [Differentiable] static This dzero() { return __zero<This>(); } \
    [Differentiable] [__op(Add)] static This dadd(This a, This b);

#define FIRST(x) x[0]
extension<T : IDifferentiable, let N : int> vector<T, N> : IDifferentiable { DIFFERENTIAL_MEMBERS }
extension<T : FLOAT, let N : int> vector<T, N> : IFloat { COMPARISON_MEMBERS FLOAT_MEMBERS(T) }
extension<T : INTEGER, let N : int> vector<T, N> : IInteger { COMPARISON_MEMBERS INTEGER_MEMBERS(T) }

#define TEXEL(T, length) ITexelElement { \
        typealias Element = T; \
        static const int elementCount = length; \
        [OverloadRank(-1)] __init(T x) { this = x; } \
    }
#define TEXELS(T) extension<let N : int> vector<T, N> : TEXEL(T, N)
TEXELS(half) TEXELS(float) TEXELS(int8_t) TEXELS(int16_t) TEXELS(int) TEXELS(uint8_t) TEXELS(uint16_t) TEXELS(uint)
// A texel has at most 128 bits.
extension vector<double, 2> : TEXEL(double, 2)
extension vector<int64_t, 2> : TEXEL(int64_t, 2)
extension vector<uint64_t, 2> : TEXEL(uint64_t, 2)

#undef FIRST
#define FIRST(x) x[0][0]
extension<T : IDifferentiable, let R : int, let C : int> matrix<T, R, C> : IDifferentiable { DIFFERENTIAL_MEMBERS }
extension<T : FLOAT, let R : int, let C : int> matrix<T, R, C> : IFloat { COMPARISON_MEMBERS FLOAT_MEMBERS(T) }

#define SIZED(T, n) \
    typealias T##n = vector<T, n>; \
    typealias T##n##x1 = matrix<T, n, 1>; \
    typealias T##n##x2 = matrix<T, n, 2>; \
    typealias T##n##x3 = matrix<T, n, 3>; \
    typealias T##n##x4 = matrix<T, n, 4>;
#define SHORT_NAMES(T) SIZED(T, 1) SIZED(T, 2) SIZED(T, 3) SIZED(T, 4)

/// A vector or a matrix of `bool`.
SHORT_NAMES(bool)
/// A vector or a matrix of `int8_t`.
SHORT_NAMES(int8_t)
/// A vector or a matrix of `int16_t`.
SHORT_NAMES(int16_t)
/// A vector or a matrix of `int`.
SHORT_NAMES(int) SHORT_NAMES(int32_t)
/// A vector or a matrix of `int64_t`.
SHORT_NAMES(int64_t)
/// A vector or a matrix of `uint8_t`.
SHORT_NAMES(uint8_t)
/// A vector or a matrix of `uint16_t`.
SHORT_NAMES(uint16_t)
/// A vector or a matrix of `uint`.
SHORT_NAMES(uint) SHORT_NAMES(uint32_t)
/// A vector or a matrix of `uint64_t`.
SHORT_NAMES(uint64_t)
/// A vector or a matrix of `half`.
SHORT_NAMES(half) SHORT_NAMES(float16_t)
/// A vector or a matrix of `float`.
SHORT_NAMES(float) SHORT_NAMES(float32_t)
/// A vector or a matrix of `double`.
SHORT_NAMES(double) SHORT_NAMES(float64_t)
