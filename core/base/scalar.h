// Scalar values and their arithmetic, shared by the checker's and the IR's folders and by the interpreter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace slanglens {

enum class ScalarKind : uint8_t {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    IntPtr,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    UIntPtr,
    Half,
    Float,
    Double,
};
inline constexpr size_t scalarKindCount = static_cast<size_t>(ScalarKind::Double) + 1;

constexpr bool isFloat(ScalarKind kind) { return kind >= ScalarKind::Half; }
constexpr bool isSignedInteger(ScalarKind kind) { return kind >= ScalarKind::Int8 && kind <= ScalarKind::IntPtr; }
constexpr bool isUnsignedInteger(ScalarKind kind) { return kind >= ScalarKind::UInt8 && kind <= ScalarKind::UIntPtr; }
constexpr bool isInteger(ScalarKind kind) { return isSignedInteger(kind) || isUnsignedInteger(kind); }
/// A `bool` counts as 32, as it does in buffers.
uint32_t bitWidth(ScalarKind kind);
/// As Slang spells it: `int`, `uint8_t`, `half`.
std::string_view scalarName(ScalarKind kind);

enum class UnaryOp : uint8_t { Negate, Not, BitNot };
enum class BinaryOp : uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
};

constexpr bool isComparison(BinaryOp op) { return op >= BinaryOp::Equal; }
std::string_view spelling(UnaryOp op);
std::string_view spelling(BinaryOp op);

struct Scalar {
    ScalarKind kind = ScalarKind::Int32;
    /// An integer extended to 64 bits by its signedness, 0 or 1 for a `bool`, or the bits of a `double`.
    int64_t payload = 0;

    /// These wrap or round the value to the kind.
    static Scalar ofInteger(ScalarKind kind, int64_t value);
    static Scalar ofReal(ScalarKind kind, double value);
    static Scalar ofBool(bool value) { return {ScalarKind::Bool, value ? 1 : 0}; }
    /// From and to the bit pattern that memory holds.
    static Scalar ofBits(ScalarKind kind, uint64_t bits);
    uint64_t bits() const;

    /// The value converted as a cast would.
    int64_t integer() const;
    double real() const;
    bool truth() const { return isFloat(kind) ? real() != 0 : payload != 0; }

    /// The shortest digits that read back as this value, with no suffix; a float always has a `.` or an exponent.
    std::string toString() const;
    bool operator==(const Scalar&) const = default;
};

Scalar convert(Scalar value, ScalarKind kind);
Scalar evaluate(UnaryOp op, Scalar value);
/// Both have one kind, except in shifts. Nothing comes of an integer division by zero.
std::optional<Scalar> evaluate(BinaryOp op, Scalar left, Scalar right);

}  // namespace slanglens
