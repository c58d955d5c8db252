// Products of vectors and matrices, and geometry.
#include "bounds.slangh"

#define V vector<T, N>

// `attributes` makes the floating-point overloads differentiable.
#define SCALINGS(attributes, bounds) \
    attributes [__op(Multiply)] T mul<T>(T x, T y) bounds; \
    attributes V mul<T, let N : int>(V x, T y) bounds { return x * y; } \
    attributes V mul<T, let N : int>(T x, V y) bounds { return x * y; } \
    attributes matrix<T, N, M> mul<T, let N : int, let M : int>(matrix<T, N, M> x, T y) bounds { return x * y; } \
    attributes matrix<T, N, M> mul<T, let N : int, let M : int>(T x, matrix<T, N, M> y) bounds { return x * y; }
#define PRODUCTS(attributes, bound) \
    attributes [__extraDerivative("two vectors")] [__op(Dot)] T mul<T : bound, let N : int>(V x, V y); \
    attributes [__op(MatrixMultiply)] vector<T, M> mul<T : bound, let N : int, let M : int>(V left, \
        matrix<T, N, M> right); \
    attributes [__op(MatrixMultiply)] V mul<T : bound, let N : int, let M : int>(matrix<T, N, M> left, \
        vector<T, M> right); \
    attributes [__op(MatrixMultiply)] matrix<T, R, C> mul<T : bound, let R : int, let N : int, let C : int>( \
        matrix<T, R, N> left, matrix<T, N, C> right);

/// The product in linear algebra. A vector is a row on the left, and a column on the right.
PRODUCTS([Differentiable], FLOAT) PRODUCTS([__readNone], INTEGER)
// slangc has one overload for all numbers. With its bound too, ours for floats costs as much as that one.
SCALINGS([Differentiable] [OverloadRank(1)], where T : FLOAT where T : NUMBER) SCALINGS([__readNone], where T : NUMBER)

/// The product of a row and a matrix, with `|` as the sum and `&` as the product.
[OverloadRank(-1)] vector<T, M> mul<T : LOGICAL, let N : int, let M : int>(V left, matrix<T, N, M> right) {
    vector<T, M> sum = T(0);
    [ForceUnroll] for (int i = 0; i < N; i++) sum |= left[i] & right[i];
    return sum;
}
/// The product of a matrix and a column, with `|` as the sum and `&` as the product.
[OverloadRank(-1)] V mul<T : LOGICAL, let N : int, let M : int>(matrix<T, N, M> left, vector<T, M> right) {
    return mul(right, transpose(left));
}
/// The product of two matrices, with `|` as the sum and `&` as the product.
[OverloadRank(-1)] matrix<T, R, C> mul<T : LOGICAL, let R : int, let N : int, let C : int>(matrix<T, R, N> left,
                                                                                           matrix<T, N, C> right) {
    matrix<T, R, C> rows;
    [ForceUnroll] for (int i = 0; i < R; i++) rows[i] = mul(left[i], right);
    return rows;
}

/// The matrix with its rows as columns.
[Differentiable] [__op(Transpose)] matrix<T, M, N> transpose<T : FLOAT, let N : int, let M : int>(matrix<T, N, M> x);
[__op(Transpose)] matrix<T, M, N> transpose<T : INTEGER, let N : int, let M : int>(matrix<T, N, M> x);
[OverloadRank(-1)] [__op(Transpose)] matrix<T, M, N> transpose<T : LOGICAL, let N : int, let M : int>(matrix<T, N, M> x);
/// The determinant of a square matrix.
[Differentiable] [__op(Determinant)] T determinant<T : FLOAT, let N : int>(matrix<T, N, N> m);
[__op(Determinant)] T determinant<T : INTEGER, let N : int>(matrix<T, N, N> m);

/// The sum of the products of the components.
[Differentiable] [__op(Dot)] T dot<T : FLOAT, let N : int>(V x, V y);
[Differentiable] [__extraDerivative("scalars")] [__op(Multiply)] T dot<T : FLOAT>(T x, T y);
[__op(Dot)] T dot<T : INTEGER, let N : int>(V x, V y);
/// The cross product.
[Differentiable] [__op(Cross)] vector<T, 3> cross<T : FLOAT>(vector<T, 3> left, vector<T, 3> right);
vector<T, 3> cross<T : INTEGER>(vector<T, 3> left, vector<T, 3> right) {
    return left.yzx * right.zxy - left.zxy * right.yzx;
}
/// The Euclidean length.
[Differentiable] [__op(Length)] T length<T : FLOAT, let N : int>(V x);
[Differentiable] [__extraDerivative("scalars")] [__op(Abs)] T length<T : FLOAT>(T x);
/// The length of `x - y`.
[Differentiable] [__op(Distance)] T distance<T : FLOAT, let N : int>(V x, V y);
[Differentiable] [__extraDerivative("scalars")] T distance<T : FLOAT>(T x, T y) { return abs(x - y); }
/// The vector of length 1 in the same direction.
[Differentiable] [__op(Normalize)] V normalize<T : FLOAT, let N : int>(V x);
[Differentiable] [__extraDerivative("scalars")] T normalize<T : FLOAT>(T x) { return x / abs(x); }
/// The direction `i` mirrored in a surface with the unit normal `n`.
[Differentiable] [__op(Reflect)] V reflect<T : FLOAT, let N : int>(V i, V n);
[Differentiable] [__extraDerivative("scalars")] T reflect<T : FLOAT>(T i, T n) { return i - T(2) * n * n * i; }
/// The direction `i` bent by a surface with the unit normal `n` and the ratio of indices `eta`; zero if all reflects.
[Differentiable] [__op(Refract)] V refract<T : FLOAT, let N : int>(V i, V n, T eta);
[Differentiable] [__extraDerivative("scalars")] T refract<T : FLOAT>(T i, T n, T eta) {
    T k = T(1) - eta * eta * (T(1) - n * i * n * i);
    return k < T(0) ? T(0) : eta * i - (eta * n * i + sqrt(k)) * n;
}
/// `n` if `i` points against `ng`, else `-n`.
[Differentiable] [__extraDerivative]
V faceforward<T : FLOAT, let N : int>(V n, V i, V ng) { return dot(ng, i) < T(0) ? n : -n; }

/// The distance vector of fixed-function lighting: `(1, x.y * y.y, x.z, y.w)`.
[Differentiable] vector<T, 4> dst<T : FLOAT>(vector<T, 4> x, vector<T, 4> y) {
    return vector<T, 4>(T(1), x.y * y.y, x.z, y.w);
}
/// The ambient, diffuse and specular terms of fixed-function lighting, and 1.
[Differentiable] float4 lit(float n_dot_l, float n_dot_h, float m) {
    return float4(1.0, max(n_dot_l, 0.0), n_dot_l < 0.0 || n_dot_h < 0.0 ? 0.0 : pow(n_dot_h, m), 1.0);
}
