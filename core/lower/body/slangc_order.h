// Where slangc evaluates a part of a statement early, twice, or though a condition skips it.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Warns when that can change a value. It looks at the statement's own expressions, not at the statements inside it.
void warnOfSlangcOrder(Frame& frame, const sema::Stmt* stmt);

}  // namespace slanglens::lower
