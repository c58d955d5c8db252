// Folding checked expressions into terms.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// The value of a constant expression as a generic argument holds it. Reports one that is not constant.
const Term* requireConstant(Context& context, const Expr* value);
/// Likewise, where it cannot wait for a specialization constant.
const Term* requireFixedConstant(Context& context, const Expr* value);
/// Integers become Int64.
const Term* asGenericArgument(Program& program, const Term* constant);

}  // namespace slanglens::sema::exprs
