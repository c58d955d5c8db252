#include "ir/op.h"

namespace slanglens::ir {
namespace {

constexpr std::string_view names[] = {
#define OP(name, ...) #name,
#include "ir/ops.def"
#undef OP
};

constexpr Op opOf(UnaryOp op) {
    switch (op) {
    case UnaryOp::Negate: return Op::Negate;
    case UnaryOp::Not: return Op::Not;
    case UnaryOp::BitNot: return Op::BitNot;
    }
    return Op::Undefined;
}

constexpr Op opOf(BinaryOp op) {
    switch (op) {
    case BinaryOp::Add: return Op::Add;
    case BinaryOp::Subtract: return Op::Subtract;
    case BinaryOp::Multiply: return Op::Multiply;
    case BinaryOp::Divide: return Op::Divide;
    case BinaryOp::Remainder: return Op::Remainder;
    case BinaryOp::BitAnd: return Op::BitAnd;
    case BinaryOp::BitOr: return Op::BitOr;
    case BinaryOp::BitXor: return Op::BitXor;
    case BinaryOp::ShiftLeft: return Op::ShiftLeft;
    case BinaryOp::ShiftRight: return Op::ShiftRight;
    case BinaryOp::And: return Op::And;
    case BinaryOp::Or: return Op::Or;
    case BinaryOp::Equal: return Op::Equal;
    case BinaryOp::NotEqual: return Op::NotEqual;
    case BinaryOp::Less: return Op::Less;
    case BinaryOp::LessEqual: return Op::LessEqual;
    case BinaryOp::Greater: return Op::Greater;
    case BinaryOp::GreaterEqual: return Op::GreaterEqual;
    }
    return Op::Undefined;
}

/// The inverse of `opOf`, for one kind of operator.
template <typename Operator>
constexpr auto operators = [] {
    std::array<std::optional<Operator>, opCount> found{};
    for (uint8_t value = 0; opOf(Operator{value}) != Op::Undefined; ++value)
        found[indexOf(opOf(Operator{value}))] = std::optional(Operator{value});
    return found;
}();

constexpr bool isRowConsistent(Op op) {
    const bool isSpelled = operators<UnaryOp>[indexOf(op)] || operators<BinaryOp>[indexOf(op)];
    const bool isDifferentiated = hasPrimitiveRule(op) || isDifferentiatedByExpansion(op);
    return isSpelled == isOperator(op) && (!isDifferentiated || isComputation(op)) &&
           (!isDifferentiatedByExpansion(op) || (isComposite(op) && !hasPrimitiveRule(op))) &&
           (!isComputation(op) || (effectOf(op) == Effect::Pure && operandCountOf(op)));
}

#define OP(name, ...) static_assert(isRowConsistent(Op::name));
#include "ir/ops.def"
#undef OP

}  // namespace

std::string_view opName(Op op) { return names[indexOf(op)]; }

std::optional<Op> findOp(std::string_view name) {
    for (const Op op : allOps) {
        if (opName(op) == name) return op;
    }
    return std::nullopt;
}

Op toOp(UnaryOp op) { return opOf(op); }

Op toOp(BinaryOp op) { return opOf(op); }

std::optional<UnaryOp> asUnary(Op op) { return operators<UnaryOp>[indexOf(op)]; }

std::optional<BinaryOp> asBinary(Op op) { return operators<BinaryOp>[indexOf(op)]; }

}  // namespace slanglens::ir
