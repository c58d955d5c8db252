#include "ir/evaluate.h"

#include <bit>
#include <cmath>

namespace slanglens::ir {
namespace {

double evaluateReal(Op op, double x, double y) {
    switch (op) {
    case Op::Abs: return std::abs(x);
    case Op::Sign: return x > 0 ? 1 : x < 0 ? -1 : 0;
    case Op::Min: return std::fmin(x, y);
    case Op::Max: return std::fmax(x, y);
    case Op::Floor: return std::floor(x);
    case Op::Ceil: return std::ceil(x);
    case Op::Round: return std::nearbyint(x);
    case Op::Trunc: return std::trunc(x);
    case Op::Sqrt: return std::sqrt(x);
    case Op::Exp: return std::exp(x);
    case Op::Exp2: return std::exp2(x);
    case Op::Log: return std::log(x);
    case Op::Log2: return std::log2(x);
    case Op::Pow: return std::pow(x, y);
    case Op::Sin: return std::sin(x);
    case Op::Cos: return std::cos(x);
    case Op::Tan: return std::tan(x);
    case Op::Asin: return std::asin(x);
    case Op::Acos: return std::acos(x);
    case Op::Atan: return std::atan(x);
    case Op::Atan2: return std::atan2(x, y);
    case Op::Sinh: return std::sinh(x);
    case Op::Cosh: return std::cosh(x);
    case Op::Tanh: return std::tanh(x);
    case Op::Asinh: return std::asinh(x);
    case Op::Acosh: return std::acosh(x);
    default: return std::atanh(x);
    }
}

int64_t reverseBits(Scalar value) {
    uint64_t reversed = 0;
    for (uint32_t bit = 0; bit < bitWidth(value.kind); ++bit) reversed = reversed << 1 | (value.bits() >> bit & 1);
    return static_cast<int64_t>(reversed);
}

Scalar evaluateInteger(Op op, Scalar x, Scalar y) {
    const auto same = [&](int64_t value) { return Scalar::ofInteger(x.kind, value); };
    const bool isNegative = isSignedInteger(x.kind) && x.payload < 0;
    switch (op) {
    case Op::Abs: return isNegative ? slanglens::evaluate(UnaryOp::Negate, x) : x;
    case Op::Sign: return same(isNegative ? -1 : x.payload != 0 ? 1 : 0);
    case Op::Min:
    case Op::Max: return (slanglens::evaluate(BinaryOp::Less, x, y) == Scalar::ofBool(op == Op::Min)) ? x : y;
    case Op::CountBits: return same(std::popcount(x.bits()));
    case Op::ReverseBits: return same(reverseBits(x));
    case Op::FirstBitHigh:
        return same(63 - std::countl_zero(isNegative ? ~static_cast<uint64_t>(x.payload) : x.bits()));
    case Op::FirstBitLow: return same(x.payload == 0 ? -1 : std::countr_zero(x.bits()));
    default: return x;
    }
}

}  // namespace

bool isEvaluable(Op op) {
    return op >= Op::Negate && op <= Op::HalfBitsToFloat && op != Op::Select && op != Op::BitCast;
}

std::optional<Scalar> evaluate(Op op, ScalarKind result, Scalar first, Scalar second) {
    if (const std::optional<BinaryOp> binary = asBinary(op)) return slanglens::evaluate(*binary, first, second);
    if (const std::optional<UnaryOp> unary = asUnary(op)) return slanglens::evaluate(*unary, first);
    switch (op) {
    case Op::Convert: return convert(first, result);
    case Op::IsNan: return Scalar::ofBool(std::isnan(first.real()));
    case Op::IsInfinite: return Scalar::ofBool(std::isinf(first.real()));
    case Op::FloatToHalfBits: return Scalar::ofBits(result, convert(first, ScalarKind::Half).bits());
    case Op::HalfBitsToFloat: return convert(Scalar::ofBits(ScalarKind::Half, first.bits() & 0xFFFF), result);
    default: break;
    }
    if (!isFloat(first.kind)) return evaluateInteger(op, first, second);
    return Scalar::ofReal(first.kind, evaluateReal(op, first.real(), second.real()));
}

}  // namespace slanglens::ir
