// GLSL's functions of numbers, vectors and matrices.
#include "bounds.slangh"

#define V(T) vector<T, N>
#define REAL T : FLOAT
#define SIZES let N : int, let M : int
#define EACH [ForceUnroll] for (int i = 0; i < N; i++)
// Declares a function for scalars and for vectors. `OF(U)` is the shape with components of type `U`.
#define SAME(T) T
#define GENERIC(DECLARE, bound, ...) DECLARE(SAME, (T : bound), __VA_ARGS__) DECLARE(V, (T : bound, let N : int), __VA_ARGS__)
#define SIZED(DECLARE, ...) DECLARE(SAME, , __VA_ARGS__) DECLARE(V, <let N : int>, __VA_ARGS__)
#define EXPAND(...) __VA_ARGS__

#define COMPARISON(name, bound, op) \
    V(bool) name<T : bound, let N : int>(V(T) x, V(T) y) { \
        V(bool) result; \
        EACH result[i] = x[i] op y[i]; \
        return result; \
    }
/// Compares the vectors component by component.
COMPARISON(equal, SCALAR, ==) COMPARISON(notEqual, SCALAR, !=)
/// Compares the vectors component by component.
COMPARISON(lessThan, NUMBER, <) COMPARISON(lessThanEqual, NUMBER, <=)
/// Compares the vectors component by component.
COMPARISON(greaterThan, NUMBER, >) COMPARISON(greaterThanEqual, NUMBER, >=)
/// The opposite of each component.
V(bool) not<let N : int>(V(bool) x) { return !x; }

#define UNARY(OF, generics, name, other) OF(T) name<EXPAND generics>(OF(T) x) { return other(x); }
#define BINARY(OF, generics, name, a, b, value) OF(T) name<EXPAND generics>(OF(T) a, OF(T) b) { return value; }
#define MIX(OF, generics, Weight, value) OF(T) mix<EXPAND generics>(OF(T) x, OF(T) y, OF(Weight) a) { return value; }

/// `1 / sqrt(x)`.
GENERIC(UNARY, FLOAT, inversesqrt, rsqrt)
/// The nearest whole number, and the even one of two that are equally near.
GENERIC(UNARY, FLOAT, roundEven, round)
/// `x - y * floor(x / y)`, which has the sign of `y`.
GENERIC(BINARY, FLOAT, mod, x, y, x - y * floor(x / y))
/// The angle of the point `(x, y)`.
GENERIC(BINARY, FLOAT, atan, y, x, atan2(y, x))
/// From `x` to `y` by the fraction `a`; or `y` where `a` is true, and `x` elsewhere.
GENERIC(MIX, FLOAT, T, lerp(x, y, a)) GENERIC(MIX, SCALAR, bool, select(a, y, x))

#define CONVERTED(OF, generics, To, name, From, other) OF(To) name generics(OF(From) x) { return OF(To)(other(x)); }
#define BITS(OF, generics, To, name, From) OF(To) name generics(OF(From) x) { return bit_cast<OF(To)>(x); }
/// The same bits, as another type.
SIZED(BITS, int, floatBitsToInt, float) SIZED(BITS, uint, floatBitsToUint, float)
/// The same bits, as a `float`.
SIZED(BITS, float, intBitsToFloat, int) SIZED(BITS, float, uintBitsToFloat, uint)

#define ON_WORDS(name, other) SIZED(CONVERTED, int, name, int, other) SIZED(CONVERTED, uint, name, uint, other)
/// The number of bits that are set.
ON_WORDS(bitCount, countbits)
/// The index of the lowest bit that is set, or all ones.
ON_WORDS(findLSB, firstbitlow)
/// The index of the highest bit that is set (for a negative number, clear), or all ones.
ON_WORDS(findMSB, firstbithigh)
/// The bits in reverse order.
ON_WORDS(bitfieldReverse, reversebits)

#define ON_FLOATS(name, other) SIZED(CONVERTED, float, name, float, other)
/// How fast the value changes from one pixel to the next in x.
ON_FLOATS(dFdx, ddx) ON_FLOATS(dFdxFine, ddx_fine) ON_FLOATS(dFdxCoarse, ddx_coarse)
/// How fast the value changes from one pixel to the next in y.
ON_FLOATS(dFdy, ddy) ON_FLOATS(dFdyFine, ddy_fine) ON_FLOATS(dFdyCoarse, ddy_coarse)
/// `fwidth` from the fine or the coarse derivatives.
ON_FLOATS(fwidthFine, fwidth_fine) ON_FLOATS(fwidthCoarse, fwidth_coarse)
/// An input, interpolated at the centroid of the pixel's covered area.
ON_FLOATS(interpolateAtCentroid, EvaluateAttributeAtCentroid)

#define INTERPOLATIONS(OF, generics, unused) \
    OF(float) interpolateAtSample generics(OF(float) x, int index) { return EvaluateAttributeAtSample(x, uint(index)); } \
    [__op(Interpolate)] OF(float) interpolateAtOffset generics(OF(float) x, float2 offset) { \
        typealias Result = OF(float); \
        __target_switch { \
        case hlsl: return EvaluateAttributeSnapped(x, int2(floor(offset * 16.0))); \
        case glsl: __intrinsic_asm "interpolateAtOffset"; \
        case spirv: return spirv_asm { \
            OpCapability InterpolationFunction; result:$$Result = OpExtInst glsl450 InterpolateAtOffset $x $offset }; \
        } \
    }
