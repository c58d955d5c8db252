// Checks one instance of a function, and the written rules that it reaches.
#pragma once

#include <map>
#include <tuple>

#include "gradcheck/compare.h"
#include "gradcheck/example_points.h"
#include "gradcheck/gradcheck.h"
#include "gradcheck/hunt/hunt.h"

namespace slanglens::gradcheck {

/// One instance of one written rule, in any module.
using RuleKey = std::tuple<std::string, SegmentId, uint32_t>;

/// What the functions of a file share, so that each rule is checked once.
struct Ledger {
    /// A rule that only a caller can test.
    struct Deferred {
        /// For when none does.
        Diagnostic warning;
        Verdict verdict = Verdict::Unchecked;
        std::string caller = {};
    };
    std::map<RuleKey, Comparison> comparisons;
    std::map<RuleKey, Deferred> deferred;
};

struct InstanceResult {
    Verdict verdict = Verdict::Passed;
    std::vector<std::string> assumptions = {};
    /// The verdict is no better than these rules' will be.
    std::vector<RuleKey> awaited = {};
    /// The interpreter stopped the function at every point.
    bool isUnrunnable = false;
    bool mayNotBeFinite = false;
    std::vector<Reproduction> reproductions = {};
};

struct Examples {
    /// In place of the seeded points, like `Options::at`.
    const ExamplePoint* only = nullptr;
    /// Those of the function. Each that calls this instance is tried, with points near it.
    std::span<const ExamplePoint> near = {};
};

/// The module is as `lowerDerivative` gives it.
InstanceResult checkInstance(ir::Module& module, const Lowering& lowerAgain, const sema::Program& program,
                             const Options& options, Ledger& ledger, Diagnostics& diagnostics,
                             const Examples& examples = {});

}  // namespace slanglens::gradcheck
