// The library's bodiless functions: instructions (`[__op]`), and what only lowering can do (`[__lowered]`).
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Operands are as a call would pass them.
ir::Inst* lowerIntrinsic(Frame& frame, sema::DeclRef callable, const Values& operands);
ir::Inst* lowerInstruction(Frame& frame, sema::DeclRef callable, Values operands);

}  // namespace slanglens::lower
