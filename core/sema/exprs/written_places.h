// Places that can be assigned to by their types, but that slangc cannot write to or refer to.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

void checkWrittenPlace(Context& context, const Expr* place);
/// For the operand of `&`, and the argument of a `__ref` parameter.
void checkHasAddress(Context& context, const Expr* place);

}  // namespace slanglens::sema::exprs
