// `=`, the compound assignments, `++` and `--`.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

const Expr* checkAssignment(Context& context, const syntax::Expr& expr);
const Expr* checkIncrement(Context& context, const syntax::Expr& expr, const Expr* place);

}  // namespace slanglens::sema::exprs
