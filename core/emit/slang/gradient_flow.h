// Tells the instructions of a backward derivative that carry gradients from those that compute the function again.
#pragma once

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::emit {

/// A backward derivative or a backward sweep.
bool runsBackward(const ir::Function* function);
/// The values that depend on a gradient, the variables that hold one, and the statements that work on those.
HashSet<const ir::Inst*> gradientsIn(const ir::Function* function);

}  // namespace slanglens::emit
