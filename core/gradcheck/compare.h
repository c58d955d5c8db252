// Compares one function's derivative with differences, at seeded points and then at steered ones.
#pragma once

#include <set>

#include "gradcheck/coverage.h"
#include "gradcheck/mismatch.h"
#include "gradcheck/runner.h"
#include "gradcheck/start.h"
#include "gradcheck/stops.h"

namespace slanglens::gradcheck {

struct Trial {
    Subject subject;
    /// The first is the subject. The others are rules that only it can test.
    std::vector<Tested> tested;
    Statements statements = {};
    /// In the subject's primal.
    std::vector<Stop> stops = {};
    /// Its rule need not add to the gradients that buffers hold.
    bool mayOverwrite = false;
    uint64_t seed = 1;
    /// The only point to try, with a number for each of `Inputs::given`.
    std::optional<Numbers> at = {};
    /// To try as well, with points near them.
    std::span<const Start> examples = {};
};

/// A stop without which the differences disagree, and with which they agree.
struct Excuse {
    SourceRange range;
    std::string reason;
    std::string input;
};

/// It refers to no IR, so it outlasts the module.
struct Comparison {
    /// The first.
    std::optional<Mismatch> mismatch;
    /// How many numbers were compared.
    size_t count = 0;
    /// Why none was. Empty when there is none to compare.
    std::string obstacle;
    /// Some of them were not zero.
    bool hasGradient = false;
    /// The derivative counts on memory that is set up by a caller, so only that can be compared.
    bool needsCaller = false;
    /// It stores a gradient over an input, which a caller may read again.
    bool overwritesInput = false;
    std::optional<Excuse> excuse = {};
    std::vector<Untested> untested = {};
    bool hasTakenEverySide = false;
    bool isUnrunnable = false;
    /// What else was not tested.
    std::set<std::string> doubts = {};
    std::set<std::string> assumptions = {};
};

Comparison compare(ir::Module& module, const Trial& trial);

}  // namespace slanglens::gradcheck
