// The scalar types. Their operators and conversions are rules of the checker.
#include "numeric_members.slangh"

/// A built-in scalar type.
[sealed] interface __BuiltinType {}
/// A type that a cooperative matrix can hold.
[sealed] interface ICoopElement {
    /// The value that stands for an integer.
    __init(int val);
}
/// A floating-point type that a cooperative matrix can hold.
[sealed] interface IFloatingPointCoopElement : ICoopElement {
    static This __fromFloat(float value);
    float __toFloat();
}
/// A built-in integer or floating-point type.
[sealed] interface __BuiltinArithmeticType : __BuiltinType, IArithmetic, ICoopElement {
    /// What no value is greater than.
    static This __highest();
    /// What no value is less than.
    static This __lowest();
}
/// `bool`, or a built-in integer type.
[sealed] interface __BuiltinLogicalType : __BuiltinType, ILogical {}
/// A built-in type that has negative values.
[sealed] interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}
/// A built-in integer type.
[sealed] interface __BuiltinIntegerType : __BuiltinArithmeticType, IInteger {}
/// `int` or `uint`.
[sealed] interface __BuiltinInt32Type : __BuiltinIntegerType {}
/// `int64_t` or `uint64_t`.
[sealed] interface __BuiltinInt64Type : __BuiltinIntegerType {}
/// A built-in type that stands for real numbers.
[sealed] interface __BuiltinRealType : __BuiltinSignedArithmeticType {}
/// `half`, `float` or `double`.
[sealed] interface __BuiltinFloatingPointType : __BuiltinRealType, IFloat, IFloatingPointCoopElement, ITexelElement {
    /// Pi, rounded to this type.
    static This getPi();
}

/// A type that a texture can hold: a scalar or a vector of numbers.
interface ITexelElement {
    /// The type of one channel.
    associatedtype Element : __BuiltinArithmeticType;
    /// The number of channels.
    static const int elementCount;
    /// A texel with `x` in every channel.
    __init(Element x);
}

/// No value.
struct void {}

#define FIRST(x) x
#define COMPARISON_MEMBERS \
    [__op(Equal)] bool equals(This other); \
    [__op(Less)] bool lessThan(This other); \
    [__op(LessEqual)] bool lessThanOrEquals(This other);

/// `true` or `false`.
struct bool : __BuiltinLogicalType, IRangedValue {
    static const bool minValue = false;
    static const bool maxValue = true;
    [__op(Equal)] bool equals(bool other);
    bool lessThan(bool other) { return !this & other; }
    bool lessThanOrEquals(bool other) { return !this | other; }
    bool shl(int value) { return (int(this) << value) != 0; }
    bool shr(int value) { return (int(this) >> value) != 0; }
    [__op(And)] bool bitAnd(bool other);
    [__op(Or)] bool bitOr(bool other);
    [__op(NotEqual)] bool bitXor(bool other);
    [__op(Not)] bool bitNot();
    [__op(And)] bool and(bool other);
    [__op(Or)] bool or(bool other);
    [__op(Not)] bool not();
    __init(int val) { this = val != 0; }
}

#define NUMBER_MEMBERS(Name, least, greatest) \
    COMPARISON_MEMBERS \
    static const Name minValue = Name(least); \
    static const Name maxValue = Name(greatest); \
    typealias Element = Name; \
    static const int elementCount = 1;

#define INTEGER_TYPE(Name, least, greatest, ...) \
    struct Name : __VA_ARGS__, LOGICAL, IRangedValue, ITexelElement { \
        NUMBER_MEMBERS(Name, least, greatest) \
        INTEGER_MEMBERS(Name) \
        static Name __highest() { return maxValue; } \
        static Name __lowest() { return minValue; } \
        COPY(Name) \
    }

