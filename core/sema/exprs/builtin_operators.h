// What the operators mean for scalars, vectors, matrices, enums and pointers.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Both give null where the operator is not built in for such operands.
const Expr* tryBuiltinUnary(Context& context, UnaryOp op, const Expr* operand, SourceRange range);
const Expr* tryBuiltinBinary(Context& context, BinaryOp op, const Expr* left, const Expr* right, SourceRange range);
std::optional<BinaryOp> binaryOpNamed(std::string_view text);

}  // namespace slanglens::sema::exprs
