// Makes the backward sweep stand alone: each primal value that it uses is read from the context or computed again.
#pragma once

#include "autodiff/reverse/reversal.h"

namespace slanglens::autodiff {

/// Gives both sweeps their remaining parameters, and notes those in `sweeps`.
void restorePrimalValues(Reversal& reversal, Sweeps& sweeps);

}  // namespace slanglens::autodiff
