// What a function's backward pass keeps and computes again, for the editor to show.
#pragma once

#include <cstdint>
#include <vector>

#include "base/name.h"
#include "base/source.h"

namespace slanglens::autodiff {

/// When a primal sweep keeps a Jacobian in place of a tape. Tests take the last two.
enum class Jacobians : uint8_t { WhereCheaper, WherePossible, Never };

struct KeptValue {
    Name name;
    /// For all the trips of its loops.
    uint64_t bytes = 0;
    /// Those around it, outermost first.
    std::vector<SourceRange> loops;
};

struct BackwardCost {
    /// The primal's `ir::Function::range`.
    SourceRange function;
    std::vector<KeptValue> kept;
    /// Variables and callees.
    std::vector<Name> recomputed;
};

}  // namespace slanglens::autodiff
