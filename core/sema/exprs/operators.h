// Prefix, postfix, binary and conditional operators.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand checkUnary(Context& context, const syntax::Expr& expr);
Operand checkBinary(Context& context, const syntax::Expr& expr);
const Expr* checkConditional(Context& context, const syntax::Expr& expr);
/// After `import glsl`, matrices multiply as in linear algebra, and vectors compare as wholes. Null otherwise.
const Expr* tryGlslOperator(Context& context, const syntax::Expr& expr, Operands operands);
/// A call of the declared function that the operator in `expr` means for these operands, or null when none fits.
const Expr* tryOverload(Context& context, const syntax::Expr& expr, Operands operands);

}  // namespace slanglens::sema::exprs
