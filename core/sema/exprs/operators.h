// Prefix, postfix, binary, assignment and conditional operators.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand checkUnary(Context& context, const syntax::Expr& expr);
Operand checkBinary(Context& context, const syntax::Expr& expr);
const Expr* checkAssignment(Context& context, const syntax::Expr& expr);
const Expr* checkConditional(Context& context, const syntax::Expr& expr);

}  // namespace slanglens::sema::exprs
