#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::autodiff {

/// Gives a body to every derivative that the roots reach, and removes Detach. Afterwards no function has a rule.
/// Returns false when it reported an error.
bool differentiate(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::autodiff