/// An input, interpolated at one of the pixel's samples, or at an offset in pixels from its centre.
SIZED(INTERPOLATIONS, )

#define NOISE(OF, generics, Result, name) Result name generics(OF(float) x) { return Result(0.0); }
/// Zero, as GLSL defines it.
SIZED(NOISE, float, noise1) SIZED(NOISE, float2, noise2) SIZED(NOISE, float3, noise3) SIZED(NOISE, float4, noise4)

#define WITH_FLAG(OF, generics, name, flag, value, isSet) \
    OF(uint) name generics(OF(uint) x, OF(uint) y, out OF(uint) flag) { \
        flag = OF(uint)(isSet); \
        return value; \
    }
/// The sum, and 1 in `carry` when it wraps.
SIZED(WITH_FLAG, uaddCarry, carry, x + y, x + y < x)
/// The difference, and 1 in `borrow` when it wraps.
SIZED(WITH_FLAG, usubBorrow, borrow, x - y, x < y)

#define EXTENDED(OF, generics, name, T, Wide) \
    void name generics(OF(T) x, OF(T) y, out OF(T) msb, out OF(T) lsb) { \
        let product = OF(Wide)(x) * OF(Wide)(y); \
        msb = OF(T)(product >> 32); \
        lsb = OF(T)(product); \
    }
/// The high and the low half of the product.
SIZED(EXTENDED, umulExtended, uint, uint64_t) SIZED(EXTENDED, imulExtended, int, int64_t)

/// The four bytes of a word, as numbers from 0 to 1.
float4 unpackUnorm4x8(uint p) { return unpackUnorm4x8ToFloat(p); }
/// The four signed bytes of a word, as numbers from -1 to 1.
float4 unpackSnorm4x8(uint p) { return unpackSnorm4x8ToFloat(p); }
/// The two 16-bit integers of a word, as numbers from 0 to 1.
float2 unpackUnorm2x16(uint p) { return unpackUnorm2x16ToFloat(p); }
/// The two signed 16-bit integers of a word, as numbers from -1 to 1.
float2 unpackSnorm2x16(uint p) { return unpackSnorm2x16ToFloat(p); }
/// The two halves of a word.
float2 unpackHalf2x16(uint p) { return unpackHalf2x16ToFloat(p); }

#define PACKING(pack, unpack, Whole, Parts) \
    Whole pack(Parts v) { return bit_cast<Whole>(v); } \
    Parts unpack(Whole v) { return bit_cast<Parts>(v); }
/// The same bits as one number or as a vector, whose first component has the lowest.
PACKING(packDouble2x32, unpackDouble2x32, double, uint2)
/// The same bits as one number or as a vector, whose first component has the lowest.
PACKING(pack32, unpack16, uint, uint16_t2) PACKING(pack32, unpack16, int, int16_t2)
/// The same bits as one number or as a vector, whose first component has the lowest.
PACKING(pack32, unpack8, uint, uint8_t4) PACKING(pack32, unpack8, int, int8_t4)
uint8_t2 unpack8(uint16_t v) { return bit_cast<uint8_t2>(v); }
int8_t2 unpack8(int16_t v) { return bit_cast<int8_t2>(v); }

/// Marks a resource index that may differ between the threads of a subgroup.
[__op(NonUniform)] T nonuniformEXT<T>(T index);
/// Prints the arguments by a format like that of C's `printf`.
[__op(Print)] void debugPrintfEXT<each T>(NativeString format, expand each T args);

/// The product of a column and a row.
matrix<T, N, M> outerProduct<REAL, SIZES>(vector<T, M> column, V(T) row) {
    matrix<T, N, M> result;
    EACH result[i] = column * row[i];
    return result;
}
/// The product of each pair of components.
[Differentiable]
matrix<T, N, M> matrixCompMult<REAL, SIZES>(matrix<T, N, M> x, matrix<T, N, M> y) { return x * y; }

/// The inverse of a square matrix.
matrix<T, 2, 2> inverse<REAL>(matrix<T, 2, 2> m) {
    return matrix<T, 2, 2>(m[1][1], -m[0][1], -m[1][0], m[0][0]) / determinant(m);
}
matrix<T, 3, 3> inverse<REAL>(matrix<T, 3, 3> m) {
    return transpose(matrix<T, 3, 3>(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / determinant(m);
}
matrix<T, 4, 4> inverse<REAL>(matrix<T, 4, 4> m) {
    matrix<T, 4, 4> adjugate;
    [ForceUnroll] for (int row = 0; row < 4; row++) {
        [ForceUnroll] for (int column = 0; column < 4; column++) {
            matrix<T, 3, 3> minor;
            [ForceUnroll] for (int i = 0; i < 9; i++)
                minor[i / 3][i % 3] = m[i / 3 + int(i / 3 >= row)][i % 3 + int(i % 3 >= column)];
            adjugate[column][row] = (row + column) % 2 == 0 ? determinant(minor) : -determinant(minor);
        }
    }
    return adjugate / determinant(m);
}
