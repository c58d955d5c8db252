// Finding a written backward derivative among all that a function calls.
#pragma once

#include <vector>

#include "base/hash.h"
#include "sema/flow/summary.h"

namespace slanglens::sema::flow {

class RuleFinder {
public:
    /// The rules are those that count in `module`.
    explicit RuleFinder(Module& module) : module_(module) {}

    /// The calls that lead from the function to one whose rule sends gradients elsewhere than to its arguments, as
    /// that of a tensor's `load` does. Empty when there is none.
    std::vector<BodySummary::Call> pathFrom(Decl* function);
    /// Whether it is such a one itself.
    bool hasRuleWithEffects(Decl* function);

private:
    /// The first step of such a path, or one with no callee.
    BodySummary::Call stepFrom(Decl* function, size_t depth);

    Module& module_;
    HashMap<Decl*, BodySummary::Call> steps_;
};

}  // namespace slanglens::sema::flow
