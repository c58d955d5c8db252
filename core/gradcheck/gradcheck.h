// Compares derivatives, written and generated, with central differences in double precision.
#pragma once

#include <cstdint>
#include <string>

#include "pipeline/views.h"

namespace slanglens::gradcheck {

struct Options {
    uint64_t seed = 1;
    /// The arguments' numbers in order, in place of seeded points: `0.5, float3(1, 2, 3)`.
    std::string at;
};

struct Result {
    /// Errors for wrong derivatives, and a note for each thing that was skipped.
    Diagnostics diagnostics;
    /// These count functions.
    size_t passed = 0;
    size_t failed = 0;
    size_t skipped = 0;

    /// One line: `3 passed, 1 failed`.
    std::string summary() const;
};

/// Checks the selected function, or with none every differentiable function of the file, and the rules they reach.
Result check(workspace::Workspace& workspace, const pipeline::Selection& selection, const Options& options);

}  // namespace slanglens::gradcheck
