// What the checks that cross bodies need to know of each. It lives and dies with its body.
#pragma once

#include <vector>

#include "sema/body.h"

namespace slanglens::sema {

struct BodySummary {
    struct Call {
        /// A function, constructor or accessor that is declared outside bodies.
        Decl* callee = nullptr;
        SourceRange range;
    };

    /// Each callee once, with those of nested functions.
    std::vector<Call> calls;
    /// Calls of functions that are not differentiable, whose results a derivative passes through.
    std::vector<Call> opaqueCalls;
    /// The `inout DifferentialPair` parameters that the body forgets, should it be a backward derivative.
    std::vector<Decl*> unwrittenPairs;
    bool hasErrors = false;
};

namespace flow {

/// Checks the body and its flow on first use, and reports to the body's unit. Null for a function without a body.
const BodySummary* summaryOf(Decl* function);

}  // namespace flow
}  // namespace slanglens::sema
