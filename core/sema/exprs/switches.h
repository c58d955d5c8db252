// The three kinds of `switch`.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

const Stmt* checkSwitch(Context& context, const syntax::Stmt& statement);
const Stmt* checkTargetSwitch(Context& context, const syntax::Stmt& statement);

}  // namespace slanglens::sema::exprs
