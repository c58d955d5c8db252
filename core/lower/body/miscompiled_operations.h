// Warnings for the operations that slangc miscompiles. They depend on the target and on the types of an instance.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Looks at the one expression, and not at its operands.
void warnIfMiscompiled(Frame& frame, const sema::Expr* expr);

}  // namespace slanglens::lower
