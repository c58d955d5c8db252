// slangc makes a call that gives an interface value before the rest of the expression around it.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Warns when that can change what an earlier operand of this expression gives, or what the call does.
void warnIfHoisted(Frame& frame, const sema::Expr* expr);

}  // namespace slanglens::lower
