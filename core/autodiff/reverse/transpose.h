// Writes the backward sweep: the function's active instructions, last first.
#pragma once

#include "autodiff/reverse/reversal.h"

namespace slanglens::autodiff {

/// Also gives the backward sweep its adjoint parameters, and notes them in `sweeps`.
void transpose(Reversal& reversal, const SweepRequest& request, Sweeps& sweeps);

}  // namespace slanglens::autodiff
