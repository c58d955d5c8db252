// Code that is written for one target: `spirv_asm` and `__intrinsic_asm`.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

ir::Inst* lowerSpirvAsm(Frame& frame, const sema::Expr* expr);
/// `__dispatch_kernel`, which only the torch target has.
ir::Inst* lowerLaunch(Frame& frame, const sema::Expr* expr);
/// For a function that an attribute defines: `__target_intrinsic`, `__intrinsic_op` or `vk::spirv_instruction`.
/// Gives its result, or nothing when no such attribute applies to the target.
std::optional<ir::Inst*> lowerByAttribute(Frame& frame);
/// Gives the function's result.
ir::Inst* lowerTargetCode(Frame& frame, Name text, sema::Exprs arguments);
/// What the library function's `[__op]` names.
std::optional<ir::Op> statedOperation(const Frame& frame);

}  // namespace slanglens::lower
