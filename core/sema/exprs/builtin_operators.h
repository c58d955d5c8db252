// What the operators mean for scalars, vectors, matrices, enums and pointers.
#pragma once

#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

/// These give null unless the operator is built in for such operands as they are, or as promoted.
const Expr* tryBuiltinPlus(Context& context, const Expr* operand);
const Expr* tryBuiltinUnary(Context& context, UnaryOp op, const Expr* operand, SourceRange range);
const Expr* tryBuiltinBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range);

/// The types that other operands convert to for a built-in operator. It competes with declared ones by its cost.
struct OperandTypes {
    Cost cost = cost::impossible;
    Type left = nullptr;
    Type right = nullptr;
    bool isAmbiguous = false;
};
OperandTypes cheapestOperandTypes(Context& context, BinaryOp op, const Expr* left, const Expr* right);

/// Whether numbers of this family have the operator, with no promotion.
bool hasOperator(Family family, BinaryOp op);
std::optional<BinaryOp> binaryOpNamed(std::string_view text);

constexpr bool isShift(BinaryOp op) { return op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight; }
constexpr bool isBitwise(BinaryOp op) {
    return op == BinaryOp::BitAnd || op == BinaryOp::BitOr || op == BinaryOp::BitXor;
}
constexpr bool isLogical(BinaryOp op) { return op == BinaryOp::And || op == BinaryOp::Or; }

}  // namespace slanglens::sema::exprs
