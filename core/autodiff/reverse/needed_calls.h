// The calls whose outputs the backward sweep will read, so that the primal sweep must make them whatever they keep.
#pragma once

#include "autodiff/activity.h"

namespace slanglens::autodiff {

/// With `isResultNeeded`, also those that the function's own outputs come from.
HashSet<const ir::Inst*> findNeededCalls(const ir::Function* function, const Activity& activity, bool isResultNeeded);

}  // namespace slanglens::autodiff
