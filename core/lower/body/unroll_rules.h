// The `[ForceUnroll]` loops that slangc cannot unroll, though our optimizer could.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// For a `[ForceUnroll]` loop, while the statements around it are being lowered.
void checkUnrolling(Frame& frame, const sema::Stmt* loop);

}  // namespace slanglens::lower
