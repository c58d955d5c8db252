// `switch`, and the switches that lowering decides: on the target and on the stage.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

void lowerSwitch(Frame& frame, const sema::Stmt* stmt);
void lowerTargetSwitch(Frame& frame, const sema::Stmt* stmt);
void lowerStageSwitch(Frame& frame, const sema::Stmt* stmt);

}  // namespace slanglens::lower
