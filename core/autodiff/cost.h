// What a function's backward pass keeps and computes again, for the editor to show.
#pragma once

#include <cstdint>
#include <vector>

#include "base/name.h"
#include "base/source.h"

namespace slanglens::autodiff {

/// When a primal sweep keeps a Jacobian in place of a tape. Tests take the last two.
enum class Jacobians : uint8_t { WhereCheaper, WherePossible, Never };

/// Whose formulas a derivative has. slangc's have no guards, and only the NaN hunter asks for them.
enum class Rules : uint8_t { Own, Slangc };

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