#define FLOAT_TYPE(Name, greatest) \
    struct Name : FLOAT, IRangedValue, IArithmeticAtomicable { \
        NUMBER_MEMBERS(Name, -greatest, greatest) \
        FLOAT_MEMBERS(Name) \
        typealias Differential = Name; \
        [Differentiable] static Name dzero() { return Name(0); } \
        [Differentiable] [__op(Add)] static Name dadd(Name a, Name b); \
        static Name __fromFloat(float value) { return Name(value); } \
        float __toFloat() { return float(this); } \
        static Name getPi() { return Name(3.14159265358979323846l); } \
        static Name __highest() { return Name(asfloat(0x7f800000u)); } \
        static Name __lowest() { return Name(asfloat(0xff800000u)); } \
        COPY(Name) \
    }

#define SIGNED __BuiltinSignedArithmeticType

// `ITexelElement` asks for a constructor from the type itself, which these three have already.
#define COPY(Name)
/// A signed integer of 32 bits.
INTEGER_TYPE(int, -2147483648ll, 2147483647, __BuiltinInt32Type, SIGNED, IBitAtomicable)
/// A signed integer of 64 bits.
INTEGER_TYPE(int64_t, 0x8000000000000000ull, 0x7fffffffffffffffll, __BuiltinInt64Type, SIGNED, IBitAtomicable)
/// A floating-point number of 32 bits.
FLOAT_TYPE(float, 3.402823466e+38f)

#undef COPY
#define COPY(Name) __init(Name x) { this = x; }
/// A signed integer of 8 bits.
INTEGER_TYPE(int8_t, -128, 127, INTEGER, SIGNED)
/// A signed integer of 16 bits.
INTEGER_TYPE(int16_t, -32768, 32767, INTEGER, SIGNED)
/// A signed integer as wide as a pointer.
INTEGER_TYPE(intptr_t, 0x8000000000000000ull, 0x7fffffffffffffffll, INTEGER, SIGNED)
/// An unsigned integer of 8 bits.
INTEGER_TYPE(uint8_t, 0, 255, INTEGER)
/// An unsigned integer of 16 bits.
INTEGER_TYPE(uint16_t, 0, 65535, INTEGER)
/// An unsigned integer of 32 bits.
INTEGER_TYPE(uint, 0, 0xffffffffu, __BuiltinInt32Type, IBitAtomicable)
/// An unsigned integer of 64 bits.
INTEGER_TYPE(uint64_t, 0, 0xffffffffffffffffull, __BuiltinInt64Type, IBitAtomicable)
/// An unsigned integer as wide as a pointer.
INTEGER_TYPE(uintptr_t, 0, 0xffffffffffffffffull, INTEGER)
/// A floating-point number of 16 bits.
FLOAT_TYPE(half, 65504.0f)
/// A floating-point number of 64 bits.
FLOAT_TYPE(double, 1.7976931348623157e+308l)

/// Another name for `int`.
typealias int32_t = int;
/// Another name for `uint`.
typealias uint32_t = uint;
/// Another name for `half`.
typealias float16_t = half;
/// Another name for `float`.
typealias float32_t = float;
/// Another name for `double`.
typealias float64_t = double;
/// Another name for `uintptr_t`.
typealias size_t = uintptr_t;
/// Another name for `uintptr_t`.
typealias usize_t = uintptr_t;
/// Another name for `intptr_t`.
typealias ssize_t = intptr_t;

/// Converts between floating-point types in generic code.
[Differentiable] [OverloadRank(1)] T __realCast<T : FLOAT, U : FLOAT>(U value) { return T(value); }
T __realCast<T : NUMBER, U : NUMBER>(U value) { return T(value); }
[Differentiable] vector<T, N> __realCast<T : FLOAT, U : FLOAT, let N : int>(vector<U, N> value) {
    return vector<T, N>(value);
}
/// Converts between integer types in generic code.
T __intCast<T : SCALAR, U : SCALAR>(U value) { return T(value); }
/// Converts between integer types in generic code.
T __int_cast<T : SCALAR, U : SCALAR>(U value) { return T(value); }
/// Converts between numeric types in generic code.
T __arithmetic_cast<T : NUMBER, U : NUMBER>(U value) { return T(value); }
