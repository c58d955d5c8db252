// A variable index makes each element's tangents depend on those of all the others. A known one keeps them apart.
#pragma once

#include "ir/module.h"

namespace slanglens::autodiff {

/// Unrolls the loops whose counters alone decide an index into differentiable values, unless that would make the
/// function larger than `largest`. Returns false when one did not end, which spoils the function.
bool unrollForIndices(ir::Module& module, ir::Function* function, size_t largest);

}  // namespace slanglens::autodiff
