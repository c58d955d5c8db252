// Whether a derivative that was printed as Slang and compiled again still does what the compiler's own does.
#pragma once

#include <string>

#include "ir/module.h"

namespace slanglens::gradcheck {

struct Equivalence {
    /// At how many points both ran.
    size_t points = 0;
    /// The first output on which they disagree, or why they could not be run.
    std::string problem;
    bool differs = false;
};

/// Runs the first root of each module on the same seeded numbers. Where `original` has a second root, the buffers
/// that this one writes are left out: it is the primal, whose stores a written derivative does not repeat.
Equivalence compareRoots(ir::Module& original, ir::Module& copy);

}  // namespace slanglens::gradcheck
