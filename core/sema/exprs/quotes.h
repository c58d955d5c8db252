// Terms and members that stand in synthesized syntax.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

bool isQuote(const syntax::Expr& expr);
Operand checkQuote(Context& context, const syntax::Expr& expr);

}  // namespace slanglens::sema::exprs
