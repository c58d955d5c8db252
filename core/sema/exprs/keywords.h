// Expressions that begin with a keyword, and the type tests `is` and `as`.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand checkKeyword(Context& context, const syntax::Expr& expr);
const Expr* checkTypeTest(Context& context, const syntax::Expr& expr);
/// Notes the optional constraints that hold wherever the condition does.
void assumeTrue(Context& context, const Expr* condition);
const Expr* addressOf(Context& context, const Expr* place, SourceRange range);

}  // namespace slanglens::sema::exprs
