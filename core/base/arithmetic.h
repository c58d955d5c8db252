// What the binary operators compute, for one `Scalar` and for the engine's rows of lanes alike.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

#include "base/scalar.h"

namespace slanglens {

template <typename T>
constexpr bool compareNumbers(BinaryOp op, T left, T right) {
    switch (op) {
    case BinaryOp::Equal: return left == right;
    case BinaryOp::NotEqual: return left != right;
    case BinaryOp::Less: return left < right;
    case BinaryOp::LessEqual: return left <= right;
    case BinaryOp::Greater: return left > right;
    default: return left >= right;
    }
}

template <std::floating_point T>
constexpr T calculate(BinaryOp op, T left, T right) {
    switch (op) {
    case BinaryOp::Add: return left + right;
    case BinaryOp::Subtract: return left - right;
    case BinaryOp::Multiply: return left * right;
    case BinaryOp::Divide: return left / right;
    default: return std::fmod(left, right);
    }
}

/// It wraps. A division by zero is undefined in the language, and gives all ones, as in Direct3D.
template <std::integral T>
constexpr T calculate(BinaryOp op, T left, T right) {
    using Bits = std::make_unsigned_t<T>;
    const auto a = static_cast<Bits>(left);
    const auto b = static_cast<Bits>(right);
    const Bits shift = b & (std::numeric_limits<Bits>::digits - 1);
    switch (op) {
    case BinaryOp::Add: return static_cast<T>(a + b);
    case BinaryOp::Subtract: return static_cast<T>(a - b);
    case BinaryOp::Multiply: return static_cast<T>(a * b);
    case BinaryOp::BitAnd: return static_cast<T>(a & b);
    case BinaryOp::BitOr: return static_cast<T>(a | b);
    case BinaryOp::BitXor: return static_cast<T>(a ^ b);
    case BinaryOp::ShiftLeft: return static_cast<T>(a << shift);
    case BinaryOp::ShiftRight: return left >> shift;
    default: break;
    }
    const bool isDivide = op == BinaryOp::Divide;
    if (right == 0) return static_cast<T>(-1);
    // The smallest value divided by -1 overflows.
    if (std::is_signed_v<T> && right == static_cast<T>(-1)) return static_cast<T>(isDivide ? 0 - a : 0);
    return isDivide ? left / right : left % right;
}

}  // namespace slanglens
