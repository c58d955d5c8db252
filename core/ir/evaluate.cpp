#include "ir/evaluate.h"

#include <bit>
#include <cmath>

#include "base/diagnostic.h"

namespace slanglens::ir {
namespace {

[[noreturn]] void refuse(Op op, ScalarKind kind) {
    throw InternalError(fmt::format("cannot evaluate {} of a {}", opName(op), scalarName(kind)));
}

Scalar evaluateReal(Op op, ScalarKind kind, double x, double y) {
    switch (op) {
#define OP(...)
#define FUNCTION(name, operands, formula, flags) \
    case Op::name: return Scalar::ofReal(kind, formula);
#include "ir/ops.def"
#undef OP
    default: refuse(op, kind);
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
    default: break;
    }
    if (!isRounding(op)) refuse(op, x.kind);
    return x;
}

}  // namespace

bool isEvaluable(Op op) { return isOperator(op) || classOf(op) == OpClass::Mathematics || op == Op::Convert; }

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
    return evaluateReal(op, first.kind, first.real(), second.real());
}

}  // namespace slanglens::ir
