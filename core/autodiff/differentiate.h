// The pass that generates forward and backward derivatives.
#pragma once

#include <vector>

#include "autodiff/cost.h"
#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::autodiff {

/// Gives a body to every derivative that the roots reach, and removes Detach. Afterwards no function has a rule.
/// Returns false when it reported an error.
/// `costs` gets an entry for each backward derivative that is generated, and none for the sweeps of its callees.
bool differentiate(ir::Module& module, Diagnostics& diagnostics, std::vector<BackwardCost>* costs = nullptr,
                   Jacobians jacobians = Jacobians::WhereCheaper, Rules rules = Rules::Own);

}  // namespace slanglens::autodiff
