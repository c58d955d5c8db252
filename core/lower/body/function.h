// Whole functions: those of the source, and those that compute a variable's first value.
#pragma once

#include "lower/context.h"
#include "sema/tree.h"

namespace slanglens::lower {

void lowerFunction(Context& context, Instance& instance);
/// Fills the function's body up to its return, and gives the value.
ir::Inst* lowerInitializer(Context& context, ir::Function* function, sema::DeclRef variable,
                           const sema::Expr* initializer);
/// Gives `function` a body that passes its parameters on to `callable`, converting them where the two differ.
void lowerAdapter(Context& context, ir::Function* function, const sema::Term* callable);

}  // namespace slanglens::lower
