// Checking `spirv_asm` blocks.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

const Expr* checkSpirvAsm(Context& context, const syntax::Expr& expr);

}  // namespace slanglens::sema::exprs
