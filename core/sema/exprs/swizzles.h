// Selecting the components of scalars, vectors, matrices and tuples by name.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Null when the name is not a swizzle of that type.
const Expr* trySwizzle(Context& context, const Expr* base, Name name, SourceRange range);

}  // namespace slanglens::sema::exprs
