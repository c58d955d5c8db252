// Functions that depend on how a floating-point number is stored.
#include "bounds.slangh"

internal bool __signBit<T : FLOAT>(T x) {
    if (sizeof(T) == 8) return int(bit_cast<uint2>(double(x)).y) < 0;
    return asint(float(x)) < 0;
}

internal int __exponentField<T : FLOAT>(T x) {
    if (sizeof(T) == 8) return int(bit_cast<uint2>(double(x)).y >> 20 & 0x7ffu);
    if (sizeof(T) == 4) return int(asuint(float(x)) >> 23 & 0xffu);
    return int(f32tof16(float(x)) >> 10 & 0x1fu);
}

// It takes two steps, since the whole factor may be out of range when the product is not.
internal T __scaleByPowerOfTwo<T : FLOAT>(T x, int power) {
    if (sizeof(T) == 8) {
        int whole = clamp(power, -2044, 2046);
        int first = whole / 2;
        return T(double(x) * asdouble(0u, uint(first + 1023) << 20) * asdouble(0u, uint(whole - first + 1023) << 20));
    }
    int whole = clamp(power, -252, 254);
    int first = whole / 2;
    return T(float(x) * asfloat((first + 127) << 23) * asfloat((whole - first + 127) << 23));
}

/// `x` times 2 to the power `exp`.
T ldexp<T : FLOAT, E : INTEGER>(T x, E exp) { return __scaleByPowerOfTwo(x, int(exp)); }
vector<T, N> ldexp<T : FLOAT, E : INTEGER, let N : int>(vector<T, N> x, vector<E, N> exp) {
    vector<T, N> scaled;
    [ForceUnroll] for (int i = 0; i < N; i++) scaled[i] = __scaleByPowerOfTwo(x[i], int(exp[i]));
    return scaled;
}

internal T __nextAfter<T : FLOAT>(T x, T y) {
    if (isnan(x) || isnan(y)) return x + y;
    if (x == y) return y;
    // Zero steps away from itself, on the side of `y`.
    T start = x == T(0) ? copysign(x, y) : x;
    int step = x == T(0) || (y > x) == (x > T(0)) ? 1 : -1;
    if (sizeof(T) == 8) return T(bit_cast<double>(bit_cast<int64_t>(double(start)) + step));
    if (sizeof(T) == 4) return T(asfloat(asint(float(start)) + step));
    return T(asfloat16(int16_t(asint16(half(start)) + step)));
}

/// The sizes of `x` with the signs of `y`.
vector<half, N> copysign_half<let N : int>(vector<half, N> x, vector<half, N> y) { return copysign(x, y); }
/// The sizes of `x` with the signs of `y`.
vector<float, N> copysign_float<let N : int>(vector<float, N> x, vector<float, N> y) { return copysign(x, y); }
/// The sizes of `x` with the signs of `y`.
vector<double, N> copysign_double<let N : int>(vector<double, N> x, vector<double, N> y) { return copysign(x, y); }

/// The `double` whose bits are the two halves.
double asdouble(uint lowbits, uint highbits) { return bit_cast<double>(uint2(lowbits, highbits)); }
double2 asdouble(uint2 lowbits, uint2 highbits) {
    return double2(asdouble(lowbits.x, highbits.x), asdouble(lowbits.y, highbits.y));
}
/// The two halves of the bits of a `double`.
void asuint(double value, out uint lowbits, out uint highbits) {
    uint2 halves = bit_cast<uint2>(value);
    lowbits = halves.x;
    highbits = halves.y;
}
