// What a field or a static variable starts as.
#pragma once

#include "sema/tree.h"

namespace slanglens::sema {

/// Its initializer, or else the call of its type's `__init()`. Null when it has neither.
const Expr* firstValueOf(Decl* variable);
bool mentionsThis(const Expr* expr);
bool initializerNamesGenericValue(Decl* field);

}  // namespace slanglens::sema
