// Floating-point types of 8 and 16 bits that can be stored and converted, but have no arithmetic.
#include "bounds.slangh"

// The bits, rounded to even, of a format with no sign. `limit` is what a value too large for it becomes.
internal uint __encodeSmallFloat(float size, int digits, int bias, uint limit) {
    int exponent = max(int(asuint(size) >> 23) - 127, 1 - bias);
    if (exponent > 127) return limit;
    uint mantissa = uint(round(ldexp(size, digits - exponent)));
    return min((uint(exponent + bias - 1) << digits) + mantissa, limit);
}

internal float __decodeSmallFloat(uint bits, int digits, int bias) {
    int exponent = max(int(bits >> digits), 1);
    return ldexp(float(bits - (uint(exponent - 1) << digits)), exponent - bias - digits);
}

#define SMALL_FLOAT(Name, Bits, signBit, digits, bias, limit, firstNan, hasInfinity) \
    struct Name : IFloatingPointCoopElement { \
        Bits __bits; \
        __init(int val) { this = __fromFloat(float(val)); } \
        __generic<U : IFloatingPointCoopElement> __init(U val) { this = __fromFloat(val.__toFloat()); } \
        static Name __fromFloat(float value) { \
            uint size = isnan(value) ? signBit - 1u : __encodeSmallFloat(abs(value), digits, bias, limit); \
            Name small = __zero<Name>(); \
            small.__bits = Bits(asint(value) < 0 ? size | signBit : size); \
            return small; \
        } \
        float __toFloat() { \
            uint size = uint(__bits) & (signBit - 1u); \
            float value = size >= firstNan               ? asfloat(0x7fc00000u) \
                          : hasInfinity && size == limit ? asfloat(0x7f800000u) \
                                                         : __decodeSmallFloat(size, digits, bias); \
            return uint(__bits) >= signBit ? -value : value; \
        } \
    }

/// A 16-bit number with the range of a `float` and 7 bits of mantissa.
SMALL_FLOAT(BFloat16, uint16_t, 0x8000u, 7, 127, 0x7f80u, 0x7f81u, true)
/// An 8-bit number with 4 bits of exponent and 3 of mantissa. It saturates at 448.
SMALL_FLOAT(FloatE4M3, uint8_t, 0x80u, 3, 7, 0x7eu, 0x7fu, false)
/// An 8-bit number with 5 bits of exponent and 2 of mantissa.
SMALL_FLOAT(FloatE5M2, uint8_t, 0x80u, 2, 15, 0x7cu, 0x7du, true)

/// Converts between any two floating-point types.
T floatCast<T : IFloatingPointCoopElement, U : IFloatingPointCoopElement>(U val) {
    if (T is U) return __slang_noop_cast<T>(val);
    return T.__fromFloat(val.__toFloat());
}

#define WIDENING(Wide) \
    extension Wide { \
        __init(BFloat16 val) { this = Wide(val.__toFloat()); } \
        __init(FloatE4M3 val) { this = Wide(val.__toFloat()); } \
        __init(FloatE5M2 val) { this = Wide(val.__toFloat()); } \
    }
/// The value of a smaller floating-point type.
WIDENING(half) WIDENING(float) WIDENING(double)

extension<let N : int> vector<float, N> {
    /// The values of a smaller floating-point type.
    __generic<U : IFloatingPointCoopElement> __init(vector<U, N> val) {
        [ForceUnroll] for (int i = 0; i < N; i++) this[i] = val[i].__toFloat();
    }
}

/// The sum of the products of the components.
BFloat16 dot<let N : int>(vector<BFloat16, N> x, vector<BFloat16, N> y) {
    return BFloat16(dot(vector<float, N>(x), vector<float, N>(y)));
}
