// Reverse mode in one pass, for a loop with few inputs: the primal sweep carries every tangent and keeps the Jacobian,
// and the backward sweep only multiplies by it. That needs no tape, and reads and computes nothing twice.
#pragma once

#include "autodiff/generator.h"

namespace slanglens::autodiff {

/// Replaces the sweeps that reverse mode made, and their entry in `Generator::costs`, where that is less work.
void preferJacobian(Generator& generator, const SweepRequest& request, Sweeps& sweeps);

}  // namespace slanglens::autodiff
