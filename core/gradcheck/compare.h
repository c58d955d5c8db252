// Compares one function's derivatives with differences, at several points.
#pragma once

#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

struct Mismatch {
    ir::Derivation mode = ir::Derivation::Backward;
    /// The input, or with `isOfValue` the output.
    std::string what;
    double found = 0;
    double expected = 0;
    std::string point;
    /// A forward derivative's primal part is wrong.
    bool isOfValue = false;
};

struct Comparison {
    /// The first for each mode.
    std::vector<Mismatch> mismatches;
    /// How many numbers were compared.
    size_t count = 0;
    /// Why none was.
    std::string obstacle;
};

/// With `at`, which has a number for each of `Inputs::given`, only that point is tried.
Comparison compare(ir::Module& module, const Subject& subject, uint64_t seed, const std::optional<Numbers>& at);

}  // namespace slanglens::gradcheck
