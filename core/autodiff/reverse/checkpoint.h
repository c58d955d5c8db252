// Decides which of the primal values that the backward sweep reads are kept, and which are computed again.
#pragma once

#include <vector>

#include "autodiff/reverse/reversal.h"

namespace slanglens::autodiff {

struct Checkpoints {
    /// The values and Variables of the primal sweep that the backward sweep needs, each after those it is made from.
    std::vector<ir::Inst*> needed;
    /// Those of them that go in the context.
    HashSet<ir::Inst*> kept;
    /// For a value that is not computed again from its own operands, an equal one that is.
    HashMap<ir::Inst*, ir::Inst*> equivalents;

    /// What it takes to compute the value again.
    std::vector<ir::Inst*> inputsOf(ir::Inst* value) const;
};

/// `reads` are the primal values that the backward sweep uses directly.
Checkpoints chooseCheckpoints(Reversal& reversal, const std::vector<ir::Inst*>& reads);

}  // namespace slanglens::autodiff
