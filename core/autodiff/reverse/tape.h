// For the debug mode, in place of checkpointing: each value that the backward sweep reads goes on a tape with no bound.
#pragma once

#include "autodiff/reverse/reversal.h"

namespace slanglens::autodiff {

/// Like `restorePrimalValues`. Nothing is computed again, so the backward sweep sees a value that a user has changed.
void tapePrimalValues(Reversal& reversal, Sweeps& sweeps);

}  // namespace slanglens::autodiff
