// Making a value of a known type from `{...}`.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// An unsized array type gets its length from the list.
const Expr* initializeFromList(Context& context, Type type, Operands elements, SourceRange range);

}  // namespace slanglens::sema::exprs
