// slangc unrolls an inner `[ForceUnroll]` loop first, so its trips cannot depend on the counter of an outer one.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// For a `[ForceUnroll]` loop, while the statements around it are being lowered.
void checkNestedUnrolling(Frame& frame, const sema::Stmt* loop);

}  // namespace slanglens::lower
