// Compares one function's derivatives with differences, at several points.
#pragma once

#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

struct Mismatch {
    enum class Kind : uint8_t {
        Slope,      ///< `what` is the input
        Value,      ///< a forward derivative's primal part is wrong; `what` is the output
        Place,      ///< `what` says which gradients collide
        OtherRule,  ///< `expected` is what the forward rule gives
    };
    Kind kind = Kind::Slope;
    std::string what;
    double found = 0;
    double expected = 0;
    std::string point = {};
    ir::Derivation mode = ir::Derivation::Backward;
};

struct Comparison {
    /// The first.
    std::optional<Mismatch> mismatch;
    /// How many numbers were compared.
    size_t count = 0;
    /// Why none was.
    std::string obstacle;
    /// The derivative counts on memory that is set up by a caller, so only that can be compared.
    bool needsCaller = false;
    /// It stores a gradient over an input, which a caller may read again.
    bool overwritesInput = false;
};

/// With `at`, which has a number for each of `Inputs::given`, only that point is tried.
Comparison compare(ir::Module& module, const Subject& subject, uint64_t seed, const std::optional<Numbers>& at);

}  // namespace slanglens::gradcheck
