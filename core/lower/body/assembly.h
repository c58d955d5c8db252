// Code that is written for one target: `spirv_asm` and `__intrinsic_asm`.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

ir::Inst* lowerSpirvAsm(Frame& frame, const sema::Expr* expr);
/// Gives the function's result.
ir::Inst* lowerTargetCode(Frame& frame, Name text, sema::Exprs arguments);

}  // namespace slanglens::lower
