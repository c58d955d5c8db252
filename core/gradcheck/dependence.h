// Which values can follow from a function's inputs, on any path and from any call.
#pragma once

#include <span>

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

bool holdsFloats(const ir::Type* type);

/// The instructions that may have other values at other inputs: arguments, memory, or the thread that runs.
HashSet<const ir::Inst*> findInputDependents(std::span<ir::Function* const> roots);
/// The instructions whose values may change smoothly with a differentiable parameter.
HashSet<const ir::Inst*> findDerivativeCarriers(ir::Function* root);

}  // namespace slanglens::gradcheck
