#include "base/scalar.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "base/arithmetic.h"

namespace slanglens {
namespace {

constexpr double largestHalf = 65504;
constexpr int smallestHalfExponent = -14;
constexpr int halfFractionBits = 10;

double roundToHalf(double value) {
    if (!std::isfinite(value) || value == 0) return value;
    const double step = std::ldexp(1.0, std::max(std::ilogb(value), smallestHalfExponent) - halfFractionBits);
    const double rounded = std::nearbyint(value / step) * step;
    return std::abs(rounded) > largestHalf ? std::copysign(std::numeric_limits<double>::infinity(), value) : rounded;
}

uint64_t halfBits(double value) {
    const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isnan(value)) return 0x7E00;
    if (std::isinf(value)) return sign | 0x7C00;
    if (value == 0) return sign;
    const int exponent = std::max(std::ilogb(value), smallestHalfExponent);
    // The leading one of a normal number carries into the exponent's field.
    const auto significand = static_cast<uint64_t>(std::ldexp(std::abs(value), halfFractionBits - exponent));
    return sign | ((static_cast<uint64_t>(exponent - smallestHalfExponent) << halfFractionBits) + significand);
}

double halfValue(uint64_t bits) {
    const auto exponent = static_cast<int>(bits >> halfFractionBits & 31);
    const auto fraction = static_cast<double>(bits & 1023);
    double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// Out of range, targets differ. This saturates at 64 bits, which C++ leaves undefined.
int64_t truncateReal(double value) {
    if (std::isnan(value)) return 0;
    if (value >= 0x1p64) return -1;
    if (value >= 0x1p63) return static_cast<int64_t>(static_cast<uint64_t>(value));
    return value <= -0x1p63 ? std::numeric_limits<int64_t>::min() : static_cast<int64_t>(value);
}

std::optional<Scalar> evaluateReal(BinaryOp op, ScalarKind kind, double left, double right) {
    if (isComparison(op)) return Scalar::ofBool(compareNumbers(op, left, right));
    if (op > BinaryOp::Remainder) return std::nullopt;
    return Scalar::ofReal(kind, calculate(op, left, right));
}

template <typename T>
std::optional<Scalar> evaluateInteger(BinaryOp op, ScalarKind kind, T left, T right) {
    if (isComparison(op)) return Scalar::ofBool(compareNumbers(op, left, right));
    if ((op == BinaryOp::Divide || op == BinaryOp::Remainder) && right == 0) return std::nullopt;
    if (op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight) right &= bitWidth(kind) - 1;
    return Scalar::ofInteger(kind, static_cast<int64_t>(calculate(op, left, right)));
}

}  // namespace

uint32_t bitWidth(ScalarKind kind) {
    static constexpr std::array<uint8_t, scalarKindCount> widths{32, 8, 16, 32, 64, 64, 8, 16, 32, 64, 64, 16, 32, 64};
    return widths[static_cast<size_t>(kind)];
}

std::string_view scalarName(ScalarKind kind) {
    static constexpr std::array<std::string_view, scalarKindCount> names{
        "bool",     "int8_t", "int16_t",  "int",       "int64_t", "intptr_t", "uint8_t",
        "uint16_t", "uint",   "uint64_t", "uintptr_t", "half",    "float",    "double"};
    return names[static_cast<size_t>(kind)];
}

std::string_view spelling(UnaryOp op) { return std::string_view("-!~").substr(static_cast<size_t>(op), 1); }

std::string_view spelling(BinaryOp op) {
    static constexpr std::array<std::string_view, 18> spellings{"+",  "-",  "*",  "/",  "%",  "&", "|",  "^", "<<",
                                                                ">>", "&&", "||", "==", "!=", "<", "<=", ">", ">="};
    return spellings[static_cast<size_t>(op)];
}

Scalar Scalar::ofInteger(ScalarKind kind, int64_t value) {
    if (kind == ScalarKind::Bool) return ofBool(value != 0);
    if (isFloat(kind)) return ofReal(kind, static_cast<double>(value));
    const uint32_t unused = 64 - bitWidth(kind);
    const uint64_t raised = static_cast<uint64_t>(value) << unused;
    return {kind,
            isSignedInteger(kind) ? static_cast<int64_t>(raised) >> unused : static_cast<int64_t>(raised >> unused)};
}

Scalar Scalar::ofReal(ScalarKind kind, double value) {
    if (kind == ScalarKind::Bool) return ofBool(value != 0);
    if (!isFloat(kind)) return ofInteger(kind, truncateReal(value));
    if (kind == ScalarKind::Float) value = static_cast<float>(value);
    if (kind == ScalarKind::Half) value = roundToHalf(value);
    return {kind, std::bit_cast<int64_t>(value)};
}

Scalar Scalar::ofBits(ScalarKind kind, uint64_t bits) {
    if (kind == ScalarKind::Half) return ofReal(kind, halfValue(bits));
    if (kind != ScalarKind::Float) {
        return kind == ScalarKind::Double ? Scalar{kind, static_cast<int64_t>(bits)}
                                          : ofInteger(kind, static_cast<int64_t>(bits));
    }
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (!std::isnan(value)) return ofReal(kind, value);
    // Programs keep integers in floats, and widening would change those that look like a signalling NaN.
    return {kind, static_cast<int64_t>((bits >> 31 & 1) << 63 | 0x7FFULL << 52 | (bits & 0x7FFFFF) << 29)};
}

uint64_t Scalar::bits() const {
    const auto raw = static_cast<uint64_t>(payload);
    if (kind == ScalarKind::Half) return halfBits(real());
    if (kind != ScalarKind::Float) return raw & (~uint64_t{0} >> (64 - bitWidth(kind)));
    if (std::isnan(real())) return raw >> 63 << 31 | 0x7F800000 | (raw >> 29 & 0x7FFFFF);
    return std::bit_cast<uint32_t>(static_cast<float>(real()));
}

int64_t Scalar::integer() const { return isFloat(kind) ? truncateReal(real()) : payload; }

double Scalar::real() const {
    if (isFloat(kind)) return std::bit_cast<double>(payload);
    return isUnsignedInteger(kind) ? static_cast<double>(static_cast<uint64_t>(payload)) : static_cast<double>(payload);
}

std::string Scalar::toString() const {
    if (kind == ScalarKind::Bool) return truth() ? "true" : "false";
    if (isSignedInteger(kind)) return std::to_string(payload);
    if (isUnsignedInteger(kind)) return std::to_string(static_cast<uint64_t>(payload));
    std::string text =
        kind == ScalarKind::Double ? fmt::format("{}", real()) : fmt::format("{}", static_cast<float>(real()));
    if (text.find_first_of(".en") == std::string::npos) text += ".0";
    return text;
}

Scalar convert(Scalar value, ScalarKind kind) {
    if (value.kind == kind) return value;
    return isFloat(value.kind) || isFloat(kind) ? Scalar::ofReal(kind, value.real())
                                                : Scalar::ofInteger(kind, value.payload);
}

Scalar evaluate(UnaryOp op, Scalar value) {
    if (op == UnaryOp::Not || (op == UnaryOp::BitNot && value.kind == ScalarKind::Bool))
        return Scalar::ofBool(!value.truth());
    if (op == UnaryOp::BitNot) return Scalar::ofInteger(value.kind, ~value.payload);
    if (isFloat(value.kind)) return {value.kind, std::bit_cast<int64_t>(-value.real())};
    return Scalar::ofInteger(value.kind, static_cast<int64_t>(0 - static_cast<uint64_t>(value.payload)));
}

std::optional<Scalar> evaluate(BinaryOp op, Scalar left, Scalar right) {
    if (op == BinaryOp::And) return Scalar::ofBool(left.truth() && right.truth());
    if (op == BinaryOp::Or) return Scalar::ofBool(left.truth() || right.truth());
    if (isFloat(left.kind)) return evaluateReal(op, left.kind, left.real(), right.real());
    if (isSignedInteger(left.kind)) return evaluateInteger<int64_t>(op, left.kind, left.payload, right.integer());
    return evaluateInteger<uint64_t>(op, left.kind, left.payload, right.integer());
}

}  // namespace slanglens
