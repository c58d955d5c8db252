// The built-in operators.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

ir::Inst* lowerUnary(Frame& frame, const sema::Expr* expr);
ir::Inst* lowerBinary(Frame& frame, const sema::Expr* expr);
ir::Inst* lowerShortCircuit(Frame& frame, const sema::Expr* expr);
ir::Inst* lowerConditional(Frame& frame, const sema::Expr* expr);

}  // namespace slanglens::lower
